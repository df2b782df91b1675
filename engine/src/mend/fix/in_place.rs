//! Writes corrections into an author's own files.

use std::collections::BTreeSet;

use super::copies::Copies;
use crate::atomic::AtomicFile;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::json;
use crate::pack::plan::Plan;

/// The id of the one mod that the corrections belong to. Without a name, several are taken for a mistake.
pub fn the_one_mod(plan: &Plan, copies: &Copies) -> Result<Option<String>> {
    let files = copies.files.keys().filter_map(|path| plan.workspace.catalog.file(path));
    let owners: BTreeSet<_> = files.map(|file| plan.owner(file)).collect();
    if owners.len() > 1 {
        let names = Vec::from_iter(owners).join(", ");
        let problem = Diagnostic::error(Code::BadArgument, format!("several unpacked mods have fixes: {names}"));
        return Err(problem.with_help("name your own with --mod; nothing was changed").into());
    }
    Ok(owners.first().map(|&owner| owner.to_owned()))
}

/// Every file is read again before any is written, so that nothing which was saved meanwhile is lost.
pub fn write(plan: &Plan, copies: &Copies) -> Result<()> {
    let catalog = &plan.workspace.catalog;
    let mut writes = Vec::new();
    for (file, copy) in copies.files.iter().filter_map(|(path, copy)| Some((catalog.file(path)?, copy))) {
        let original = file.original();
        let path = catalog.sources[original.source].store.root.join(&original.path);
        let bytes = std::fs::read(&path).map_err(|error| Diagnostic::io("read", &path, &error))?;
        if json::decode_strict(&bytes, &catalog.display(original))? != copy.original {
            let problem = Diagnostic::error(Code::Io, format!("{} has changed meanwhile", catalog.display(original)));
            return Err(problem.with_help("run again; nothing was changed").into());
        }
        // UTF-8 keeps its byte order mark. UTF-16 becomes UTF-8, which the game reads as well.
        let mark = bytes.strip_suffix(copy.original.as_bytes()).unwrap_or_default();
        writes.push((path, [mark, copy.text.as_bytes()].concat()));
    }
    writes.iter().try_for_each(|(path, bytes)| AtomicFile::write(path, bytes))
}
