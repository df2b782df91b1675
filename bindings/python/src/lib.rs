//! `packmill._native`: the part of the Python package that calls the library.
//!
//! Its interface is private to the package, whose Python files give it names, defaults and documentation. Reports and
//! diagnostics cross as the JSON that the command prints.

mod arrays;
mod boards;
mod capsules;
mod cards;
mod dicts;
mod forks;
mod inspect;
mod packs;
mod registry;
mod results;
mod spelling;
mod threads;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        boards::{to_table, write_table},
        capsules::Table,
        cards::{Batch, Program},
        forks::Forks,
        inspect::{coverage, explain, reads},
        packs::{build, check, query},
        registry::list_codes,
        results::Results,
        spelling::fields_of_tags,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| packmill_cli::run(args))
    }
}

fn to_json(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("reports have only text keys")
}

/// The library's error as a `packmill.Error`.
fn raise(error: packmill::Error) -> PyErr {
    Python::attach(|py| {
        let class = py.import("packmill._diagnostics").and_then(|module| module.getattr("Error"));
        let made = class.and_then(|class| class.call_method1("_from_json", (to_json(error.diagnostics()),)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}
