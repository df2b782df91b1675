//! JPath with parsing included, against Newtonsoft.Json.

use std::hint::black_box;

use anyhow::{Result, anyhow, ensure};
use bumpalo::Bump;
use packmill::internals::jpath::JPath;
use packmill::internals::json::{self, Dialect};
use serde_json::json;

use crate::corpus::{self, File};
use crate::newtonsoft::Newtonsoft;

const QUERIES: [(&str, &str); 5] = [
    ("jpath-keys", "$.attributes.handbook.groupBy[*]"),
    ("jpath-filter", "$.behaviors[?(@.name == 'GroundStorable')].properties"),
    ("jpath-scan", "$..code"),
    ("jpath-scan-filter", "$..[?(@.type == 'item' && @.quantity)].code"),
    ("jpath-regex", "$..elements[?(@.name =~ /^(leg|arm)/i)].from"),
];

pub fn measure(files: &[File], runs: usize, mut newtonsoft: Newtonsoft) -> Result<()> {
    let mut arena = Bump::new();
    let mut accepted = Vec::new();
    for file in files {
        arena.reset();
        let text = json::decode(&file.bytes);
        if json::parse(&arena, &text, Dialect::Game).is_ok() && newtonsoft.ask(json!({ "op": "keep", "text": text }))? {
            accepted.push(file);
        }
    }
    eprintln!("jpath: both engines accept {} of {} files", accepted.len(), files.len());

    for (work, query) in QUERIES {
        let path = JPath::compile(query).map_err(|error| anyhow!(error.message))?;
        // This pass also warms up the JIT compiler.
        let expected: Vec<Option<Vec<String>>> = newtonsoft.ask(json!({ "op": "select-kept", "query": query }))?;
        for (file, expected) in accepted.iter().zip(expected) {
            arena.reset();
            let found = pointers(&arena, &path, &json::decode(&file.bytes));
            ensure!(found == expected, "the engines disagree on {query} in {}", file.path.display());
        }
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..runs {
            ours.push(corpus::time(&accepted, |bytes| {
                arena.reset();
                if let Ok(document) = json::parse(&arena, json::decode_in(&arena, bytes), Dialect::Game) {
                    black_box(path.select(&document.root).ok());
                }
            }));
            theirs.push(newtonsoft.ask(json!({ "op": "time-kept", "query": query }))?);
        }
        crate::report(work, "packmill", &ours, &accepted);
        crate::report(work, "newtonsoft", &theirs, &accepted);
    }
    Ok(())
}

/// The pointers of all matches, or `None` on any error.
pub fn pointers(arena: &Bump, path: &JPath, text: &str) -> Option<Vec<String>> {
    let root = json::parse(arena, text, Dialect::Game).ok()?.root;
    let matches = path.select(&root).ok()?;
    Some((0..matches.len()).map(|index| json::spell_pointer(&matches.steps(index))).collect())
}
