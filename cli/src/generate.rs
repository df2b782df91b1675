//! Shell completions and the manual, made from the same definition as `--help`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::console::{Answer, Console, Failure, Outcome, printable};
use packmill::Code;

const COMPLETION_EXAMPLES: &str = "\
Examples:
  packmill completions powershell | Out-String | Invoke-Expression
  packmill completions bash > ~/.local/share/bash-completion/completions/packmill
  packmill completions fish > ~/.config/fish/completions/packmill.fish";

const MANUAL_EXAMPLES: &str = "\
Examples:
  packmill manual | man -l -
  packmill manual --out ~/.local/share/man/man1";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the script that lets a shell complete packmill's commands and options
    #[command(after_long_help = COMPLETION_EXAMPLES)]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in the format that `man` reads
    #[command(after_long_help = MANUAL_EXAMPLES)]
    Manual {
        /// Write it to this folder instead, with a page for each command
        #[arg(short, long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self, console: &mut Console, mut definition: clap::Command) -> Outcome {
        match self {
            Self::Completions { shell } => {
                // The generator panics if a write fails, as one to a closed pipe does.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut definition, "packmill", &mut script);
                console.out.write_all(&script)?;
            }
            Self::Manual { out: None } => {
                clap_mangen::Man::new(definition.disable_help_subcommand(true)).render(&mut console.out)?
            }
            Self::Manual { out: Some(folder) } => {
                let name = folder.display().to_string();
                fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(definition, &folder)).map_err(
                    |error| {
                        Failure::new(
                            Code::Io,
                            format!("cannot write to {name}: {error}"),
                            "name a folder you can write to",
                        )
                    },
                )?;
                console.status(&format!("Wrote the manual to {}", printable(&name)));
            }
        }
        Ok(Answer::Yes)
    }
}
