//! `overridden`: a patch applies, but a ByType table has the last word for every variant.

use ahash::AHashSet;

use crate::check::known_mods::is_base;
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::{Field, Remark};
use crate::json::{Member, Object, Step, Value, spell_pointer};
use crate::pack::category::asset_path;
use crate::pack::plan::{EditId, Plan};
use crate::pack::provenance::Provenance;
use crate::pack::provenance::likeness::same;
use crate::pack::report;
use crate::registry::{Patterns, Type, split_code, stem};

struct Search<'s, 'a> {
    plan: &'s Plan<'s>,
    of: &'s Type<'a>,
    patterns: &'s Patterns,
    provenance: &'s Provenance<'s>,
    /// Where the search stands in the type's own file.
    steps: Vec<Step<'a>>,
    reported: AHashSet<EditId>,
    found: Vec<Diagnostic>,
}

pub fn values<'s>(
    plan: &'s Plan<'s>,
    of: &'s Type,
    patterns: &'s Patterns,
    provenance: &'s Provenance<'s>,
) -> Vec<Diagnostic> {
    let mut search =
        Search { plan, of, patterns, provenance, steps: Vec::new(), reported: AHashSet::new(), found: Vec::new() };
    let paths: Vec<_> = of.codes().map(|code| split_code(code).1).collect();
    search.value(of.origins[0].root, &paths);
    search.found
}

impl<'a> Search<'_, 'a> {
    fn within<T>(&mut self, step: Step<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.steps.push(step);
        let result = work(self);
        self.steps.pop();
        result
    }

    fn is_edited(&self) -> bool {
        self.provenance.last_editor(&self.steps).is_some()
    }

    /// `variants` are the paths of the codes that use this value.
    fn value(&mut self, value: &Value<'a>, variants: &[&str]) {
        if variants.is_empty() || !value.is_container() || !self.is_edited() {
            return;
        }
        for (index, element) in value.as_array().unwrap_or_default().iter().enumerate() {
            self.within(Step::Index(index), |search| search.value(element, variants));
        }
        let Some(object) = value.as_object() else { return };
        for member in object.iter() {
            match stem(member.key).zip(member.value.as_object()) {
                Some((stem, table)) => self.table(object, stem, member.key, table, variants),
                None => self.within(Step::Key(member.key), |search| search.value(&member.value, variants)),
            }
        }
    }

    fn table(&mut self, parent: Object<'_, 'a>, stem: &str, key: &'a str, table: Object<'_, 'a>, variants: &[&str]) {
        // Only known fields, which are those at the top, are read in any case.
        let caseless = || parent.iter().find(|member| self.steps.is_empty() && member.key.eq_ignore_ascii_case(stem));
        let plain = parent.member(stem).or_else(caseless);
        let plain = plain.filter(|plain| self.within(Step::Key(plain.key), |search| search.is_edited()));
        if plain.is_none() && !self.within(Step::Key(key), |search| search.is_edited()) {
            return;
        }
        let mut waiting = variants.to_vec();
        let mut chosen = Vec::<(&Member<'a>, Vec<&str>)>::new();
        self.steps.push(Step::Key(key));
        let table_steps = self.steps.clone();
        for case in table.iter() {
            let pattern = self.patterns.get(case.key);
            let matches = |variant: &&str| pattern.matches(variant).unwrap_or(false);
            let taken: Vec<_> = waiting.extract_if(.., |variant| matches(variant)).collect();
            self.steps.push(Step::Key(case.key));
            if !taken.is_empty() {
                self.value(&case.value, &taken);
                chosen.push((case, taken));
            } else if self.is_edited()
                && let Some((earlier, _)) = chosen.iter().find(|(_, theirs)| theirs.iter().any(matches))
                && !same(&earlier.value, &case.value)
            {
                self.report_late_case(earlier.key);
            }
            self.steps.pop();
        }
        self.steps.pop();
        if let Some(plain) = plain.filter(|_| waiting.is_empty()) {
            let winners: Vec<_> = chosen.iter().map(|(case, _)| &case.value).collect();
            let is_merged = plain.key == stem;
            self.within(Step::Key(plain.key), |search| search.plain(&plain.value, &winners, is_merged, &table_steps));
        }
    }

    /// Every variant lays one of `winners` over `value`, merging objects if `is_merged`.
    fn plain(&mut self, value: &Value<'a>, winners: &[&Value], is_merged: bool, table: &[Step]) {
        if !self.is_edited() {
            return;
        }
        if let Some(object) = value.as_object().filter(|_| is_merged) {
            for member in object.iter() {
                let inner: Option<Vec<_>> = winners.iter().map(|winner| winner.get(member.key)).collect();
                // In a merge, a list is appended to a list, and null changes nothing.
                let keeps = |winner: &&Value| {
                    matches!(winner, Value::Null) || winner.as_array().and(member.value.as_array()).is_some()
                };
                if let Some(inner) = inner.filter(|inner| !inner.iter().any(keeps)) {
                    self.within(Step::Key(member.key), |search| search.plain(&member.value, &inner, true, table));
                }
            }
            return;
        }
        let (place, table_place) = (spell_pointer(&self.steps), spell_pointer(table));
        let Some(edit) = self.editor().filter(|_| winners.iter().any(|winner| !same(winner, value))) else { return };
        // A mod that writes both means the one as a fallback.
        if self.provenance.last_editor(table).is_none_or(|other| self.author(other) != self.author(edit)) {
            let message = format!("{place} has no effect: {table_place} overrides it for every variant");
            self.report(edit, message, format!("patch the values in {table_place} instead, or remove that table"));
        }
    }

    /// The search stands at a case of a table that no variant ever gets to.
    fn report_late_case(&mut self, earlier: &str) {
        let Some(edit) = self.editor() else { return };
        let message = format!(
            "{} has no effect: the game takes the first key that matches, and `{earlier}` comes before it",
            spell_pointer(&self.steps)
        );
        let help =
            format!("a new key goes last, so `move` `{earlier}` aside and back after adding it, or patch that value");
        self.report(edit, message, help);
    }

    fn author(&self, edit: EditId) -> &str {
        self.plan.owner(self.plan.script(edit).asset.file)
    }

    /// The mod's patch that last changed the value where the search stands.
    fn editor(&self) -> Option<EditId> {
        let is_patch = |&edit: &EditId| self.plan.edit(edit).patch().is_some() && !is_base(self.author(edit));
        self.provenance.last_editor(&self.steps).filter(is_patch)
    }

    fn report(&mut self, edit: EditId, message: String, help: String) {
        if self.reported.insert(edit) {
            let remark = Remark::warning(Code::Overridden, Field::Path, message, help);
            let (domain, path) = split_code(self.of.asset);
            let target = asset_path(domain, path);
            self.found.push(report::diagnose(self.plan, edit, Some(&target), remark));
        }
    }
}
