//! A child is its parent and a list of edits. This keeps the lists, and answers questions from them.

use super::pool::BoardPool;
use crate::cards::board::{Board, Entity, Header, Place};
use crate::cards::tile::Edit;

/// A child with this many edits gets a board of its own, so that no question has to look through more.
const MOST_EDITS: u8 = 64;

/// Where a child's parts are in the [`Log`].
#[derive(Clone, Copy)]
pub struct Child {
    pub parent: u32,
    /// The edits apply to this board if there is one, and else to the parent.
    pub own_board: Option<u32>,
    /// Set once a side field, the turn or the bonus has changed.
    header: Option<u32>,
    /// A bit for each place that may differ from the parent's.
    edited: u32,
    first_edit: u32,
    edit_count: u8,
    /// How many more edits fit before the list must move.
    room: u8,
}

const _: () = assert!(Place::COUNT <= u32::BITS as usize);

/// What all the children of a level have changed.
#[derive(Default)]
pub struct Log {
    own_boards: BoardPool,
    edits: Vec<Edit>,
    /// Each belongs to one write of one child.
    pub entities: Vec<Entity>,
    headers: Vec<Header>,
}

/// Where one of a child's entities is kept.
#[derive(Clone, Copy)]
pub enum Source {
    /// At this index of the zone in the parent.
    Parent(u32),
    /// The same in the child's own board.
    OwnBoard(u32),
    /// At this index of [`Log::entities`].
    Written(u32),
}

#[inline]
fn small(index: usize) -> u32 {
    u32::try_from(index).expect("forks hold fewer than 2^32 boards and edits")
}

impl Log {
    pub fn clear(&mut self) {
        self.own_boards.clear();
        self.edits.clear();
        self.entities.clear();
        self.headers.clear();
    }

    #[inline]
    pub fn new_child(&self, parent: usize) -> Child {
        let parent = small(parent);
        let first_edit = small(self.edits.len());
        Child { parent, own_board: None, header: None, edited: 0, first_edit, edit_count: 0, room: 0 }
    }

    /// The board that a child's edits apply to.
    #[inline(always)]
    pub fn base<'a>(&'a self, child: &Child, parent: &'a Board) -> &'a Board {
        child.own_board.map_or(parent, |own| &self.own_boards[own as usize])
    }

    #[inline]
    pub fn edits(&self, child: &Child) -> &[Edit] {
        &self.edits[child.first_edit as usize..][..child.edit_count.into()]
    }

    #[inline]
    pub fn changed_header(&self, child: &Child) -> Option<&Header> {
        child.header.map(|header| &self.headers[header as usize])
    }

    #[inline]
    pub fn header_mut(&mut self, child: &mut Child, parent: &Board) -> &mut Header {
        let header = *child.header.get_or_insert_with(|| {
            self.headers.push(parent.header);
            small(self.headers.len() - 1)
        });
        &mut self.headers[header as usize]
    }

    /// A zone's length, and where its entity at `index` is, if it has one.
    #[inline(always)]
    pub fn find(&self, child: &Child, parent: &Board, place: Place, index: usize) -> (u32, Option<Source>) {
        if child.edited >> place.index() & 1 == 0 {
            let len = parent.len_at(place);
            return (len as u32, (index < len).then_some(Source::Parent(index as u32)));
        }
        self.trace(child, parent, place, index.try_into().unwrap_or(u32::MAX))
    }

    /// The same for a zone with edits: follows the entity back through them.
    #[inline]
    fn trace(&self, child: &Child, parent: &Board, place: Place, mut index: u32) -> (u32, Option<Source>) {
        let mut edits =
            self.edits(child).iter().rev().filter(|edit| usize::from(edit.place) == place.index()).peekable();
        let len = edits.peek().map_or_else(|| self.base(child, parent).len_at(place) as u32, |latest| latest.len);
        if index >= len {
            return (len, None);
        }
        for edit in edits {
            if edit.removes {
                index += u32::from(edit.index <= index);
            } else if edit.index == index {
                return (len, Some(Source::Written(edit.entity)));
            }
        }
        (len, Some(if child.own_board.is_some() { Source::OwnBoard(index) } else { Source::Parent(index) }))
    }

