//! Times the card engine beside plain Rust and an interpreter, on one core, and checks that their answers are equal.

mod interpreter;
mod kernels;
mod loading;
mod moves;
mod plain;
mod search;
mod timing;
mod workload;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Parser;
use packmill::cards::BoardLines;
use packmill_benches::boards::{self, Boards};

use timing::{Fallible, Timer};

const SEED: u64 = 1;
/// The boards that a search cycles through: about one level of a wide beam.
const POOL: usize = 4096;

/// Times the card engine. Each row gives nanoseconds a board for packmill, then each rival's and its ratio.
#[derive(Parser)]
struct Arguments {
    /// Print every run as JSON, not the best as a table
    #[arg(long)]
    json: bool,
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// The size of the large batch, or of the file to write
    #[arg(long, default_value_t = 1_000_000)]
    boards: usize,
    /// Run only the work whose name holds this text
    #[arg(long, default_value = "")]
    only: String,
    /// Real data, in place of generated boards and the example configs: DIR/boards.jsonl, and folders in DIR/cards
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Write generated board lines, and time nothing
    #[arg(long, value_name = "FILE")]
    write_lines: Option<PathBuf>,
}

fn main() {
    if let Err(error) = run(Arguments::parse()) {
        eprintln!("{error}");
        std::process::exit(2);
    }
}

fn run(arguments: Arguments) -> Fallible {
    if let Some(path) = &arguments.write_lines {
        let mut file = BufWriter::new(File::create(path)?);
        for (id, board) in Boards::new(SEED).take(arguments.boards).enumerate() {
            writeln!(file, "{}", boards::line(id, &board))?;
        }
        return Ok(file.flush()?);
    }
    let (positions, folders) = match &arguments.corpus {
        Some(corpus) => (
            BoardLines::open(corpus.join("boards.jsonl"))?.read_all()?,
            workload::sorted_entries(&corpus.join("cards"))?,
        ),
        None => {
            let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpora/cards");
            (Boards::new(SEED).take(POOL).collect(), vec![examples.join("defaults"), examples.join("pirates")])
        }
    };
    let timer = Timer { json: arguments.json, runs: arguments.runs, only: arguments.only };
    // In another order than the games', where one position is much like the next.
    let mut pool = positions.clone();
    fastrand::Rng::with_seed(SEED).shuffle(&mut pool);
    let pool = Vec::from_iter(pool.iter().take(POOL).cloned());
    let level = search::Level::new(&positions);
    level.run(&timer, &folders)?;
    loading::run(&timer, &level.parents, &pool)?;
    for count in [20, 300] {
        kernels::pool(&timer, count, &pool)?;
    }
    kernels::large_batch(&timer, Boards::new(SEED).take(arguments.boards))
}
