//! Why a program gives its answers, and what it reads. Each report crosses as JSON.

use packmill::cards::{BoardSource, Chunk, Coverage, Evaluator, Explanation, Field, Program};
use pyo3::prelude::*;
use serde_json::{Map, Value, json};

use crate::boards::Boards;
use crate::threads::{self, Threads};
use crate::{cards, to_json};

#[pyfunction]
pub fn explain(py: Python, program: &cards::Program, boards: &Bound<PyAny>, threads: Threads) -> PyResult<String> {
    let boards = Boards::of(boards)?;
    threads::run(py, threads, || explain_all(&program.program, boards.open()?))
}

fn explain_all(program: &Program, boards: BoardSource) -> packmill::Result<String> {
    let explain_chunk = |evaluator: &mut Evaluator, chunk: Chunk| {
        let explain_board = |(id, board)| {
            let Explanation { expressions, lists, entities, .. } = program.explain(board);
            let answer = evaluator.board(board);
            to_json(&json!({
                "id": id,
                "values": answer.values,
                "rule": answer.rule,
                "expressions": expressions,
                "lists": lists,
                "entities": entities,
            }))
        };
        Vec::from_iter(chunk.ids.iter().zip(chunk.boards).map(explain_board))
    };
    let mut all = Vec::new();
    let keep = |part: Vec<String>| {
        all.extend(part);
        Ok::<_, packmill::Error>(())
    };
    boards.process(|| Evaluator::new(program), explain_chunk, keep)?;
    Ok(format!("[{}]", all.join(",")))
}

#[pyfunction]
pub fn coverage(py: Python, program: &cards::Program, boards: &Bound<PyAny>, threads: Threads) -> PyResult<String> {
    let boards = Boards::of(boards)?;
    threads::run(py, threads, || {
        let coverage = Coverage::of(&program.program, boards.open()?)?;
        Ok(to_json(&Vec::from_iter(coverage.rules())))
    })
}

#[pyfunction]
pub fn reads(program: &cards::Program) -> String {
    let reads = program.program.reads();
    let fields = |side, zone| Value::from_iter(reads.fields(side, zone).map(Field::name));
    let zones = Map::from_iter(reads.zones().map(|(side, zone)| (format!("{side}.{zone}"), fields(side, zone))));
    let tags =
        Map::from_iter(reads.zones().map(|(side, zone)| (format!("{side}.{zone}"), reads.tags(side, zone).into())));
    to_json(&json!({"zones": zones, "tags": tags, "turn": reads.turn(), "bonus": reads.bonus()}))
}
