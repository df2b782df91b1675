//! Times the card engine beside a scalar evaluator, on one core, and checks that their answers are equal.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use packmill::cards::{Batch, Board, BoardLines, Configs, Evaluator, Hook, Program, Results};
use packmill_benches::boards::{self, Boards};
use packmill_benches::scalar;

const USAGE: &str = "usage: cards [--json] [--runs N] [--boards N] [--only TEXT] [--corpus DIR] [--write-lines FILE]
  --boards N          the size of the large batch, or of the file to write [default: 1000000]
  --only TEXT         run only the work whose name holds TEXT
  --corpus DIR        real data: DIR/boards.jsonl, and config folders in DIR/cards
  --write-lines FILE  write generated board lines instead of timing anything";
const SEED: u64 = 1;
/// The boards that a search cycles through: about one level of a wide beam.
const POOL: usize = 4096;
const SEARCH_BATCH: usize = 256;
/// The large batch is made, and given to the scalar evaluator, in blocks of this many boards: far more than a cache holds.
const BLOCK: usize = 1 << 16;
/// Passes over the pool in one timed run.
const PASSES: usize = 4;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Bench {
    json: bool,
    runs: usize,
    boards: usize,
    only: String,
    corpus: Option<PathBuf>,
    write_lines: Option<PathBuf>,
}

fn main() {
    if let Err(error) = Bench::from_arguments().and_then(|bench| bench.run()) {
        eprintln!("{error}");
        std::process::exit(2);
    }
}

impl Bench {
    fn from_arguments() -> Fallible<Self> {
        let (mut bench, mut arguments) =
            (Self { runs: 7, boards: 1_000_000, ..Self::default() }, std::env::args().skip(1));
        while let Some(flag) = arguments.next() {
            let mut value = || arguments.next().ok_or(USAGE);
            match flag.as_str() {
                "--json" => bench.json = true,
                "--runs" => bench.runs = value()?.parse()?,
                "--boards" => bench.boards = value()?.parse()?,
                "--only" => bench.only = value()?,
                "--corpus" => bench.corpus = Some(value()?.into()),
                "--write-lines" => bench.write_lines = Some(value()?.into()),
                _ => return Err(USAGE.into()),
            }
        }
        Ok(bench)
    }

    fn run(&self) -> Fallible {
        if let Some(path) = &self.write_lines {
            let mut file = BufWriter::new(File::create(path)?);
            for (id, board) in Boards::new(SEED).take(self.boards).enumerate() {
                writeln!(file, "{}", boards::line(id, &board))?;
            }
            return Ok(file.flush()?);
        }
        if !self.json {
            println!("{:52} {:>12} {:>12} {:>8}", "work (ns a board, best run)", "scalar", "packmill", "ratio");
        }
        let pool = Vec::from_iter(Boards::new(SEED).take(POOL));
        self.large_batch(&Workload::new(20)?)?;
        for count in [20, 300] {
            self.search(&Workload::new(count)?, &pool)?;
        }
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpora/cards");
        self.configs("example configs", &Configs::load([examples.join("defaults"), examples.join("pirates")])?, &pool);
        self.corpus.as_deref().map_or(Ok(()), |corpus| self.real_configs(corpus))
    }

    fn time(&self, mut work: impl FnMut()) -> Vec<f64> {
        (0..self.runs).map(|_| seconds(&mut work)).collect()
    }

    fn report(&self, work: &str, items: usize, scalar: Option<&[f64]>, packmill: &[f64]) {
        if self.json {
            for (engine, seconds) in
                scalar.map(|seconds| ("scalar", seconds)).into_iter().chain([("packmill", packmill)])
            {
                println!(
                    "{}",
                    serde_json::json!({ "work": work, "engine": engine, "seconds": seconds, "items": items })
                );
            }
            return;
        }
        let best = |seconds: &[f64]| seconds.iter().copied().fold(f64::INFINITY, f64::min) * 1e9 / items as f64;
        let (theirs, ours) = (scalar.map(best), best(packmill));
        let (theirs, ratio) =
            theirs.map(|theirs| (format!("{theirs:.1}"), format!("{:.1}x", theirs / ours))).unwrap_or_default();
        println!("{work:52} {theirs:>12} {ours:>12.1} {ratio:>8}");
    }

    fn large_batch(&self, workload: &Workload) -> Fallible {
        let work = format!("columns in memory, {} expressions", workload.scalar.len());
        if !work.contains(&self.only) {
            return Ok(());
        }
        let (mut batch, mut generator) =
            (Batch::new(workload.program.reads()), Boards::new(SEED).take(self.boards).peekable());
        let (mut scalar, mut expected) = (vec![0.0; self.runs], Vec::new());
        while generator.peek().is_some() {
            let block = Vec::from_iter(generator.by_ref().take(BLOCK));
            batch.extend(&block);
            let rows = Vec::from_iter(block.iter().map(scalar::Board::new));
            scalar
                .iter_mut()
                .zip(self.time(|| workload.run_scalar(&rows)))
                .for_each(|(total, seconds)| *total += seconds);
            expected.extend(workload.answers(&rows));
        }
        let mut evaluator = Evaluator::new(&workload.program);
        assert!(workload.rows(evaluator.batch(&batch)?).eq(expected), "{work}: the answers differ");
        self.report(&work, batch.len(), Some(&scalar), &self.time(|| drop(black_box(evaluator.batch(&batch)))));
        Ok(())
    }

