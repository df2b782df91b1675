//! Outputs on a file system that ignores case, as those of Windows and macOS do.

use std::fs;
use std::path::Path;

use ahash::AHashMap;

use super::writes;
use crate::diagnostic::Result;

/// Whether the file system takes `file`, which exists and has a name in lower case, under a name in capitals too.
pub(super) fn is_ignored_at(file: &Path) -> bool {
    fs::symlink_metadata(file.with_file_name(file.file_name().unwrap_or_default().to_ascii_uppercase())).is_ok()
}

/// Takes out of `stale` the paths that name a file which is still due, and gives each with its new spelling.
pub(super) fn take_respelled<'s, 'd>(
    stale: &mut Vec<&'s str>,
    due: impl Iterator<Item = &'d str>,
) -> Vec<(&'s str, &'d str)> {
    if stale.is_empty() {
        return Vec::new();
    }
    let spellings: AHashMap<String, &str> = due.map(|path| (path.to_lowercase(), path)).collect();
    let mut respelled = Vec::new();
    stale.retain(|&old| {
        let new = spellings.get(&old.to_lowercase());
        respelled.extend(new.map(|&new| (old, new)));
        new.is_none()
    });
    respelled
}

/// Gives each folder on the way to `old`, and the file itself, the spelling that it has in `new`.
pub(super) fn respell(root: &Path, old: &str, new: &str) -> Result<()> {
    let mut folder = root.to_owned();
    for (old, new) in old.split('/').zip(new.split('/')) {
        if old != new && fs::symlink_metadata(folder.join(old)).is_ok() {
            writes::rename(&folder.join(old), &folder.join(new))?;
        }
        folder.push(new);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_is_only_spelled_anew_is_renamed_and_not_removed() {
        let mut stale = vec!["Animals/Wölf.json", "gone.json"];
        let respelled = take_respelled(&mut stale, ["animals/wÖlf.json", "new.json"].into_iter());
        assert_eq!((stale, &*respelled), (vec!["gone.json"], &[("Animals/Wölf.json", "animals/wÖlf.json")][..]));

        let root = tempfile::tempdir().unwrap();
        writes::create(&root.path().join(respelled[0].0), b"").unwrap();
        respell(root.path(), respelled[0].0, respelled[0].1).unwrap();
        let only_name = |folder: &Path| fs::read_dir(folder).unwrap().next().unwrap().unwrap().file_name();
        assert_eq!([only_name(root.path()), only_name(&root.path().join("animals"))], ["animals", "wÖlf.json"]);
    }
}
