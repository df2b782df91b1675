//! Arrays of numbers from Python. They cross as bytes, since the stable ABI of Python 3.10 has no buffers.

use std::ops::RangeInclusive;

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// Integers or floats of 64 bits. A lone one serves for every position.
#[derive(FromPyObject)]
pub struct Numbers(PyBackedBytes);

impl Numbers {
    pub fn len(&self) -> usize {
        self.0.len() / size_of::<u64>()
    }

    #[inline]
    fn bytes(&self, nth: usize) -> [u8; size_of::<u64>()] {
        self.0.as_chunks().0[if self.len() == 1 { 0 } else { nth }]
    }

    #[inline]
    pub fn integer(&self, nth: usize) -> i64 {
        i64::from_ne_bytes(self.bytes(nth))
    }

    #[inline]
    pub fn real(&self, nth: usize) -> f64 {
        f64::from_ne_bytes(self.bytes(nth))
    }

    #[inline]
    pub fn within(&self, nth: usize, range: RangeInclusive<i32>, name: &str) -> PyResult<i32> {
        let value = self.integer(nth);
        i32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
            PyValueError::new_err(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()))
        })
    }

    /// An index among `count` things.
    #[inline]
    pub fn index(&self, nth: usize, count: usize, things: &str) -> PyResult<usize> {
        let index = self.integer(nth);
        usize::try_from(index).ok().filter(|&index| index < count).ok_or_else(|| out_of_range(index, count, things))
    }

    pub fn indexes(&self, count: usize, things: &str) -> PyResult<Vec<usize>> {
        (0..self.len()).map(|nth| self.index(nth, count, things)).collect()
    }
}

pub fn out_of_range(index: i64, count: usize, things: &str) -> PyErr {
    PyIndexError::new_err(format!("there is no index {index} among {count} {things}"))
}

/// The length that all these arrays have, apart from those of one number.
pub fn common_len(first: &Numbers, others: &[usize]) -> PyResult<usize> {
    others.iter().try_fold(first.len(), |common, &len| match (common, len) {
        (1, len) | (len, 1) => Ok(len),
        _ if len == common => Ok(len),
        _ => Err(PyValueError::new_err(format!("arrays of {common} and {len} values cannot go together"))),
    })
}
