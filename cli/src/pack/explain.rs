//! `packmill explain`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use packmill::pack::{Event, EventOutcome, History, JsonText, LibrarySetting, Manifest};
use serde::Serialize;

use super::args::{PackArgs, PackFlags};
use crate::Outcome;
use crate::console::{Answer, Console, Format, count, printable};

/// Without `--verbose`: the characters shown of a value, and the changes shown of one edit.
const VALUE_WIDTH: usize = 100;
const CHANGES_SHOWN: usize = 5;

const EXAMPLES: &str = "\
Examples:
  packmill explain game:itemtypes/bag/basket.json
  packmill explain recipes/cooking/soup /ingredients/3";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The file, as domain:path or as its path in a build; `game:` and `.json` may be left out
    asset: String,
    /// One value in it, such as /drops/0/quantity, with indexes as they are after all edits
    pointer: Option<String>,
    /// The pack's manifest, or its folder [default: packmill.ini, if it is here]
    manifest: Option<PathBuf>,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    flags: PackFlags,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "value")]
struct ValueLine<'h> {
    before: &'h Option<JsonText>,
    after: &'h Option<JsonText>,
}

pub fn run(
    Args { asset, mut pointer, manifest, format, flags }: Args,
    console: &mut Console,
    threads: Option<u16>,
) -> Outcome {
    console.report_as(format);
    let manifest = manifest.or_else(|| pointer.take_if(|text| is_manifest(Path::new(text))).map(PathBuf::from));
    let pack = PackArgs { manifest, flags }.open(console, threads)?.pack;
    let history = pack.explain(&asset, pointer.as_deref())?;
    if format == Format::Text {
        text(console, &history, pointer.as_deref())?;
        return Ok(Answer::Yes);
    }
    history.routes.iter().try_for_each(|route| console.json_line(route))?;
    history.suppliers.iter().try_for_each(|supplier| console.json_line(supplier))?;
    history.events.iter().try_for_each(|event| console.json_line(event))?;
    if pointer.is_some() {
        console.json_line(&ValueLine { before: &history.first, after: &history.last })?;
    }
    Ok(Answer::Yes)
}

/// The pointer is optional, so the second argument may be either.
fn is_manifest(path: &Path) -> bool {
    let is_ini = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"));
    is_ini || (!path.as_os_str().is_empty() && path.join(Manifest::FILE_NAME).is_file())
}

fn text(console: &mut Console, history: &History, pointer: Option<&str>) -> io::Result<()> {
    let bold = console.style(Style::new().bold());
    let title = format!("{} {}", history.target, pointer.unwrap_or_default());
    writeln!(console.out, "{bold}{}{bold:#}", printable(title.trim_end()))?;
    for route in &history.routes {
        let fate = route.to.as_ref().map_or("skips".to_owned(), |to| format!("moves to {to}"));
        let line =
            format!("the rule {} ({}) {fate} the file {} of {}", route.rule, route.location, route.from, route.mod_id);
        writeln!(console.out, "  {}", printable(&line))?;
    }
    for supplier in history.suppliers.iter().rev() {
        let role = if supplier.replaced { "which replaces that of" } else { "comes from" };
        writeln!(console.out, "  {role} {}", printable(&format!("{}: {}", supplier.mod_id, supplier.file)))?;
    }
    if pointer.is_some() {
        writeln!(console.out, "\n{bold}At first:{bold:#} {}", shown(console, &history.first))?;
    }
    writeln!(console.out)?;
    for events in history.events.chunk_by(|a, b| (&a.location, a.index) == (&b.location, b.index)) {
        edit(console, events)?;
    }
    if history.events.is_empty() {
        writeln!(console.out, "No edit touches it.")?;
    }
    if pointer.is_some() {
        writeln!(console.out, "\n{bold}In the end:{bold:#} {}", shown(console, &history.last))?;
    }
    Ok(())
}

/// The events of one edit.
fn edit(console: &mut Console, events: &[Event]) -> io::Result<()> {
    let (bold, dim) = (console.style(Style::new().bold()), console.style(Style::new().dimmed()));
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
