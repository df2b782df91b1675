//! Folds `[Variables]` and resolves references and `@Predicate(…)` in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::condition::Condition;
use super::context::{Context, suggest};
use super::fold::{self, Folded};
use super::ini::Entry;
use super::limits::REFERENCE_DEPTH;
use super::origin::{BUILT_IN, Origin, quoted};
use super::references::{Reference, substitute};
use crate::diagnostic::Code;
use crate::{Error, Result};

const READ_ONLY: [&str; 3] = ["CRYSKNIFE_ENGINE_ROOT", "CRYSKNIFE_SOURCE_DIRECTORY", "CRYSKNIFE_PLUGIN_DIRECTORY"];
const PREDICATE: &str = "@Predicate";

/// The values of the read-only variables: the engine's folder, its source folder and the plugin's folder.
pub type Directories<'a> = [&'a str; 3];

pub struct Variable {
    /// The text before its references are resolved.
    pub written: Folded,
    pub value: Rc<str>,
}

/// Resolved variables, by name.
pub struct Variables(BTreeMap<String, Variable>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.0.get(name)
    }

    pub fn values(&self) -> BTreeMap<String, String> {
        self.0.iter().map(|(name, variable)| (name.clone(), variable.value.to_string())).collect()
    }

    /// Expands a title or a rule's value, and warns of each reference that stays.
    pub fn expand(&self, text: &str, origin: &Origin, context: &mut Context) -> Result<String> {
        let expanded = substitute(text, origin, |reference| {
            let value = self.value_of(reference);
            if value.is_none() {
                warn_undefined(reference, origin, self.0.keys().map(String::as_str), context);
            }
            // An empty switch would drop out of the built-in conjunction, and so count as on.
            Ok(if origin.is_built_in() && value == Some("") { Some("0") } else { value })
        })?;
        context.spend(expanded.len(), origin)?;
        Ok(expanded)
    }

    /// Expands a dependency's overrides. A reference that stays is for the dependency to resolve.
    pub fn expand_known(&self, text: &str, origin: &Origin, context: &mut Context) -> Result<String> {
        let expanded = substitute(text, origin, |reference| Ok(self.value_of(reference)))?;
        context.spend(expanded.len(), origin)?;
        Ok(expanded)
    }

    fn value_of(&self, reference: &Reference) -> Option<&str> {
        reference.names().find_map(|name| self.get(name)).map(|variable| &*variable.value)
    }
}

/// Variables that are folded but not yet resolved.
pub struct Definitions {
    written: BTreeMap<String, Rc<Folded>>,
    values: BTreeMap<String, Rc<str>>,
    /// The variables that are being resolved, outermost first.
    chain: Vec<String>,
}

