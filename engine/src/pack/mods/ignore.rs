//! A mod's `.ignore` file: patterns, one a line, for files that are neither code nor assets.

use bumpalo::Bump;
use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::pack::Phase;
use crate::pack::category::split_asset;
use crate::pack::source::Store;

pub(super) const FILE_NAME: &str = ".ignore";

/// Hides what the file names. Returns a warning if patch files are among that.
pub(super) fn obey(store: &mut Store, arena: &Bump) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
    let content = store.read(arena, FILE_NAME).map_err(|error| store.failure("read", FILE_NAME, &error))?;
    let place = Location::file(store.display(FILE_NAME));
    let patterns = patterns(content.text(arena)).map_err(|error| {
        Diagnostic::error(Code::BadGlob, format!("its {FILE_NAME} cannot be used: {error}"))
            .at(place.clone())
            .with_help("use fewer or shorter patterns")
    })?;
    let mut ignored =
        store.walk("assets").into_iter().flatten().filter(|path| is_patch(path) && patterns.is_match(path));
    let warning = ignored.next().map(|first| {
        let files = match ignored.count() {
            0 => format!("the patch file {first}"),
            more => format!("{first} and {more} more patch files"),
        };
        Diagnostic::warning(
            Code::IgnoredPatch,
            format!("{FILE_NAME} hides {files}, which may stop the game's patching"),
        )
        .at(place)
        .with_help(format!("delete what is not meant to run, or take it out of {FILE_NAME}"))
    });
    store.hide(patterns);
    Ok(warning)
}

/// A pattern starts at the mod's top. Only `*` and `?` are special, and a folder stands for all that is in it.
fn patterns(text: &str) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
        let path = line.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_matches('/');
        if !path.is_empty() {
            let glob = globset::escape(path).replace("[*]", "*").replace("[?]", "?");
            set.add(Glob::new(&glob)?).add(Glob::new(&format!("{glob}/*"))?);
        }
    }
    set.build()
}

fn is_patch(path: &str) -> bool {
    let is_phase = |name| Phase::ALL.iter().any(|phase| phase.folder() == name);
    split_asset(path).is_some_and(|(_, rest)| rest.split('/').any(is_phase))
}
