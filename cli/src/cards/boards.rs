//! Where boards come from, and where their results go.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use packmill::Code;
use packmill::cards::{BoardLines, BoardSource};

use super::cells::RowFormat;
use crate::console::{Console, Failure};

#[derive(clap::Args)]
pub struct BoardArgs {
    /// A file with one board a line in JSON, or a Parquet or Arrow table [default: standard input]
    #[arg(long = "boards", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: RowFormat,
    /// Write the results as a table instead: a file that ends in .parquet or .arrow
    #[cfg(feature = "arrow")]
    #[arg(short, long, value_name = "FILE", conflicts_with = "format")]
    pub out: Option<PathBuf>,
}

impl BoardArgs {
    /// Prints the results of some boards at once: a program that feeds one board at a time waits for each answer.
    pub fn print(&self, console: &mut Console, text: &[u8]) -> Result<(), Failure> {
        console.out.write_all(text)?;
        // A file is read to its end even if nobody reads the results, since it may hold a fault. A stream may have no end.
        let is_file = self.file.as_ref().is_some_and(|path| path.is_file());
        Ok(if is_file { console.out.flush() } else { console.flush_or_stop() }?)
    }

    pub fn open(&self) -> Result<BoardSource<'static>, Failure> {
        match &self.file {
            None if io::stdin().is_terminal() => {
                Err(Failure::new(Code::NoBoards, "there are no boards to read", "give --boards FILE, or pipe them in"))
            }
            file => open_boards(file.as_deref().unwrap_or("-".as_ref())),
        }
    }
}

pub fn open_boards(file: &Path) -> Result<BoardSource<'static>, Failure> {
    match file.to_str() {
        Some("-") => Ok(BoardLines::from_reader("<stdin>", io::stdin().lock()).into()),
        _ => Ok(BoardSource::open(file)?),
    }
}
