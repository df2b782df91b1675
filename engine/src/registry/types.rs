//! One type file, from its tree to its codes.

use std::sync::OnceLock;

use bumpalo::Bump;

use super::code::{Class, full_code, split_code};
use super::fault::{Fault, FaultKind, Found, Limit};
use super::groups::{Axes, Group, InProperty, State, list};
use super::inherit::{Origin, Parent, ancestry, inherit, place_in};
use super::merge::member_named;
use super::pattern::{Patterns, Signature, lower_case};
use super::place::{Containers, Place};
use super::properties::Properties;
use super::variants::{BARE, Filter};
use crate::edit::patch::fields::flag;
use crate::json::{Step, Value};

/// The fields that the game takes out of a type before it resolves the rest.
pub(super) const HEADER: [&str; 4] = ["variantgroups", "skipVariants", "allowedVariants", "enabled"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Loaded,
    Disabled,
    /// The game leaves it out, for one of its faults.
    Unloadable,
    /// The game may load it, but packmill does not.
    OverLimit,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Variant<'a> {
    pub code: &'a str,
    /// Its number among the combinations of the axes.
    pub number: u32,
}

#[derive(Debug)]
pub struct Type<'a> {
    pub class: Class,
    /// Such as `game:blocktypes/soil.json`.
    pub asset: &'a str,
    /// With its domain and without states. Empty if the file has none.
    pub code: &'a str,
    /// After inheritance.
    pub document: &'a Value<'a>,
    /// Its own file, and then those that it inherits from.
    pub origins: Vec<Origin<'a>>,
    pub status: Status,
    pub faults: Vec<Fault<'a>>,
    pub(super) axes: Axes<'a>,
    pub(super) variants: Vec<Variant<'a>>,
    /// Of the path of each variant's code, in lower case.
    pub(super) signatures: Vec<Signature>,
    /// The variants that the game resolves to their end, and registers.
    pub(super) sound: Vec<u32>,
    /// No code changes when it is put in lower case.
    pub(super) is_lower_case: bool,
    /// A state is refined by another group, or holds text that filling it in may turn into a placeholder.
    pub(super) has_odd_states: bool,
    has_groups: bool,
    containers: OnceLock<Containers>,
}

impl<'a> Type<'a> {
    /// Does all but spell the codes, so that their number is known first.
    pub(super) fn read(
        arena: &'a Bump,
        class: Class,
        file: Origin<'a>,
        find_parent: &dyn Fn(&str) -> Parent<'a>,
        properties: &Properties<'a>,
    ) -> Self {
        let (origins, fault) = ancestry(arena, file, find_parent);
        let status = match fault.as_ref().map(|fault| &fault.kind) {
            Some(FaultKind::WrongKind { .. } | FaultKind::InheritanceCycle { .. }) => Status::Unloadable,
            Some(FaultKind::OverLimit(_)) => Status::OverLimit,
            _ => Status::Loaded,
        };
        let mut this = Self {
            class,
            asset: file.asset,
            code: "",
            document: inherit(arena, file.root, &origins[1..]),
            origins,
            status,
            faults: fault.into_iter().collect(),
            axes: Axes::default(),
            variants: Vec::new(),
            signatures: Vec::new(),
            sound: Vec::new(),
            is_lower_case: true,
            has_odd_states: false,
            has_groups: false,
            containers: OnceLock::new(),
        };
        if let Err(found) = this.read_header(arena, properties) {
            this.lose(found);
        }
        this
    }

