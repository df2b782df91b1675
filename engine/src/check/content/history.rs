//! Finds the mod that took a code away, by expanding the earlier states of the file that defined it.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::authors::Culprit;
use crate::diagnostic::SourceText;
use crate::json::{Member, Step, Value};
use crate::pack::catalog::{File, Supply};
use crate::pack::documents::{Documents, Reading, home};
use crate::pack::plan::Asset;
use crate::pack::provenance::Provenance;
use crate::pack::registry::parent;
use crate::pack::replay::Replay;
use crate::registry::references::listed_codes;
use crate::registry::{Class, Origin, Registry, parse_leniently};

/// The most earlier states of one file that are expanded.
const MOST_EXPANSIONS: usize = 64;
/// The most lost codes that a wildcard is tried on.
const MOST_CANDIDATES: usize = 1000;
/// The fields that decide a type's codes.
const DEFINING: [&str; 6] = ["code", "enabled", "inheritFrom", "variantgroups", "skipVariants", "allowedVariants"];

/// Answers are kept, so each file is studied at most once.
pub struct History<'r, 'a> {
    documents: Documents<'a>,
    registry: &'r Registry<'a>,
    studied: AHashSet<&'a str>,
    /// The classes whose renamed and replaced files have been studied.
    surveyed: AHashSet<Class>,
    culprits: Vec<Culprit<'a>>,
    /// The codes that once existed, each with an index into `culprits`.
    lost: BTreeMap<(Class, String), usize>,
    /// For lists such as world properties and landforms, the entries that they once had.
    lost_entries: AHashMap<&'a str, AHashMap<String, Culprit<'a>>>,
    property_assets: AHashMap<u32, Vec<&'a str>>,
}

impl<'r, 'a> History<'r, 'a> {
    pub fn new(documents: Documents<'a>, registry: &'r Registry<'a>) -> Self {
        Self {
            documents,
            registry,
            studied: AHashSet::new(),
            surveyed: AHashSet::new(),
            culprits: Vec::new(),
            lost: BTreeMap::new(),
            lost_entries: AHashMap::new(),
            property_assets: AHashMap::new(),
        }
    }

