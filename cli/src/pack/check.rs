//! `packmill check`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::Instant;

use indicatif::HumanCount;
use packmill::pack::{CheckOptions, Diagnosis, Manifest, Summary};
use packmill::{Diagnostic, Severity};
use serde::Serialize;

use super::args::PackArgs;
use super::findings::{self, Entry};
use super::page::PageArgs;
use super::watch::{Job, watch};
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
    /// Check again whenever a source changes
    #[arg(short, long, conflicts_with = "baseline")]
    watch: bool,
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
    console.report_as(args.format);
    if args.watch {
        return watch(args, &args.pack, console, threads);
    }
    let start = Instant::now();
    let manifest = args.pack.open(console, threads)?;
    let diagnosis = args.run(console, &manifest)?;
    if args.baseline {
        print_baseline(&mut console.out, &diagnosis)?;
        return Ok(Answer::Yes);
    }
    args.print(console, &diagnosis, start)?;
    Ok(if diagnosis.count(Severity::Error) > 0 { Answer::No } else { Answer::Yes })
}

impl Job for Args {
    type Done = Diagnosis;

    fn run(&self, console: &Console, manifest: &Manifest) -> Result<Diagnosis, Failure> {
        let mut options = CheckOptions::default();
        (options.all_assets, options.only_mod) = (self.all_assets, self.only_mod.clone());
        options.accepted.clone_from(&manifest.accepted);
        let diagnosis = with_progress(console, &options.progress, || manifest.pack.check(&options))?;
        self.page.write(|| diagnosis.to_html())?;
        Ok(diagnosis)
    }

    fn outputs(&self) -> Vec<std::path::PathBuf> {
        self.page.report.iter().cloned().collect()
    }

    fn diagnostics(diagnosis: &Diagnosis) -> Vec<Diagnostic> {
        diagnosis.findings.iter().map(|finding| finding.diagnostic.clone()).collect()
    }

    fn print(&self, console: &mut Console, diagnosis: &Diagnosis, start: Instant) -> Result<(), Failure> {
        if self.format == Format::Json {
            diagnosis.findings.iter().try_for_each(|finding| console.json_line(finding))?;
        } else {
            findings::print(console, diagnosis.findings.iter().map(Entry::from));
            if !diagnosis.findings.is_empty() && !console.verbose {
                console.status(ADVICE);
            }
        }
        self.print_closing_line(console, diagnosis, start)
    }

    fn print_closing_line(&self, console: &mut Console, diagnosis: &Diagnosis, start: Instant) -> Result<(), Failure> {
        let [errors, warnings, notes] =
            [Severity::Error, Severity::Warning, Severity::Note].map(|of| diagnosis.count(of));
        let line = SummaryLine { summary: &diagnosis.summary, errors, warnings, notes, accepted: diagnosis.accepted };
        Ok(match self.format {
            Format::Json => console.json_line(&line),
            Format::Text => console.result(&format!("{} in {}", counts(&line), elapsed(start))),
        }?)
    }
}

fn print_baseline(out: &mut impl Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let problems = diagnosis.findings.iter().filter(|finding| finding.diagnostic.severity != Severity::Note);
    let mut seen = BTreeSet::new();
    writeln!(out, "\n[accept]")?;
    for finding in problems.filter(|finding| seen.insert(&finding.accept)) {
        let found = &finding.diagnostic;
        let about =
            found.cause.as_ref().map(ToString::to_string).or(found.target.clone()).unwrap_or(found.message.clone());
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
