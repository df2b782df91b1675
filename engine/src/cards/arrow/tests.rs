use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, DictionaryArray, Int32Array, Int64Array, LargeListArray, NullArray, RecordBatch, RecordBatchIterator,
    StringArray, StringViewArray, StructArray, UInt8Array,
};
use arrow_buffer::OffsetBuffer;
use fastrand::Rng;

use super::encode::board_table;
use crate::cards::board::{Flags, Place, Word};
use crate::cards::tests::random;
use crate::cards::{Batch, Board, BoardSource, Chunk, Evaluator, Program};
use crate::diagnostic::Result;

fn source(batch: &RecordBatch) -> BoardSource<'static> {
    BoardSource::from_batches("test", RecordBatchIterator::new([Ok(batch.clone())], batch.schema()))
}

/// The boards that are delivered, and how the reading ends.
fn read(source: BoardSource) -> (Vec<Board>, Result<()>) {
    let mut boards = Vec::new();
    let keep = |chunk: Vec<Board>| {
        boards.extend(chunk);
        Ok(())
    };
    let ending = source.process(|| (), |(), chunk: Chunk| chunk.boards.to_vec(), keep).map(drop);
    (boards, ending)
}

/// Made fit for a table, where an entity has one type and every word has a text.
fn random_board(rng: &mut Rng) -> Board {
    let (mut board, real) = (random::board(rng), |word: Word| Word(word.0 & 0xffff));
    for Place { side, zone } in Place::all() {
        board.set_deck_type(side, real(board.deck_type(side)));
        for entity in board.zone_mut(side, zone) {
            let first_type = Flags::TYPES.iter().find(|&flag| entity.has(flag));
            entity.replace_flags(Flags::TYPES, first_type.map_or(Flags::NONE, Flags::from));
            entity.set_card(real(entity.card()));
        }
    }
    board
}

fn random_table(rng: &mut Rng, count: usize) -> (Vec<Board>, RecordBatch) {
    let boards: Vec<_> = (0..count).map(|_| random_board(rng)).collect();
    let batch = board_table(&boards);
    (boards, batch)
}

fn table<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true))).unwrap()
}

fn structs<const N: usize>(fields: [(&str, ArrayRef); N], is_present: &[bool]) -> ArrayRef {
    let (fields, arrays, _) = StructArray::from(table(fields)).into_parts();
    Arc::new(StructArray::new(fields, arrays, Some(is_present.into())))
}

fn lists(elements: ArrayRef, lengths: &[usize], is_present: &[bool]) -> ArrayRef {
    let element = Arc::new(arrow_schema::Field::new_list_field(elements.data_type().clone(), true));
    let offsets = OffsetBuffer::from_lengths(lengths.iter().copied());
    Arc::new(LargeListArray::new(element, offsets, elements, Some(is_present.into())))
}

#[test]
fn boards_and_slices_of_them_read_back_unchanged() {
    let (boards, batch) = random_table(&mut Rng::with_seed(1), 200);
    for (first, count) in [(0, 200), (0, 0), (3, 129), (199, 1)] {
        assert_eq!(read(source(&batch.slice(first, count))), (boards[first..first + count].to_vec(), Ok(())));
    }
}

#[test]
fn reading_only_the_columns_in_use_changes_no_answer() {
    let mut rng = Rng::with_seed(2);
    let (boards, table) = random_table(&mut rng, 140);
    for _ in 0..60 {
        let text = random::expression(&mut rng, 2);
        let program = Program::expressions([&text]).unwrap();
        let (mut evaluator, mut batch) = (Evaluator::new(&program), Batch::new(program.reads()));
        let expected = evaluator.boards(&boards).clone();
        assert_eq!(source(&table).evaluate(&program, None).unwrap(), expected, "{text}");
        source(&table).fill(&mut batch).unwrap();
        assert_eq!(evaluator.batch(&batch).unwrap(), &expected, "{text}");
    }
}

