//! One level of a beam search. A child's cost is all of it: the copy, the edits, the answers, and its share of making
//! the survivors the next parents.

use std::hint::black_box;
use std::path::PathBuf;

use fastrand::Rng;
use packmill::cards::{Board, Configs, Evaluator, Forks, Hook, Program, Results, Side, Zone};

use crate::moves::Move;
use crate::timing::{Fallible, Timer, seconds};
use crate::{plain, workload};

const CHILDREN: usize = 4096;
/// Row boards are evaluated this many at a time, which is their fastest way.
const ROWS: usize = 64;

pub struct Level {
    pub parents: Vec<Board>,
    children: Vec<(usize, Move)>,
    /// As many as there are parents. Choosing them costs every engine the same, and is left out.
    survivors: Vec<usize>,
}

impl Level {
    /// Takes parents from `positions` at random, until they have enough moves.
    pub fn new(positions: &[Board]) -> Self {
        let (mut rng, mut parents, mut children) = (Rng::with_seed(1), Vec::new(), Vec::new());
        while children.len() < CHILDREN {
            let parent = &positions[rng.usize(..positions.len())];
            children.extend(Move::all(parent).map(|made| (parents.len(), made)));
            parents.push(parent.clone());
        }
        children.truncate(CHILDREN);
        let mut survivors = Vec::from_iter(0..CHILDREN);
        rng.shuffle(&mut survivors);
        survivors.truncate(parents.len());
        Self { parents, children, survivors }
    }

    pub fn run(&self, timer: &Timer, folders: &[PathBuf]) -> Fallible {
        for count in [20, 300] {
            self.compare(timer, &format!("{count} expressions"), &Program::expressions(workload::texts(count))?);
        }
        let lend = |hooks: &[_]| workload::lend_rules(folders, &self.parents, hooks);
        let for_value = lend(&[(Zone::Hand, Hook::InHand), (Zone::Minions, Hook::OnBoard)])?;
        self.compare(timer, "board value, rules for 60 common cards", &Program::board_value(&for_value));
        self.compare(timer, "board value, all folders", &Program::board_value(&Configs::load(folders)?));
        let for_hook = lend(&[(Zone::Hand, Hook::BeforePlayCard), (Zone::Minions, Hook::BeforePlayCard)])?;
        self.compare(timer, "a hook, rules for 60 common cards", &Program::hook(&for_hook, Hook::BeforePlayCard));
        Ok(())
    }

    fn compare(&self, timer: &Timer, name: &str, program: &Program) {
        let work = format!("a child, {name}");
        if !timer.wants(&work) {
            return;
        }
        let mut on_forks = OnForks { level: self, evaluator: Evaluator::new(program), forks: Forks::new() };
        let mut on_rows = OnRows {
            level: self,
            evaluator: Evaluator::new(program),
            children: vec![Board::new(); ROWS],
            survivors: self.parents.clone(),
        };
        let mut answers = Vec::new();
        on_forks.run();
        on_rows.run(|results| answers.extend(workload::by_board(program, results)));
        assert!(answers == workload::by_board(program, on_forks.evaluator.results()), "{work}: the answers differ");
        assert!(on_forks.forks.parents() == on_rows.survivors, "{work}: the survivors differ");
        let mut forks = || on_forks.run();
        let mut rows = || on_rows.run(|results| _ = black_box(results));
        if program.output_count() == 1 {
            return timer.compare(&work, CHILDREN, &mut [("packmill", &mut forks), ("row boards", &mut rows)]);
        }
        let parents = Vec::from_iter(self.parents.iter().map(plain::Board::new));
        let out = vec![0.0; program.output_count()];
        let (mut on_plain, mut found) = (OnPlain { level: self, survivors: parents.clone(), parents, out }, Vec::new());
        on_plain.run(|out| found.extend_from_slice(out));
        assert!(answers == found, "{work}: plain Rust's answers differ");
        // It is spared storing its answers.
        let mut plain = || on_plain.run(|out| _ = black_box(out));
        let engines: &mut [crate::timing::Engine] =
            &mut [("packmill", &mut forks), ("plain Rust", &mut plain), ("row boards", &mut rows)];
        timer.compare(&work, CHILDREN, engines);
    }
}

struct OnForks<'a> {
    level: &'a Level,
    evaluator: Evaluator,
    forks: Forks,
}

impl OnForks<'_> {
    fn run(&mut self) -> f64 {
        let Self { level, evaluator, forks } = self;
        forks.clear();
        for parent in &level.parents {
            forks.add_parent(parent);
        }
        let is_hook = evaluator.program().is_hook();
        seconds(|| {
            for &(parent, made) in &level.children {
                let mut child = forks.fork(parent);
                if is_hook {
                    let (zone, index) = made.actor();
                    child.copy_to((Side::My, zone), index, (Side::My, Zone::Acting));
                }
                made.on_fork(&mut child);
            }
            black_box(evaluator.forks(forks));
            forks.keep(level.survivors.iter().copied());
        })
    }
}

/// Each child is a copy of its parent, and the survivors are made again: storing every child is slower.
struct OnRows<'a> {
    level: &'a Level,
    evaluator: Evaluator,
    children: Vec<Board>,
    survivors: Vec<Board>,
}

impl OnRows<'_> {
    fn run(&mut self, mut answered: impl FnMut(&Results)) -> f64 {
        let Self { level, evaluator, children, survivors } = self;
        let is_hook = evaluator.program().is_hook();
        let make = |board: &mut Board, (parent, made): (usize, Move)| {
            board.clone_from(&level.parents[parent]);
            if is_hook {
                let (zone, index) = made.actor();
                board.add(Side::My, Zone::Acting, board.zone(Side::My, zone)[index].clone());
            }
            made.on_board(board);
        };
        seconds(|| {
            for chunk in level.children.chunks(ROWS) {
                children.iter_mut().zip(chunk).for_each(|(board, &child)| make(board, child));
                answered(evaluator.boards(&children[..chunk.len()]));
            }
            survivors.iter_mut().zip(&level.survivors).for_each(|(board, &child)| make(board, level.children[child]));
        })
    }
}

/// The same, with one child at a time, which so never leaves the nearest cache.
struct OnPlain<'a> {
    level: &'a Level,
    parents: Vec<plain::Board>,
    survivors: Vec<plain::Board>,
    out: Vec<f64>,
}

impl OnPlain<'_> {
    fn run(&mut self, mut answered: impl FnMut(&[f64])) -> f64 {
        let Self { level, parents, survivors, out } = self;
        let make = |board: &mut plain::Board, (parent, made): (usize, Move)| {
            board.copy_from(&parents[parent]);
            made.on_plain(board);
        };
        let mut board = parents[0].clone();
        seconds(|| {
            for &child in &level.children {
                make(&mut board, child);
                board.evaluate(out);
                answered(out);
            }
            survivors.iter_mut().zip(&level.survivors).for_each(|(board, &child)| make(board, level.children[child]));
            black_box(survivors);
        })
    }
}
