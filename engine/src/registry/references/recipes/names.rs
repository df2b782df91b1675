//! The names that a recipe's ingredients define, and the values of each.

use ahash::{AHashMap, AHashSet};

use crate::json::Value;
use crate::registry::placeholder::placeholders;
use crate::registry::references::facts::{RecipeProblem, Unknown};
use crate::registry::references::fields::{class_of, field, text, text_field, text_list};
use crate::registry::references::wildcards::{Capture, Wildcards};
use crate::registry::{Class, full_code, split_code};

/// The most codes that one text of a recipe is tried as.
pub const MAX_COPIES: usize = 100_000;
/// The most bytes of codes that the recipes of one file are tried as.
pub const MAX_BYTES_OF_CODES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'t> {
    ByTags,
    Braces,
    Named(&'t str),
    Wildcard,
    Exact,
}

pub struct Ingredient<'t> {
    pub key: &'t str,
    pub stack: &'t Value<'t>,
    pub class: Class,
    /// In full.
    pub code: String,
    pub kind: Kind<'t>,
}

struct Name<'t, 'a> {
    values: Vec<Capture<'a>>,
    /// The one named ingredient that gave all the values, if one did.
    only_source: Option<&'t Value<'t>>,
}

#[derive(Default)]
pub struct Names<'t, 'a>(AHashMap<String, Name<'t, 'a>>);

/// `allowedVariants` and `skipVariants` for one name.
struct Lists<'t> {
    allowed: Option<AHashSet<&'t str>>,
    skipped: AHashSet<&'t str>,
}

impl<'t> Ingredient<'t> {
    pub fn read(key: &'t str, stack: &'t Value<'t>, domain: &str) -> Self {
        let code = full_code(text_field(stack, "code").unwrap_or("*:*"), domain);
        let kind = match text_field(stack, "name") {
            _ if code == "*:*" => Kind::ByTags,
            _ if code.contains('{') && code.contains('}') => Kind::Braces,
            _ if !code.contains('*') => Kind::Exact,
            Some(name) if split_code(&code).1.contains('*') => Kind::Named(name),
            _ => Kind::Wildcard,
        };
        Self { key, stack, class: class_of(stack).unwrap_or(Class::Block), code, kind }
    }
}

impl<'t> Lists<'t> {
    fn of_ingredient(stack: &'t Value<'t>) -> Self {
        let list = |name| text_list(stack, name).map(AHashSet::from_iter);
        Self { allowed: list("allowedVariants"), skipped: list("skipVariants").unwrap_or_default() }
    }

    fn of_recipe(recipe: &'t Value<'t>, name: &str) -> Self {
        let list = |table| Some(field(recipe, table)?.get(name)?.as_array()?.iter().filter_map(text).collect());
        Self { allowed: list("allowedVariants"), skipped: list("skipVariants").unwrap_or_default() }
    }

    fn admit(&self, value: &str) -> bool {
        self.allowed.as_ref().is_none_or(|allowed| allowed.contains(value)) && !self.skipped.contains(value)
    }
}

