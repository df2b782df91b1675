//! How a baked mod on disk differs from a fresh one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io;
use std::path::Path;

use bumpalo::Bump;

use super::draft::{Draft, MODINFO};
use super::record::{self, Record, Versioned};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::pack::category::asset_name;
use crate::pack::source::{Disk, Store};

const NAMES_SHOWN: usize = 5;

pub fn changes(out: &Path, fresh: &Draft) -> Result<Vec<Diagnostic>> {
    let changes = match Store::zip(&Disk::forgetful(), out) {
        Ok(zip) => compare(&zip, fresh)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => vec![format!("{} does not exist", display_path(out))],
        Err(error) if error.kind() == io::ErrorKind::InvalidData => vec![format!("{}: {error}", display_path(out))],
        Err(error) => return Err(Diagnostic::io("read", out, &error).into()),
    };
    Ok(changes.into_iter().map(|change| Diagnostic::error(Code::Stale, change)).collect())
}

fn compare(zip: &Store, fresh: &Draft) -> Result<Vec<String>> {
    let Some(old) = read_record(zip)? else { return Ok(vec![format!("{} is not a baked mod", zip.display(""))]) };
    let new = &fresh.record;
    let mut changes = entries("the mod", &old.mods, &new.mods);
    changes.extend(entries("the world setting", &old.world_config, &new.world_config));
    if old.loader != new.loader {
        changes.push(format!("the loader changed from {} to {}", old.loader, new.loader));
    }
    fresh.with_files(|files| {
        let (mut arena, mut surplus) = (Bump::new(), zip.walk("").into_iter().flatten().collect::<BTreeSet<_>>());
        let (mut missing, mut changed) = (Vec::new(), Vec::new());
        for &(path, bytes) in files {
            arena.reset();
            if !surplus.remove(path) {
                missing.push(path);
            } else if !zip.read(&arena, path).is_ok_and(|old| old.bytes == bytes) {
                changed.push(path);
            }
        }
        // These two follow from the rest, so they are news only when nothing else is.
        let is_derived = |path: &&str| [MODINFO, record::FILE_NAME].contains(path);
        if changes.len() + missing.len() + surplus.len() > 0 || !changed.iter().all(is_derived) {
            changed.retain(|path| !is_derived(path));
        }
        let surplus: Vec<_> = surplus.iter().map(String::as_str).collect();
        let lists = [("changed", changed), ("is missing from the zip", missing), ("is no longer due", surplus)];
        changes.extend(lists.iter().flat_map(|(fate, paths)| listed(paths, fate)));
        Ok(changes)
    })
}

fn read_record(zip: &Store) -> Result<Option<Record>> {
    let arena = Bump::new();
    let Ok(content) = zip.read(&arena, record::FILE_NAME) else { return Ok(None) };
    if serde_json::from_slice::<Versioned>(content.bytes).is_ok_and(|found| found.record_version > record::VERSION) {
        let problem = Diagnostic::error(Code::NewerState, "a newer packmill baked this mod");
        return Err(problem.at(Location::file(zip.display(""))).with_help("update packmill, or bake again").into());
    }
    Ok(serde_json::from_slice(content.bytes).ok())
}

fn entries<T: PartialEq + Display>(kind: &str, old: &BTreeMap<String, T>, new: &BTreeMap<String, T>) -> Vec<String> {
    let describe = |key: &String| match (old.get(key), new.get(key)) {
        (Some(old), Some(new)) => (old != new).then(|| format!("{kind} `{key}` changed from {old} to {new}")),
        (Some(_), None) => Some(format!("{kind} `{key}` was removed")),
        (None, _) => Some(format!("{kind} `{key}` was added")),
    };
    old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(describe).collect()
}

fn listed(paths: &[&str], fate: &str) -> Vec<String> {
    let shown = if paths.len() <= NAMES_SHOWN + 1 { paths.len() } else { NAMES_SHOWN };
    let named = paths[..shown].iter().map(|path| format!("{} {fate}", asset_name(path)));
    named
        .chain((shown < paths.len()).then(|| format!("the same goes for {} more files", paths.len() - shown)))
        .collect()
}
