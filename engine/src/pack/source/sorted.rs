//! Folders in a flat list of files, as a zip has it.

use crate::folder::Entry;

/// The entries of `folder`, sorted by name. There are `count` files, and `path` gives them in order.
pub(super) fn list<'p>(count: usize, path: impl Fn(usize) -> &'p str, folder: &str) -> Vec<Entry> {
    // The first file from `start` on that fails the test.
    let skip = |mut start: usize, is_skipped: &dyn Fn(&str) -> bool| {
        let mut end = count;
        while start < end {
            let middle = start.midpoint(end);
            if is_skipped(path(middle)) { start = middle + 1 } else { end = middle }
        }
        start
    };
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut at = skip(0, &|path| *path < *prefix);
    let mut entries = Vec::new();
    while at < count
        && let Some(rest) = path(at).strip_prefix(&prefix)
    {
        let subfolder = rest.split_once('/').map(|(name, _)| name);
        entries.push(Entry { name: subfolder.unwrap_or(rest).to_owned(), is_folder: subfolder.is_some() });
        at = match subfolder {
            Some(name) => skip(at, &|other| other.starts_with(&path(at)[..=prefix.len() + name.len()])),
            None => at + 1,
        };
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    entries
}
