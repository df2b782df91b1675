//! The forms in which Python hands over boards.

use std::io::Cursor;
use std::path::PathBuf;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use packmill::cards::{BoardLines, BoardSource, arrow};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::capsules::{Table, import_stream};
use crate::threads::{self, Threads};

const NAME: &str = "<boards>";

/// Boards that can be read without the GIL.
pub enum Boards {
    File(PathBuf),
    Stream(RecordBatchStreamReader),
    Lines(Vec<u8>),
}

impl Boards {
    pub fn of(boards: &Bound<PyAny>) -> PyResult<Self> {
        if boards.is_instance_of::<PyString>() || boards.hasattr("__fspath__")? {
            boards.extract().map(Self::File)
        } else if let Some(export) = boards.getattr_opt("__arrow_c_stream__")? {
            import_stream(&export.call0()?).map(Self::Stream)
        } else if boards.cast::<PyMapping>().is_ok() {
            Err(PyTypeError::new_err("boards must be many: put a single board in a list"))
        } else {
            crate::dicts::to_lines(boards).map(Self::Lines)
        }
    }

    pub fn open(self) -> packmill::Result<BoardSource<'static>> {
        match self {
            Self::File(path) => BoardSource::open(path),
            Self::Stream(batches) => Ok(BoardSource::from_batches(NAME, batches)),
            Self::Lines(text) => Ok(BoardLines::from_reader(NAME, Cursor::new(text)).into()),
        }
    }
}

#[pyfunction]
pub fn to_table(py: Python, boards: &Bound<PyAny>, threads: Threads) -> PyResult<Table> {
    let boards = Boards::of(boards)?;
    threads::run(py, threads, || arrow::board_batches(boards.open()?).map(Table))
}

#[pyfunction]
pub fn write_table(py: Python, boards: &Bound<PyAny>, path: PathBuf, threads: Threads) -> PyResult<usize> {
    let boards = Boards::of(boards)?;
    threads::run(py, threads, || arrow::write_boards(boards.open()?, &path))
}
