//! Warnings for files in a mod's `assets` that the game will never see.

use crate::diagnostic::{Code, Diagnostic, Location, nearest};
use crate::pack::category::Category;
use crate::pack::source::{Entry, Source, has_extension, join};

fn is_category(name: &str) -> bool {
    Category::names().any(|known| known.eq_ignore_ascii_case(name))
}

/// `domain` is a folder in the mod's `assets`, and `entries` are what it holds.
pub(super) fn in_domain(source: &Source, domain: &str, entries: &[Entry]) -> Vec<Diagnostic> {
    let folder = join("assets", domain);
    let place =
        |problem: Diagnostic, path: &str| problem.in_mod(&source.owner).at(Location::file(source.store.display(path)));
    let has_category = entries.iter().any(|entry| entry.is_folder && is_category(&entry.name));
    if is_category(domain) && !has_category && !entries.is_empty() {
        let message = format!("the game never reads `{folder}`, because it takes `{domain}` for a domain");
        let help = format!("move it to assets/{}/{}", source.owner.to_lowercase(), domain.to_lowercase());
        return vec![place(Diagnostic::warning(Code::UnseenFiles, message).with_help(help), &folder)];
    }
    let mut problems = Vec::new();
    if has_category && domain != domain.to_lowercase() {
        let message = format!("the game fails on the capitals in `{folder}`; packmill reads it in small letters");
        let help = format!("rename it to `{}`", domain.to_lowercase());
        problems.push(place(Diagnostic::error(Code::CapitalsInPath, message).with_help(help), &folder));
    }
    let unseen = entries.iter().filter_map(|entry| Some((unseen_entry(&folder, entry)?, join(&folder, &entry.name))));
    problems.extend(unseen.map(|(problem, path)| place(problem, &path)));
    problems
}

/// Code may add categories of its own, so only a name that is close to one of the game's is reported.
fn unseen_entry(folder: &str, Entry { name, is_folder }: &Entry) -> Option<Diagnostic> {
    if !is_folder {
        let is_asset = has_extension(name, "json") && !name.starts_with('.');
        let warning = || {
            Diagnostic::warning(
                Code::UnseenFiles,
                format!("the game never reads a file that lies in `{folder}` itself"),
            )
        };
        return is_asset
            .then(|| warning().with_help("move it into a category's folder, such as `patches` or `config`"));
    }
    if Category::names().any(|known| known == name) {
        return None;
    }
    let meant = Category::names()
        .find(|known| known.strip_prefix(name.as_str()).is_some_and(|rest| matches!(rest, "s" | "es")));
    let meant = meant.or_else(|| nearest(name, Category::names()))?;
    let code = if is_category(name) { Code::CapitalsInPath } else { Code::UnseenFiles };
    let warning = Diagnostic::warning(code, format!("the game does not load the folder `{name}`"));
    Some(warning.with_help(format!("rename it to `{meant}`")))
}

/// For a `jsonpatches` folder in a pack that lacks the mod which reads it.
pub(super) fn without_library(source: &Source, folder: &str) -> Diagnostic {
    Diagnostic::note(Code::LibraryAbsent, "this folder does nothing, because JsonPatchesLib is not in the pack")
        .with_help("to have its patches applied, add the mod `jsonpatcheslib`")
        .in_mod(&source.owner)
        .at(Location::file(source.store.display(folder)))
}
