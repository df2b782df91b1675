//! docs/codes.md lists every code that the pack commands can emit, and no other.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::support::repository;

const SOURCES: [&str; 5] =
    ["engine/src/pack", "engine/src/edit", "engine/src/json", "engine/src/diagnostic", "cli/src/pack"];
const CONSTRUCTORS: [&str; 5] = ["::error(", "::warning(", "::note(", "Failure::new(", "code:"];

fn read_sources(folder: &Path, texts: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("tests") {
            read_sources(&path, texts);
        } else if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            texts.push(fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
}

/// A word in quotes that follows a constructor, or that has a hyphen and opens a list of arguments or is one alone.
fn codes_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('"').filter_map(|(quote, _)| {
        let (before, word) = (text[..quote].trim_end(), text[quote + 1..].split('"').next()?);
        let is_word =
            word.split('-').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase()));
        let is_code = CONSTRUCTORS.iter().any(|start| before.ends_with(start))
            || (word.contains('-') && before.ends_with('(') && !before.ends_with("Some("));
        (is_word && is_code).then_some(word)
    })
}

#[test]
fn the_list_of_codes_is_complete() {
    let mut texts = Vec::new();
    SOURCES.iter().for_each(|folder| read_sources(&repository().join(folder), &mut texts));
    let page = fs::read_to_string(repository().join("docs/codes.md")).unwrap();
    let entries = page.lines().filter_map(|line| line.strip_prefix("| `").or_else(|| line.strip_prefix("### `")));
    let listed: BTreeSet<_> = entries.filter_map(|entry| entry.split('`').next()).collect();
    let unlisted: BTreeSet<_> =
        texts.iter().flat_map(|text| codes_in(text)).filter(|code| !listed.contains(code)).collect();
    assert!(unlisted.is_empty(), "add {unlisted:?} to docs/codes.md");
    let unused: Vec<_> =
        listed.iter().filter(|code| !texts.iter().any(|text| text.contains(&format!("\"{code}\"")))).collect();
    assert!(unused.is_empty(), "nothing emits {unused:?}");
}
