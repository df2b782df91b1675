//! What an update does to the content: the codes that it removes, and the references that it breaks.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::authors::Authors;
use super::gather;
use super::gathered::Gathered;
use super::unknown::some_of;
use super::writer::Writer;
use crate::check::searches::Searches;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::pack::documents::Documents;
use crate::pack::plan::Plan;
use crate::pack::registry;
use crate::registry::references::Wanted;
use crate::registry::{Class, Reason, Registry};

pub fn difference(before: &Plan, after: &Plan) -> Vec<Diagnostic> {
    let (old_documents, documents) = (Documents::new(before), Documents::new(after));
    let (old_registry, old_problems) = registry::load(&old_documents);
    let (registry, problems) = registry::load(&documents);
    let mut old = gather::everything(old_documents, &old_registry, &Searches::new(old_documents, &old_registry));
    let mut new = gather::everything(documents, &registry, &Searches::new(documents, &registry));
    old.problems.extend(old_problems);
    new.problems.extend(problems);
    forget_known(&mut new, &old);
    let mut writer = Writer::new(documents, &registry);
    let mut found = writer.describe(new);
    found.retain(|finding| finding.severity != Severity::Note);
    for finding in &mut found {
        finding.message += " (new with the update)";
    }
    found.extend(removed_codes(old_documents, &old_registry, &mut writer));
    found
}

/// Places move within a file from one release to the next, so a fault counts as known anywhere in its asset.
fn forget_known(new: &mut Gathered, old: &Gathered) {
    let misses = old.facts.misses.iter();
    let codes: AHashSet<_> = misses
        .flat_map(|miss| miss.unknown.iter().map(|unknown| (miss.place.asset, miss.usage, &*unknown.code)))
        .collect();
    for miss in &mut new.facts.misses {
        miss.unknown.retain(|unknown| !codes.contains(&(miss.place.asset, miss.usage, &*unknown.code)));
    }
    new.facts.misses.retain(|miss| !miss.unknown.is_empty());
    let faults: AHashSet<_> = old.facts.faults.iter().map(|fault| (fault.place.asset, &fault.problem)).collect();
    new.facts.faults.retain(|fault| !faults.contains(&(fault.place.asset, &fault.problem)));
    let problems: AHashSet<_> = old.problems.iter().map(|problem| (problem.code, &problem.target)).collect();
    new.problems.retain(|problem| !problems.contains(&(problem.code, &problem.target)));
}

/// One finding for each type that loses codes, and another for those of them that a remap renames.
fn removed_codes<'o>(old_documents: Documents<'o>, old: &Registry<'o>, writer: &mut Writer) -> Vec<Diagnostic> {
    let new = writer.registry;
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for class in Class::ALL {
        for entry in old.entries(class).iter().filter(|entry| !new.contains(class, entry.code)) {
            let renamed = writer.cures.remaps.renamed(class, entry.code).filter(|code| new.contains(class, code));
            by_type.entry((entry.type_index, renamed.is_some())).or_default().push((entry.code, renamed));
        }
    }
    let mut authors = Authors::new(old_documents);
    let mut describe = |type_index: u32, codes: &[(&str, Option<String>)]| {
        let of = old.types.get(type_index as usize)?;
        let (first, renamed) = &codes[0];
        if new.why_missing(of.class, first).is_some_and(|absence| absence.reason == Reason::OverLimit) {
            return None;
        }
        let listed = some_of(codes.iter().map(|(code, _)| *code));
        let what = match (codes.len(), of.class) {
            (1, class) => format!("the {class} {listed}"),
            (count, Class::Entity) => format!("{count} entities ({listed})"),
            (count, class) => format!("{count} {class}s ({listed})"),
        };
        let mut finding = match renamed {
            Some(example) => Diagnostic::note(Code::RemovedCode, format!("the update renames {what}"))
                .with_help(format!("let the game apply its remaps when it asks: `{first}` becomes `{example}`")),
            None => Diagnostic::warning(
                Code::RemovedCode,
                format!("the update removes {what}; {}", in_saved_worlds(of.class)),
            )
            .with_help("back the world up first, and use up or replace what it holds of them"),
        };
        if let Some(culprit) = writer.taker(Wanted::Code(of.class), first) {
            let related = format!("this takes `{first}` away");
            finding = finding.with_other_mod(culprit.mod_id).with_related(
                related,
                Some(culprit.mod_id),
                Some(culprit.location),
            );
        }
        let code = of.document.as_object()?.iter().find(|member| member.key.eq_ignore_ascii_case("code"))?;
        Some(authors.blame(&of.place(&code.value), finding.with_codes(codes.iter().map(|(code, _)| *code))))
    };
    by_type.into_iter().filter_map(|((type_index, _), codes)| describe(type_index, &codes)).collect()
}

fn in_saved_worlds(class: Class) -> &'static str {
    match class {
        Class::Block => "a saved world shows unknown blocks in their place",
        Class::Item => "a saved world shows unknown items in their place",
        Class::Entity => "a saved world loses those creatures",
    }
}
