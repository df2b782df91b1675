//! `packmill registry`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use packmill::pack::{Class, JsonText, Manifest, RegisteredCode};
use rayon::prelude::*;
use serde::Serialize;

use super::args::{PackArgs, PackFlags};
use crate::console::{Answer, Console, Format, Outcome, printable};

/// How many codes are resolved before they are printed.
const BATCH: usize = 1024;
/// A longer code pushes its own line's file to the right.
const WIDEST_CODE: usize = 60;

const EXAMPLES: &str = "\
Examples:
  packmill registry 'game:bread-*'
  packmill registry '*-copper' --class item
  packmill registry game:bread-spelt-perfect --resolved";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// Which codes: `*` is any text, `@` starts a regular expression, and no domain means any
    pattern: Option<String>,
    /// The pack's manifest, or its folder [default: packmill.ini, if it is here]
    manifest: Option<PathBuf>,
    /// Also print each one's finished document
    #[arg(long)]
    resolved: bool,
    /// List only this class
    #[arg(long)]
    class: Option<ClassFlag>,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    flags: PackFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ClassFlag {
    Block,
    Item,
    Entity,
}

#[derive(Serialize)]
struct Line<'r> {
    #[serde(flatten)]
    code: RegisteredCode<'r>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<JsonText>,
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let Args { mut pattern, manifest, resolved, class, format, flags } = args;
    console.report_as(format);
    let manifest = manifest.or_else(|| pattern.take_if(|text| is_pack(text)).map(PathBuf::from));
    let registry = PackArgs { manifest, flags, ..PackArgs::default() }.open(console, threads)?.pack.registry()?;
    let mut codes = registry.matching(pattern.as_deref().unwrap_or("*"))?;
    if let Some(class) = class {
        codes.retain(|code| code.class == [Class::Block, Class::Item, Class::Entity][class as usize]);
    }
    console.digest(&registry.caveats())?;
    let width = codes.iter().map(|code| code.code.len().min(WIDEST_CODE)).max().unwrap_or(0);
    for batch in codes.chunks(BATCH) {
        let lines = batch.par_iter().map(|&code| Line { code, value: resolved.then(|| code.resolve()).flatten() });
        let lines: Vec<_> = lines.collect();
        for line in &lines {
            match format {
                Format::Json => console.json_line(line)?,
                Format::Text => text(console, line, width)?,
            }
        }
        console.flush_or_stop()?;
    }
    if codes.is_empty() {
        console.status("No code matches. Try `*` for the parts that you do not know, or `packmill explain CODE`.");
        return Ok(Answer::No);
    }
    Ok(Answer::Yes)
}

/// The pattern is optional, so the first argument may be either. No code has a dot or a separator of folders.
fn is_pack(text: &str) -> bool {
    let path = Path::new(text);
    let is_spelled_as_path = !text.contains(['*', '@']) && text.contains(['.', '/', '\\']);
    (is_spelled_as_path && (path.exists() || !text.contains(':')))
        || [Manifest::FILE_NAME, "modinfo.json", "Mods"].iter().any(|name| path.join(name).exists())
        || (path.is_dir() && text.eq_ignore_ascii_case("mods"))
}

fn text(console: &mut Console, Line { code, value }: &Line, width: usize) -> io::Result<()> {
    let origin = code.asset.map_or("built in".to_owned(), |asset| format!("{asset} ({})", code.mod_id));
    writeln!(console.out, "{:6}  {:width$}  {}", code.class, printable(code.code), printable(&origin))?;
    if let Some(value) = value {
        value
            .pretty()
            .lines()
            .try_for_each(|line| writeln!(console.out, "{}", printable(&line.replace('\t', "  "))))?;
    }
    Ok(())
}
