//! Mistakes get a status and a message, and structs of other sizes work.

use std::ptr::{null, null_mut};

use super::*;
use crate::error::PackmillStatus::{BadArgument, BadBoard, BadRules, Internal};
use crate::error::{guard, packmill_last_error_json};
use crate::words::packmill_word;

const MINIONS: u16 = 4;
const ATTACK: [&str; 1] = ["my_minions(sum(attack))"];

#[track_caller]
fn fails(status: PackmillStatus, expected: PackmillStatus, text: &str) {
    assert_eq!(status, expected);
    assert!(last_error().contains(text), "no {text:?} in {:?}", last_error());
}

#[test]
fn every_null_pointer_is_named() {
    let handles = Handles::new(&ATTACK, SIZES);
    let (Handles { program, batch, evaluator }, board, value) = (&handles, board_of(&[]), &mut 0.0);
    ok(handles.add(&[board]));
    let named = |status, name| fails(status, BadArgument, &format!("`{name}` is null"));
    unsafe {
        named(packmill_compile_expressions(null(), 1, &mut null_mut()), "expressions");
        named(packmill_compile_expressions(&null(), 1, &mut null_mut()), "expressions[0]");
        named(packmill_compile_expressions(&c"1".as_ptr(), 1, null_mut()), "out");
        named(packmill_compile_hook(null(), 0, null(), &mut null_mut()), "hook");
        named(packmill_compile_board_value(null(), 1, &mut null_mut()), "folders");
        named(packmill_word(null(), &mut 0), "text");
        named(packmill_word(c"a".as_ptr(), null_mut()), "out");
        named(packmill_batch_new(&null_mut(), 1, SIZES, &mut null_mut()), "programs[0]");
        named(packmill_batch_add(null_mut(), &board, 1), "batch");
        named(packmill_batch_add(*batch, null(), 1), "boards");
        named(packmill_batch_clear(null_mut()), "batch");
        named(packmill_evaluator_new(null(), SIZES, &mut null_mut()), "program");
        named(packmill_evaluator_new(*program, SIZES, null_mut()), "out");
        named(packmill_evaluate(null_mut(), *batch, value, 1), "evaluator");
        named(packmill_evaluate(*evaluator, null(), value, 1), "batch");
        named(packmill_evaluate(*evaluator, *batch, null_mut(), 1), "values");
        named(packmill_score(*evaluator, *batch, value, null_mut(), 1), "rules");
        named(packmill_evaluate_board(*evaluator, null(), value, 1, null_mut()), "board");
        assert_eq!((packmill_batch_count(null()), packmill_program_output_count(null())), (0, 0));
        assert!(CStr::from_ptr(packmill_program_warnings(null())).is_empty());
    }
    drop(Handles { program: null_mut(), batch: null_mut(), evaluator: null_mut() });
}

#[test]
fn other_bad_arguments_are_explained() {
    let (handles, other) = (Handles::new(&ATTACK, SIZES), Handles::new(&["opp_hand(count())"], SIZES));
    ok(handles.add(&[board_of(&[]); 2]));
    let values = &mut [0.0; 2];
    unsafe {
        fails(packmill_evaluate(handles.evaluator, handles.batch, values.as_mut_ptr(), 1), BadArgument, "room for 2");
        fails(packmill_evaluate(other.evaluator, handles.batch, values.as_mut_ptr(), 2), BadArgument, "batch-mismatch");
        fails(packmill_batch_add(handles.batch, &board_of(&[]), usize::MAX), BadArgument, "negative count");
        fails(packmill_word(c"\xff".as_ptr(), &mut 0), BadArgument, "not UTF-8");
        let sizes = PackmillSizes { entity: 8, ..SIZES };
        fails(packmill_batch_new(null(), 0, sizes, &mut null_mut()), BadArgument, "`sizes.entity` is 8");
    }
}

