//! Answers that NumPy reads in place, and Arrow libraries through a capsule.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use arrow_array::RecordBatch;
use packmill::cards::{self, BoardId, Column, Evaluator, arrow};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::capsules::{Capsule, Table, export_array};

/// An evaluator whose last results are no longer in use. Fresh memory for answers can cost as much as computing them.
#[derive(Clone, Default)]
pub struct Spare(Arc<Mutex<Option<Box<Evaluator>>>>);

impl Spare {
    pub fn take(&self) -> Option<Box<Evaluator>> {
        self.replace(None)
    }

    fn replace(&self, evaluator: Option<Box<Evaluator>>) -> Option<Box<Evaluator>> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), evaluator)
    }
}

enum Held {
    Owned(cards::Results),
    /// The evaluator is there until this is dropped.
    Lent(Option<Box<Evaluator>>, Spare),
}

impl Drop for Held {
    fn drop(&mut self) {
        if let Self::Lent(evaluator, spare) = self {
            spare.replace(evaluator.take());
        }
    }
}

/// A column is named by the index of its output, and a hook's rules by `None`.
#[pyclass(frozen, module = "packmill._native")]
pub struct Results {
    held: Held,
    ids: Option<Vec<BoardId>>,
    /// With -1 for no match, since NumPy has no nulls.
    plain_rules: OnceLock<Vec<i32>>,
    table: OnceLock<RecordBatch>,
}

impl Results {
    pub fn owned(results: cards::Results, ids: Option<Vec<BoardId>>) -> Self {
        Self::new(Held::Owned(results), ids)
    }

    pub fn lent(evaluator: Box<Evaluator>, spare: &Spare) -> Self {
        Self::new(Held::Lent(Some(evaluator), spare.clone()), None)
    }

    fn new(held: Held, ids: Option<Vec<BoardId>>) -> Self {
        Self { held, ids, plain_rules: OnceLock::new(), table: OnceLock::new() }
    }

    fn get(&self) -> &cards::Results {
        match &self.held {
            Held::Owned(results) => results,
            Held::Lent(evaluator, _) => evaluator.as_ref().expect("only dropping takes it").results(),
        }
    }

    fn table(&self, names: &[String]) -> &RecordBatch {
        self.table.get_or_init(|| arrow::result_batch(self.get(), names, self.ids.as_deref()))
    }
}

#[pymethods]
impl Results {
    fn __len__(&self) -> usize {
        self.get().len()
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let convert = |id: &BoardId| match id {
            BoardId::Number(number) => number.into_bound_py_any(py),
            _ => id.to_string().into_bound_py_any(py),
        };
        self.ids.as_ref().map(|ids| ids.iter().map(convert).collect()).transpose()
    }

    fn to_list<'py>(&self, py: Python<'py>, output: Option<usize>) -> PyResult<Bound<'py, PyList>> {
        match output.map(|output| self.get().column(output)) {
            Some(Column::Conditions(truths)) => PyList::new(py, truths),
            Some(Column::Numbers(numbers)) => PyList::new(py, numbers),
            None => PyList::new(py, self.get().rules()),
        }
    }

    /// The address of a column, which holds while this object lives, and NumPy's name for its type.
    fn memory(&self, output: Option<usize>) -> (usize, &'static str) {
        let plain = |rule: &Option<u32>| rule.map_or(-1, u32::cast_signed);
        match output.map(|output| self.get().column(output)) {
            Some(Column::Conditions(truths)) => (truths.as_ptr().expose_provenance(), "b1"),
            Some(Column::Numbers(numbers)) => (numbers.as_ptr().expose_provenance(), "f8"),
            None => {
                let rules = self.plain_rules.get_or_init(|| self.get().rules().iter().map(plain).collect());
                (rules.as_ptr().expose_provenance(), "i4")
            }
        }
    }

    fn to_table(&self, names: Vec<String>) -> Table {
        Table(vec![self.table(&names).clone()])
    }

    fn to_array<'py>(
        &self,
        py: Python<'py>,
        names: Vec<String>,
        output: Option<usize>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        export_array(py, self.table(&names).column(usize::from(self.ids.is_some()) + output.unwrap_or(names.len())))
    }
}
