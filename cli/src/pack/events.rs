//! Shows what edits did.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use packmill::pack::{Event, EventOutcome, JsonText, LibrarySetting};

use crate::console::{Console, count, printable};

/// Without `--verbose`: the characters shown of a value, and the changes shown of one edit.
const VALUE_WIDTH: usize = 100;
const CHANGES_SHOWN: usize = 5;

pub fn edits(console: &mut Console, events: &[Event]) -> io::Result<()> {
    if events.is_empty() {
        writeln!(console.out, "No edit touches it.")?;
    }
    events
        .chunk_by(|a, b| (&a.location, a.index) == (&b.location, b.index))
        .try_for_each(|events| edit(console, events))
}

/// The events of one edit.
fn edit(console: &mut Console, events: &[Event]) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let dim = console.style(Style::new().dimmed());
    let Event { mod_id, location, phase, op, .. } = &events[0];
    let place = format!("{}:{} ({phase} phase)", location.file, location.line.unwrap_or(1));
    writeln!(console.out, "{bold}{}{bold:#} {op}  {dim}{}{dim:#}", printable(mod_id), printable(&place))?;
    let (listed, rest) = events.split_at(if console.verbose { events.len() } else { events.len().min(CHANGES_SHOWN) });
    for event in listed {
        let reason = printable(event.reason.as_deref().unwrap_or_default());
        let (colour, story) = match (event.outcome, &event.before, &event.after) {
            (EventOutcome::Failed, ..) => (Some(AnsiColor::Red), format!("fails: {reason}")),
            (EventOutcome::Skipped, ..) => (Some(AnsiColor::Yellow), format!("is skipped, because {reason}")),
            (EventOutcome::Shifted, ..) => (None, format!("is where the value moves to; {reason}")),
            (_, None, None) => (None, reason.into_owned()),
            (_, before, after) => {
                let aside = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
                (None, format!("{} -> {}{aside}", shown(console, before), shown(console, after)))
            }
        };
        let style = console.style(Style::new().fg_color(colour.map(Into::into)));
        writeln!(console.out, "    {}  {style}{story}{style:#}", printable(&event.pointer))?;
        settings(console, &event.settings)?;
    }
    if !rest.is_empty() {
        writeln!(console.out, "    … and {}; -v shows all", count(rest.len(), "more change"))?;
    }
    Ok(())
}

fn settings(console: &mut Console, all: &[LibrarySetting]) -> io::Result<()> {
    let (listed, rest) = all.split_at(if console.verbose { all.len() } else { all.len().min(CHANGES_SHOWN) });
    for LibrarySetting { code, value, file, .. } in listed {
        let origin = file.as_ref().map_or("its default".to_owned(), |file| format!("saved in {file}"));
        let line = format!("by the setting {code} = {}, {origin}", value.preview(VALUE_WIDTH));
        writeln!(console.out, "      {}", printable(&line))?;
    }
    if !rest.is_empty() {
        writeln!(console.out, "      … and {}; -v shows all", count(rest.len(), "more setting"))?;
    }
    Ok(())
}

/// A value for the terminal, cut short unless `--verbose` is given.
pub fn shown(console: &Console, value: &Option<JsonText>) -> String {
    let width = if console.verbose { usize::MAX } else { VALUE_WIDTH };
    value.as_ref().map_or("(nothing)".to_owned(), |value| printable(&value.preview(width)).into_owned())
}
