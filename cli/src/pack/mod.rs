//! The pack commands.

use crate::Outcome;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _console: &mut Console) -> Outcome {
        match self {}
    }
}
