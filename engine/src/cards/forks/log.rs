//! A child is its parent and a list of edits. This keeps the lists, and answers questions from them.

use crate::cards::board::{Board, Entity, Header, Place};

/// A child with this many edits gets a board of its own, so that no question has to look through more.
const MOST_EDITS: u8 = 64;

#[derive(Clone, Copy)]
pub struct Edit {
    pub kind: EditKind,
    pub place: Place,
    pub index: u32,
    /// The zone's length afterwards.
    pub len: u32,
    /// For a write, an index into [`Log::entities`].
    pub entity: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EditKind {
    /// Replaces the entity at the index, or adds one if that is the zone's end.
    Write,
    Remove,
}

#[derive(Clone, Copy)]
pub struct Child {
    pub parent: u32,
    /// An index into `Log::own_boards`. The edits apply to that board if there is one, and else to the parent.
    own_board: Option<u32>,
    /// An index into `Log::headers`, once a side field, the turn or the bonus has changed.
    header: Option<u32>,
    /// A bit for each place that has edits.
    edited: u32,
    first_edit: u32,
    edit_count: u8,
    /// How many edits fit before the list must move.
    room: u8,
}

const _: () = assert!(Place::COUNT <= u32::BITS as usize);

/// A list of boards that keeps their memory when it is cleared.
#[derive(Default)]
pub struct BoardPool {
    boards: Vec<Board>,
    len: usize,
}

impl BoardPool {
    #[inline]
    pub fn boards(&self) -> &[Board] {
        &self.boards[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds a board, which the caller must overwrite.
    pub fn grow(&mut self) -> &mut Board {
        if self.len == self.boards.len() {
            self.boards.push(Board::new());
        }
        self.len += 1;
        &mut self.boards[self.len - 1]
    }
}

#[derive(Default)]
pub struct Log {
    pub parents: BoardPool,
    pub children: Vec<Child>,
    own_boards: BoardPool,
    edits: Vec<Edit>,
    /// Each belongs to one write of one child.
    pub entities: Vec<Entity>,
    headers: Vec<Header>,
    /// Working memory: for each parent, the survivor that may take its board.
    heirs: Vec<Option<usize>>,
}

#[inline]
fn small(index: usize) -> u32 {
    u32::try_from(index).expect("forks hold fewer than 2^32 boards and edits")
}

impl Log {
    pub fn clear_children(&mut self) {
        self.children.clear();
        self.own_boards.clear();
        self.edits.clear();
        self.entities.clear();
        self.headers.clear();
    }

    #[inline]
    pub fn add_child(&mut self, parent: usize) {
        let (parent, first_edit) = (small(parent), small(self.edits.len()));
        self.children.push(Child {
            parent,
            own_board: None,
            header: None,
            edited: 0,
            first_edit,
            edit_count: 0,
            room: 0,
        });
    }

    /// The board that a child's edits apply to.
    #[inline]
    pub fn base(&self, child: usize) -> &Board {
        match self.children[child].own_board {
            None => &self.parents.boards[self.children[child].parent as usize],
            Some(own) => &self.own_boards.boards[own as usize],
        }
    }

    #[inline]
    pub fn edits(&self, child: usize) -> &[Edit] {
        let child = &self.children[child];
        &self.edits[child.first_edit as usize..][..child.edit_count.into()]
    }

    /// A zone's edits, the latest first.
    #[inline]
    fn edits_of(&self, child: usize, place: Place) -> impl Iterator<Item = &Edit> {
        let edits = if self.children[child].edited >> place.index() & 1 == 0 { &[] } else { self.edits(child) };
        edits.iter().rev().filter(move |edit| edit.place == place)
    }

    #[inline]
    pub fn changed_header(&self, child: usize) -> Option<&Header> {
        self.children[child].header.map(|header| &self.headers[header as usize])
    }

    #[inline]
    pub fn header(&self, child: usize) -> &Header {
        self.changed_header(child).unwrap_or_else(|| &self.base(child).header)
    }

    #[inline]
    pub fn header_mut(&mut self, child: usize) -> &mut Header {
        let header = self.children[child].header.unwrap_or_else(|| {
            self.headers.push(self.base(child).header);
            small(self.headers.len() - 1)
        });
        self.children[child].header = Some(header);
        &mut self.headers[header as usize]
    }

    #[inline(always)]
    pub fn len(&self, child: usize, place: Place) -> usize {
        match self.edits_of(child, place).next() {
            Some(edit) => edit.len as usize,
            None => self.base(child).at(place).len(),
        }
    }

    /// Follows an entity back to the write that made it, or else to its index in the base board.
    #[inline]
    fn trace(&self, child: usize, place: Place, mut index: usize) -> Result<usize, usize> {
        for edit in self.edits_of(child, place) {
            match edit.kind {
                EditKind::Write if edit.index as usize == index => return Ok(edit.entity as usize),
                EditKind::Write => {}
                EditKind::Remove => index += usize::from(edit.index as usize <= index),
            }
        }
        Err(index)
    }

    /// The entity must be there.
    #[inline(always)]
    pub fn entity(&self, child: usize, place: Place, index: usize) -> &Entity {
        match self.trace(child, place, index) {
            Ok(written) => &self.entities[written],
            Err(inherited) => &self.base(child).at(place)[inherited],
        }
    }

    /// The entity must be among the zone's `len`.
    #[inline(always)]
    pub fn entity_mut(&mut self, child: usize, place: Place, index: usize, len: usize) -> &mut Entity {
        match self.trace(child, place, index) {
            Ok(written) => &mut self.entities[written],
            Err(inherited) => self.write(child, place, index, len, self.base(child).at(place)[inherited].clone()),
        }
    }

    /// The zone then holds `len`.
    #[inline(always)]
    pub fn write(&mut self, child: usize, place: Place, index: usize, len: usize, entity: Entity) -> &mut Entity {
        let (index, len, written) = (small(index), small(len), self.entities.len());
        self.push(child, Edit { kind: EditKind::Write, place, index, len, entity: small(written) });
        self.entities.push(entity);
        &mut self.entities[written]
    }

    /// The zone then holds `len`.
    #[inline(always)]
    pub fn remove(&mut self, child: usize, place: Place, index: usize, len: usize) {
        self.push(child, Edit { kind: EditKind::Remove, place, index: small(index), len: small(len), entity: 0 });
    }

    #[inline(always)]
    fn push(&mut self, child: usize, edit: Edit) {
        let state = &mut self.children[child];
        if state.first_edit as usize + usize::from(state.edit_count) != self.edits.len()
            || state.edit_count == MOST_EDITS
        {
            return self.insert(child, edit);
        }
        state.edit_count += 1;
        state.room += 1;
        state.edited |= 1 << edit.place.index();
        self.edits.push(edit);
    }

    /// Adds an edit to a list that is full, or that other children's edits follow.
    #[inline(never)]
    fn insert(&mut self, child: usize, edit: Edit) {
        if self.children[child].edit_count == MOST_EDITS {
            self.apply_to_own_board(child);
        }
        let child = &mut self.children[child];
        let end = child.first_edit as usize + usize::from(child.edit_count);
        if child.edit_count < child.room {
            self.edits[end] = edit;
        } else {
            // The list moves to the end, with room to double.
            let first = self.edits.len();
            self.edits.extend_from_within(child.first_edit as usize..end);
            (child.first_edit, child.room) = (small(first), 2 * child.edit_count + 2);
            self.edits.resize(first + usize::from(child.room), edit);
        }
        child.edit_count += 1;
        child.edited |= 1 << edit.place.index();
    }

    #[cold]
    fn apply_to_own_board(&mut self, child: usize) {
        let mut boards = std::mem::take(&mut self.own_boards);
        let own = self.children[child].own_board.unwrap_or_else(|| {
            boards.grow().clone_from(self.base(child));
            small(boards.len - 1)
        });
        self.replay(child, &mut boards.boards[own as usize]);
        self.own_boards = boards;
        let child = &mut self.children[child];
        (child.own_board, child.edited, child.edit_count) = (Some(own), 0, 0);
    }

    /// Makes these children the parents, by way of `spare`. One survivor of each parent takes its board, uncopied.
    pub fn promote(&mut self, survivors: &[usize], spare: &mut BoardPool) {
        self.heirs.clear();
        self.heirs.resize(self.parents.len, None);
        for (nth, &child) in survivors.iter().enumerate() {
            let Child { parent, own_board, .. } = self.children[child];
            if own_board.is_none() {
                self.heirs[parent as usize] = Some(nth);
            }
        }
        spare.clear();
        for (nth, &child) in survivors.iter().enumerate() {
            let (board, parent) = (spare.grow(), self.children[child].parent as usize);
            // The heir is its parent's last survivor, so no other needs the board afterwards.
            if self.heirs[parent] == Some(nth) {
                std::mem::swap(board, &mut self.parents.boards[parent]);
            } else {
                board.clone_from(self.base(child));
            }
            self.replay(child, board);
        }
        std::mem::swap(&mut self.parents, spare);
    }

    /// Overwrites `board` with a child.
    pub fn build(&self, child: usize, board: &mut Board) {
        board.clone_from(self.base(child));
        self.replay(child, board);
    }

    fn replay(&self, child: usize, board: &mut Board) {
        for &Edit { kind, place: Place { side, zone }, index, entity, .. } in self.edits(child) {
            match (kind, board.zone_mut(side, zone).get_mut(index as usize)) {
                (EditKind::Write, Some(old)) => old.clone_from(&self.entities[entity as usize]),
                (EditKind::Write, None) => board.add(side, zone, self.entities[entity as usize].clone()),
                (EditKind::Remove, _) => drop(board.remove(side, zone, index as usize)),
            }
        }
        if let Some(header) = self.changed_header(child) {
            board.header = *header;
        }
    }
}
