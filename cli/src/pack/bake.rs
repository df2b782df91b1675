//! `packmill bake`

use std::path::PathBuf;
use std::time::Instant;

use packmill::pack::{BakeOptions, Report};

use super::args::PackArgs;
use super::build::print_report;
use crate::console::{Answer, Console, Format, Outcome, printable, with_progress};

const EXAMPLES: &str = "\
Examples:
  packmill bake --out Mods/baked.zip           put the pack's result beside its mods
  packmill bake --out Mods/baked.zip --check   exit with 1 if it must be baked again

The zip holds only what the game would not do by itself: your modifiers, your own files and patches, and the mods'
phases and JPath if Patch Wars is absent.";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The mod to write; it may lie in the mods folder
    #[arg(short, long, value_name = "FILE.zip")]
    out: PathBuf,
    /// Write nothing; exit with 1 if the mod is stale, and say what changed
    #[arg(long, conflicts_with_all = ["strict", "force"])]
    check: bool,
    /// Exit with 1 if a patch fails, a mod is left out or an asset cannot be given its value
    #[arg(long)]
    strict: bool,
    /// Replace a file that packmill did not write, keeping it under another name
    #[arg(long)]
    force: bool,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(args: Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let start = Instant::now();
    console.report_as(args.format);
    let pack = args.pack.open(console, threads)?.pack;
    let mut options = BakeOptions::default();
    options.force = args.force;
    if args.check {
        let report = with_progress(console, &options.progress, || pack.check_bake(&args.out, &options))?;
        return print_verdict(console, &report, &args);
    }
    let report = with_progress(console, &options.progress, || pack.bake(&args.out, &options))?;
    print_report(console, &report, args.format, start)?;
    Ok(if args.strict && report.has_errors() { Answer::No } else { Answer::Yes })
}

fn print_verdict(console: &mut Console, report: &Report, args: &Args) -> Outcome {
    let (answer, verdict) = match report.has_errors() {
        true => (Answer::No, "is stale; bake it again"),
        false => (Answer::Yes, "is up to date"),
    };
    console.diagnostics(&report.diagnostics)?;
    match args.format {
        Format::Json => console.json_line(&report.summary)?,
        Format::Text => console.result(&format!("{} {verdict}", printable(&args.out.to_string_lossy())))?,
    }
    Ok(answer)
}
