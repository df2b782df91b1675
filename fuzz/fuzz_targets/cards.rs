//! The first line is an expression and the rest, if it reads, a board. One board and a batch give the same answer.
#![no_main]

use packmill::cards::{Board, Evaluator, Program};

const DEFAULT_BOARD: &str = r#"{"turn": 4, "self": "my.minions.0", "opp": {"hand": 3, "minions": [{"health": -40000}]},
    "my": {"player": {"mana": 3}, "minions": [{"cardid": "A", "attack": 2147483647, "taunt": true}, {"cost": 2}]}}"#;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (expression, line) = input.split_once('\n').unwrap_or((input, ""));
    let board = Board::from_json(line).or_else(|_| Board::from_json(DEFAULT_BOARD)).unwrap();
    let Ok(program) = Program::expressions([expression]) else { return };
    let mut evaluator = Evaluator::new(&program);
    let alone = evaluator.board(&board).values[0];
    assert!(alone.is_finite());
    assert_eq!(evaluator.boards(&vec![board; 20]).column(0).get(19), alone);
});
