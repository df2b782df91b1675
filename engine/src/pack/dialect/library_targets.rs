//! Finds the assets that a library's entry names.

use ahash::{AHashMap, AHashSet};

use crate::diagnostic::Code;
use crate::edit::library::{Entry, Library, Pattern};
use crate::edit::{Coverage, Field, Remark};
use crate::pack::Side;
use crate::pack::catalog::File;
use crate::pack::category::{Category, asset_name, asset_path, split_asset};
use crate::pack::plan::{EditId, FileKey, Plan, Skip, Status};

const ENDING: &str = ".json";

/// It holds while the assets stay as they are.
#[derive(Default)]
pub(super) struct Targets<'w> {
    /// The assets below each prefix, with their names.
    named: AHashMap<String, Vec<(String, &'w File)>>,
    by_pattern: AHashMap<String, Result<Matched<'w>, String>>,
}

#[derive(Clone)]
pub(super) struct Matched<'w> {
    pub files: &'w [&'w File],
    /// The name of a matching asset that is no JSON file.
    pub other_file: Option<String>,
}

impl<'w> Targets<'w> {
    /// `pattern` is what follows the `@`. The error says what is wrong with it.
    pub fn matching(&mut self, plan: &Plan<'w>, pattern: &str, library: Library) -> Result<Matched<'w>, String> {
        if !self.by_pattern.contains_key(pattern) {
            let matched = self.search(plan, pattern, library);
            self.by_pattern.insert(pattern.to_owned(), matched);
        }
        self.by_pattern[pattern].clone()
    }

    fn search(&mut self, plan: &Plan<'w>, pattern: &str, library: Library) -> Result<Matched<'w>, String> {
        let pattern = compile(pattern, library);
        // Only the domain and the category are sure to be in lower case.
        let prefix = match pattern.prefix().split_once(':') {
            Some((domain, rest)) => asset_path(domain, &rest[..rest.find('/').map_or(0, |slash| slash + 1)]),
            None => "assets/".to_owned(),
        };
        let assets = self.named.entry(prefix).or_insert_with_key(|prefix| {
            plan.assets.with_prefix(prefix).into_iter().map(|asset| (asset_name(asset.path), asset.file)).collect()
        });
        let mut files = Vec::new();
        let mut other_file = None;
        let mut seen = AHashSet::new();
        for (name, file) in assets {
            if !pattern.matches(compared(name, library))? {
                continue;
            }
            if !name.ends_with(ENDING) {
                other_file.get_or_insert_with(|| name.clone());
            } else if seen.insert(FileKey::of(file)) {
                files.push(*file);
            }
        }
        Ok(Matched { files: plan.workspace.arena().alloc_slice_copy(&files), other_file })
    }
}

/// Whether `name`, an asset's or the start of a pattern, is of a category that only the other side has.
pub(super) fn is_on_other_side(plan: &Plan, name: &str) -> bool {
    let category = Category::of(name.split_once(':').map_or(name, |(_, rest)| rest), plan.workspace.loader);
    category.is_some_and(|category| category.sides & plan.workspace.pack.side.bit() == 0)
}

/// For an entry that names one asset. With no domain, that is `game`.
pub(super) fn single<'w>(plan: &Plan<'w>, name: &str) -> Status<'w> {
    let (arena, (domain, rest)) = (plan.workspace.arena(), name.split_once(':').unwrap_or(("game", name)));
    // The escape keeps a slash in the domain from reaching into another domain's folders.
    let path = asset_path(&domain.replace('/', "%2F"), rest);
    match plan.assets.get(&path) {
        Some(file) => Status::Aimed { files: arena.alloc_slice_copy(&[file]), missing: &[] },
        None if is_on_other_side(plan, name) => Status::Skipped(Skip::TargetOnOtherSide),
        None => Status::Aimed { files: &[], missing: arena.alloc_slice_copy(&[&*arena.alloc_str(&path)]) },
    }
}

/// Whether an entry would be aimed at `file`, if it ran.
pub fn names(plan: &Plan, entry: &Entry, file: &File) -> bool {
    let name = asset_name(plan.assets.real_path(file));
    let library = entry.path.library;
    match entry.file.strip_prefix('@') {
        Some(pattern) => compile(pattern, library).matches(compared(&name, library)) == Ok(true),
        None => {
            let domain = if entry.file.contains(':') { "" } else { "game:" };
            name.strip_prefix(&[domain, &entry.file.to_lowercase()].concat())
                .is_some_and(|rest| matches!(rest, "" | ENDING))
        }
    }
}

fn compile(pattern: &str, library: Library) -> Pattern {
    Pattern::new(pattern.strip_suffix(ENDING).filter(|_| library == Library::JsonPatches).unwrap_or(pattern))
}

/// JsonPatchesLib cuts the length of `.json` off a name, whatever its ending is.
fn compared(name: &str, library: Library) -> &str {
    match library {
        Library::Config => name,
        Library::JsonPatches => &name[..name.floor_char_boundary(name.len().saturating_sub(ENDING.len()))],
    }
}

/// Whether an asset only says what to do to others.
pub(super) fn holds_patches(file: &File) -> bool {
    split_asset(&file.path).is_some_and(|(_, rest)| rest.split('/').any(|name| name.ends_with("patches")))
}

/// A warning for an entry with a pattern that matches nothing anywhere.
pub(super) fn summarise(plan: &Plan, id: EditId, files: &[&File], coverage: Option<&Coverage>) -> Vec<Remark> {
    let Some(entry) = plan.edit(id).library_entry().filter(|entry| entry.has_pattern() && coverage.is_none()) else {
        return Vec::new();
    };
    if !files.is_empty() {
        let message = format!("the path matches nothing in any of the {} files of `{}`", files.len(), entry.file);
        let help = "correct the path for this version of those files, or remove the entry";
        return vec![Remark::warning(Code::PathNotFound, Field::Path, message, help)];
    }
    let previous = id.edit.checked_sub(1).and_then(|edit| plan.edit(EditId { edit, ..id }).library_entry());
    // A pattern that leaves the category open may well be for the server's files.
    let may_match_elsewhere = plan.workspace.pack.side == Side::Client
        && Category::of(entry.file.split_once(':').map_or("", |(_, rest)| rest), plan.workspace.loader).is_none();
    if may_match_elsewhere || previous.is_some_and(|previous| previous.file == entry.file) {
        return Vec::new();
    }
    let help = "a pattern must match an asset's whole name, as `@game:blocktypes/*.json` does";
    vec![Remark::warning(Code::NoMatch, Field::File, format!("`{}` matches no asset", entry.file), help)]
}
