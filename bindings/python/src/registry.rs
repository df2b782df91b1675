//! The blocks, items and entities of a pack.

use pyo3::prelude::*;
use rayon::prelude::*;

use crate::packs::{Settings, threads_for};
use crate::threads::{self, Threads};
use crate::to_json;

/// A class, a code, an asset, a mod and a document in JSON.
type Row = (&'static str, String, Option<String>, String, Option<String>);

/// The codes and the diagnostics.
#[pyfunction]
pub fn list_codes(
    py: Python,
    pack: Settings,
    pattern: &str,
    resolved: bool,
    threads: Threads,
) -> PyResult<(Vec<Row>, String)> {
    let manifest = pack.open()?;
    threads::run(py, threads_for(&manifest, threads), || {
        let registry = manifest.pack.registry()?;
        let rows = registry.matching(pattern)?.into_par_iter().map(|one| {
            let value = resolved.then(|| one.resolve()).flatten().map(|value| value.to_string());
            (one.class.name(), one.code.to_owned(), one.asset.map(str::to_owned), one.mod_id.to_owned(), value)
        });
        Ok((rows.collect(), to_json(&registry.caveats())))
    })
}
