//! Spells Python dicts as board lines, so that they mean exactly what a file would. It is several times faster than
//! the `json` module.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};

/// Far more than a board has, and a stop for one that contains itself.
const DEEPEST: usize = 64;

pub fn to_lines(boards: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    let mut speller = Speller { text: Vec::new(), board: 0 };
    for board in boards.try_iter()? {
        speller.board += 1;
        speller.value(&board?, 0)?;
        speller.text.push(b'\n');
        boards.py().check_signals()?;
    }
    Ok(speller.text)
}

struct Speller {
    text: Vec<u8>,
    /// From 1.
    board: usize,
}

impl Speller {
    fn value(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        if depth > DEEPEST {
            return Err(PyValueError::new_err(format!("board {} is nested more than {DEEPEST} deep", self.board)));
        }
        // Exact types are quickest to test, and nearly all that there is.
        if let Ok(text) = value.cast_exact::<PyString>() {
            self.scalar(text.to_str()?)
        } else if let Ok(truth) = value.cast_exact::<PyBool>() {
            self.scalar(&truth.is_true())
        } else if value.is_exact_instance_of::<PyInt>() {
            self.integer(value)
        } else if let Ok(members) = value.cast::<PyDict>() {
            self.sequence(*b"{}", members.iter(), |this, (key, value)| this.member(&key, &value, depth))
        } else if let Ok(elements) = value.cast::<PyList>() {
            self.sequence(*b"[]", elements.iter(), |this, element| this.value(&element, depth + 1))
        } else {
            self.rare_value(value, depth)
        }
    }

    fn rare_value(&mut self, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        if value.is_none() {
            self.scalar(&())
        } else if let Ok(number) = value.cast::<PyFloat>().map(|number| number.value()) {
            // JSON has no spelling for NaN or infinity. As a text it is refused wherever a number belongs.
            if number.is_finite() { self.scalar(&number) } else { self.scalar(&number.to_string()) }
        } else if let Ok(text) = value.cast::<PyString>() {
            self.scalar(text.to_str()?)
        } else if value.is_instance_of::<PyInt>() {
            self.integer(value)
        } else if let Ok(elements) = value.cast::<PyTuple>() {
            self.value(&elements.to_list(), depth)
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            let members = PyDict::new(value.py());
            members.update(mapping)?;
            self.value(&members, depth)
        } else if value.hasattr("tolist")? {
            // NumPy's scalars and arrays.
            self.value(&value.call_method0("tolist")?, depth + 1)
        } else {
            let board = self.board;
            let kind = value.get_type().name()?;
            Err(PyTypeError::new_err(format!("board {board} holds a {kind}, which a board line cannot")))
        }
    }

    fn integer(&mut self, value: &Bound<PyAny>) -> PyResult<()> {
        match value.extract::<i64>() {
            Ok(number) => self.scalar(&number),
            Err(_) => {
                let digits = value.py().get_type::<PyInt>().call_method1("__repr__", (value,))?;
                self.text.extend_from_slice(digits.extract::<&str>()?.as_bytes());
                Ok(())
            }
        }
    }

    fn member(&mut self, key: &Bound<PyAny>, value: &Bound<PyAny>, depth: usize) -> PyResult<()> {
        let Ok(key) = key.cast::<PyString>() else {
            return Err(PyTypeError::new_err(format!("board {} has the key {key:?}, which is not a str", self.board)));
        };
        let key = key.to_str()?;
        self.scalar(key)?;
        self.text.push(b':');
        // A note may hold any object.
        if key.starts_with('_') { self.scalar(&()) } else { self.value(value, depth + 1) }
    }

    fn sequence<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl Iterator<Item = T>,
        spell: impl Fn(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.text.push(open);
        for (index, item) in items.enumerate() {
            self.text.extend((index > 0).then_some(b','));
            spell(self, item)?;
        }
        self.text.push(close);
        Ok(())
    }

    fn scalar(&mut self, value: &(impl serde::Serialize + ?Sized)) -> PyResult<()> {
        Ok(serde_json::to_writer(&mut self.text, value).map_err(std::io::Error::from)?)
    }
}
