//! `packmill check`

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use packmill::pack::{CheckCache, CheckOptions, Diagnosis, Manifest, Summary};
use packmill::{Diagnostic, Severity};
use serde::Serialize;

use super::args::PackArgs;
use super::findings::{self, Entry};
use super::page::PageArgs;
use super::watch::{Job, watch};
use super::{annotations, guided, verdicts};
use crate::console::{Answer, Console, Failure, Format, Outcome, count, elapsed, printable, with_progress};

const EXAMPLES: &str = "\
Examples:
  packmill check                               the installed game and its mods
  packmill check --open                        the same, with the report in your browser
  packmill check --mods Mods --mod wildcraft   one author's findings
  packmill check --report report.html          a page to search, or to send on
  packmill check --baseline --write            from now on, fail only on what is new";

/// Without `-v` or `--mod`, all that is printed fits in this many lines.
const LINES: usize = 120;
/// Of those, the ones that the opening and closing lines take.
const LINES_KEPT: usize = 8;

const ADVICE: &str = "\
Add --mod ID for one mod's findings, -v for everything, or --report FILE.html for a page to search.
To hide a finding that you know of, copy its `accept` line into packmill.ini, under [accept].";

#[derive(clap::Args)]
#[command(after_long_help = EXAMPLES)]
pub struct Args {
    /// Show only the findings in this mod's files
    #[arg(long = "mod", value_name = "ID")]
    only_mod: Option<String>,
    /// Also look for repeated keys in files that no patch touches, and read all other JSON
    #[arg(long)]
    all_assets: bool,
    /// Print only an [accept] section for the manifest that covers every error and warning
    #[arg(long, conflicts_with = "format")]
    baseline: bool,
    /// With --baseline: add the section to the manifest, and make packmill.ini if there is none
    #[arg(long, requires = "baseline")]
    write: bool,
    /// The game under which the pack last worked: also find the patches that now miss their aim
    #[arg(long, value_name = "DIR")]
    from_game: Option<PathBuf>,
    /// Show the verdicts, open the report in the browser, and offer the safe fixes
    #[arg(long, conflicts_with_all = ["baseline", "watch", "format"])]
    open: bool,
    /// Check again whenever a source changes
    #[arg(short, long, conflicts_with = "baseline")]
    watch: bool,
    #[command(flatten)]
    page: PageArgs,
    /// How to report
    #[arg(long, default_value = "text")]
    format: CheckFormat,
    #[command(flatten)]
    pack: PackArgs,
    #[arg(skip)]
    cache: CheckCache,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum CheckFormat {
    /// For people
    Text,
    /// One JSON object a line
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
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
    console.report_as(if args.format == CheckFormat::Json { Format::Json } else { Format::Text });
    console.diagnostics_are_results();
    if args.open {
        return guided::run(args.pack.clone(), args.options(), args.page.report.clone(), console, threads);
    }
    if args.watch {
        return watch(args, &args.pack, console, threads);
    }
    let start = Instant::now();
    let manifest = match args.format {
        _ if args.baseline => args.pack.open(console, threads)?,
        CheckFormat::Sarif => args.pack.open_with_mods(threads)?.0,
        _ => args.pack.open_for_check(console, threads)?,
    };
    let diagnosis = args.run(console, &manifest)?;
    if args.baseline {
        return args.give_baseline(console, &diagnosis);
    }
    args.print(console, &diagnosis, start)?;
    Ok(if diagnosis.count(Severity::Error) > 0 { Answer::No } else { Answer::Yes })
}

impl Args {
    fn options(&self) -> CheckOptions {
        let mut options = CheckOptions::default();
        options.all_assets = self.all_assets;
        options.only_mod.clone_from(&self.only_mod);
        options.from_game.clone_from(&self.from_game);
        options
    }

    fn give_baseline(&self, console: &mut Console, diagnosis: &Diagnosis) -> Outcome {
        if self.write {
            let path = self.pack.manifest_file();
            let lines = count(Manifest::accept(&path, diagnosis.baseline())?, "line");
            console.result(&printable(&format!("Added {lines} under [accept] in {}", path.display())))?;
        } else {
            console.result("\n[accept]")?;
            for (line, comment) in diagnosis.baseline() {
                console.result(&printable(&format!("{line} ; {comment}")))?;
            }
        }
        Ok(Answer::Yes)
    }

    fn print_text(&self, console: &mut Console, diagnosis: &Diagnosis) -> Result<(), Failure> {
        let is_whole = console.verbose || self.only_mod.is_some();
        let table = if console.quiet { String::new() } else { verdicts::table(&diagnosis.verdicts, is_whole) };
        console.styled(&table)?;
        let room = (!is_whole).then(|| LINES.saturating_sub(LINES_KEPT + table.lines().count()));
        let entries = diagnosis.findings.iter().map(Entry::from).collect();
        findings::print(console, entries, &diagnosis.verdicts, room)?;
        if !diagnosis.findings.is_empty() && !console.verbose {
            console.status(ADVICE);
        }
        Ok(())
    }
}

impl Job for Args {
    type Done = Diagnosis;

    fn run(&self, console: &Console, manifest: &Manifest) -> Result<Diagnosis, Failure> {
        let mut options = self.options();
        options.server_only = manifest.has_side;
        options.accepted.clone_from(&manifest.accepted);
        options.cache = self.watch.then(|| self.cache.clone());
        let diagnosis = with_progress(console, &options.progress, || manifest.pack.check(&options))?;
        self.page.write(|| diagnosis.to_html())?;
        Ok(diagnosis)
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.page.report.iter().cloned().collect()
    }

    fn diagnostics(diagnosis: &Diagnosis) -> Vec<Diagnostic> {
        diagnosis.findings.iter().map(|finding| finding.diagnostic.clone()).collect()
    }

    fn print(&self, console: &mut Console, diagnosis: &Diagnosis, start: Instant) -> Result<(), Failure> {
        let mut findings = diagnosis.findings.iter();
        match self.format {
            CheckFormat::Text => self.print_text(console, diagnosis)?,
            CheckFormat::Json => {
                findings.try_for_each(|finding| console.json_line(finding))?;
                diagnosis.verdicts.iter().try_for_each(|verdict| console.json_line(verdict))?;
            }
            CheckFormat::Github => {
                findings.try_for_each(|found| console.result(&annotations::github(&found.diagnostic)))?
            }
            CheckFormat::Sarif => console.json_line(&annotations::sarif(&diagnosis.findings))?,
        }
        self.print_closing_line(console, diagnosis, start)
    }

    fn print_closing_line(&self, console: &mut Console, diagnosis: &Diagnosis, start: Instant) -> Result<(), Failure> {
        let [errors, warnings, notes] =
            [Severity::Error, Severity::Warning, Severity::Note].map(|of| diagnosis.count(of));
        let line = SummaryLine { summary: &diagnosis.summary, errors, warnings, notes, accepted: diagnosis.accepted };
        Ok(match self.format {
            CheckFormat::Json => console.json_line(&line),
            CheckFormat::Sarif => Ok(()),
            CheckFormat::Text | CheckFormat::Github => {
                console.result(&format!("{} in {}", counts(&line), elapsed(start)))
            }
        }?)
    }
}

fn counts(line: &SummaryLine) -> String {
    let summary = line.summary;
    let number = |number: usize| HumanCount(number as u64);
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
