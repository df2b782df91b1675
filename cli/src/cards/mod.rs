//! The cards commands.

mod coverage;
mod explain;
mod rows;
#[cfg(feature = "arrow")]
mod tables;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use packmill::cards::{BoardLines, BoardSource, Configs, Hook, Program};
use packmill::{Code, Diagnostic, Severity};

use crate::Outcome;
use crate::console::{Answer, Console, Failure, Format, count};

/// Warnings that `eval` and `score` show in full. The rest are for `lint` or `--verbose`.
const WARNINGS_SHOWN: usize = 3;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Evaluate a card condition or value on each board
    #[command(after_long_help = "Examples:
  packmill eval \"opp_minions(count(), taunt) == 0\" --boards games.jsonl
  packmill eval \"my_hero(max(health)) - opp_minions(sum(attack))\" --boards games.jsonl --format csv
  packmill eval \"my_hand(avg(cost))\" --boards games.parquet --out costs.parquet")]
    Eval(EvalArgs),
    /// Score each board with a folder of card configs: one hook's bonus, or the board value
    #[command(after_long_help = "Examples:
  packmill score --cards defaults --cards zoo --boards games.jsonl
  packmill score --cards zoo --hook BeforePlayCardBonus --boards games.jsonl --explain g1-42
  packmill score --cards zoo --hook BeforePlayCardBonus --boards games.jsonl --coverage")]
    Score(ScoreArgs),
    /// Find the errors and likely mistakes in folders of card configs
    Lint(LintArgs),
    /// Work with files of boards
    #[cfg(feature = "arrow")]
    #[command(subcommand)]
    Boards(tables::Command),
}

#[derive(clap::Args)]
pub struct EvalArgs {
    /// The condition or value, such as "my_hand(count(), cost <= mana) > 0"
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    boards: BoardArgs,
}

#[derive(clap::Args)]
pub struct ScoreArgs {
    /// A folder of card configs. Repeat it to layer folders: a later one replaces cards of an earlier one
    #[arg(long, value_name = "DIR", required = true)]
    cards: Vec<PathBuf>,
    /// Give this hook's bonus for each board's `self` card, such as BeforePlayCardBonus [default: the board value]
    #[arg(long)]
    hook: Option<String>,
    /// Show each rule tried, each term and what each entity adds: for every board, or the one with this id
    #[arg(long, value_name = "ID", conflicts_with = "coverage")]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    #[allow(clippy::option_option, reason = "clap's spelling of a flag whose value is optional")]
    explain: Option<Option<String>>,
    /// Count how often each rule is tried and matches, instead of scoring
    #[arg(long)]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    coverage: bool,
    #[command(flatten)]
    boards: BoardArgs,
}

#[derive(clap::Args)]
pub struct LintArgs {
    /// A folder of card configs
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
struct BoardArgs {
    /// A file with one board a line in JSON, or a Parquet or Arrow table [default: standard input]
    #[arg(long = "boards", value_name = "FILE")]
    file: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: RowFormat,
    /// Write the results as a table instead: a file that ends in .parquet or .arrow
    #[cfg(feature = "arrow")]
    #[arg(short, long, value_name = "FILE", conflicts_with = "format")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum RowFormat {
    /// A table for people
    #[default]
    Text,
    /// One JSON value a line
    Json,
    /// Comma-separated values, with a header
    Csv,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Eval(args) => args.run(console),
            Self::Score(args) => args.run(console),
            Self::Lint(args) => args.run(console),
            #[cfg(feature = "arrow")]
            Self::Boards(command) => command.run(console),
        }
    }
}

impl BoardArgs {
    fn open(&self) -> Result<BoardSource<'static>, Failure> {
        match &self.file {
            None if io::stdin().is_terminal() => {
                Err(Failure::new(Code::NoBoards, "there are no boards to read", "give --boards FILE, or pipe them in"))
            }
            file => open_boards(file.as_deref().unwrap_or("-".as_ref())),
        }
    }

    fn answer(&self, console: &mut Console, program: &Program, kind: rows::Kind) -> Outcome {
        #[cfg(feature = "arrow")]
        if let Some(out) = &self.out {
            return tables::write_results(console, program, self, kind, out);
        }
        let is_stream = !self.file.as_ref().is_some_and(|path| path.is_file());
        rows::print(console, program, self.open()?, is_stream, kind, self.format)
    }
}

fn open_boards(file: &Path) -> Result<BoardSource<'static>, Failure> {
    match file.to_str() {
        Some("-") => Ok(BoardLines::from_reader("<stdin>", io::stdin().lock()).into()),
        _ => Ok(BoardSource::open(file)?),
    }
}

impl EvalArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let program = Program::expressions([&self.expression])?;
        warn(console, program.warnings())?;
        self.boards.answer(console, &program, rows::Kind::Result)
    }
}

impl ScoreArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let hook = self.hook.as_deref().map(str::parse::<Hook>).transpose()?;
        let configs = Configs::load(&self.cards)?;
        warn(console, configs.warnings())?;
        if configs.file_count() == 0 {
            console.status("note: --cards holds no card configs; only the .json files directly in it are read");
        }
        let (program, kind) = match hook {
            Some(hook) => (Program::hook(&configs, hook), rows::Kind::Bonus),
            None => (Program::board_value(&configs), rows::Kind::Value),
        };
        let boards = &self.boards;
        match self.explain {
            Some(id) => explain::print(console, &program, boards.open()?, id.as_deref(), boards.format),
            None if self.coverage => coverage::print(console, &program, boards.open()?, boards.format),
            None => boards.answer(console, &program, kind),
        }
    }
}

fn warn(console: &mut Console, warnings: &[Diagnostic]) -> io::Result<()> {
    let shown = if console.verbose { warnings.len() } else { warnings.len().min(WARNINGS_SHOWN) };
    console.diagnostics(&warnings[..shown])?;
    if shown < warnings.len() {
        console.status(&format!(
            "{} not shown: use --verbose or `packmill lint`",
            count(warnings.len() - shown, "more warning")
        ));
    }
    Ok(())
}

impl LintArgs {
    fn run(self, console: &mut Console) -> Outcome {
        console.report_as(self.format);
        let loaded = Configs::load(&self.folders);
        let found = loaded.as_ref().map_or_else(|error| error.diagnostics(), Configs::warnings);
        console.diagnostics(found)?;
        if loaded.as_ref().is_ok_and(|configs| configs.file_count() == 0) {
            console.status("note: there are no card configs; only the .json files directly in a folder are read");
        }
        let errors = found.iter().filter(|problem| problem.severity == Severity::Error).count();
        let warnings = found.len() - errors;
        if self.format == Format::Json {
            console.json_line(&LintSummary { errors, warnings })?;
        } else {
            let size = |configs: &Configs| {
                format!(" in {} with {}", count(configs.file_count(), "file"), count(configs.rule_count(), "rule"))
            };
            let checked = loaded.as_ref().map(size).unwrap_or_default();
            console.status(&format!("{}, {}{checked}", count(errors, "error"), count(warnings, "warning")));
        }
        Ok(match errors {
            _ if found.iter().any(|problem| problem.code == Code::Io) => Answer::Incomplete,
            0 if !self.strict || warnings == 0 => Answer::Yes,
            _ => Answer::No,
        })
    }
}

#[derive(serde::Serialize)]
#[serde(tag = "type", rename = "summary")]
struct LintSummary {
    errors: usize,
    warnings: usize,
}
