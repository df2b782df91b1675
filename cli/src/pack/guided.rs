//! `check --open`, and what a double click starts: the verdicts, the report in the browser, and an offer to mend.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

use packmill::pack::{CheckOptions, Diagnosis, FixOptions, Manifest, RepairOutcome};
use packmill::{Code, Severity};

use super::args::PackArgs;
use super::{fix, verdicts};
use crate::console::{Answer, Console, Failure, Outcome, count, printable, with_progress};

/// Whether somebody is there to answer. A pipe or a script is never asked anything.
pub fn has_a_person() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && std::env::var_os("CI").is_none()
}

/// The line that the person types, or `None` if it is empty or nobody is there.
fn ask(console: &mut Console, question: &str) -> io::Result<Option<String>> {
    if !has_a_person() {
        return Ok(None);
    }
    write!(console.out, "{question} ")?;
    console.out.flush()?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    // A folder that is dragged into the window arrives in quotes.
    let answer = line.trim().trim_matches(['"', '\'']);
    Ok((!answer.is_empty()).then(|| answer.to_owned()))
}

/// Asks for each folder that is not found, until the pack opens or the person gives up.
fn open(mut args: PackArgs, console: &mut Console, threads: Option<u16>) -> Result<Manifest, Failure> {
    args.takes_data_around = has_a_person();
    loop {
        let error = match args.open_for_check(console, threads) {
            Err(Failure::Job(error)) if has_a_person() => error,
            other => return other,
        };
        let Some(problem) = error.diagnostics().last() else { return Err(error.into()) };
        let (what, place) = match problem.code {
            Code::NoGame => ("Vintage Story's folder, the one that holds `assets`", &mut args.typed_game),
            Code::NothingToCheck => ("your Mods folder", &mut args.manifest),
            _ => return Err(error.into()),
        };
        console.result(&printable(&format!("Sorry, {}.", problem.message)))?;
        match ask(console, &format!("Type or drag here {what}, and press Enter:"))? {
            Some(folder) => *place = Some(folder.into()),
            None => return Err(error.into()),
        }
    }
}

/// `report` is where the page is kept. Without it, the page is a temporary file.
pub fn run(
    args: PackArgs,
    mut options: CheckOptions,
    report: Option<PathBuf>,
    console: &mut Console,
    threads: Option<u16>,
) -> Outcome {
    let manifest = open(args, console, threads)?;
    options.server_only = manifest.has_side;
    options.accepted.clone_from(&manifest.accepted);
    let diagnosis = with_progress(console, &options.progress, || manifest.pack.check(&options))?;
    console.styled(&verdicts::table(&diagnosis.verdicts, false))?;
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| diagnosis.count(severity));
    console.result(&format!("{}, {}", count(errors, "error"), count(warnings, "warning")))?;
    show_page(console, &diagnosis, report)?;
    let errors = if errors + warnings > 0 && has_a_person() {
        offer_fixes(console, &manifest, &options, &diagnosis)?
    } else {
        errors
    };
    Ok(if errors > 0 { Answer::No } else { Answer::Yes })
}

fn show_page(console: &mut Console, diagnosis: &Diagnosis, report: Option<PathBuf>) -> Result<(), Failure> {
    let path = match report {
        Some(path) => std::path::absolute(path)?,
        None => tempfile::Builder::new().prefix("packmill-").tempdir()?.keep().join("report.html"),
    };
    packmill::AtomicFile::write(&path, diagnosis.to_html().as_bytes())?;
    let name = printable(&path.to_string_lossy()).into_owned();
    console.result(&match opener::open_browser(&path) {
        Ok(()) => format!("The report is opening in your browser: {name}"),
        Err(_) => format!("No browser could be started. The report is {name}"),
    })?;
    Ok(console.out.flush()?)
}

/// Returns how many errors are left.
fn offer_fixes(
    console: &mut Console,
    manifest: &Manifest,
    check: &CheckOptions,
    now: &Diagnosis,
) -> Result<usize, Failure> {
    let problems = |diagnosis: &Diagnosis| diagnosis.count(Severity::Error) + diagnosis.count(Severity::Warning);
    let mut options = FixOptions::default();
    options.accepted.clone_from(&check.accepted);
    options.from_game.clone_from(&check.from_game);
    options.dry_run = true;
    let preview = with_progress(console, &options.progress, || manifest.pack.fix(&options))?;
    // A fix mod that is there already has made the same repairs.
    let Some(out) = preview.out.as_ref().filter(|_| problems(&preview.left) < problems(now)) else {
        return Ok(now.count(Severity::Error));
    };
    let safe = preview.repairs.iter().filter(|repair| repair.outcome == RepairOutcome::Applied).count();
    let offer = format!(
        "\n{} can be mended safely, by one small mod: {}",
        count(safe, "problem"),
        printable(&out.to_string_lossy())
    );
    console.result(&offer)?;
    let answer = ask(console, "No other file is touched. Write it? [y/N]")?;
    if !answer.is_some_and(|answer| answer.starts_with(['y', 'Y'])) {
        return Ok(now.count(Severity::Error));
    }
    let start = Instant::now();
    options.dry_run = false;
    let mending = with_progress(console, &options.progress, || manifest.pack.fix(&options))?;
    console.diagnostics(&mending.diagnostics)?;
    console.styled(&fix::account(&mending, &options, false, start))?;
    Ok(mending.left.count(Severity::Error))
}