    fn read_header(&mut self, arena: &'a Bump, properties: &Properties<'a>) -> Result<(), Found<'a>> {
        if self.document.as_object().is_none() {
            return Err((self.document, FaultKind::NotAnObject));
        }
        let code = self.header("code").ok_or((self.document, FaultKind::NoCode))?;
        let text = code.as_str().ok_or((code, FaultKind::WrongKind { field: "code", expected: "a text" }))?;
        if text.is_empty() {
            return Err((code, FaultKind::NoCode));
        }
        self.code = arena.alloc_str(&full_code(text, self.home()));
        let groups = list(self.header("variantgroups"), "variantgroups", "a list of objects", |_| true)?;
        let groups = groups.unwrap_or_default().iter().map(|group| Group::read(arena, group));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        self.has_groups = !groups.is_empty();
        self.filter_entries("skipVariants")?;
        self.filter_entries("allowedVariants")?;
        if let Some(enabled) = self.header("enabled")
            && !flag(enabled).ok_or((enabled, FaultKind::WrongKind { field: "enabled", expected: "true or false" }))?
            && self.status == Status::Loaded
        {
            self.status = Status::Disabled;
        }
        let mut skipped = Vec::new();
        let axes = Axes::build(arena, &groups, properties, &mut skipped);
        if self.status != Status::Loaded {
            self.axes = axes.unwrap_or_default();
            return Ok(());
        }
        for found in skipped {
            self.report(found);
        }
        self.axes = axes?;
        if self.axes.count() > Limit::Combinations.most() {
            self.refuse(Limit::Combinations);
        }
        Ok(())
    }

    pub fn header(&self, name: &str) -> Option<&'a Value<'a>> {
        member_named(self.document, name).map(|member| &member.value)
    }

    fn filter_entries(&self, name: &'static str) -> Result<Option<&'a [Value<'a>]>, Found<'a>> {
        list(self.header(name), name, "a list of codes", |entry| entry.as_str().is_some())
    }

    pub(super) fn filter(&self, name: &'static str, patterns: &Patterns) -> Result<Option<Filter<'a>>, Found<'a>> {
        let entries = self.filter_entries(name)?.filter(|_| self.has_groups);
        entries.map(|entries| Filter::new(entries, self.home(), self.domain(), patterns)).transpose()
    }

    pub(super) fn report(&mut self, (value, kind): Found<'a>) {
        self.faults.push(Fault { place: self.place(value), kind });
    }

    fn lose(&mut self, found: Found<'a>) {
        self.status = if found.1.is_limit() { Status::OverLimit } else { Status::Unloadable };
        self.variants = Vec::new();
        self.report(found);
    }

    pub(super) fn refuse(&mut self, limit: Limit) {
        self.lose((self.header("variantgroups").unwrap_or(self.document), FaultKind::OverLimit(limit)));
    }

    /// The most memory that its codes may take.
    pub(super) fn bytes_of_codes(&self) -> usize {
        const FOR_TABLES: usize = 80;
        self.axes.count().saturating_mul(self.code.len() + self.axes.longest_ending() + FOR_TABLES)
    }

    pub(super) fn expand(&mut self, arena: &'a Bump, patterns: &Patterns) {
        if let Err(found) = self.spell_codes(arena, patterns) {
            return self.lose(found);
        }
        if self.variants.is_empty() {
            self.variants.push(Variant { code: self.code, number: BARE });
        }
        self.signatures = self.codes().map(|code| Signature::of(&lower_case(split_code(code).1))).collect();
        self.sound = (0..self.variants.len() as u32).collect();
        let choices = self.axes.axes.iter().flat_map(|(_, choices)| choices).chain(&self.axes.extras);
        self.has_odd_states = choices.clone().any(|choice| choice.len() > 1 || choice[0].state.contains(['{', '$']));
        self.is_lower_case = choices.copied().flatten().all(|part| lower_case(part.state) == part.state);
    }

    fn spell_codes(&mut self, arena: &'a Bump, patterns: &Patterns) -> Result<(), Found<'a>> {
        let skipped = self.filter("skipVariants", patterns)?;
        let allowed = self.filter("allowedVariants", patterns)?;
        let path_start = self.domain().len() + 1;
        let mut code = self.code.to_owned();
        for number in 0..self.axes.count() as u32 {
            code.truncate(self.code.len());
            self.axes.spell(number, &mut code);
            let is_in = |filter: &Option<Filter<'a>>| match filter {
                Some(filter) => filter.find(&code[path_start..]).map(|entry| Some(entry.is_some())),
                None => Ok(None),
            };
            if is_in(&skipped)? != Some(true) && is_in(&allowed)? != Some(false) {
                self.variants.push(Variant { code: arena.alloc_str(&code), number });
            }
        }
        Ok(())
    }

    /// The domain of its code.
    pub fn domain(&self) -> &'a str {
        split_code(self.code).0
    }

    /// The home domain of its file.
    pub fn home(&self) -> &'a str {
        self.origins[0].home
    }

    /// Variants are numbered from 0, in the order in which the game registers them.
    pub fn variant_count(&self) -> u32 {
        self.variants.len() as u32
    }

    pub fn code_of(&self, variant: u32) -> &'a str {
        self.variants[variant as usize].code
    }

    pub fn codes(&self) -> impl Iterator<Item = &'a str> {
        self.variants.iter().map(|variant| variant.code)
    }

    /// The property files that gave it states.
    pub fn property_assets(&self) -> Vec<&'a str> {
        let choices = self.axes.axes.iter().flat_map(|(_, choices)| choices).chain(&self.axes.extras);
        let mut assets: Vec<_> = choices.filter_map(|choice| Some(choice[0].property?.asset)).collect();
        assets.dedup();
        assets
    }

    pub fn parts(&self, variant: u32) -> impl Iterator<Item = &'a State<'a>> {
        self.axes.choices(self.variants[variant as usize].number).flatten()
    }

    /// The name and state of each part of a variant.
    pub fn states(&self, variant: u32) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.parts(variant).map(|part| (part.name, part.state))
    }

    pub fn place_of_state(&self, state: &State<'a>) -> Place<'a> {
        match state.property {
            Some(InProperty { asset, variants_key, index }) => {
                Place { asset, steps: vec![Step::Key(variants_key), Step::Index(index)] }
            }
            None => self.place(state.source),
        }
    }

    /// Where `value` was written. It must be a reference into [`Self::document`].
    pub fn place(&self, value: &Value) -> Place<'a> {
        let containers = self.containers.get_or_init(|| Containers::new(self.document));
        place_in(&self.origins, containers.steps_to(self.document, value))
    }
}
