//! `score --against`.

use std::io::{self, Write};

use packmill::cards::{BoardId, BoardSource, Cause, Chunk, Comparison, Difference, Outcome as RuleOutcome};
use serde::Serialize;

use super::cells::{RowFormat, Value, id_cell, one_line, rounded, text_cell, write_csv, write_json_line};
use super::rows::Kind;
use crate::console::{Answer, Console, Failure, Outcome, count, printable};

pub fn print(
    console: &mut Console,
    comparison: &Comparison,
    source: BoardSource,
    kind: Kind,
    format: RowFormat,
) -> Outcome {
    if format == RowFormat::Csv {
        let header = ["id", kind.name(), "against", "entity", "card", "key", "rule", "against_rule"];
        write_csv(&mut console.out, [header])?;
    }
    let spell = |(): &mut (), chunk: Chunk| {
        let mut part = Part { text: Vec::new(), boards: chunk.boards.len(), differing: 0 };
        for (id, board) in chunk.ids.iter().zip(chunk.boards) {
            let Some(difference) = comparison.difference(board) else { continue };
            part.differing += 1;
            match format {
                RowFormat::Text => write_text(&mut part.text, id, &difference, kind)?,
                RowFormat::Json => write_json(&mut part.text, id, &difference, kind)?,
                RowFormat::Csv => write_rows(&mut part.text, id, &difference)?,
            }
        }
        Ok(part)
    };
    let (mut boards, mut differing) = (0, 0);
    let deliver = |part: io::Result<Part>| {
        let part = part?;
        boards += part.boards;
        differing += part.differing;
        console.out.write_all(&part.text).map_err(Failure::from)
    };
    source.process(|| (), spell, deliver)?;
    console.status(&format!("The {} differs on {differing} of {}", kind.name(), count(boards, "board")));
    let others = Vec::from_iter(comparison.other_hooks().iter().map(|hook| hook.name()));
    if !others.is_empty() {
        console.status(&format!("note: the rules of {} differ too; name one with --hook", others.join(", ")));
    }
    Ok(if differing == 0 { Answer::Yes } else { Answer::No })
}

struct Part {
    text: Vec<u8>,
    boards: usize,
    differing: usize,
}

fn write_text(out: &mut Vec<u8>, id: &BoardId, difference: &Difference, kind: Kind) -> io::Result<()> {
    let [score, against] = difference.scores.map(rounded);
    writeln!(out, "board {}: {} {score}, against {against}", printable(&id.to_string()), kind.name())?;
    for Cause { entity, card, key, outcomes, .. } in &difference.causes {
        let entity = entity.as_ref().map(|entity| format!(" of {entity}")).unwrap_or_default();
        writeln!(out, "  {} {key}{entity}", printable(card))?;
        for (label, outcome) in ["cards", "against"].into_iter().zip(outcomes) {
            let reason = match (outcome.rule, outcome.location, outcome.condition) {
                (Some(rule), Some(at), Some(condition)) => {
                    let line = at.line.unwrap_or_default();
                    format!("{}:{line}, rule {rule}: {}", printable(&at.file), one_line(condition))
                }
                _ => "no rule".to_owned(),
            };
            writeln!(out, "    {label:7} {:>7}  {reason}", rounded(outcome.value))?;
        }
    }
    writeln!(out)
}

fn write_json(out: &mut Vec<u8>, id: &BoardId, difference: &Difference, kind: Kind) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a BoardId,
        #[serde(skip_serializing_if = "Option::is_none")]
        bonus: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<Value>,
        against: Value,
        causes: Vec<CauseLine<'a>>,
    }
    #[derive(Serialize)]
    struct CauseLine<'a> {
        entity: Option<&'a str>,
        card: &'a str,
        key: &'a str,
        cards: &'a RuleOutcome<'a>,
        against: &'a RuleOutcome<'a>,
    }
    let causes = difference.causes.iter().map(|Cause { entity, card, key, outcomes: [cards, against], .. }| {
        CauseLine { entity: entity.as_deref(), card, key, cards, against }
    });
    let [score, against] = difference.scores.map(Value::of);
    let (bonus, value) = if kind == Kind::Bonus { (Some(score), None) } else { (None, Some(score)) };
    write_json_line(out, &Line { id, bonus, value, against, causes: causes.collect() })
}

fn write_rows(out: &mut Vec<u8>, id: &BoardId, difference: &Difference) -> io::Result<()> {
    let [score, against] = difference.scores.map(Value::of);
    let rows = difference.causes.iter().map(|Cause { entity, card, key, outcomes, .. }| {
        (id_cell(id), score, against, entity, text_cell(card), key, outcomes[0].rule, outcomes[1].rule)
    });
    write_csv(out, rows)
}
