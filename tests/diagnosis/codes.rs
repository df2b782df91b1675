//! The manual names no code that does not exist.

use std::fs;

use packmill::Code;

use crate::support::repository;

#[test]
fn the_list_of_codes_names_only_real_ones() {
    let page = fs::read_to_string(repository().join("docs/codes.md")).unwrap();
    let entries = page.lines().filter_map(|line| line.strip_prefix("| `").or_else(|| line.strip_prefix("### `")));
    let unknown: Vec<_> =
        entries.filter_map(|entry| entry.split('`').next()).filter(|name| name.parse::<Code>().is_err()).collect();
    assert!(unknown.is_empty(), "{unknown:?} are no codes");
}