#[test]
fn bad_rules_give_their_diagnostics_and_a_null_handle() {
    let mut program = ptr::dangling_mut();
    unsafe {
        let status = packmill_compile_expressions(&c"opp_minion(count())".as_ptr(), 1, &mut program);
        fails(status, BadRules, "opp_minions");
        assert!(program.is_null());
        let line: serde_json::Value =
            serde_json::from_slice(CStr::from_ptr(packmill_last_error_json()).to_bytes()).unwrap();
        assert_eq!((line["type"].as_str(), line["column"].as_u64()), (Some("diagnostic"), Some(1)));
        fails(packmill_compile_hook(null(), 0, c"InHand".as_ptr(), &mut program), BadRules, "InHandBonus");
        fails(packmill_compile_board_value(&c"no such folder".as_ptr(), 1, &mut program), BadRules, "no such folder");
    }
}

#[test]
fn a_bad_board_is_located_and_the_boards_before_it_stay() {
    type Spoil = fn(&mut PackmillBoard, &mut PackmillSide, &mut PackmillList, &mut PackmillEntity);
    let cases: [(Spoil, &str); 15] = [
        (|board, _, _, _| board.turn = -1, "turn is -1"),
        (|board, _, _, _| board.bonus = f64::NAN, "bonus is NaN"),
        (|board, _, _, _| board.list_count = u32::MAX, "list_count is 4294967295"),
        (|board, _, _, _| board.lists = null(), "lists is null"),
        (|_, side, _, _| side.flags = 8, "opp.flags is 0x8"),
        (|_, side, _, _| side.decktype = u32::MAX, "opp.decktype is 4294967295"),
        (|_, side, _, _| side.quest_progress = 3, "opp.quest_progress is 3"),
        (|_, _, list, _| list.owner = 2, "lists[0].owner is 2"),
        (|_, _, list, _| list.zone = 14, "lists[0].zone is 14"),
        (|_, _, list, _| (list.zone, list.count) = (1, 2), "lists[0].count is 2"),
        (|_, _, list, _| list.count = 65_537, "lists[0].count is 65537"),
        (|_, _, list, _| list.entities = null(), "lists[0].entities is null"),
        (|_, _, _, entity| entity.flags = 1 << 43, "lists[0].entities[0].flags is 0x80000000000"),
        (|_, _, _, entity| entity.traits = 1 << 26, "lists[0].entities[0].traits is 0x4000000"),
        (|_, _, _, entity| entity.card = 1 << 30, "lists[0].entities[0].card is 1073741824"),
    ];
    for (spoil, text) in cases {
        let (mut side, mut entity) = (PackmillSide::default(), PackmillEntity::default());
        let mut list = PackmillList { owner: 0, zone: MINIONS, count: 1, entities: &raw const entity };
        let mut board = PackmillBoard { list_count: 1, lists: &raw const list, opp: &raw const side, ..board_of(&[]) };
        spoil(&mut board, &mut side, &mut list, &mut entity);
        let handles = Handles::new(&ATTACK, SIZES);
        fails(handles.add(&[board_of(&[]), board]), BadBoard, &format!("boards[1].{text}"));
        assert_eq!(handles.values(), [0.0]);
    }
}

#[test]
fn a_newer_caller_works_until_it_sets_a_new_field() {
    #[repr(C)]
    struct Grown<T>(T, u64);
    let sizes = PackmillSizes { board: SIZES.board + 8, side: SIZES.side, entity: SIZES.entity + 8 };
    let handles = Handles::new(&ATTACK, sizes);
    let add = |new_field| {
        let minions = [3, 4].map(|attack| Grown(PackmillEntity { attack, ..Default::default() }, new_field));
        let lists = [PackmillList { owner: 0, zone: MINIONS, count: 2, entities: minions.as_ptr().cast() }];
        let boards = [Grown(board_of(&[]), 0), Grown(board_of(&lists), 0)];
        unsafe { packmill_batch_add(handles.batch, boards.as_ptr().cast(), 2) }
    };
    ok(add(0));
    assert_eq!(handles.values(), [0.0, 7.0]);
    fails(add(1), BadBoard, "boards[1].lists[0].entities[0] sets a field that this version");
}

#[test]
fn what_an_older_caller_lacks_is_zero() {
    let old = [1_u32, 0, 5, 2, 0, 6];
    let side = unsafe { read::<PackmillSide>(old.as_ptr().cast(), 1, 12) }.unwrap();
    assert_eq!((side.flags, side.mana, side.max_mana), (2, 6, 0));
}

#[test]
fn a_panic_becomes_a_status() {
    fails(guard(|| panic!("on purpose")), Internal, "packmill panicked: on purpose");
}
