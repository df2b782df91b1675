//! `score --explain`.

use std::io::{self, Write};

use packmill::Code;
use packmill::cards::{
    Board, BoardId, BoardSource, Chunk, Contribution, Evaluator, Explanation, ExpressionTrace, ListTrace, Program, Word,
};
use serde::Serialize;

use super::boards::BoardArgs;
use super::cells::{RowFormat, Value, one_line, rounded};
use crate::console::{Answer, Console, Failure, Outcome, printable};

pub fn print(
    console: &mut Console,
    program: &Program,
    source: BoardSource,
    wanted: Option<&str>,
    args: &BoardArgs,
) -> Outcome {
    let format = args.format;
    if format == RowFormat::Csv {
        return Err(Failure::new(
            Code::BadFormat,
            "an explanation is not a table",
            "use --format text or --format json",
        ));
    }
    let spell = |evaluator: &mut Evaluator, chunk: Chunk| {
        let mut text = Vec::new();
        for (id, board) in chunk.ids.iter().zip(chunk.boards) {
            if wanted.is_none_or(|wanted| id.to_string() == wanted) {
                let answer = evaluator.board(board);
                let explained = Explained {
                    id,
                    board,
                    total: answer.values[0],
                    rule: answer.rule,
                    working: program.explain(board),
                };
                match format {
                    RowFormat::Json => explained.write_json(&mut text, program.is_hook())?,
                    _ if program.is_hook() => explained.write_hook(&mut text)?,
                    _ => explained.write_value(&mut text)?,
                }
                text.push(b'\n');
            }
        }
        Ok(text)
    };
    let mut any_found = false;
    source.process(
        || Evaluator::new(program),
        spell,
        |text: io::Result<Vec<u8>>| {
            let text = text?;
            any_found |= !text.is_empty();
            args.print(console, &text)
        },
    )?;
    match wanted.filter(|_| !any_found) {
        Some(id) => Err(no_such_board(id)),
        None => Ok(Answer::Yes),
    }
}

pub fn no_such_board(id: &str) -> Failure {
    let help = "a board without an id goes by its line number";
    Failure::new(Code::NoSuchBoard, format!("no board has the id `{id}`"), help)
}

struct Explained<'a> {
    id: &'a BoardId,
    board: &'a Board,
    total: f64,
    rule: Option<u32>,
    working: Explanation,
}

impl Explained<'_> {
    fn write_json(&self, out: &mut Vec<u8>, is_hook: bool) -> serde_json::Result<()> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Line<'a> {
            Hook {
                id: &'a BoardId,
                bonus: Value,
                rule: Option<u32>,
                hook: Option<&'a ListTrace>,
            },
            Value {
                id: &'a BoardId,
                value: Value,
                bonus: Value,
                weights: &'a [ListTrace],
                entities: &'a [Contribution],
            },
        }
        let id = self.id;
        let total = Value::of(self.total);
        let Explanation { lists, entities, .. } = &self.working;
        let line = match is_hook {
            true => Line::Hook { id, bonus: total, rule: self.rule, hook: lists.first() },
            false => Line::Value { id, value: total, bonus: Value::of(self.board.bonus()), weights: lists, entities },
        };
        serde_json::to_writer(out, &line)
    }

    fn write_heading(&self, out: &mut Vec<u8>, what: &str) -> io::Result<()> {
        writeln!(out, "board {}: {what} {}", printable(&self.id.to_string()), rounded(self.total))
    }

    fn write_hook(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.write_heading(out, "bonus")?;
        match (self.working.lists.first(), self.board.acting().map(|(_, entity)| entity.card())) {
            (Some(list), _) => write_list(out, list, 2),
            (None, None) => writeln!(out, "  the board has no `self`"),
            (None, Some(Word::NONE)) => writeln!(out, "  `self` has no card id"),
            (None, Some(card)) => writeln!(out, "  {} has no rules for this hook", printable(card.as_str())),
        }
    }

    fn write_value(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.write_heading(out, "value")?;
        self.working.lists.iter().try_for_each(|list| write_list(out, list, 2))?;
        let mut row = |cells: [&str; 4], hook: Option<&ListTrace>| {
            let [entity, card, base, bonus] = cells;
            writeln!(out, "{}", format!("  {entity:16} {:18} {base:>9} {bonus:>9}", printable(card)).trim_end())?;
            hook.map_or(Ok(()), |list| write_list(out, list, 4))
        };
        row(["entity", "card", "base", "hook"], None)?;
        for Contribution { entity, card, base, bonus, hook, .. } in &self.working.entities {
            let bonus = hook.as_ref().map(|_| rounded(*bonus)).unwrap_or_default();
            row([entity, card.as_deref().unwrap_or_default(), &rounded(*base), &bonus], hook.as_ref())?;
        }
        if self.board.bonus() == 0.0 {
            Ok(())
        } else {
            row(["the line's bonus", "", &rounded(self.board.bonus()), ""], None)
        }
    }
}

fn write_list(out: &mut Vec<u8>, list: &ListTrace, indent: usize) -> io::Result<()> {
    let margin = " ".repeat(indent);
    writeln!(out, "{margin}{} {}", printable(&list.card), list.key)?;
    for (index, rule) in list.rules.iter().enumerate() {
        let verdict = if rule.value.is_some() { "holds" } else { "fails" };
        writeln!(out, "{margin}  rule {index} {verdict}: {}", one_line(&rule.condition.text))?;
        write_terms(out, &rule.condition, &margin)?;
        if let Some(value) = &rule.value {
            let text = one_line(&value.text);
            let result = rounded(value.result);
            writeln!(
                out,
                "{margin}  value: {text}{}",
                if text == result { String::new() } else { format!(" = {result}") }
            )?;
            write_terms(out, value, &margin)?;
        }
    }
    Ok(())
}

fn write_terms(out: &mut Vec<u8>, trace: &ExpressionTrace, margin: &str) -> io::Result<()> {
    trace
        .terms
        .iter()
        .try_for_each(|term| writeln!(out, "{margin}      {} = {}", one_line(&term.text), rounded(term.result)))
}
