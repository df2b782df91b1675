//! `packmill fix`

mod text;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use packmill::pack::{FixOptions, Mending, Repair, RepairOutcome};
use packmill::{Code, Severity};
use serde::Serialize;

pub use self::text::account;
use super::args::PackArgs;
use crate::console::{Answer, Console, Format, Outcome, with_progress};

const EXAMPLES: &str = "\
Examples:
  packmill fix                          write one small mod of repairs into the Mods folder
  packmill fix --diff                   show the changes, and write nothing
  packmill fix --from-game OldGame      after an update: aim each patch at what it used to reach
  packmill fix MyMod --in-place         for authors: correct your own unpacked mod

No other mod's files are touched. Deleting the one zip undoes everything.
Exits with 1 if errors remain.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The mod to write [default: packmill-fixes.zip in the folder of mods]
    #[arg(short, long, value_name = "FILE.zip")]
    out: Option<PathBuf>,
    /// The game under which the pack last worked
    #[arg(long, value_name = "DIR")]
    from_game: Option<PathBuf>,
    /// Also apply the fixes that are guesses
    #[arg(long = "unsafe")]
    with_guesses: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    diff: bool,
    /// Edit your own unpacked mod, keeping its comments and layout
    #[arg(long, conflicts_with = "out")]
    in_place: bool,
    /// Mend only the mod with this id
    #[arg(long = "mod", value_name = "ID")]
    only_mod: Option<String>,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pack: PackArgs,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "fix")]
struct FixLine<'r> {
    code: Code,
    #[serde(rename = "mod")]
    mod_id: &'r str,
    file: &'r str,
    line: usize,
    safe: bool,
    applied: bool,
    message: String,
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let start = Instant::now();
    console.report_as(args.format);
    let manifest = args.pack.open_for_check(console, threads)?;
    let mut options = FixOptions::default();
    options.out = args.out;
    options.from_game = args.from_game;
    options.with_guesses = args.with_guesses;
    options.dry_run = args.diff;
    options.in_place = args.in_place;
    options.only_mod = args.only_mod;
    options.accepted = manifest.accepted;
    let mending = with_progress(console, &options.progress, || manifest.pack.fix(&options))?;
    console.diagnostics(&mending.diagnostics)?;
    match args.format {
        Format::Json => print_json(console, &mending, args.diff)?,
        Format::Text => {
            if args.diff {
                console.out.write_all(text::diff(&mending.changes).as_bytes())?;
            }
            console.styled(&account(&mending, &options, console.verbose, start))?;
        }
    }
    Ok(if mending.left.count(Severity::Error) > 0 { Answer::No } else { Answer::Yes })
}

fn print_json(console: &mut Console, mending: &Mending, is_preview: bool) -> std::io::Result<()> {
    for repair in &mending.repairs {
        let Repair { code, mod_id, file, line, is_safe, outcome, .. } = repair;
        let applied = *outcome == RepairOutcome::Applied && !is_preview;
        let message = text::described(repair);
        console.json_line(&FixLine { code: *code, mod_id, file, line: *line, safe: *is_safe, applied, message })?;
    }
    console.json_line(&mending.left.summary)
}