/// Some entity of the board, in a zone that is no action.
fn random_reference(rng: &mut Rng, board: &Board) -> String {
    let is_usable = |&place: &Place| !place.zone.is_action() && !board.at(place).is_empty();
    let place @ Place { side, zone } = random::pick(rng, &Vec::from_iter(Place::all().filter(is_usable)));
    let index = rng.usize(..board.at(place).len());
    if zone.is_single() { format!("{side}.{zone}") } else { format!("{side}.{zone}.{index}") }
}

#[test]
fn references_give_the_same_answers_by_column_as_by_row() {
    let mut rng = Rng::with_seed(3);
    let (boards, whole) = random_table(&mut rng, 120);
    let single = |rng: &mut Rng| -> ArrayRef {
        Arc::new(StringArray::from_iter(boards.iter().map(|board| rng.bool().then(|| random_reference(rng, board)))))
    };
    let (acting, target) = (single(&mut rng), single(&mut rng));
    let offers = boards.iter().flat_map(|board| [board; 2]).map(|board| random_reference(&mut rng, board));
    let offers = lists(Arc::new(StringViewArray::from_iter_values(offers)), &[2; 120], &[true; 120]);
    let side = |name| (name, Arc::clone(whole.column_by_name(name).unwrap()));
    let table = table([side("my"), side("opp"), ("self", acting), ("target", target), ("discover", offers)]);
    let (boards, _) = read(source(&table));
    let program = Program::expressions([
        "my_self(sum(attack), minion) - opp_self(count(), taunt)",
        "my_target(max(health), friendly) + my_target(count(), cardid = A_1)",
        "my_discover(sum(cost)) + my_discover(min(attack), friendly) + my_hand(count(), beast)",
    ])
    .unwrap();
    let (mut evaluator, mut batch) = (Evaluator::new(&program), Batch::new(program.reads()));
    // Short slices, since one reference into a wide zone sends its whole chunk the way of rows.
    for first in (0..120).step_by(4) {
        source(&table.slice(first, 4)).fill(&mut batch).unwrap();
    }
    let expected = evaluator.boards(&boards).clone();
    assert_eq!((evaluator.batch(&batch).unwrap(), expected.len()), (&expected, 120));
}

#[test]
fn a_batch_gets_the_rows_before_a_bad_reference() {
    let program = Program::expressions(["my_target(max(health))"]).unwrap();
    for (bad, message) in [("opp.minions.0", "refers to nothing"), ("opp.self", "a reference such as")] {
        let table = table([("target", Arc::new(StringArray::from(vec![Some("opp.hero"), None, Some(bad)])))]);
        let mut batch = Batch::new(program.reads());
        let error = source(&table).fill(&mut batch).unwrap_err();
        assert!(error.to_string().contains("row 3, `target`") && format!("{error:?}").contains(message), "{error}");
        assert_eq!(Evaluator::new(&program).batch(&batch).unwrap().column(0).as_numbers(), Some(&[30.0, 0.0][..]));
    }
}

#[test]
fn what_lies_under_a_null_is_not_looked_at() {
    let types = Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("junk"), Some("Spell"), None, Some("junk")]));
    let costs = Arc::new(Int64Array::from(vec![Some(i64::MAX), None, Some(3), Some(i64::MIN)]));
    let hand = lists(structs([("type", types), ("cost", costs)], &[true; 4]), &[1, 2, 1], &[false, true, true]);
    let deck = Arc::new(UInt8Array::from(vec![1, 0, 9]));
    let player = structs([("mana", Arc::new(Int32Array::from(vec![1, 2, 3])))], &[false, true, true]);
    let batch = table([
        ("my", structs([("hand", hand), ("deck", deck), ("player", player)], &[true, true, false])),
        ("self", Arc::new(StringViewArray::from(vec![None, Some("my.hand.1"), None]))),
    ]);
    let second = r#"{"my": {"hand": [{"type": "spell"}, {"cost": 3}], "player": {"mana": 2}}, "self": "my.hand.1"}"#;
    let expected = [r#"{"my": {"deck": 1}}"#, second, "{}"].map(|line| Board::from_json(line).unwrap());
    assert_eq!(read(source(&batch)), (expected.to_vec(), Ok(())));
}

