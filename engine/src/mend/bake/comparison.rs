//! How a baked mod on disk differs from a fresh one.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use bumpalo::Bump;

use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::mend::draft::{Draft, MODINFO};
use crate::pack::category::asset_name;
use crate::pack::mods::WrittenKind;
use crate::pack::source::{Disk, Store};
use crate::pack::written::{Record, Stored};

const NAMES_SHOWN: usize = 5;

pub fn changes(out: &Path, fresh: &Draft) -> Result<Vec<Diagnostic>> {
    let changes = match Store::zip(&Disk::default(), out) {
        Ok(zip) => compare(&zip, fresh)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => vec![format!("{} does not exist", display_path(out))],
        Err(error) if error.kind() == io::ErrorKind::InvalidData => vec![format!("{}: {error}", display_path(out))],
        Err(error) => return Err(Diagnostic::io("read", out, &error).into()),
    };
    Ok(changes.into_iter().map(|change| Diagnostic::error(Code::Stale, change)).collect())
}

fn compare(zip: &Store, fresh: &Draft) -> Result<Vec<String>> {
    let arena = Bump::new();
    let record_file = WrittenKind::Bake.record_file();
    let old = match Record::read(WrittenKind::Bake, zip.read(&arena, &record_file).map_or(&[], |file| file.bytes)) {
        Stored::Current(record) => record,
        Stored::Older => return Ok(vec![format!("an older packmill baked {}", zip.display(""))]),
        Stored::Damaged => return Ok(vec![format!("{} is not a baked mod", zip.display(""))]),
        Stored::Newer => {
            let problem = Diagnostic::error(Code::NewerState, "a newer packmill baked this mod");
            return Err(problem.at(Location::file(zip.display(""))).with_help("update packmill, or bake again").into());
        }
    };
    let new = &fresh.record;
    let mut changes = old.mod_changes(&new.mods);
    changes.extend(old.setting_changes(|name| new.world_config.get(name).cloned()));
    if old.own_files.is_some() && new.own_files.is_none() {
        changes.push("it was baked with your own modifiers or files, and none are given now".to_owned());
    }
    let assets: BTreeSet<_> = old.assets.keys().chain(new.assets.keys()).collect();
    let assets = assets.into_iter().filter(|path| old.assets.get(*path) != new.assets.get(*path));
    changes.extend(listed(assets.map(String::as_str).collect(), "changed"));

    let files = fresh.all_files();
    let present: BTreeSet<_> = zip.walk("").into_iter().flatten().collect();
    let (kept, missing): (Vec<&str>, _) = files.keys().map(String::as_str).partition(|path| present.contains(*path));
    let (derived, changed): (Vec<&str>, _) = kept
        .into_iter()
        .filter(|path| !zip.read(&arena, path).is_ok_and(|old| old.bytes == files[*path]))
        .partition(|path| [MODINFO, &record_file].contains(path));
    changes.extend(listed(changed, "changed"));
    changes.extend(listed(missing, "is missing from the zip"));
    changes.extend(listed(
        present.iter().filter(|path| !files.contains_key(*path)).map(String::as_str).collect(),
        "is no longer due",
    ));
    // These two follow from the rest, so they are news only when nothing else is.
    if changes.is_empty() {
        changes.extend(listed(derived, "changed"));
    }
    Ok(changes)
}

fn listed(paths: Vec<&str>, outcome: &str) -> Vec<String> {
    let shown = if paths.len() <= NAMES_SHOWN + 1 { paths.len() } else { NAMES_SHOWN };
    let named = paths[..shown].iter().map(|path| format!("{} {outcome}", asset_name(path)));
    named
        .chain((shown < paths.len()).then(|| format!("the same goes for {} more files", paths.len() - shown)))
        .collect()
}