impl Definitions {
    pub fn fold<'e>(
        entries: impl IntoIterator<Item = &'e Entry>,
        directories: Directories,
        context: &mut Context,
    ) -> Result<Self> {
        let (ignored, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| READ_ONLY.contains(&name_of(&entry.key)));
        for Entry { key, origin, .. } in ignored {
            context.warn(Code::ReadOnlyVariable, origin, key, || {
                (format!("{} cannot be set, so this is ignored", quoted(key)), "remove it, or use another name".into())
            });
        }
        let mut folded = fold::by_key(entries, '|', context)?;
        // `#A` goes last, and so replaces `A`.
        folded.sort_by_key(|(key, _)| key.starts_with('#'));
        let mut definitions = Self { written: BTreeMap::new(), values: BTreeMap::new(), chain: Vec::new() };
        for (key, text) in folded {
            definitions.written.insert(name_of(key).to_owned(), text.into());
        }
        for (name, directory) in READ_ONLY.into_iter().zip(directories) {
            definitions.written.insert(name.to_owned(), Folded::new(directory, &Origin::named(BUILT_IN)).into());
            definitions.values.insert(name.to_owned(), directory.into());
        }
        Ok(definitions)
    }

    pub fn resolve_all(mut self, context: &mut Context) -> Result<Variables> {
        let mut variables = BTreeMap::new();
        for (name, written) in self.written.clone() {
            let value = self.resolve(&name, &written, context)?;
            variables.insert(name, Variable { written: Rc::unwrap_or_clone(written), value });
        }
        Ok(Variables(variables))
    }

    /// Resolves one variable, and only the others that it needs.
    pub fn resolve_one(mut self, name: &str, context: &mut Context) -> Result<Option<Variable>> {
        let Some(written) = self.written.get(name).cloned() else { return Ok(None) };
        Ok(Some(Variable { value: self.resolve(name, &written, context)?, written: Rc::unwrap_or_clone(written) }))
    }

    fn resolve(&mut self, name: &str, written: &Folded, context: &mut Context) -> Result<Rc<str>> {
        if let Some(value) = self.values.get(name) {
            return Ok(Rc::clone(value));
        }
        self.chain.push(name.to_owned());
        let predicate = predicate_span(written.text());
        let span = predicate.clone().unwrap_or(0..written.text().len());
        let origin = written.origin_at(span.start);
        let expanded = substitute(&written.text()[span.clone()], origin, |reference| {
            self.follow(reference, written.origin_at(span.start + reference.span.start), context)
        })?;
        context.spend(expanded.len(), origin)?;
        let value: Rc<str> = match predicate {
            Some(_) => if Condition::is_true(&expanded, origin, context)? { "1" } else { "0" }.into(),
            None => expanded.into(),
        };
        self.chain.pop();
        self.values.insert(name.to_owned(), Rc::clone(&value));
        Ok(value)
    }

    fn follow(&mut self, reference: &Reference, origin: &Origin, context: &mut Context) -> Result<Option<Rc<str>>> {
        let Some((name, written)) = reference.names().find_map(|name| Some((name, self.written.get(name)?))) else {
            if !reference.names_a_capture() {
                warn_undefined(reference, origin, self.written.keys().map(String::as_str), context);
            }
            return Ok(None);
        };
        if let Some(error) = self.refusal(name, reference, origin) {
            return Err(error);
        }
        self.resolve(name, &Rc::clone(written), context).map(Some)
    }

    fn refusal(&self, name: &str, reference: &Reference, origin: &Origin) -> Option<Error> {
        if let Some(start) = self.chain.iter().position(|link| link == name) {
            let message = format!("a variable depends on itself: {} -> {name}", self.chain[start..].join(" -> "));
            let help = "a reference always sees the final value; to add to a variable, write `+NAME=more`";
            return Some(origin.error_at(reference.text, Code::VariableCycle, message, help));
        }
        (self.chain.len() >= REFERENCE_DEPTH).then(|| {
            let message = format!("variables refer to one another more than {REFERENCE_DEPTH} deep");
            origin.error_at(reference.text, Code::Limit, message, "shorten the chain")
        })
    }
}

fn name_of(key: &str) -> &str {
    key.strip_prefix('#').unwrap_or(key)
}

/// The condition in `@Predicate(…)`, which runs to the last bracket.
fn predicate_span(text: &str) -> Option<Range<usize>> {
    let mut ends = text.match_indices(PREDICATE).map(|(at, _)| at + PREDICATE.len());
    let start = ends.find(|&end| text[end..].starts_with('('))? + 1;
    Some(start..start + text[start..].rfind(')')?)
}

fn warn_undefined<'n>(
    reference: &Reference,
    origin: &Origin,
    known: impl Iterator<Item = &'n str>,
    context: &mut Context,
) {
    context.warn(Code::UndefinedVariable, origin, reference.text, || {
        let name = reference.names().next().unwrap_or_default();
        let help = suggest(name, known, "define it under `[Variables]` or with -D");
        (format!("{} is not defined, so it stays as it is written", quoted(reference.text)), help)
    });
}
