//! The first line is a query and the rest, if it parses, a document. Every match's path leads to its value.
#![no_main]

use bumpalo::Bump;
use packmill::internals::jpath::JPath;
use packmill::internals::json::{self, Dialect, Step};

const DEFAULT_DOCUMENT: &str = "{a: [1, -2.5, 'b', '1,0', null, true, {a: [[]], b: '/b/i'}], b: {a: NaN, c: 'é\n'}}";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (query, text) = input.split_once('\n').unwrap_or((input, ""));
    let arena = Bump::new();
    let read = |text| json::parse(&arena, text, Dialect::Game);
    let root = read(text).or_else(|_| read(DEFAULT_DOCUMENT)).unwrap().root;
    let matches = match JPath::compile(query).and_then(|path| path.select(&root)) {
        Ok(matches) => matches,
        Err(error) => return assert!(query.get(error.span.unwrap_or_default()).is_some()),
    };
    for index in (0..matches.len()).take(1000) {
        let found = matches.steps(index).into_iter().try_fold(&root, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.as_array()?.get(index),
        });
        assert!(std::ptr::eq(found.unwrap(), matches.value(index)));
    }
});
