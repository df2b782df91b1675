//! A warm search loop must not allocate. This is a binary of its own because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use packmill::cards::{
    Batch, Board, Columns, Configs, Evaluator, Field, Forks, Hook, Program, Side, Stat, Values, Zone,
};
use packmill_benches::boards::{Boards, TWENTY};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call is passed on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_loop_does_not_allocate() {
    let configs = Configs::load([concat!(env!("CARGO_MANIFEST_DIR"), "/../corpora/cards/pirates")]).unwrap();
    let boards = Vec::from_iter(Boards::new(1).take(150));
    let mut columns = Columns::new(2);
    columns.offsets(Side::My, Zone::Hand, &[0, 1, 3]);
    columns.field(Side::My, Zone::Hand, Field::Stat(Stat::Cost), Values::Integers(&[1, 2, 3]));
    for program in [
        Program::expressions(TWENTY).unwrap(),
        Program::hook(&configs, Hook::BeforePlayCard),
        Program::board_value(&configs),
    ] {
        let (mut evaluator, mut batch, mut scratch) =
            (Evaluator::new(&program), Batch::new(program.reads()), Board::new());
        let mut forks = Forks::new();
        let mut allocations_of_a_round = || {
            let before = ALLOCATIONS.get();
            scratch.clone_from(&boards[0]);
            evaluator.board(&scratch);
            evaluator.boards(&boards);
            batch.clear();
            batch.extend(&boards);
            batch.append(&columns).unwrap();
            evaluator.batch(&batch).unwrap();
            forks.clear();
            let parent = forks.add_parent(&boards[0]);
            for card in 0..100 {
                forks.fork(parent).move_to((Side::My, Zone::Deck), card % 5, (Side::My, Zone::Hand));
            }
            evaluator.forks(&forks);
            forks.keep([3, 99]);
            ALLOCATIONS.get() - before
        };
        assert_ne!(allocations_of_a_round(), 0);
        // Forks pass their boards round, so it takes a few rounds until each has grown.
        (0..4).for_each(|_| _ = allocations_of_a_round());
        assert_eq!(allocations_of_a_round(), 0);
    }
}
