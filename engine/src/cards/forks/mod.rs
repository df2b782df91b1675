//! One level of a search: parents, and children that differ from them by a few edits.

mod child;
mod log;

use std::{fmt, ptr};

use fearless_simd::Simd;

pub use child::Fork;

use super::board::{Board, Place, Side, Word, Zone};
use super::tile::{LANES, LaneEdit, OpenTile};
use log::{BoardPool, Edit, EditKind, Log};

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
    log: Log,
    /// The parents of the level before, whose memory serves the level after.
    spare: BoardPool,
    survivors: Vec<usize>,
}

impl Forks {
    /// No parents and no children.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a copy of a board as a parent, and returns its index.
    pub fn add_parent(&mut self, board: &Board) -> usize {
        self.log.parents.grow().clone_from(board);
        self.parents().len() - 1
    }

    /// The parents.
    #[inline]
    pub fn parents(&self) -> &[Board] {
        self.log.parents.boards()
    }

    /// Adds a child that equals its parent so far.
    ///
    /// # Panics
    /// If there is no such parent.
    #[inline]
    pub fn fork(&mut self, parent: usize) -> Fork<'_> {
        assert!(parent < self.parents().len(), "there is no parent {parent}");
        self.log.add_child(parent);
        Fork { child: self.log.children.len() - 1, log: &mut self.log }
    }

    /// A child, for more edits.
    ///
    /// # Panics
    /// If there is no such child.
    #[inline]
    pub fn child(&mut self, child: usize) -> Fork<'_> {
        assert!(child < self.child_count(), "there is no child {child}");
        Fork { child, log: &mut self.log }
    }

    /// How many children there are.
    #[inline]
    pub fn child_count(&self) -> usize {
        self.log.children.len()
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
        self.survivors.clear();
        self.survivors.extend(children);
        self.log.promote(&self.survivors, &mut self.spare);
        self.clear_children();
    }

    /// Drops the children, and keeps the parents.
    pub fn clear_children(&mut self) {
        self.log.clear_children();
    }

    /// Drops the parents and the children.
    pub fn clear(&mut self) {
        self.keep([]);
    }

    pub(super) fn build(&self, child: usize, board: &mut Board) {
        self.log.build(child, board);
    }

    #[inline]
    pub(super) fn acting_card(&self, child: usize) -> Option<Word> {
        let mut places = Side::ALL.iter().map(|&side| Place { side, zone: Zone::Acting });
        places.find(|&place| self.log.len(child, place) > 0).map(|place| self.log.entity(child, place, 0).card())
    }

    /// Gives each of these children a lane of an empty tile.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, children: &[usize], tile: &mut OpenTile, edits: &mut ZoneEdits) {
        let log = &self.log;
        let (mut families, mut last) = ([(log.base(children[0]), 0); LANES], 0);
        for base in children.iter().map(|&child| log.base(child)) {
            last += usize::from(!ptr::eq(base, families[last].0));
            families[last] = (base, families[last].1 + 1);
        }
        tile.push_copies(simd, &families[..=last]);
        for (lane, &child) in (0..).zip(children) {
            if let Some(header) = log.changed_header(child) {
                tile.set_header(lane.into(), header);
            }
            for &Edit { kind, place, index, len, entity } in log.edits(child) {
                edits[place.index()].push(LaneEdit {
                    lane,
                    removes: kind == EditKind::Remove,
                    slot: index,
                    len,
                    entity,
                });
            }
        }
        for &side in Side::ALL {
            for &zone in Zone::ALL {
                let place = Place { side, zone };
                if !edits[place.index()].is_empty() {
                    tile.edit(simd, place, &mut edits[place.index()], &log.entities);
                }
            }
        }
    }
}

/// Working memory: one tile's edits, by place.
pub(super) type ZoneEdits = [Vec<LaneEdit>; Place::COUNT];

impl fmt::Debug for Forks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Forks");
        fields.field("parents", &self.parents().len()).field("children", &self.child_count()).finish_non_exhaustive()
    }
}
