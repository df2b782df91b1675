//! Building, checking and querying packs.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::PathBuf;

use packmill::pack::{BuildOptions, CheckOptions, Found, Manifest, Query, Setting};
use packmill::{Code, Diagnostic, Severity};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::threads::{self, Threads};
use crate::{raise, to_json};

/// The attributes of `packmill.Pack`, in the forms that its `_settings` gives them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    manifest: Option<PathBuf>,
    game: Option<PathBuf>,
    data: Option<PathBuf>,
    world: Option<PathBuf>,
    mods: Option<Vec<PathBuf>>,
    disable: Option<Vec<String>>,
    default: Option<PathBuf>,
    custom: Option<PathBuf>,
    loader: Option<String>,
    side: Option<String>,
    game_version: Option<String>,
    /// Each value is JSON, or else a text.
    world_config: BTreeMap<String, (String, bool)>,
    rules: Option<PathBuf>,
    defines: Vec<String>,
    difficulty: Option<String>,
    tempo: Option<String>,
    modifiers: Option<Vec<PathBuf>>,
}

impl Settings {
    /// Lays the settings over the manifest, and finds the installation if the pack needs one.
    pub fn open(self) -> PyResult<Manifest> {
        let mut manifest = self.manifest.as_deref().map(Manifest::load).transpose().map_err(raise)?.unwrap_or_default();
        manifest.has_side |= self.side.is_some();
        let pack = &mut manifest.pack;
        pack.game = self.game.or(pack.game.take());
        pack.data = self.data.or(pack.data.take());
        pack.world = self.world.or(pack.world.take());
        pack.disabled.extend(self.disable.unwrap_or_default());
        pack.default = self.default.or(pack.default.take());
        pack.custom = self.custom.or(pack.custom.take());
        pack.rules = self.rules.or(pack.rules.take());
        pack.game_version = self.game_version.or(pack.game_version.take());
        pack.difficulty = self.difficulty.or(pack.difficulty.take());
        pack.tempo = self.tempo.or(pack.tempo.take());
        pack.mods = self.mods.unwrap_or(std::mem::take(&mut pack.mods));
        pack.modifiers = self.modifiers.unwrap_or(std::mem::take(&mut pack.modifiers));
        pack.side = self.side.map_or(Ok(pack.side), |side| choice("side", side))?;
        if let Some(loader) = self.loader {
            pack.loader = (loader != "auto").then(|| choice("loader", loader)).transpose()?;
        }
        let setting = |(value, is_json)| if is_json { Setting::Json(value) } else { Setting::Text(value) };
        pack.world_config.extend(self.world_config.into_iter().map(|(key, value)| (key, setting(value))));
        pack.defines.extend(self.defines);
        pack.find_installation().map_err(raise)?;
        Ok(manifest)
    }
}

fn choice<T: DeserializeOwned>(what: &str, name: String) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(|error| PyValueError::new_err(format!("{what}: {error}")))
}

fn failure(code: Code, message: &str, help: &str) -> PyErr {
    raise(Diagnostic::new(Severity::Error, code, message).with_help(help).into())
}

pub fn threads_for(manifest: &Manifest, asked: Threads) -> Threads {
    asked.or(manifest.threads.and_then(NonZeroU16::new))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BuildSettings {
    all: bool,
    pretty: bool,
    force: bool,
}

/// The diagnostics and the summary.
#[pyfunction]
pub fn build(
    py: Python,
    pack: Settings,
    out: Option<PathBuf>,
    how: BuildSettings,
    threads: Threads,
) -> PyResult<String> {
    let manifest = pack.open()?;
    let mut options = BuildOptions::default();
    let missing =
        || failure(Code::NoOutput, "nothing says where to build", "pass `out`, or add `out =` to the manifest");
    let out = out.as_ref().or(manifest.out.as_ref()).ok_or_else(missing)?;
    (options.all, options.pretty, options.force) = (how.all || manifest.all, how.pretty || manifest.pretty, how.force);
    let report = threads::run(py, threads_for(&manifest, threads), || manifest.pack.build(out, &options))?;
    Ok(to_json(&(report.diagnostics, report.summary)))
}

/// The findings, the summary, how many findings were accepted, and the verdicts.
#[pyfunction]
pub fn check(py: Python, pack: Settings, only: Option<String>, all_assets: bool, threads: Threads) -> PyResult<String> {
    let names_game = pack.game.is_some() && pack.manifest.is_none();
    let manifest = pack.open()?;
    let mut options = CheckOptions::default();
    if !names_game || manifest.pack.data.is_some() {
        threads::run(py, threads_for(&manifest, threads), || manifest.pack.installation()?.require_mods())?;
    }
    (options.only_mod, options.all_assets, options.accepted) = (only, all_assets, manifest.accepted.clone());
    options.server_only = manifest.has_side;
    let diagnosis = threads::run(py, threads_for(&manifest, threads), || manifest.pack.check(&options))?;
    Ok(to_json(&(diagnosis.findings, diagnosis.summary, diagnosis.accepted, diagnosis.verdicts)))
}

/// A file, a pointer and a value in JSON.
type Match = (String, String, String);

/// The matches and the diagnostics. `place` is a path, or the settings of a pack.
#[pyfunction]
pub fn query(
    py: Python,
    jpath: &str,
    place: &Bound<PyAny>,
    globs: [Vec<String>; 2],
    threads: Threads,
) -> PyResult<(Vec<Match>, String)> {
    let [include, exclude] = globs;
    let query = Query::new(jpath).and_then(|query| query.limited_to(&include, &exclude)).map_err(raise)?;
    let (mut matches, mut diagnostics) = (Vec::new(), Vec::new());
    let keep = |found: Found| {
        matches.extend(found.matches.into_iter().map(|one| (found.file.clone(), one.pointer, one.value)));
        diagnostics.extend(found.diagnostics);
        ControlFlow::Continue(())
    };
    match place.extract::<PathBuf>() {
        Ok(path) => threads::run(py, threads, || {
            query.search(&[path], keep);
            Ok(())
        })?,
        Err(_) => {
            let manifest = place.extract::<Settings>()?.open()?;
            threads::run(py, threads_for(&manifest, threads), || query.search_pack(&manifest.pack, keep))?;
        }
    }
    Ok((matches, to_json(&diagnostics)))
}
