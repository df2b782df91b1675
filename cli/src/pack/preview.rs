//! `packmill diff --modifiers`: the values that modifiers change, as a table.

use std::io::{self, Write};

use anstyle::Style;
use packmill::pack::{Difference, ValueChange};

use super::events::shown;
use crate::console::{Console, count, printable};

/// Without `--verbose`.
const ROWS_SHOWN: usize = 40;

pub fn print(console: &mut Console, Difference { changes, diagnostics, .. }: &Difference) -> io::Result<()> {
    let (listed, rest) = changes.split_at(if console.verbose { changes.len() } else { changes.len().min(ROWS_SHOWN) });
    let cells = |ValueChange { target, pointer, before, after, .. }: &ValueChange| {
        [printable(target).into_owned(), printable(pointer).into_owned(), shown(console, before), shown(console, after)]
    };
    let head = ["File", "Value", "Before", "After"].map(str::to_owned);
    let rows: Vec<_> = [head].into_iter().chain(listed.iter().map(cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    for (number, [file, pointer, before, after]) in rows.iter().enumerate().filter(|_| !changes.is_empty()) {
        let style = console.style(if number == 0 { Style::new().bold() } else { Style::new() });
        writeln!(console.out, "{style}{file:a$}  {pointer:b$}  {before:>c$}  {after:>d$}{style:#}")?;
    }
    if !rest.is_empty() {
        writeln!(console.out, "… and {}; -v or --report FILE.html shows all", count(rest.len(), "more value"))?;
    }
    console.result("")?;
    console.digest(diagnostics)
}
