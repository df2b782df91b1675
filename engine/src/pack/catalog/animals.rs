//! Hungry Animals ships its list of animals in two parts, but reads only the joined one.

use bumpalo::Bump;

use super::{Catalog, File, Supply};
use crate::diagnostic::{Result, SourceText};
use crate::json::{self, Dialect, Style, Value};
use crate::pack::source::{Source, SourceKind, Store};

const PARTS: [&str; 2] = ["animal/minecraft/animal.json", "animal/animania/animal.json"];
const JOINED: &str = "animal.json";
/// How diagnostics name the joined list, which no real file can be taken for.
const JOINED_SOURCE: &str = "animal/*/animal.json";

impl Catalog {
    /// Whether this is a default `animal.json` that the joined list has taken the place of.
    pub fn is_replaced_by_join(&self, file: &File) -> bool {
        let is_joined = |supply: &Supply| supply.path == JOINED_SOURCE;
        let has_joined = |last: &File| is_joined(&last.supply) || last.replaced.iter().any(is_joined);
        file.path == JOINED
            && self.source(file).kind == SourceKind::Default
            && !is_joined(&file.supply)
            && self.file(JOINED).is_some_and(has_joined)
    }
}

/// Puts an empty source just above the default tree, for [`join_lists`] to fill.
pub(super) fn make_room(sources: &mut Vec<Source>) {
    if let Some(at) = sources.iter().position(|source| source.kind == SourceKind::Default) {
        let store = Store::memory(&sources[at].store.root, []);
        sources.insert(at + 1, Source::new(SourceKind::Default, "default", store));
    }
}

/// `files` are those of the default tree.
pub(super) fn join_lists(files: &mut Vec<File>, sources: &mut [Source]) -> Result<()> {
    let parts: Vec<_> = PARTS.iter().filter_map(|part| files.iter().find(|file| file.path == *part)).collect();
    let Some(index) = parts.first().map(|file| file.supply.source) else { return Ok(()) };
    let arena = Bump::new();
    let store = &sources[index].store;
    let mut animals = Vec::new();
    for path in parts.iter().map(|file| &file.supply.path) {
        let content = store.read(&arena, path).map_err(|error| store.failure("read", path, &error))?;
        let text = json::decode_in(&arena, content.bytes);
        let document = json::parse(&arena, text, Dialect::Gson)
            .map_err(|error| error.to_diagnostic(&store.display(path), &SourceText::new(text)))?;
        animals.extend_from_slice(document.root.as_array().unwrap_or_default());
    }
    let mut joined = Vec::new();
    json::write(&Value::Array(&animals), Style::Pretty, &mut joined);
    sources[index + 1].store = Store::memory(&store.root, [(JOINED_SOURCE.to_owned(), joined)]);
    files.retain(|file| !PARTS.contains(&&*file.path));
    files.push(File::new(JOINED.to_owned(), Supply { source: index + 1, path: JOINED_SOURCE.to_owned() }));
    Ok(())
}
