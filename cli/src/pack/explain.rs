//! `packmill explain`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use packmill::pack::{History, JsonText, Manifest};
use serde::Serialize;

use super::args::{PackArgs, PackFlags};
use super::events::{edits, shown};
use super::explain_code;
use crate::console::{Answer, Console, Format, Outcome, printable};

const EXAMPLES: &str = "\
Examples:
  packmill explain game:itemtypes/bag/basket.json
  packmill explain recipes/cooking/soup /ingredients/3
  packmill explain game:bread-spelt-perfect";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The file, as domain:path or as its path in a build; `game:` and `.json` may be left out. Or a code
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
    let pack = PackArgs { manifest, flags, ..PackArgs::default() }.open(console, threads)?.pack;
    let history = match pack.explain(&asset, pointer.as_deref()) {
        Err(error) if explain_code::may_be_code(&asset, &pack, &error) => {
            return explain_code::run(&pack, &asset, pointer.as_deref(), console);
        }
        history => history?,
    };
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
    edits(console, &history.events)?;
    if pointer.is_some() {
        writeln!(console.out, "\n{bold}In the end:{bold:#} {}", shown(console, &history.last))?;
    }
    Ok(())
}
