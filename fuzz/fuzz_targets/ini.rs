//! The text up to a form feed is a config, and the rest is code to retag. No route leaves the output.
#![no_main]

use packmill::internals::rules;
use packmill::rules::Direction;

const PATHS: [&str; 4] = ["a.h", "A/b.cpp", "A/B/c.h.patch", "Runtime/é/Crysknife.ini"];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (ini, code) = input.split_once('\x0c').unwrap_or((input, "x(); // Mill why\n"));
    if let Ok(router) = rules::router(ini) {
        for target in PATHS.iter().filter_map(|path| router.route(path).ok()?.target) {
            assert!(target.split('/').all(|name| !matches!(name, "" | "." | "..")), "{target}");
        }
    }
    if let Ok(packed) = rules::retag(ini, Direction::Pack, code) {
        let _ = rules::retag(ini, Direction::Unpack, &packed);
    }
});