impl<'t, 'a> Names<'t, 'a> {
    /// Also gives the ingredients that yield no value.
    pub fn collect(
        codes: &Wildcards<'_, 'a>,
        recipe: &'t Value<'t>,
        ingredients: &[Ingredient<'t>],
    ) -> (Self, Vec<(&'t Value<'t>, RecipeProblem)>) {
        let mut names = Self::default();
        let mut idle = Vec::new();
        for ingredient @ &Ingredient { stack, class, ref code, kind, .. } in ingredients {
            let (has_values, has_matches) = match kind {
                Kind::Named(name) => names.replace(codes, name, ingredient),
                Kind::Braces => names.widen(codes, recipe, ingredient),
                _ => continue,
            };
            if !has_values {
                let problem = RecipeProblem::NoCopies { class, pattern: code.clone(), is_filtered: has_matches };
                idle.push((kind, stack, problem));
            }
        }
        // A later ingredient of the same name gives it values after all.
        idle.retain(|(kind, ..)| !matches!(kind, Kind::Named(name) if !names.0[*name].values.is_empty()));
        (names, idle.into_iter().map(|(_, at, problem)| (at, problem)).collect())
    }

    /// Tells whether there are values, and whether there were any before the lists.
    fn replace(&mut self, codes: &Wildcards<'_, 'a>, name: &str, ingredient: &Ingredient<'t>) -> (bool, bool) {
        let lists = Lists::of_ingredient(ingredient.stack);
        let matches = codes.captures(ingredient.class, &ingredient.code);
        let values: Vec<_> = matches.iter().filter(|capture| lists.admit(capture.text)).copied().collect();
        let has_values = !values.is_empty();
        self.0.insert(name.to_owned(), Name { values, only_source: Some(ingredient.stack) });
        (has_values, !matches.is_empty())
    }

    /// Adds what the braces of an ingredient capture. Answers as [`Self::replace`] does.
    fn widen(&mut self, codes: &Wildcards<'_, 'a>, recipe: &'t Value<'t>, ingredient: &Ingredient) -> (bool, bool) {
        let (domain, path) = split_code(&ingredient.code);
        let holes: Vec<_> = placeholders(path).map(|(at, name)| (at, name, Lists::of_recipe(recipe, name))).collect();
        let start = path.split(['{', '*', '?']).next().unwrap_or_default();
        let groups = codes.groups(ingredient.class, domain, start, &expression(path, &holes));
        let has_matches = !groups.is_empty();
        let values_of = |(index, (_, _, lists)): (usize, &(_, _, Lists))| {
            let values = groups.iter().skip(index).step_by(holes.len());
            Vec::from_iter(values.filter(|capture| lists.admit(capture.text)).copied())
        };
        let found: Vec<_> = holes.iter().enumerate().map(values_of).collect();
        let has_values = found.iter().all(|values| !values.is_empty());
        for (values, (_, name, _)) in found.into_iter().zip(&holes).filter(|(values, _)| !values.is_empty()) {
            let name = self.0.entry((*name).to_owned()).or_insert(Name { values: Vec::new(), only_source: None });
            name.only_source = None;
            name.values.extend(values);
            name.values.sort_by_key(|capture| capture.text);
            name.values.dedup_by_key(|capture| capture.text);
        }
        (has_values, has_matches || holes.iter().any(|(_, _, lists)| lists.allowed.is_some()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_copies(&self) -> bool {
        self.0.values().all(|name| !name.values.is_empty())
    }

    /// Whether each value of `name` gives back a code that this ingredient matched, so that none needs a look-up.
    pub fn come_from(&self, name: &str, ingredient: &Ingredient) -> bool {
        let source = self.0.get(name).and_then(|name| name.only_source);
        source.is_some_and(|source| std::ptr::eq(source, ingredient.stack)) && ingredient.code.matches('*').count() == 1
    }

    /// The first placeholder that no ingredient names.
    pub fn unfilled<'c>(&self, template: &'c str) -> Option<&'c str> {
        placeholders(template).map(|(_, name)| name).find(|name| !self.0.contains_key(*name))
    }

    /// Of the codes that a template becomes: those that do not exist, and whether any does. `None` over a limit.
    pub fn unknown_codes(
        &self,
        template: &str,
        bytes_left: &mut usize,
        exists: impl Fn(&str) -> bool,
    ) -> Option<(Vec<Unknown>, bool)> {
        // A name with one value needs no digit, and over 17 others are past the limit, so these lists stay short.
        let mut digits: Vec<&[Capture]> = Vec::new();
        let mut holes = Vec::new();
        let mut count = 1_usize;
        for (at, name) in placeholders(template) {
            let Some(Name { values, .. }) = self.0.get(name) else { continue };
            let mut digit = digits.iter().position(|known| std::ptr::eq(*known, &values[..]));
            if digit.is_none() && values.len() > 1 {
                count = count.checked_mul(values.len()).filter(|&count| count <= MAX_COPIES)?;
                digit = Some(digits.len());
                digits.push(values);
            }
            holes.push((at..at + name.len() + 2, values, digit));
        }
        if count > 1 {
            let longest = |values: &[Capture]| values.iter().map(|value| value.text.len()).max().unwrap_or(0);
            let length = template.len() + holes.len() * digits.iter().copied().map(longest).max().unwrap_or(0);
            *bytes_left = bytes_left.checked_sub(count.saturating_mul(length))?;
        }
        let mut chosen = vec![0; digits.len()];
        let mut unknown = Vec::new();
        let mut code = String::new();
        for _ in 0..count {
            let mut copied = 0;
            let mut source = None;
            code.clear();
            for (span, values, digit) in &holes {
                let value = values.get(digit.map_or(0, |digit| chosen[digit]))?;
                code.extend([&template[copied..span.start], value.text]);
                copied = span.end;
                source = source.or(Some(value.source));
            }
            code.push_str(&template[copied..]);
            if !exists(&code) {
                unknown.push(Unknown { code: code.clone(), source });
            }
            for (choice, values) in chosen.iter_mut().zip(&digits) {
                *choice = (*choice + 1) % values.len();
                if *choice != 0 {
                    break;
                }
            }
        }
        let some_exist = unknown.len() < count;
        Some((unknown, some_exist))
    }
}

/// A regular expression with a group for each placeholder. One with allowed values matches only those.
fn expression(path: &str, holes: &[(usize, &str, Lists)]) -> String {
    let literal = |text: &str| regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".");
    let mut expression = String::from("^");
    let mut copied = 0;
    for (at, name, lists) in holes {
        let group = match &lists.allowed {
            Some(allowed) => {
                let mut values: Vec<_> = allowed.iter().map(|value| regex::escape(value)).collect();
                values.sort();
                values.join("|")
            }
            None => r"[0-9A-Za-z_\-[^\x00-\x7F]]+".to_owned(),
        };
        expression.extend([&literal(&path[copied..*at]), "(", &group, ")"]);
        copied = at + name.len() + 2;
    }
    expression + &literal(&path[copied..]) + "$"
}

/// A code with `*` in place of its placeholders.
pub fn starred(pattern: &str) -> String {
    let mut pieces = pattern.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + "*" + piece.split_once('}').map_or(piece, |(_, rest)| rest))
}