    /// The patch or file without which a missing code would exist.
    pub fn taker(&mut self, class: Class, code: &str) -> Option<Culprit<'a>> {
        self.survey(class);
        let registry = self.registry;
        let stems = std::iter::once(code).chain(code.rmatch_indices('-').map(|(dash, _)| &code[..dash]));
        let types: Vec<_> = stems.flat_map(|stem| registry.types_with_code(class, stem)).copied().collect();
        for &index in &types {
            self.study(class, registry.types[index as usize].asset);
        }
        match self.lost.get(&(class, code.to_owned())) {
            Some(&culprit) => Some(self.culprits[culprit].clone()),
            None => types.into_iter().find_map(|index| self.taker_of_state(index, code)),
        }
    }

    /// A code that a wildcard would have matched, and who took it away.
    pub fn taker_of_match(&mut self, class: Class, wildcard: &str) -> Option<(String, Culprit<'a>)> {
        let start = wildcard.split(['*', '{']).next()?;
        self.taker(class, start);
        let pattern = self.registry.patterns.get(wildcard);
        let after = self.lost.range((class, start.to_owned())..);
        let with_start = after.take_while(|((other, code), _)| *other == class && code.starts_with(start));
        let mut candidates = with_start.take(MOST_CANDIDATES);
        let ((_, code), &culprit) = candidates.find(|((_, code), _)| pattern.matches(code) == Ok(true))?;
        Some((code.clone(), self.culprits[culprit].clone()))
    }

    /// The patch or file that took the entry with this code out of a list.
    pub fn taker_of_entry(&mut self, list: &'a str, code: &str) -> Option<Culprit<'a>> {
        let documents = self.documents;
        let lost = self.lost_entries.entry(list).or_insert_with(|| lost_entries(documents, list).unwrap_or_default());
        lost.get(code).cloned()
    }

    fn taker_of_state(&mut self, type_index: u32, code: &str) -> Option<Culprit<'a>> {
        let of = &self.registry.types[type_index as usize];
        let properties = self.property_assets.entry(type_index).or_insert_with(|| of.property_assets()).clone();
        let states = code[of.code.len()..].split('-');
        properties.into_iter().find_map(|list| states.clone().find_map(|state| self.taker_of_entry(list, state)))
    }

    /// Studies the files whose present code need not be the one that they once had.
    fn survey(&mut self, class: Class) {
        if !self.surveyed.insert(class) {
            return;
        }
        let plan = self.documents.plan;
        let may_rename = |&id| {
            let path = plan.edit(id).path_text().trim_start_matches(['/', '$', '.']);
            ["", "code", "inheritFrom"].iter().any(|name| name.eq_ignore_ascii_case(path))
        };
        for asset in self.documents.below(class.folder()) {
            if !earlier_files(self.documents, asset).is_empty() || plan.edits_on(asset.file).iter().any(may_rename) {
                self.study(class, self.documents.name(asset));
            }
        }
    }

    fn study(&mut self, class: Class, name: &'a str) {
        let Some(asset) = self.studied.insert(name).then(|| self.documents.find(name)).flatten() else { return };
        let earlier = earlier_files(self.documents, asset);
        let plan = self.documents.plan;
        let edits = plan.edits_on(asset.file);
        if earlier.is_empty() && edits.is_empty() {
            return;
        }
        let arena = Bump::new();
        for (file, successor) in earlier.iter().zip(earlier.iter().skip(1).chain([asset.file])) {
            let root = |file| saved_tree(self.documents, file, &arena).unwrap_or_default();
            self.compare(
                class,
                name,
                [(file, &root(file)), (successor, &root(successor))],
                whole_file(self.documents, successor, &arena),
            );
        }
        let Ok(content) = plan.workspace.catalog.read(asset.file, &arena) else { return };
        let Ok(saved) = Replay::parse(plan, asset.file, content.text(&arena), &arena, ()) else { return };
        let mut replay = saved.rehearsal(());
        let mut before = defining_fields(&replay.editor.root);
        let mut expansions = 0;
        for &id in edits {
            replay.apply(id);
            if same_fields(&before, &replay.editor.root) {
                continue;
            }
            let after = defining_fields(&replay.editor.root);
            if !only_gains(&before, &after) && expansions < MOST_EXPANSIONS {
                self.compare(class, name, [(asset.file, &before), (asset.file, &after)], Culprit::of_edit(plan, id));
                expansions += 2;
            }
            before = after;
        }
    }

    /// Charges `culprit` with the codes that the first root makes and the second does not.
    fn compare(&mut self, class: Class, asset: &str, roots: [(&File, &Value); 2], culprit: Culprit<'a>) {
        let arena = Bump::new();
        let expand = |(file, root)| {
            let find_parent = |name: &str| parent(self.documents, name, &arena);
            self.registry.expand_alone(class, Origin { asset, home: home(file), root }, &find_parent, &arena)
        };
        let gone: Vec<_> = expand(roots[0]).codes().filter(|code| !self.registry.contains(class, code)).collect();
        if gone.is_empty() {
            return;
        }
        let kept: AHashSet<_> = expand(roots[1]).codes().collect();
        let lost = gone.into_iter().filter(|code| !kept.contains(code));
        self.lost.extend(lost.map(|code| ((class, code.to_owned()), self.culprits.len())));
        self.culprits.push(culprit);
    }
}

/// The files that an asset's own has replaced, lowest first.
fn earlier_files(documents: Documents, asset: Asset) -> Vec<File> {
    let as_file = |supply: &Supply| File::new(asset.path.to_owned(), supply.clone());
    match documents.plan.workspace.catalog.file(asset.path) {
        Some(listed) if std::ptr::eq(listed, asset.file) => listed.replaced.iter().map(as_file).collect(),
        // A compatibility file has taken its name.
        Some(listed) => listed.replaced.iter().chain([&listed.supply]).map(as_file).collect(),
        None => Vec::new(),
    }
}

