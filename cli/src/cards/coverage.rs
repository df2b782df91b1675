//! `score --coverage`.

use std::io::{self, Write};

use packmill::cards::{BoardSource, Coverage, Program, RuleCoverage};

use super::cells::{RowFormat, one_line, text_cell, write_csv};
use crate::console::{Answer, Console, Outcome, count, printable};

pub fn print(console: &mut Console, program: &Program, source: BoardSource, format: RowFormat) -> Outcome {
    let coverage = Coverage::of(program, source)?;
    let boards = coverage.board_count();
    let rules = Vec::from_iter(coverage.rules());
    match format {
        RowFormat::Text => write_table(console, &rules)?,
        RowFormat::Json => rules.iter().try_for_each(|rule| console.json_line(rule))?,
        RowFormat::Csv => write_rows(&mut console.out, &rules)?,
    }
    let dead = rules.iter().filter(|rule| rule.matched == 0).count();
    console.status(&format!("{dead} of {} never matched on {}", count(rules.len(), "rule"), count(boards, "board")));
    Ok(Answer::Yes)
}

fn write_table(console: &mut Console, rules: &[RuleCoverage]) -> io::Result<()> {
    let dead = console.style(anstyle::AnsiColor::Yellow.on_default());
    for list in rules.chunk_by(|_, next| next.rule > 0) {
        writeln!(console.out, "{} {}", printable(&list[0].location.file), list[0].key)?;
        if list[0].tried == 0 {
            writeln!(console.out, "  {dead}no board runs this card's {}{dead:#}\n", count(list.len(), "rule"))?;
            continue;
        }
        writeln!(console.out, "  rule      tried    matched  condition")?;
        for RuleCoverage { rule, tried, matched, condition, .. } in list {
            let matched =
                if *matched == 0 { format!("{dead}{:>10}{dead:#}", "never") } else { format!("{matched:>10}") };
            writeln!(console.out, "  {rule:>4} {tried:>10} {matched}  {}", one_line(condition))?;
        }
        writeln!(console.out)?;
    }
    Ok(())
}

fn write_rows(out: &mut impl Write, rules: &[RuleCoverage]) -> io::Result<()> {
    write_csv(&mut *out, [["card", "key", "rule", "tried", "matched", "condition", "file", "line"]])?;
    let rows = rules.iter().map(|RuleCoverage { card, key, rule, tried, matched, condition, location, .. }| {
        let condition = text_cell(&one_line(condition)).into_owned();
        (text_cell(card), key, rule, tried, matched, condition, text_cell(&location.file), location.line)
    });
    write_csv(out, rows)
}