    #[inline(always)]
    pub fn entity<'a>(&'a self, child: &Child, parent: &'a Board, place: Place, source: Source) -> &'a Entity {
        match source {
            Source::Parent(index) => &parent.at(place)[index as usize],
            Source::OwnBoard(index) => &self.base(child, parent).at(place)[index as usize],
            Source::Written(written) => &self.entities[written as usize],
        }
    }

    /// Replaces the entity at `index`, or adds one if that is the zone's end. The zone then holds `len`.
    #[inline(always)]
    pub fn write(
        &mut self,
        child: &mut Child,
        parent: &Board,
        (place, index, len): (Place, u32, u32),
        entity: Entity,
    ) -> &mut Entity {
        let written = small(self.entities.len());
        self.push(child, parent, Edit { place: place.index() as u8, removes: false, index, len, entity: written });
        self.entities.push_mut(entity)
    }

    /// The zone then holds `len`.
    #[inline(always)]
    pub fn remove(&mut self, child: &mut Child, parent: &Board, (place, index, len): (Place, u32, u32)) {
        self.push(child, parent, Edit { place: place.index() as u8, removes: true, index, len, entity: 0 });
    }

    #[inline(always)]
    fn push(&mut self, child: &mut Child, parent: &Board, edit: Edit) {
        let end = child.first_edit as usize + usize::from(child.edit_count);
        if end == self.edits.len() && child.edit_count < MOST_EDITS {
            self.edits.push(edit);
        } else {
            let at = self.make_room(child, parent);
            self.edits[at] = edit;
        }
        child.edit_count += 1;
        child.edited |= 1 << edit.place;
    }

    /// Finds the place for one more edit, in a list that is full or that other children's edits follow.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, child: &mut Child, parent: &Board) -> usize {
        if child.edit_count == MOST_EDITS {
            self.apply_to_own_board(child, parent);
        }
        if child.room == 0 {
            // The list moves to the end, with room to grow.
            let old = child.first_edit as usize;
            let first = self.edits.len();
            self.edits.extend_from_within(old..old + usize::from(child.edit_count));
            (child.first_edit, child.room) = (small(first), (child.edit_count + 4).min(MOST_EDITS - child.edit_count));
            self.edits.resize(self.edits.len() + usize::from(child.room), Edit::default());
        }
        child.room -= 1;
        child.first_edit as usize + usize::from(child.edit_count)
    }

    fn apply_to_own_board(&mut self, child: &mut Child, parent: &Board) {
        let mut boards = std::mem::take(&mut self.own_boards);
        let own = child.own_board.unwrap_or_else(|| {
            boards.grow().clone_from(parent);
            small(boards.len() - 1)
        });
        self.replay(child, &mut boards[own as usize]);
        self.own_boards = boards;
        (child.own_board, child.edit_count, child.room) = (Some(own), 0, MOST_EDITS);
    }

    /// Turns a copy of a child's [`base`](Self::base) into the child.
    pub fn replay(&self, child: &Child, board: &mut Board) {
        for &Edit { removes, place, index, entity, .. } in self.edits(child) {
            let Place { side, zone } = Place::at(place.into());
            match (removes, board.zone_mut(side, zone).get_mut(index as usize)) {
                (false, Some(old)) => old.clone_from(&self.entities[entity as usize]),
                (false, None) => board.add(side, zone, self.entities[entity as usize].clone()),
                (true, _) => drop(board.remove(side, zone, index as usize)),
            }
        }
        if let Some(header) = self.changed_header(child) {
            board.header = *header;
        }
    }
}
