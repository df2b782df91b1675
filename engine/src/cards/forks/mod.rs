//! One level of a search: parents, and children that differ from them by a few edits.

mod child;
mod log;
mod pool;

use std::{fmt, mem};

use fearless_simd::Simd;

pub use child::Fork;

use super::board::{Board, Place, Side, Word, Zone};
use super::tile::{Gaps, LANES, OpenTile};
use log::{Child, Log};
use pool::BoardPool;

/// One level of a search: some parent boards, and children that differ from them by a few edits.
///
/// A child is never copied. [`Evaluator::forks`](super::Evaluator::forks) spreads each parent over its children's
/// lanes of a tile and makes their edits there, for any program. Only the children that you [`keep`](Self::keep) become
/// boards. It is fastest when the children of one parent are made one after another, and once warm it does not allocate.
///
/// ```
/// use packmill::cards::{Board, Evaluator, Forks, Program, Side, Zone};
///
/// let mut evaluator = Evaluator::new(&Program::expressions(["my_minions(sum(attack))"])?);
/// let mut forks = Forks::new();
/// let start = forks.add_parent(&Board::from_json(r#"{"my": {"hand": [{"attack": 2}, {"attack": 5}]}}"#)?);
/// for card in 0..2 {
///     forks.fork(start).move_to((Side::My, Zone::Hand), card, (Side::My, Zone::Minions));
/// }
/// assert_eq!(evaluator.forks(&forks).column(0).as_numbers(), Some(&[2.0, 5.0][..]));
/// forks.keep([1]);
/// assert_eq!(forks.parents()[0].zone(Side::My, Zone::Hand).len(), 1);
/// # Ok::<(), packmill::Error>(())
/// ```
#[derive(Default)]
pub struct Forks {
    parents: BoardPool,
    children: Vec<Child>,
    log: Log,
    /// The parents of the level before, whose memory serves the level after.
    spare: BoardPool,
    survivors: Vec<Child>,
    /// For each parent, the survivor that may take its board.
    heirs: Vec<Option<usize>>,
}

impl Forks {
    /// No parents and no children.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a copy of a board as a parent, and returns its index.
    pub fn add_parent(&mut self, board: &Board) -> usize {
        self.parents.grow().clone_from(board);
        self.parents().len() - 1
    }

    /// The parents.
    #[inline]
    pub fn parents(&self) -> &[Board] {
        &self.parents
    }

