//! `packmill build`

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use packmill::pack::{BuildOptions, Manifest, Report, Summary};
use packmill::{Code, Diagnostic};

use super::args::PackArgs;
use super::watch::{Job, watch};
use crate::console::{Answer, Console, Failure, Format, Outcome, count, elapsed, with_progress};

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
    /// Move files that packmill did not write out of the way: into .packmill/kept, or to FILE.zip.kept1
    #[arg(long)]
    force: bool,
    /// Build again whenever a source changes
    #[arg(short, long)]
    watch: bool,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pack: PackArgs,
}

pub fn run(args: &Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    console.report_as(args.format);
    if args.watch {
        return watch(args, &args.pack, console, threads);
    }
    let start = Instant::now();
    let manifest = args.pack.open(console, threads)?;
    let report = args.run(console, &manifest)?;
    args.print(console, &report, start)?;
    Ok(if args.strict && report.has_errors() { Answer::No } else { Answer::Yes })
}

impl Job for Args {
    type Done = Report;

    fn run(&self, console: &Console, manifest: &Manifest) -> Result<Report, Failure> {
        let out = self.out.as_ref().or(manifest.out.as_ref()).ok_or_else(|| {
            Failure::new(Code::NoOutput, "nothing says where to build", "add --out FOLDER, or `out =` to the manifest")
        })?;
        let mut options = BuildOptions::default();
        (options.all, options.pretty) = (self.all || manifest.all, self.pretty || manifest.pretty);
        (options.force, options.verbose) = (self.force, console.verbose);
        Ok(with_progress(console, &options.progress, || manifest.pack.build(out, &options))?)
    }

    fn diagnostics(report: &Report) -> Vec<Diagnostic> {
        report.diagnostics.clone()
    }

    fn print(&self, console: &mut Console, report: &Report, start: Instant) -> Result<(), Failure> {
        print_report(console, report, self.format, start)
    }

    fn print_closing_line(&self, console: &mut Console, report: &Report, start: Instant) -> Result<(), Failure> {
        print_summary(console, &report.summary, self.format, start)
    }
}

/// The diagnostics, then one closing line.
pub fn print_report(console: &mut Console, report: &Report, format: Format, start: Instant) -> Result<(), Failure> {
    console.digest(&report.diagnostics)?;
    print_summary(console, &report.summary, format, start)
}

fn print_summary(console: &mut Console, summary: &Summary, format: Format, start: Instant) -> Result<(), Failure> {
    Ok(match format {
        Format::Json => console.json_line(summary),
        Format::Text => console.result(&format!("{} in {}", counts(summary), elapsed(start))),
    }?)
}

fn counts(summary: &Summary) -> String {
    let number = |number: usize| HumanCount(number as u64);
    let applied = count(summary.applied, "edit");
    let failed = number(summary.failed);
    let skipped = number(summary.skipped);
    let mut text =
        format!("{applied} applied, {failed} failed, {skipped} skipped; {} written", count(summary.written, "file"));
    for (files, what) in [(summary.unchanged, "unchanged"), (summary.removed, "removed")] {
        if files > 0 {
            text += &format!(", {} {what}", number(files));
        }
    }
    text
}
