//! Writing Parquet and Arrow files: `boards convert`, and `--out`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use packmill::Code;
use packmill::cards::{BoardSource, Program, arrow};

use super::boards::open_boards;
use super::rows::Kind;
use crate::console::{Answer, Console, Failure, Outcome, count, elapsed, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn board lines into a Parquet or Arrow table, which is far smaller and faster to read
    #[command(after_long_help = "Examples:
  packmill boards convert games.jsonl games.parquet
  python -m packmill.logs Power.log | packmill boards convert - games.arrow")]
    Convert {
        /// A file of boards, or - for standard input
        #[arg(value_name = "BOARDS")]
        input: PathBuf,
        /// The table to write: a file that ends in .parquet or .arrow
        #[arg(value_name = "TABLE")]
        out: PathBuf,
    },
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self::Convert { input, out } = self;
        write(console, Some(&input), &out, "board", || Ok(arrow::write_boards(open_boards(&input)?, &out)?))
    }
}

/// `input` is the file that `source` reads.
pub fn write_results(
    console: &mut Console,
    program: &Program,
    (source, input): (BoardSource, Option<&Path>),
    kind: Kind,
    out: &Path,
) -> Outcome {
    write(console, input, out, "result", || Ok(arrow::write_results(source, program, &[kind.name()], out)?))
}

fn write(
    console: &mut Console,
    input: Option<&Path>,
    out: &Path,
    noun: &str,
    job: impl FnOnce() -> Result<usize, Failure>,
) -> Outcome {
    let start = Instant::now();
    let name = out.to_string_lossy();
    let real = |path| fs::canonicalize(path).ok();
    if input.and_then(real).is_some_and(|input| Some(input) == real(out)) {
        return Err(Failure::new(Code::BadOutput, format!("{name} holds the boards"), "write to another file"));
    }
    let rows = job()?;
    console.status(&format!("Wrote {} to {} in {}", count(rows, noun), printable(&name), elapsed(start)));
    Ok(Answer::Yes)
}
