//! The cards commands.

mod against;
mod boards;
mod cells;
mod coverage;
mod explain;
mod lint;
mod rank;
mod rows;
#[cfg(feature = "arrow")]
mod tables;

use std::io;
use std::path::PathBuf;

use packmill::cards::{BoardSource, Comparison, Configs, Hook, Program, Ranker, RecordedHooks};
use packmill::{Code, Diagnostic, Severity};

use crate::console::{Console, Failure, Outcome, count};
use boards::BoardArgs;
use lint::LintArgs;
use rows::Kind;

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
  packmill score --cards zoo --hook BeforePlayCardBonus --boards games.jsonl --coverage
  packmill score --cards zoo --boards games.jsonl --rank g1-42
  packmill score --cards zoo --against zoo-old --hook BeforePlayCardBonus --boards games.jsonl")]
    Score(ScoreArgs),
    /// Find the errors and likely mistakes in folders of card configs
    #[command(after_long_help = "Examples:
  packmill lint zoo
  packmill lint defaults zoo --card-defs CardDefs.xml")]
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
    #[arg(long, value_name = "ID", group = "view")]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    #[allow(clippy::option_option, reason = "clap's spelling of a flag whose value is optional")]
    explain: Option<Option<String>>,
    /// Try each legal target of `self`, and order the hand by priority: for every board, or the one with this id
    #[arg(long, value_name = "ID", group = "view")]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    #[allow(clippy::option_option, reason = "clap's spelling of a flag whose value is optional")]
    rank: Option<Option<String>>,
    /// Count how often each rule is tried and matches, instead of scoring
    #[arg(long, group = "view")]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    coverage: bool,
    /// Show the boards that this other version of the profile scores differently, and why. Repeat it to layer folders
    #[arg(long, value_name = "DIR", group = "view")]
    #[cfg_attr(feature = "arrow", arg(conflicts_with = "out"))]
    against: Vec<PathBuf>,
    #[command(flatten)]
    boards: BoardArgs,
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

fn answer(console: &mut Console, program: &Program, source: BoardSource, args: &BoardArgs, kind: Kind) -> Outcome {
    #[cfg(feature = "arrow")]
    if let Some(out) = &args.out {
        return tables::write_results(console, program, (source, args.file.as_deref()), kind, out);
    }
    rows::print(console, program, source, kind, args)
}

impl EvalArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let program = Program::expressions([&self.expression])?;
        warn(console, program.warnings())?;
        answer(console, &program, self.boards.open()?, &self.boards, Kind::Result)
    }
}

impl ScoreArgs {
    fn run(self, console: &mut Console) -> Outcome {
        let hook = self.hook.as_deref().map(str::parse::<Hook>).transpose()?;
        let configs = load(console, &self.cards, "--cards")?;
        warn(console, configs.warnings())?;
        let source = self.boards.open()?;
        // Ordering cards uses nothing of the recorded action.
        let acting_hook = hook.filter(|&hook| self.rank.is_none() || !Ranker::orders_cards(hook));
        let recorded = acting_hook.map(|hook| (hook, source.recorded_hooks()));
        let answer = self.score(console, &configs, hook, source)?;
        console.diagnostics(&recorded.and_then(|(hook, recorded)| other_hooks(hook, &recorded)))?;
        Ok(answer)
    }

    fn score(&self, console: &mut Console, configs: &Configs, hook: Option<Hook>, source: BoardSource) -> Outcome {
        let format = self.boards.format;
        let kind = if hook.is_some() { Kind::Bonus } else { Kind::Value };
        if let Some(id) = &self.rank {
            return rank::print(console, &Ranker::new(configs, hook)?, source, id.as_deref(), &self.boards);
        }
        if !self.against.is_empty() {
            let comparison = Comparison::new([configs, &load(console, &self.against, "--against")?], hook);
            let answer = against::print(console, &comparison, source, kind, format)?;
            for file in Comparison::unscored_changes([&self.cards, &self.against])? {
                console.status(&format!("note: {file} differs too, but has no part in a score"));
            }
            return Ok(answer);
        }
        let program = hook.map_or_else(|| Program::board_value(configs), |hook| Program::hook(configs, hook));
        match &self.explain {
            Some(id) => explain::print(console, &program, source, id.as_deref(), &self.boards),
            None if self.coverage => coverage::print(console, &program, source, format),
            None => answer(console, &program, source, &self.boards, kind),
        }
    }
}

fn load(console: &mut Console, folders: &[PathBuf], option: &str) -> Result<Configs, Failure> {
    let configs = Configs::load(folders)?;
    if configs.file_count() == 0 {
        console.status(&format!("note: {option} holds no card configs; only the .json files directly in it are read"));
    }
    Ok(configs)
}

fn other_hooks(hook: Hook, recorded: &RecordedHooks) -> Option<Diagnostic> {
    let mut counts = recorded.counts();
    counts.remove(&hook);
    let total: usize = counts.values().sum();
    let names = Vec::from_iter(counts.iter().map(|(other, boards)| format!("{boards} for {other}"))).join(", ");
    let verb = if total == 1 { "was" } else { "were" };
    let message = format!("{} {verb} recorded for another hook than {hook}: {names}", count(total, "board"));
    let help = if Ranker::orders_cards(hook) {
        "their `self` is another action's; add --rank to try each of your cards".to_owned()
    } else {
        format!("their `self` and `target` are another action's; keep the lines whose `_hook` is {hook}")
    };
    (total > 0).then(|| Diagnostic::new(Severity::Warning, Code::OtherHook, message).with_help(help))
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
