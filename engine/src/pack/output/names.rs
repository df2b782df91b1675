//! Output paths that are unsafe anywhere, or that Windows and macOS cannot hold.

use ahash::AHashMap;

use crate::diagnostic::{Code, Diagnostic};

/// packmill's own folder inside an output.
pub(super) const STATE: &str = ".packmill";

/// Whether joining `path` to the output stays inside it and clear of packmill's own state.
pub(super) fn is_contained(path: &str) -> bool {
    let is_plain =
        |name: &str| !matches!(name, "" | "." | "..") && (cfg!(not(windows)) || windows_objection(name).is_none());
    path.split('/').all(is_plain) && !path.split('/').next().is_some_and(|top| top.eq_ignore_ascii_case(STATE))
}

fn windows_objection(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().as_bytes();
    let is_one_of = |word: &[u8], words: &[&[u8; 3]]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_device = match stem {
        [word @ .., b'1'..=b'9'] => is_one_of(word, &[b"COM", b"LPT"]),
        word => is_one_of(word, &[b"CON", b"PRN", b"AUX", b"NUL"]),
    };
    if is_device {
        Some("is the name of a device")
    } else if name.ends_with(['.', ' ']) {
        Some("ends in a dot or a space")
    } else {
        name.bytes().any(|byte| byte < b' ' || b"<>:\"\\|?*".contains(&byte)).then_some("holds a forbidden character")
    }
}

/// Warnings for the paths that another platform could not hold.
pub fn unportable_names<'p>(paths: impl Iterator<Item = &'p str> + Clone) -> Vec<Diagnostic> {
    let reserved = paths.clone().filter_map(|path| {
        let (name, objection) = path.split('/').find_map(|name| Some((name, windows_objection(name)?)))?;
        let warning =
            Diagnostic::warning(Code::ReservedName, format!("Windows cannot hold {path}: `{name}` {objection}"));
        Some(warning.with_target(path).with_help("rename it, or skip it with a routing rule"))
    });
    reserved.chain(case_collisions(paths)).collect()
}

pub(super) fn case_collisions<'p>(paths: impl Iterator<Item = &'p str>) -> Vec<Diagnostic> {
    let mut spellings = AHashMap::new();
    let collision = |path: &'p str| {
        let other = spellings.insert(path.to_lowercase(), path)?;
        let message = format!("{other} and {path} differ only in case, so Windows and macOS take them for one file");
        Some(Diagnostic::warning(Code::CaseCollision, message).with_target(path).with_help("rename one of them"))
    };
    paths.filter_map(collision).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_what_windows_cannot_hold() {
        let paths = ["a/Nul.json", "com1/x", "a/console.json", "a/b?.json", "a./b", "a/CONSOLE.json", "com0"];
        let found: Vec<_> =
            unportable_names(paths.into_iter()).into_iter().map(|found| found.target.unwrap()).collect();
        assert_eq!(found, ["a/Nul.json", "com1/x", "a/b?.json", "a./b", "a/CONSOLE.json"]);
    }

    #[test]
    fn keeps_paths_inside_the_output() {
        assert!(is_contained("a/.hidden/b..c"));
        assert!(!["../a", "/a", "a//b", "a/..", ".Packmill/x", ""].into_iter().any(is_contained));
    }
}
