//! Prints routes as a table or as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::Style;
use packmill::rules::{Decision, Route, Routing};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::console::{Console, printable};

/// A longer cell overflows its column, so that one long path does not widen every row.
const WIDEST_COLUMN: usize = 72;

#[derive(Serialize)]
struct Report<'r> {
    variables: &'r BTreeMap<String, String>,
    files: Vec<FileReport<'r>>,
}

#[derive(Serialize)]
struct FileReport<'r> {
    plugin: &'r str,
    source: &'r str,
    target: Option<&'r str>,
    /// Absent unless it was asked for; `null` if no rule held.
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<Option<&'r Decision>>,
}

pub fn json(console: &mut Console, routing: &Routing, explain: bool) -> io::Result<()> {
    let files = routing.files().map(|route| FileReport {
        plugin: &route.plugin,
        source: &route.source,
        target: route.target.as_deref(),
        decided_by: explain.then_some(route.decided_by.as_ref()),
    });
    console.json_line(&Report { variables: routing.variables(), files: files.collect() })
}

pub fn table(console: &mut Console, routing: &Routing, explain: bool) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let dim = console.style(Style::new().dimmed());
    let columns = if explain { 4 } else { 3 };
    let mut rows = vec![(bold, ["PLUGIN", "SOURCE", "TARGET", "DECIDED BY"].map(String::from))];
    rows.extend(routing.files().map(|route| (if route.target.is_some() { Style::new() } else { dim }, cells(route))));
    let widths: [usize; 4] = std::array::from_fn(|column| {
        rows.iter().map(|(_, cells)| cells[column].width()).max().unwrap_or(0).min(WIDEST_COLUMN)
    });
    for (style, cells) in &rows {
        write!(console.out, "{style}")?;
        for (cell, width) in cells.iter().zip(widths).take(columns - 1) {
            write!(console.out, "{cell}{:1$}  ", "", width.saturating_sub(cell.width()))?;
        }
        writeln!(console.out, "{}{style:#}", cells[columns - 1])?;
    }
    Ok(())
}

fn cells(route: &Route) -> [String; 4] {
    let reason = route.decided_by.as_ref().map_or_else(|| "no rule".to_owned(), reason);
    let target = route.target.as_deref().unwrap_or("(skipped)");
    [&route.plugin, &route.source, target, &reason].map(|cell| printable(cell).into_owned())
}

/// The file's last part is enough: the row names the plugin, and the base files have names of their own.
fn reason(Decision { section, rule, location, .. }: &Decision) -> String {
    let file = location.file.rsplit('/').next().unwrap_or_default();
    let line = location.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("[{section}] {rule}, {file}{line}")
}
