//! Form feeds divide the text into a type file, its parent and a world property.
//! Resolving single fields for sets of variants gives what resolving each whole document gives.
#![no_main]

use packmill::internals::registry::{assert_agreement, root_comments};

const NAMES: [&str; 3] = ["game:itemtypes/a.json", "game:b.json", "game:worldproperties/c.json"];

libfuzzer_sys::fuzz_target!(|input: &str| {
    assert!(root_comments(input).into_iter().all(|span| input.get(span).is_some()));
    assert_agreement(&NAMES.into_iter().zip(input.split('\x0c')).collect::<Vec<_>>());
});
