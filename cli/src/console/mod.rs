//! Where output goes: results to stdout, diagnostics to stderr, or both as JSON lines to stdout.

mod digest;
mod progress;
mod render;
mod stdout;
mod text;

use std::io::{self, BufWriter, Write};

use anstream::ColorChoice;
use packmill::{Code, Diagnostic, Severity};
use serde::Serialize;

pub use progress::with_progress;
pub use render::diagnostic as render_diagnostic;
use stdout::Stdout;
pub use text::{count, elapsed, printable};

#[derive(clap::Args)]
#[command(next_help_heading = "General")]
pub struct ConsoleArgs {
    /// Say more: every problem in full, and the reason for each decision
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

/// The `--format` of a command that prints text or JSON lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object a line
    Json,
}

/// What every command returns.
pub type Outcome = Result<Answer, Failure>;

/// How a command ended. Each value is its exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes = 0,
    No = 1,
    /// Part of the job could not be done, and the reason has been printed.
    Incomplete = 2,
}

/// Why a command stopped.
pub enum Failure {
    Job(packmill::Error),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Job(Diagnostic::new(Severity::Error, code, message).with_help(help).into())
    }
}

impl From<packmill::Error> for Failure {
    fn from(error: packmill::Error) -> Self {
        Self::Job(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub struct Console {
    /// Standard output, buffered. Colour is not filtered here: style text through [`Console::style`].
    pub out: BufWriter<Stdout>,
    pub verbose: bool,
    pub quiet: bool,
    /// Diagnostics are JSON lines on stdout, not text on stderr.
    json_diagnostics: bool,
    /// As text too they go to stdout.
    diagnostics_are_results: bool,
}

impl Console {
    pub fn new(args: &ConsoleArgs) -> Self {
        match args.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        }
        .write_global();
        let out = BufWriter::with_capacity(1 << 16, Stdout::default());
        Self { out, verbose: args.verbose, quiet: args.quiet, json_diagnostics: false, diagnostics_are_results: false }
    }

    /// For commands whose JSON output includes their diagnostics.
    pub fn report_as(&mut self, format: Format) {
        self.json_diagnostics = format == Format::Json;
    }

    /// For commands whose findings are what they are run for, so that `> file` saves them.
    pub fn diagnostics_are_results(&mut self) {
        self.diagnostics_are_results = true;
    }

    /// Prints styled text on stdout, without its styles unless stdout takes colour.
    pub fn styled(&mut self, text: &str) -> io::Result<()> {
        if Self::takes_colour() {
            return self.out.write_all(text.as_bytes());
        }
        write!(self.out, "{}", anstream::adapter::strip_str(text))
    }

    fn report(&mut self, text: &str) -> io::Result<()> {
        if self.diagnostics_are_results {
            return self.styled(&format!("{text}\n"));
        }
        self.stderr(text);
        Ok(())
    }

    fn takes_colour() -> bool {
        anstream::AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
    }

    pub fn reports_as_json(&self) -> bool {
        self.json_diagnostics
    }

    /// `style` if stdout takes colour, else the plain style.
    pub fn style(&self, style: anstyle::Style) -> anstyle::Style {
        if Self::takes_colour() { style } else { anstyle::Style::new() }
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, value)?;
        self.out.write_all(b"\n")
    }

    /// Prints each diagnostic in full.
    pub fn diagnostics<'d>(&mut self, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> io::Result<()> {
        for diagnostic in diagnostics {
            if self.json_diagnostics {
                self.json_line(diagnostic)?;
            } else if !self.quiet || diagnostic.severity == Severity::Error {
                self.report(&render::diagnostic(diagnostic))?;
            }
        }
        Ok(())
    }

    /// Prints a job's diagnostics in about a screen, or all of them with `--verbose` or as JSON.
    pub fn digest(&mut self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        if self.json_diagnostics || self.verbose {
            return self.diagnostics(diagnostics);
        }
        let shown: Vec<_> =
            diagnostics.iter().filter(|found| !self.quiet || found.severity == Severity::Error).collect();
        if !shown.is_empty() {
            self.report(&digest::render(&shown))?;
        }
        Ok(())
    }

    /// Flushes stdout. A job that may never end by itself stops here, quietly, once nobody reads it.
    pub fn flush_or_stop(&mut self) -> io::Result<()> {
        self.out.flush()?;
        if self.out.get_ref().is_closed { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }

    /// Prints a job's closing line on stdout.
    pub fn result(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.out, "{line}")
    }

    /// Prints a line about the job on stderr, unless `--quiet` is given.
    pub fn status(&mut self, line: &str) {
        if !self.quiet {
            self.stderr(line);
        }
    }

    /// A failure here is ignored: there is nowhere left to report it.
    pub fn stderr(&mut self, text: &str) {
        let _ = self.out.flush();
        let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
    }

    pub fn finish(mut self, outcome: Outcome) -> u8 {
        let answer = match outcome.and_then(|answer| Ok(self.out.flush().map(|()| answer)?)) {
            Ok(answer) => answer,
            Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Answer::Yes,
            Err(Failure::Output(error)) => {
                self.stderr(&format!("error: cannot write the output: {error}"));
                Answer::Incomplete
            }
            Err(Failure::Job(error)) => {
                self.diagnostics_are_results = false;
                let _ = self.diagnostics(error.diagnostics()).and_then(|()| self.out.flush());
                Answer::Incomplete
            }
        };
        answer as u8
    }
}