fn saved_tree<'t>(documents: Documents<'t>, file: &File, arena: &'t Bump) -> Option<Value<'t>> {
    parse_leniently(arena, documents.plan.workspace.catalog.read(file, arena).ok()?.text(arena)).ok()
}

fn whole_file<'a>(documents: Documents<'a>, file: &File, arena: &Bump) -> Culprit<'a> {
    let catalog = &documents.plan.workspace.catalog;
    let text = catalog.read(file, arena).map_or("", |content| content.text(arena));
    let location = SourceText::new(text).locate(catalog.display(&file.supply), 0..0);
    Culprit { mod_id: documents.plan.owner(file), location }
}

fn lost_entries<'a>(documents: Documents<'a>, name: &str) -> Option<AHashMap<String, Culprit<'a>>> {
    let asset = documents.find(name)?;
    let arena = Bump::new();
    let mut lost = AHashMap::new();
    let mut charge = |old: &Value, culprit: Culprit<'a>| {
        lost.extend(listed_codes(old).into_iter().map(|code| (code, culprit.clone())));
    };
    let earlier = earlier_files(documents, asset);
    for (file, successor) in earlier.iter().zip(earlier.iter().skip(1).chain([asset.file])) {
        charge(&saved_tree(documents, file, &arena).unwrap_or_default(), whole_file(documents, successor, &arena));
    }
    let provenance = Provenance::of(documents.plan, asset.file, &arena);
    for (id, steps, old) in provenance.discarded() {
        let culprit = Culprit::of_edit(documents.plan, id);
        match steps.last() {
            Some(Step::Key(key)) if key.eq_ignore_ascii_case("code") => {
                charge(&Value::Object(&[Member { key, value: old.clone() }]), culprit);
            }
            _ => charge(old, culprit),
        }
    }
    let present = documents.read(asset, &arena, Reading::Lenient).map(|patched| listed_codes(patched.root));
    present.iter().flatten().for_each(|code| _ = lost.remove(code));
    Some(lost)
}

fn defining_members<'v, 't>(root: &'v Value<'t>) -> impl Iterator<Item = &'v Member<'t>> {
    let members = root.as_object().into_iter().flat_map(|object| object.iter());
    members.filter(|member| DEFINING.iter().any(|name| name.eq_ignore_ascii_case(member.key)))
}

fn defining_fields<'t>(root: &Value<'t>) -> Value<'t> {
    let mut fields = Value::Object(&[]);
    if let Some(object) = fields.object_mut() {
        defining_members(root).for_each(|member| _ = object.insert(member.key, member.value.clone()));
    }
    fields
}

fn same_fields(fields: &Value, root: &Value) -> bool {
    defining_members(fields).eq(defining_members(root))
}

/// Whether the only change is that lists of states or of allowed variants have grown, as most patches have it.
fn only_gains(before: &Value, after: &Value) -> bool {
    match (before.as_object().zip(after.as_object()), before.as_array().zip(after.as_array())) {
        (Some((before, after)), _) => {
            let gains = |(old, new): (&Member, &Member)| match old.key.eq_ignore_ascii_case("skipVariants") {
                true => old == new,
                false => old.key == new.key && only_gains(&old.value, &new.value),
            };
            before.len() == after.len() && before.iter().zip(after.iter()).all(gains)
        }
        (_, Some((before, after))) if after.iter().any(Value::is_container) => {
            before.len() == after.len() && before.iter().zip(after).all(|(old, new)| only_gains(old, new))
        }
        (_, Some((before, after))) => {
            let mut rest = after.iter();
            !before.is_empty() && before.iter().all(|old| rest.any(|new| new == old))
        }
        _ => before == after,
    }
}
