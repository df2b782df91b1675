//! `packmill build`

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use packmill::pack::{BuildOptions, Report, Summary};

use super::args::PackArgs;
use crate::Outcome;
use crate::console::{Answer, Console, Failure, Format, count, with_progress};

const EXAMPLES: &str = "\
Examples:
  packmill build                                    the pack of ./packmill.ini
  packmill build --mods Mods --out out              the installed game with these mods
  packmill build --default a --custom b --out out   a Hungry Animals config";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// The folder to build into, or a file that ends in .zip
    #[arg(short, long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write the whole merged pack, not only the files that change
    #[arg(long)]
    all: bool,
    /// Indent the JSON that is written, for reading
    #[arg(long)]
    pretty: bool,
    /// Exit with 1 if a patch fails or a mod is left out
    #[arg(long)]
    strict: bool,
    /// Move files that packmill did not write out of the way, into .packmill/kept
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
    let manifest = args.pack.open(console, threads)?;
    let out = args.out.or(manifest.out);
    let out = out.ok_or_else(|| {
        Failure::new("no-output", "nothing says where to build", "add --out FOLDER, or `out =` to the manifest")
    })?;
    let mut options = BuildOptions::default();
    (options.all, options.pretty) = (args.all || manifest.all, args.pretty || manifest.pretty);
    (options.force, options.verbose) = (args.force, console.verbose);
    let report = with_progress(console, &options.progress, || manifest.pack.build(&out, &options))?;
    print_report(console, &report, args.format, start)?;
    Ok(if args.strict && report.has_errors() { Answer::No } else { Answer::Yes })
}

/// The diagnostics, then one closing line.
pub fn print_report(console: &mut Console, report: &Report, format: Format, start: Instant) -> Result<(), Failure> {
    console.digest(&report.diagnostics)?;
    match format {
        Format::Json => console.json_line(&report.summary)?,
        Format::Text => {
            console.result(&format!("{} in {}", counts(&report.summary), crate::console::elapsed(start)))?
        }
    }
    Ok(())
}

fn counts(summary: &Summary) -> String {
    let number = |number: usize| HumanCount(number as u64);
    let (applied, failed, skipped) = (count(summary.applied, "edit"), number(summary.failed), number(summary.skipped));
    let mut text =
        format!("{applied} applied, {failed} failed, {skipped} skipped; {} written", count(summary.written, "file"));
    for (files, what) in [(summary.unchanged, "unchanged"), (summary.removed, "removed")] {
        if files > 0 {
            text += &format!(", {} {what}", number(files));
        }
    }
    text
}
