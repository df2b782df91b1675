//! Codes that are defined twice.

use std::collections::BTreeMap;

use ahash::AHashSet;
use bumpalo::Bump;
use rayon::prelude::*;

use crate::check::content::unknown::some_codes;
use crate::diagnostic::{Code, Diagnostic};
use crate::pack::documents::Documents;
use crate::pack::provenance::Provenance;
use crate::registry::{Class, Duplicate, Entry, Place, Registry, Type};

/// The two texts that make one code.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Clash<'a> {
    second: Place<'a>,
    /// `None` for a code that is built in.
    first: Option<Place<'a>>,
    class: Class,
    is_in_one_type: bool,
}

pub fn all<'a>(documents: Documents<'a>, registry: &Registry<'a>) -> Vec<Diagnostic> {
    let mut clashes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for duplicate in &registry.duplicates {
        if let Some(clash) = clash_of(duplicate, registry) {
            clashes.entry(clash).or_default().push(duplicate.kept.code);
        }
    }
    let clashes: Vec<_> = clashes.into_iter().collect();
    let of_files = |arena: &mut Bump, clashes: &[(Clash, Vec<&str>)]| -> Option<Vec<_>> {
        arena.reset();
        let provenance = |place: &Place| Some(Provenance::of(documents.plan, documents.find(place.asset)?.file, arena));
        let second = provenance(&clashes[0].0.second)?;
        let first = clashes[0].0.first.as_ref().and_then(provenance);
        Some(clashes.iter().map(|(clash, codes)| report(clash, codes, first.as_ref(), &second)).collect())
    };
    let files = |clash: &Clash<'a>| (clash.second.asset, clash.first.as_ref().map(|place| place.asset));
    let by_files = clashes.par_chunk_by(|a, b| files(&a.0) == files(&b.0));
    by_files.map_init(Bump::new, of_files).flatten_iter().flatten_iter().collect()
}

fn clash_of<'a>(&Duplicate { class, kept, dropped }: &Duplicate, registry: &Registry<'a>) -> Option<Clash<'a>> {
    let (first, second) = if class == Class::Entity { (dropped, kept) } else { (kept, dropped) };
    let second_type = registry.type_of(second)?;
    let code_of = |of: &Type<'a>| of.place(of.header("code").unwrap_or(of.document));
    if first.type_index != second.type_index {
        // A child that inherits its code is itself what repeats it.
        let own = Some(code_of(second_type)).filter(|place| place.asset == second_type.asset);
        let second = own.unwrap_or(Place { asset: second_type.asset, steps: Vec::new() });
        return Some(Clash { second, first: registry.type_of(first).map(code_of), class, is_in_one_type: false });
    }
    let parts = |entry: Entry| second_type.parts(entry.variant);
    let differing = parts(first).zip(parts(second)).find(|(a, b)| !std::ptr::eq(*a, *b));
    let (first, second) = match differing {
        Some((first, second)) => (second_type.place_of_state(first), second_type.place_of_state(second)),
        None => (code_of(second_type), code_of(second_type)),
    };
    Some(Clash { second, first: Some(first), class, is_in_one_type: true })
}

fn report(clash: &Clash, codes: &[&str], first: Option<&Provenance>, second: &Provenance) -> Diagnostic {
    let mut seen = AHashSet::new();
    let codes: Vec<_> = codes.iter().copied().filter(|code| seen.insert(*code)).collect();
    let named = some_codes(clash.class, &codes);
    let problem = match (clash.is_in_one_type, clash.class) {
        (true, _) => Diagnostic::warning(Code::DuplicateCode, format!("this state makes {named} a second time"))
            .with_help("list the state only once; nothing is lost, but the game logs each code")
            .harmless(),
        (false, Class::Entity) => Diagnostic::warning(
            Code::DuplicateCode,
            format!("this defines {named} again, and replaces the first definition"),
        )
        .with_help("give it a code of its own, or patch the first file"),
        (false, _) => {
            Diagnostic::error(Code::DuplicateCode, format!("this defines {named} again, so the game drops it"))
                .with_help("give it a code of its own, skip those variants, or patch the first definition")
        }
    };
    let problem = problem.with_codes(codes);
    let Some((first, place)) = first.zip(clash.first.as_ref()) else {
        return second.blame(&clash.second.steps, problem.with_related("the game has it built in", None, None));
    };
    let mut blamed = (second, &clash.second);
    let mut other = (first, place);
    // A patch that spoils an untouched file is the one at fault, whichever of the two comes first.
    let is_patched = |(provenance, place): (&Provenance, &Place)| provenance.origin(&place.steps).edit.is_some();
    if clash.is_in_one_type && is_patched(other) && !is_patched(blamed) {
        std::mem::swap(&mut blamed, &mut other);
    }
    let origin = other.0.origin(&other.1.steps);
    let words = if clash.is_in_one_type { "it is also listed here" } else { "the first definition" };
    let problem = problem.with_related(words, Some(origin.mod_id), Some(origin.location));
    blamed.0.blame(&blamed.1.steps, problem)
}
