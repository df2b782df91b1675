//! The text up to a form feed is a file of JsonPatchesLib, or else a path of either library. The rest is its target.
//! An entry that applies nowhere changes nothing, and a path selects no value twice.
#![no_main]

use std::collections::HashSet;

use bumpalo::Bump;
use packmill::internals::edit::Editor;
use packmill::internals::edit::library::{self, Library, Path};
use packmill::internals::json::{self, Dialect};

const DEFAULT_TARGET: &str = "{a: [1, 2.5, {a: [[]], b: '3'}], b: {a: null, c: true, '0': {b: 'x'}}}";
/// Beyond this, copies of copies only make the fuzzer slow.
const GROWTH_OF_INTEREST: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (edits, target) = input.split_once('\x0c').unwrap_or((input, ""));
    let arena = Bump::new();
    let read = |text| json::parse(&arena, text, Dialect::Game).map(|document| document.root);
    let mut editor = Editor::new(&arena, read(target).or_else(|_| read(DEFAULT_TARGET)).unwrap(), ());
    let Ok(list) = library::decode(&arena, edits) else {
        for library in [Library::Config, Library::JsonPatches] {
            let (path, mut seen) = (Path::parse(edits, library), HashSet::new());
            assert!(path.select(&editor.root).nodes.into_iter().all(|node| seen.insert(node.steps)));
            assert!(!path.aims(&editor.root, input.len().is_multiple_of(2)).is_empty());
        }
        return;
    };
    for listed in &list.entries {
        let before = editor.root.clone();
        let outcome = library::apply(&mut editor, &listed.entry);
        assert!(outcome.applied > 0 || outcome.failed > 0 || editor.root == before);
        if editor.growth() > GROWTH_OF_INTEREST {
            return;
        }
    }
});
