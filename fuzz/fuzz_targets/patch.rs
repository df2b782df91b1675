//! The text up to a form feed is a patch file, or else a modifier, and the rest is its target.
//! An edit that fails changes nothing, and whatever edits make can be written and read back.
#![no_main]

use bumpalo::Bump;
use packmill::internals::edit::Editor;
use packmill::internals::edit::modifier::Modifier;
use packmill::internals::edit::patch::{self, Reading};
use packmill::internals::json::{self, Dialect, MAX_DEPTH};

const DEFAULT_TARGET: &str = "{a: [1, 2.5, {a: [[]], b: '3'}], b: {a: null, 'c/%41': true}}";
/// Beyond this, copies of copies only make the fuzzer slow.
const GROWTH_OF_INTEREST: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (edits, target) = input.split_once('\x0c').unwrap_or((input, ""));
    let arena = Bump::new();
    let read = |text| json::parse(&arena, text, Dialect::Game).map(|document| document.root);
    let mut editor = Editor::new(&arena, read(target).or_else(|_| read(DEFAULT_TARGET)).unwrap(), ());
    let reading = Reading {
        has_queries: !input.len().is_multiple_of(4),
        home_is_game: input.len().is_multiple_of(3),
        rereads_target: input.len().is_multiple_of(5),
        passes_comment: false,
    };
    if let Ok(file) = patch::decode(&arena, edits, reading) {
        for patch in &file.patches {
            let before = editor.root.clone();
            let outcome = patch::apply(&mut editor, patch, None);
            assert!(outcome.applied > 0 || (outcome.failed > 0 && editor.root == before));
            if editor.growth() > GROWTH_OF_INTEREST {
                return;
            }
        }
    } else if let Ok(template) = read(edits) {
        let before = editor.root.clone();
        assert!(
            Modifier { template: Some(template), ..Modifier::default() }.apply(&mut editor).applied > 0
                || editor.root == before
        );
    }
    let written = editor.root.to_string();
    if editor.root.depth() <= MAX_DEPTH {
        assert_eq!(read(arena.alloc_str(&written)).unwrap().to_string(), written);
    }
});
