//! Any bytes give an error inside the text, or a tree that survives being written and read again.
#![no_main]

use bumpalo::Bump;
use packmill::internals::json::{self, Dialect, Style};

/// The parser's fast path never starts this close to the end of a text, so padding brings it into play.
const PADDING: &str = "                                ";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = json::decode(bytes);
    let padded = format!("{text}{PADDING}");
    for dialect in [Dialect::Game, Dialect::Gson, Dialect::Cards] {
        let arena = Bump::new();
        let read = |text| json::parse(&arena, text, dialect);
        let document = match read(&text) {
            Ok(document) => document,
            Err(error) => {
                assert!(text.get(error.span.clone()).is_some() && !error.message().is_empty());
                assert!(read(&padded).is_err());
                continue;
            }
        };
        let compact = document.root.to_string();
        assert_eq!(read(&padded).unwrap().root, document.root);
        assert!(document.root.preview(9).chars().count() <= 9);

        let mut pretty = Vec::new();
        json::write(&document.root, Style::Pretty, &mut pretty);
        let again = json::parse(&arena, str::from_utf8(&pretty).unwrap(), Dialect::Cards).unwrap();
        assert_eq!(again.root.to_string(), compact);
    }
});
