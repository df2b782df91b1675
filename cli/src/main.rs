//! The `packmill` command: arguments, rendering and progress. The library does the work.

mod cards;
mod console;
mod pack;
mod rules;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::{Answer, Console, ConsoleArgs, Failure};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Rebuilds modpacks without starting the game, and evaluates card conditions over many boards
#[derive(Parser)]
#[command(name = "packmill", version, max_term_width = 100)]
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
    Pack(pack::Command),
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Cards(cards::Command),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut console = Console::new(&cli.console);
    let result = match cli.command {
        // A manifest may name the number of threads, so these start them themselves.
        Command::Pack(command) => command.run(&mut console, cli.threads),
        Command::Rules(command) => start_threads(cli.threads).and_then(|()| command.run(&mut console)),
        Command::Cards(command) => start_threads(cli.threads).and_then(|()| command.run(&mut console)),
    };
    console.finish(result)
}

/// The main thread joins the pool, so that a short job never waits for a worker to wake.
fn start_threads(count: Option<u16>) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).use_current_thread();
    pool.stack_size(8 << 20).build_global().map_err(|error| {
        Failure::new("threads", format!("cannot start threads: {error}"), "ask for fewer with --threads")
    })
}

/// What every command returns.
type Outcome = Result<Answer, Failure>;
