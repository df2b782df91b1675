//! Programs and batches.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;

use packmill::cards::{self, Configs, Evaluator, Hook, Reads};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::boards::Boards;
use crate::forks::Forks;
use crate::results::{Results, Spare};
use crate::threads::{self, Threads};
use crate::{raise, to_json};

/// One folder of card configs.
#[derive(FromPyObject)]
pub enum Layer {
    Files(BTreeMap<String, PyBackedBytes>),
    Folder(PathBuf),
}

#[pyclass(frozen, module = "packmill._native")]
pub struct Program {
    pub program: cards::Program,
    spare: Spare,
}

impl Program {
    fn compile(py: Python, compile: impl FnOnce() -> packmill::Result<cards::Program> + Send) -> PyResult<Self> {
        Ok(Self { program: py.detach(compile).map_err(raise)?, spare: Spare::default() })
    }
}

#[pymethods]
impl Program {
    #[staticmethod]
    fn of_expressions(py: Python, texts: Vec<String>) -> PyResult<Self> {
        Self::compile(py, || cards::Program::expressions(texts))
    }

    #[staticmethod]
    fn of_cards(py: Python, layers: Vec<Layer>, hook: Option<&str>) -> PyResult<Self> {
        Self::compile(py, || {
            let hook = hook.map(str::parse::<Hook>).transpose()?;
            let mut configs = Configs::default();
            for layer in &layers {
                configs = configs.overlay(match layer {
                    Layer::Files(files) => Configs::from_texts(files)?,
                    Layer::Folder(folder) => Configs::load([folder])?,
                });
            }
            Ok(hook.map_or_else(|| cards::Program::board_value(&configs), |hook| cards::Program::hook(&configs, hook)))
        })
    }

    fn warnings(&self) -> String {
        to_json(self.program.warnings())
    }

    fn evaluate(&self, py: Python, boards: &Bound<PyAny>, keeps_ids: bool, threads: Threads) -> PyResult<Results> {
        let boards = Boards::of(boards)?;
        let mut ids = keeps_ids.then(Vec::new);
        let results = threads::run(py, threads, || boards.open()?.evaluate(&self.program, ids.as_mut()))?;
        Ok(Results::owned(results, ids))
    }

    fn evaluate_forks(&self, py: Python, forks: &Forks) -> Results {
        let mut evaluator = self.spare.take().unwrap_or_else(|| Box::new(Evaluator::new(&self.program)));
        py.detach(|| _ = evaluator.forks(&forks.0));
        Results::lent(evaluator, &self.spare)
    }

    fn evaluate_batch(&self, py: Python, batch: &Batch, threads: Threads) -> PyResult<Results> {
        let mut evaluator = self.spare.take().unwrap_or_else(|| Box::new(Evaluator::new(&self.program)));
        if threads == Some(NonZeroU16::MIN) || batch.0.len() < SMALLEST_SHARED_BATCH {
            py.detach(|| evaluator.batch(&batch.0).map(drop)).map_err(raise)?;
        } else {
            threads::run(py, threads, || evaluator.batch_in_parallel(&batch.0).map(drop))?;
        }
        Ok(Results::lent(evaluator, &self.spare))
    }
}

/// A smaller batch is done before other threads have woken.
const SMALLEST_SHARED_BATCH: usize = 16 << 10;

#[pyclass(frozen, module = "packmill._native")]
pub struct Batch(cards::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, boards: &Bound<PyAny>, programs: Vec<Py<Program>>, threads: Threads) -> PyResult<Self> {
        let reads = programs.iter().fold(Reads::default(), |reads, one| reads.union(one.get().program.reads()));
        let boards = Boards::of(boards)?;
        let mut batch = cards::Batch::new(&reads);
        threads::run(py, threads, || boards.open()?.fill(&mut batch))?;
        Ok(Self(batch))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}