    /// Adds a child that equals its parent so far.
    ///
    /// # Panics
    /// If there is no such parent.
    #[inline]
    pub fn fork(&mut self, parent: usize) -> Fork<'_> {
        assert!(parent < self.parents().len(), "there is no parent {parent}");
        let index = self.children.len();
        let child = self.children.push_mut(self.log.new_child(parent));
        Fork { log: &mut self.log, child, parent: &self.parents[parent], index }
    }

    /// A child, for more edits.
    ///
    /// # Panics
    /// If there is no such child.
    #[inline]
    pub fn child(&mut self, child: usize) -> Fork<'_> {
        assert!(child < self.child_count(), "there is no child {child}");
        let index = child;
        let child = &mut self.children[child];
        Fork { log: &mut self.log, parent: &self.parents[child.parent as usize], child, index }
    }

    /// How many children there are.
    #[inline]
    pub fn child_count(&self) -> usize {
        self.children.len()
    }

    /// A child as a board of its own.
    ///
    /// # Panics
    /// If there is no such child.
    pub fn to_board(&self, child: usize) -> Board {
        let mut board = Board::new();
        self.build(child, &mut board);
        board
    }

    /// Starts the next level: these children become the parents, in this order, and all else is dropped.
    ///
    /// # Panics
    /// If one of the children is not there.
    pub fn keep(&mut self, children: impl IntoIterator<Item = usize>) {
        let Self { parents, log, spare, survivors, heirs, .. } = self;
        survivors.clear();
        survivors.extend(children.into_iter().map(|child| self.children[child]));
        heirs.clear();
        heirs.resize(parents.len(), None);
        for (nth, child) in survivors.iter().enumerate().filter(|(_, child)| child.own_board.is_none()) {
            heirs[child.parent as usize] = Some(nth);
        }
        spare.clear();
        for (nth, child) in survivors.iter().enumerate() {
            let board = spare.grow();
            let parent = child.parent as usize;
            // The heir is its parent's last survivor, so it can take the board uncopied.
            if heirs[parent] == Some(nth) {
                mem::swap(board, &mut parents[parent]);
            } else {
                board.clone_from(log.base(child, &parents[parent]));
            }
            log.replay(child, board);
        }
        mem::swap(parents, spare);
        self.clear_children();
    }

    /// Drops the children, and keeps the parents.
    pub fn clear_children(&mut self) {
        self.children.clear();
        self.log.clear();
    }

    /// Drops the parents and the children.
    pub fn clear(&mut self) {
        self.keep([]);
    }

    /// Overwrites `board` with a child.
    pub(super) fn build(&self, child: usize, board: &mut Board) {
        board.clone_from(self.base(&self.children[child]));
        self.log.replay(&self.children[child], board);
    }

    #[inline(always)]
    fn base(&self, child: &Child) -> &Board {
        self.log.base(child, &self.parents[child.parent as usize])
    }

    #[inline]
    pub(super) fn acting_card(&self, child: usize) -> Option<Word> {
        let child = &self.children[child];
        let parent = &self.parents[child.parent as usize];
        Side::ALL.iter().find_map(|&side| {
            let place = Place { side, zone: Zone::Acting };
            let (_, source) = self.log.find(child, parent, place, 0);
            Some(self.log.entity(child, parent, place, source?).card())
        })
    }

    /// Gives each of these children a lane of an empty tile.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, children: &[usize], tile: &mut OpenTile, pending: &mut Pending) {
        // Each family's board is read once, into one lane, and then spread over the lanes of its children.
        let mut eldest = &self.children[children[0]];
        let mut bases = [self.base(eldest); LANES];
        let mut sources = [0; LANES];
        let mut last = 0;
        for (source, child) in sources.iter_mut().zip(children.iter().map(|&child| &self.children[child])) {
            if (child.parent, child.own_board) != (eldest.parent, eldest.own_board) {
                (eldest, last) = (child, last + 1);
                bases[last] = self.base(child);
            }
            *source = last as u8;
        }
        tile.push_boards(simd, &bases[..=last]);
        tile.spread(simd, &sources[..children.len()]);
        self.edit_lanes(children, tile, pending);
        let Pending { gaps, lanes } = pending;
        tile.close_gaps(simd, gaps);
        while !lanes.is_empty() {
            self.resume_edits(children, tile, gaps, lanes);
            tile.close_gaps(simd, gaps);
        }
    }

    /// Out of line, since it is the same at every SIMD level.
    #[inline(never)]
    fn edit_lanes(&self, children: &[usize], tile: &mut OpenTile, pending: &mut Pending) {
        for (lane, child) in (0..LANES).zip(children.iter().map(|&child| &self.children[child])) {
            if let Some(header) = self.log.changed_header(child) {
                tile.set_header(lane, header);
            }
            let edits = self.log.edits(child);
            let done = tile.edit(lane, edits, &self.log.entities, &mut pending.gaps);
            if done < edits.len() {
                pending.lanes.push((lane, done));
            }
        }
    }

    #[inline(never)]
    fn resume_edits(&self, children: &[usize], tile: &mut OpenTile, gaps: &mut Gaps, lanes: &mut Vec<(usize, usize)>) {
        lanes.retain_mut(|(lane, done)| {
            let edits = self.log.edits(&self.children[children[*lane]]);
            *done += tile.edit(*lane, &edits[*done..], &self.log.entities, gaps);
            *done < edits.len()
        });
    }
}

/// Working memory for filling a tile: the gaps that removals left, and the lanes that wait for them to close.
#[derive(Default)]
pub(super) struct Pending {
    gaps: Gaps,
    /// Each with how many of its edits are made.
    lanes: Vec<(usize, usize)>,
}

impl fmt::Debug for Forks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Forks");
        fields.field("parents", &self.parents().len()).field("children", &self.child_count()).finish_non_exhaustive()
    }
}
