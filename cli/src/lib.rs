//! The `packmill` command: arguments, rendering and progress. The library does the work.

mod cards;
mod console;
mod double_click;
mod generate;
mod help;
mod pack;
mod rules;
mod threads;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use console::{Answer, Console, ConsoleArgs};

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
        Command::Rules(command) => threads::start(cli.threads).and_then(|()| command.run(&mut console)),
        Command::Cards(command) => threads::start(cli.threads).and_then(|()| command.run(&mut console)),
        Command::Generate(command) => command.run(&mut console, Cli::command()),
    };
    console.finish(result)
}
