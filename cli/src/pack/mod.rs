//! The commands that work on a pack.

mod annotations;
mod args;
mod bake;
mod build;
mod check;
mod diff;
mod events;
mod explain;
mod explain_code;
mod findings;
mod fix;
mod guided;
mod init;
mod page;
mod plan;
mod preview;
mod query;
mod registry;
mod verdicts;
mod watch;

pub use guided::has_a_person;

use crate::console::{Console, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say what is broken in a pack, which mod broke it and how to mend it
    Check(check::Args),
    /// Mend a pack with one small mod, which touches no other mod's files
    Fix(fix::Args),
    /// Tell the history of a file or a value, or how a block, item or entity is made
    Explain(explain::Args),
    /// Show what an update of the game or of the mods changes
    Diff(diff::Args),
    /// Write the files as the game will have them after all patches and modifiers
    Build(build::Args),
    /// Make one ordinary mod that gives the game the pack's whole result
    Bake(bake::Args),
    /// Show the load order, the phases and each file's chain of edits
    Plan(plan::Args),
    /// List the blocks, items and entities that the game will have
    Registry(registry::Args),
    /// Run a JPath over files, folders, zips or a built pack
    Query(query::Args),
    /// Write a commented packmill.ini
    Init(init::Args),
}

impl Command {
    pub fn run(self, console: &mut Console, threads: Option<u16>) -> Outcome {
        match self {
            Self::Check(args) => check::run(&args, console, threads),
            Self::Fix(args) => fix::run(args, console, threads),
            Self::Explain(args) => explain::run(args, console, threads),
            Self::Diff(args) => diff::run(args, console, threads),
            Self::Bake(args) => bake::run(args, console, threads),
            Self::Build(args) => build::run(&args, console, threads),
            Self::Plan(args) => plan::run(args, console, threads),
            Self::Registry(args) => registry::run(args, console, threads),
            Self::Query(args) => query::run(args, console, threads),
            Self::Init(args) => init::run(&args, console),
        }
    }
}