    /// The ways to evaluate a pool of boards that stays in cache.
    fn search(&self, workload: &Workload, pool: &[Board]) -> Fallible {
        let names = ["columns in cache", "batches of 256 from structs", "one board"];
        let [columns, batches, single] = names.map(|name| format!("{name}, {} expressions", workload.scalar.len()));
        if ![&columns, &batches, &single].iter().any(|work| work.contains(&self.only)) {
            return Ok(());
        }
        let rows = Vec::from_iter(pool.iter().map(scalar::Board::new));
        let expected = workload.answers(&rows);
        let compare = |work: &str, answers: Vec<f64>, run: &mut dyn FnMut()| {
            assert!(answers == expected, "{work}: the answers differ");
            if work.contains(&self.only) {
                // The engines take turns, so that a busy spell of the machine slows both.
                let turn = |_| (warm_seconds(|| workload.run_scalar(&rows)), warm_seconds(&mut *run));
                let (scalar, packmill): (Vec<_>, Vec<_>) = (0..self.runs).map(turn).unzip();
                self.report(work, PASSES * pool.len(), Some(&scalar), &packmill);
            }
        };
        let (mut evaluator, mut batch) = (Evaluator::new(&workload.program), Batch::new(workload.program.reads()));
        batch.extend(pool);
        let answers = workload.rows(evaluator.batch(&batch)?).collect();
        compare(&columns, answers, &mut || drop(black_box(evaluator.batch(&batch))));
        let answers = pool
            .chunks(SEARCH_BATCH)
            .flat_map(|boards| Vec::from_iter(workload.rows(evaluator.boards(boards))))
            .collect();
        compare(&batches, answers, &mut || in_batches(&mut evaluator, pool));
        let answers = pool.iter().flat_map(|board| evaluator.board(board).values.to_vec()).collect();
        compare(&single, answers, &mut || one_by_one(&mut evaluator, pool));
        Ok(())
    }

    /// Every real folder at once, layered in order of name: more rules than any one deck has.
    fn real_configs(&self, corpus: &Path) -> Fallible {
        let mut folders =
            fs::read_dir(corpus.join("cards"))?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
        folders.sort();
        let boards = BoardLines::open(corpus.join("boards.jsonl"))?.read_all()?;
        let each = folders.iter().map(|folder| Configs::load([folder])).collect::<Result<Vec<_>, _>>()?;
        let largest =
            each.iter().max_by_key(|configs| configs.rule_count()).ok_or("the corpus has no config folders")?;
        self.configs("largest real folder", largest, &boards);
        self.configs("all real folders", &Configs::load(&folders)?, &boards);
        Ok(())
    }

    fn configs(&self, name: &str, configs: &Configs, boards: &[Board]) {
        for (goal, program) in
            [("a hook", Program::hook(configs, Hook::BeforePlayCard)), ("board value", Program::board_value(configs))]
        {
            let mut evaluator = Evaluator::new(&program);
            let expected = Vec::from_iter(boards.iter().map(|board| evaluator.board(board).values[0]));
            assert!(evaluator.boards(boards).column(0).as_numbers() == Some(&expected), "{name}: the answers differ");
            for (way, run) in
                [("batches of 256", in_batches as fn(&mut Evaluator, &[Board])), ("one board", one_by_one)]
            {
                let work = format!("{name}, {goal}, {way}");
                if work.contains(&self.only) {
                    let runs = (0..self.runs).map(|_| warm_seconds(|| run(&mut evaluator, boards)));
                    self.report(&work, PASSES * boards.len(), None, &Vec::from_iter(runs));
                }
            }
        }
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The time of several passes, after one that brings their boards back into cache.
fn warm_seconds(mut pass: impl FnMut()) -> f64 {
    pass();
    seconds(|| (0..PASSES).for_each(|_| pass()))
}

fn in_batches(evaluator: &mut Evaluator, boards: &[Board]) {
    for boards in boards.chunks(SEARCH_BATCH) {
        black_box(evaluator.boards(boards));
    }
}

fn one_by_one(evaluator: &mut Evaluator, boards: &[Board]) {
    for board in boards {
        black_box(evaluator.board(board));
    }
}

/// The same expressions, compiled by both engines.
struct Workload {
    program: Program,
    scalar: Vec<scalar::Expression>,
}

impl Workload {
    fn new(count: usize) -> Fallible<Self> {
        let texts = boards::expressions(count, SEED);
        Ok(Self {
            program: Program::expressions(&texts)?,
            scalar: texts.iter().map(|text| scalar::Expression::new(text)).collect(),
        })
    }

    /// The baseline is spared storing its answers.
    fn run_scalar(&self, boards: &[scalar::Board]) {
        for board in boards {
            for expression in &self.scalar {
                black_box(expression.evaluate(board));
            }
        }
    }

    fn answers(&self, boards: &[scalar::Board]) -> Vec<f64> {
        boards.iter().flat_map(|board| self.scalar.iter().map(|expression| expression.evaluate(board))).collect()
    }

    /// packmill's answers in the same order.
    fn rows(&self, results: &Results) -> impl Iterator<Item = f64> {
        (0..results.len())
            .flat_map(move |board| (0..self.scalar.len()).map(move |output| results.column(output).get(board)))
    }
}
