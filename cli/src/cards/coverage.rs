//! `score --coverage`.

use std::io::{self, Write};

use packmill::cards::{BoardSource, Chunk, Coverage, Program, RuleCoverage};

use super::RowFormat;
use super::explain::one_line;
use super::rows::inert;
use crate::Outcome;
use crate::console::{Answer, Console, Failure, count, printable};

pub fn print(console: &mut Console, program: &Program, source: BoardSource, format: RowFormat) -> Outcome {
    let (mut coverage, mut boards) = (Coverage::new(program), 0);
    let record = |part: &mut Coverage, chunk: Chunk| {
        part.record(chunk.boards);
        chunk.boards.len()
    };
    let parts = source.for_program(program).process(
        || Coverage::new(program),
        record,
        |recorded| {
            boards += recorded;
            Ok::<_, Failure>(())
        },
    )?;
    parts.iter().for_each(|part| coverage.merge(part));
    let rules = Vec::from_iter(coverage.rules());
    match format {
        RowFormat::Text => write_table(console, &rules)?,
        RowFormat::Json => rules.iter().try_for_each(|rule| console.json_line(rule))?,
        RowFormat::Csv => write_csv(&mut console.out, &rules)?,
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

fn write_csv(out: impl Write, rules: &[RuleCoverage]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["card", "key", "rule", "tried", "matched", "condition", "file", "line"])?;
    for RuleCoverage { card, key, rule, tried, matched, condition, location, .. } in rules {
        let condition = one_line(condition);
        writer.serialize((
            inert(card),
            key,
            rule,
            tried,
            matched,
            inert(&condition),
            inert(&location.file),
            location.line,
        ))?;
    }
    writer.flush()
}