#[test]
fn the_earliest_bad_row_is_reported_after_those_before_it() {
    let turns = Int32Array::from_iter_values((0..5000).map(|row| if row == 4500 { -1 } else { 1 }));
    let targets = StringArray::from_iter((0..5000).map(|row| (row == 4499).then_some("opp.minions.0")));
    let (boards, ending) = read(source(&table([("turn", Arc::new(turns)), ("target", Arc::new(targets))])));
    assert_eq!(boards.len(), 4499);
    let error = ending.unwrap_err().to_string();
    assert!(error.contains("row 4500, `target`: `opp.minions.0` refers to nothing"), "{error}");
}

#[test]
fn a_batch_gets_the_rows_before_a_bad_one() {
    let costs = Arc::new(Int64Array::from_iter_values((0..3000).map(|row| if row == 2500 { i64::MAX } else { row })));
    let hand = lists(structs([("cost", costs)], &[true; 3000]), &[1; 3000], &[true; 3000]);
    let table = table([("my", structs([("hand", hand)], &[true; 3000]))]);
    let program = Program::expressions(["my_hand(sum(cost))"]).unwrap();
    let mut batch = Batch::new(program.reads());
    let error = source(&table).fill(&mut batch).unwrap_err().to_string();
    assert!(error.contains("row 2501, `my.hand.cost`"), "{error}");
    let expected = Vec::from_iter((0..2500).map(f64::from));
    assert_eq!(Evaluator::new(&program).batch(&batch).unwrap().column(0).as_numbers(), Some(&expected[..]));
}

#[test]
fn columns_give_the_answers_of_their_boards_whatever_is_null() {
    let names = Arc::new(StringArray::from(vec![Some("beast"), None, Some("mech"), Some("demon"), Some("all")]));
    let races = lists(names, &[3, 0, 1, 1], &[true, true, false, true]);
    let hand = lists(structs([("race", races)], &[true; 4]), &[2, 1, 1], &[true; 3]);
    let sides = Arc::new(StringViewArray::from(vec![Some("opp"), None, Some("my"), Some("OPP")]));
    let offers = structs([("side", sides), ("cost", Arc::new(Int32Array::from(vec![1, 2, 4, 8])))], &[true; 4]);
    let hero = structs([("health", Arc::new(Int32Array::from(vec![Some(1), None, Some(3)])))], &[false, true, true]);
    let deck = Arc::new(UInt8Array::from(vec![Some(200), None, Some(9)]));
    let table = table([
        ("my", structs([("hand", hand), ("hero", hero), ("deck", deck)], &[true; 3])),
        ("discover", lists(offers, &[2, 0, 2], &[true; 3])),
    ]);
    for (text, expected) in [
        ("my_hand(count(), beast, mech) + 10 * my_hand(count(), demon)", [1.0, 0.0, 11.0]),
        ("my_hero(max(health))", [30.0, 30.0, 3.0]),
        ("my_deck(count(), cost = 0)", [200.0, 0.0, 9.0]),
        ("opp_discover(sum(cost)) + 100 * my_discover(sum(cost), friendly)", [201.0, 0.0, 408.0]),
    ] {
        let results = source(&table).evaluate(&Program::expressions([text]).unwrap(), None).unwrap();
        assert_eq!(results.column(0).as_numbers(), Some(&expected[..]), "{text}");
    }
}

#[test]
fn a_list_that_costs_the_table_nothing_cannot_use_up_memory() {
    let hidden = structs([("_note", Arc::new(NullArray::new(200_000)))], &[true; 200_000]);
    let batch = table([("my", structs([("deck", lists(hidden, &[1, 199_999], &[true; 2]))], &[true; 2]))]);
    let (boards, ending) = read(source(&batch));
    assert_eq!(boards.len(), 1);
    assert!(ending.unwrap_err().to_string().contains("at most 100000"));
}
