//! `score --rank`.

use std::io::{self, Write};

use packmill::cards::{BoardId, BoardSource, Choice, Chunk, Ranker, Ranking};
use serde::Serialize;

use super::boards::BoardArgs;
use super::cells::{RowFormat, Value, id_cell, one_line, rounded, text_cell, write_csv, write_json_line};
use super::explain::no_such_board;
use crate::console::{Answer, Console, Outcome, printable};

pub fn print(
    console: &mut Console,
    ranker: &Ranker,
    source: BoardSource,
    wanted: Option<&str>,
    args: &BoardArgs,
) -> Outcome {
    let format = args.format;
    if format == RowFormat::Csv {
        write_csv(&mut console.out, [["id", "hook", "entity", "card", "bonus", "rule"]])?;
    }
    let spell = |(): &mut (), chunk: Chunk| {
        let mut text = Vec::new();
        let mut boards = 0;
        for (id, board) in chunk.ids.iter().zip(chunk.boards) {
            if wanted.is_none_or(|wanted| id.to_string() == wanted) {
                boards += 1;
                ranker.rank(board).iter().try_for_each(|ranking| write(&mut text, id, ranking, format))?;
            }
        }
        Ok((text, boards))
    };
    let mut boards = 0;
    let mut any_ranked = false;
    let deliver = |part: io::Result<(Vec<u8>, usize)>| {
        let (text, count) = part?;
        boards += count;
        any_ranked |= !text.is_empty();
        args.print(console, &text)
    };
    source.process(|| (), spell, deliver)?;
    if let Some(id) = wanted.filter(|_| boards == 0) {
        return Err(no_such_board(id));
    }
    if !any_ranked {
        console.status("note: there is nothing to rank: a board needs a `self` with a legal target, or cards to order");
    }
    Ok(Answer::Yes)
}

fn write(out: &mut Vec<u8>, id: &BoardId, ranking: &Ranking, format: RowFormat) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a BoardId,
        #[serde(flatten)]
        ranking: &'a Ranking,
    }
    match format {
        RowFormat::Json => write_json_line(out, &Line { id, ranking }),
        RowFormat::Text => write_text(out, id, ranking),
        RowFormat::Csv => {
            let rows = ranking.choices.iter().map(|Choice { entity, card, bonus, rule, .. }| {
                (id_cell(id), ranking.hook, entity, card.as_deref().map(text_cell), Value::of(*bonus), rule)
            });
            write_csv(out, rows)
        }
    }
}

fn write_text(out: &mut Vec<u8>, id: &BoardId, ranking: &Ranking) -> io::Result<()> {
    let acting = ranking.card.as_deref().map(|card| format!("{} ", printable(card))).unwrap_or_default();
    writeln!(out, "board {}: {acting}{}", printable(&id.to_string()), ranking.hook)?;
    for Choice { entity, card, bonus, rule, condition, .. } in &ranking.choices {
        let entity = entity.as_deref().unwrap_or("no target");
        let card = printable(card.as_deref().unwrap_or_default());
        let reason = match rule.zip(condition.as_deref()) {
            Some((rule, condition)) => format!("rule {rule}: {}", one_line(condition)),
            None => "no rule".to_owned(),
        };
        writeln!(out, "  {:>7}  {entity:14} {card:14} {reason}", rounded(*bonus))?;
    }
    writeln!(out)
}
