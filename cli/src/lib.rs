//! The `packmill` command: arguments, rendering and progress. The library does the work.

mod cards;
mod console;
mod double_click;
mod generate;
mod help;
mod pack;
mod rules;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use packmill::Code;

use console::{Answer, Console, ConsoleArgs, Failure};

/// Checks and mends Vintage Story modpacks without starting the game, and evaluates card conditions for bots
#[derive(Parser)]
#[command(name = "packmill", bin_name = "packmill", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Pack(Box<pack::Command>),
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Cards(cards::Command),
    #[command(flatten)]
    Generate(generate::Command),
}

/// Runs the command and returns its exit status. `args` start with the program's name.
///
/// Call it once in a process: it sets up the global thread pool.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<_> = args.into_iter().collect();
    let command = help::grouped(Cli::command());
    let Some(args) = double_click::arguments(&args, &command) else { return run_command(command, args) };
    let status = run_command(command, args);
    double_click::wait_for_a_key();
    status
}

fn run_command(command: clap::Command, args: Vec<OsString>) -> u8 {
    let cli = match command.try_get_matches_from(args).and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => {
            // There is nowhere left to report a failure to print.
            let _ = usage.print();
            return if usage.use_stderr() { Answer::Incomplete } else { Answer::Yes } as u8;
        }
    };
    let mut console = Console::new(&cli.console);
    let result = match cli.command {
        // A manifest may name the number of threads, so these start them themselves.
        Command::Pack(command) => command.run(&mut console, cli.threads),
        Command::Rules(command) => start_threads(cli.threads).and_then(|()| command.run(&mut console)),
        Command::Cards(command) => start_threads(cli.threads).and_then(|()| command.run(&mut console)),
        Command::Generate(command) => command.run(&mut console),
    };
    console.finish(result)
}

/// The main thread joins the pool, so that a short job never waits for a worker to wake.
fn start_threads(count: Option<u16>) -> Result<(), Failure> {
    // A watch reads its manifest again for each run, but the pool can be set up only once.
    static IS_STARTED: AtomicBool = AtomicBool::new(false);
    if IS_STARTED.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).use_current_thread();
    pool.stack_size(8 << 20).build_global().map_err(|error| {
        Failure::new(Code::Threads, format!("cannot start threads: {error}"), "ask for fewer with --threads")
    })
}

/// What every command returns.
type Outcome = Result<Answer, Failure>;
