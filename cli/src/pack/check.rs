//! `packmill check`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::Instant;

use indicatif::HumanCount;
use packmill::Severity;
use packmill::pack::{CheckOptions, Diagnosis, Manifest, Summary};
use serde::Serialize;

use super::args::PackArgs;
use super::findings::{self, Entry};
use super::page::PageArgs;
use crate::Outcome;
use crate::console::{Answer, Console, Failure, Format, count, elapsed, printable, with_progress};

const EXAMPLES: &str = "\
Examples:
  packmill check                               the pack of ./packmill.ini
  packmill check --mods Mods --mod wildcraft   one author's findings
  packmill check --report report.html          a page to search, or to send on
  packmill check --baseline >> packmill.ini    from now on, fail only on what is new";

const ADVICE: &str = "\
Add -v to see everything in full, --mod ID for one mod, or --report FILE.html for a page to search.
To hide a finding that you know of, copy its `accept` line into packmill.ini, under [accept].";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// Show only the findings in this mod's files
    #[arg(long = "mod", value_name = "ID")]
    only_mod: Option<String>,
    /// Also parse the JSON files that no patch touches
    #[arg(long)]
    all_assets: bool,
    /// Print only an [accept] section for the manifest that covers every error and warning
    #[arg(long, conflicts_with = "format")]
    baseline: bool,
    #[command(flatten)]
    page: PageArgs,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pack: PackArgs,
}

#[derive(Serialize)]
struct SummaryLine<'s> {
    #[serde(flatten)]
    summary: &'s Summary,
    errors: usize,
    warnings: usize,
    notes: usize,
    accepted: usize,
}

pub fn run(args: &Args, console: &mut Console, threads: Option<u16>) -> Outcome {
    let start = Instant::now();
    console.report_as(args.format);
    let manifest = args.pack.open(console, threads)?;
    let diagnosis = diagnose(args, &manifest, console)?;
    print(args, &diagnosis, console, start)
}

fn diagnose(args: &Args, manifest: &Manifest, console: &Console) -> Result<Diagnosis, Failure> {
    let mut options = CheckOptions::default();
    (options.all_assets, options.only_mod) = (args.all_assets, args.only_mod.clone());
    options.accepted.clone_from(&manifest.accepted);
    Ok(with_progress(console, &options.progress, || manifest.pack.check(&options))?)
}

fn print(args: &Args, diagnosis: &Diagnosis, console: &mut Console, start: Instant) -> Outcome {
    args.page.write(|| diagnosis.to_html())?;
    if args.baseline {
        print_baseline(&mut console.out, diagnosis)?;
        return Ok(Answer::Yes);
    }
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note].map(|of| diagnosis.count(of));
    let line = SummaryLine { summary: &diagnosis.summary, errors, warnings, notes, accepted: diagnosis.accepted };
    if args.format == Format::Json {
        diagnosis.findings.iter().try_for_each(|finding| console.json_line(finding))?;
        console.json_line(&line)?;
    } else {
        findings::print(console, diagnosis.findings.iter().map(Entry::from));
        if !diagnosis.findings.is_empty() && !console.verbose {
            console.status(ADVICE);
        }
        console.result(&format!("{} in {}", counts(&line), elapsed(start)))?;
    }
    Ok(if errors > 0 { Answer::No } else { Answer::Yes })
}

fn print_baseline(out: &mut impl Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let problems = diagnosis.findings.iter().filter(|finding| finding.diagnostic.severity != Severity::Note);
    let mut seen = BTreeSet::new();
    writeln!(out, "\n[accept]")?;
    for finding in problems.filter(|finding| seen.insert(&finding.accept)) {
        let found = &finding.diagnostic;
        let about = found.cause.as_ref().or(found.target.as_ref()).unwrap_or(&found.message);
        writeln!(out, "{}", printable(&format!("{} ; {about}", finding.accept)))?;
    }
    Ok(())
}

fn counts(line: &SummaryLine) -> String {
    let (summary, number) = (line.summary, |number: usize| HumanCount(number as u64));
    let accepted = if line.accepted > 0 { format!(", {} accepted", number(line.accepted)) } else { String::new() };
    format!(
        "{}, {}, {}{accepted}; {} applied, {} failed, {} skipped",
        count(line.errors, "error"),
        count(line.warnings, "warning"),
        count(line.notes, "note"),
        count(summary.applied, "edit"),
        number(summary.failed),
        number(summary.skipped),
    )
}
