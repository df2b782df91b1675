//! The seven kinds of recipe.
//!
//! The game makes a copy of a recipe for each combination of its wildcards' values. A code depends only on the names
//! that it holds, so here each code is tried over those alone, and no copy is made.

mod names;
mod pattern;
mod schema;

use self::names::{Ingredient, Kind, Names};
pub use self::names::{MAX_BYTES_OF_CODES, MAX_COPIES, starred};
use super::facts::{Miss, RecipeFault, RecipeKind, RecipeProblem, Unknown, Usage};
use super::fields::{Document, class_of, elements, field, text_field};
use crate::edit::patch::fields::flag;
use crate::json::Value;
use crate::registry::full_code;

impl RecipeKind {
    /// The kind of a path such as `recipes/grid/door.json`. The game goes by prefixes, so `recipes/gridlike/` counts.
    pub fn of(path: &str) -> Option<Self> {
        use RecipeKind::*;
        let rest = path.strip_prefix("recipes/")?;
        [Grid, Smithing, Clayforming, Knapping, Barrel, Alloy, Cooking]
            .into_iter()
            .find(|kind| rest.starts_with(kind.name()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::Smithing => "smithing",
            Self::Clayforming => "clayforming",
            Self::Knapping => "knapping",
            Self::Barrel => "barrel",
            Self::Alloy => "alloy",
            Self::Cooking => "cooking",
        }
    }
}

/// Checks a file of recipes.
pub fn recipes(document: &mut Document, kind: RecipeKind) {
    let root = document.root;
    let mut file = RecipeFile { document, kind, bytes_left: MAX_BYTES_OF_CODES };
    match root.as_array() {
        Some(_) if kind == RecipeKind::Alloy => file.abort(root, RecipeProblem::ListOfAlloys),
        Some(entries) => entries.iter().for_each(|entry| file.entry(entry)),
        None if root.as_object().is_some() => file.entry(root),
        None => {}
    }
}

struct RecipeFile<'d, 't, 'a> {
    document: &'d mut Document<'t, 'a>,
    kind: RecipeKind,
    bytes_left: usize,
}

impl<'t, 'a> RecipeFile<'_, 't, 'a> {
    fn fault(&mut self, at: &Value, problem: RecipeProblem, aborts: bool) {
        let fault = RecipeFault { place: self.document.place(at), kind: self.kind, problem, aborts, wildcard: None };
        self.document.facts.faults.push(fault);
    }

    fn refuse(&mut self, at: &Value, problem: RecipeProblem) {
        self.fault(at, problem, false);
    }

    fn abort(&mut self, at: &Value, problem: RecipeProblem) {
        self.fault(at, problem, true);
    }

    fn idle_wildcard(&mut self, stack: &Value, problem: RecipeProblem) {
        let wildcard = match &problem {
            RecipeProblem::NoCopies { pattern, is_filtered: false, .. }
            | RecipeProblem::NeverMatches { pattern, .. } => {
                let unknown = vec![Unknown { code: starred(pattern), source: None }];
                self.document.miss_of_stack(stack, Usage::Ingredient(self.kind), unknown)
            }
            _ => None,
        };
        let place = self.document.place(field(stack, "code").unwrap_or(stack));
        self.document.facts.faults.push(RecipeFault { place, kind: self.kind, problem, aborts: false, wildcard });
    }

    fn entry(&mut self, recipe: &'t Value<'t>) {
        if recipe.as_object().is_none() {
            let aborts = self.kind == RecipeKind::Cooking || !matches!(recipe, Value::Null);
            return self.fault(recipe, RecipeProblem::NotAnObject, aborts);
        }
        // The game fills the whole recipe before it looks at `enabled`.
        let wrong = schema::wrong_fields(recipe, self.kind);
        let is_readable = wrong.is_empty();
        for (at, problem) in wrong {
            self.abort(at, problem);
        }
        if !is_readable || field(recipe, "enabled").and_then(flag) == Some(false) {
            return;
        }
        match self.kind {
            RecipeKind::Alloy => self.alloy(recipe),
            RecipeKind::Cooking => self.cooking(recipe),
            _ => self.expanding(recipe),
        }
    }

    fn required(&mut self, recipe: &'t Value<'t>, name: &'static str, aborts: bool) -> Option<&'t Value<'t>> {
        let value = field(recipe, name);
        if value.is_none() {
            self.fault(recipe, RecipeProblem::MissingField(name), aborts);
        }
        value
    }

    fn alloy(&mut self, recipe: &'t Value<'t>) {
        self.required(recipe, "ingredients", true);
        for ingredient in elements(recipe, "ingredients") {
            self.document.stack(ingredient, Usage::Ingredient(self.kind));
        }
        if let Some(output) = self.required(recipe, "output", true) {
            self.document.stack(output, Usage::Output(self.kind));
        }
    }

    fn cooking(&mut self, recipe: &'t Value<'t>) {
        for stack in elements(recipe, "ingredients").iter().flat_map(|slot| elements(slot, "validStacks")) {
            if text_field(stack, "code").is_some_and(|code| code.contains('*')) {
                continue;
            }
            self.document.stack(stack, Usage::Ingredient(self.kind));
            if let Some(cooked) = field(stack, "cookedStack") {
                self.document.stack(cooked, Usage::CookedStack);
            }
        }
        if let Some(output) = field(recipe, "cooksInto") {
            self.document.stack(output, Usage::Output(self.kind));
        }
    }

    /// Each ingredient with its key, which only those of a grid have.
    fn ingredients(&mut self, recipe: &'t Value<'t>) -> Option<Vec<Ingredient<'t>>> {
        let domain = self.document.domain();
        let read = |key, stack| Ingredient::read(key, stack, domain);
        let is_voxels = !matches!(self.kind, RecipeKind::Grid | RecipeKind::Barrel);
        if is_voxels && field(recipe, "ingredients").is_none() {
            return Some(vec![read("", self.required(recipe, "ingredient", true)?)]);
        }
        let all = self.required(recipe, "ingredients", true)?;
        Some(match all.as_object() {
            Some(by_key) => by_key.iter().map(|member| read(member.key, &member.value)).collect(),
            None => all.as_array()?.iter().map(|stack| read("", stack)).collect(),
        })
    }

    fn expanding(&mut self, recipe: &'t Value<'t>) {
        let Some(mut ingredients) = self.ingredients(recipe) else { return };
        let (names, idle) = Names::collect(self.document.codes, recipe, &ingredients);
        let has_copies = names.has_copies();
        for (stack, problem) in idle {
            self.idle_wildcard(stack, problem);
        }
        if !has_copies {
            return;
        }
        match self.kind {
            RecipeKind::Grid => self.keep_those_in_pattern(recipe, &mut ingredients),
            RecipeKind::Barrel => {}
            _ => ingredients.truncate(1),
        }
        let mut resolves = true;
        for ingredient in &ingredients {
            resolves &= self.ingredient(ingredient, &names);
        }
        let output = self.required(recipe, "output", !names.is_empty());
        resolves &= output.is_some_and(|output| self.output(output, &names));
        // The game gets to these only with a copy that resolves.
        match self.kind {
            RecipeKind::Grid => {}
            RecipeKind::Barrel => drop(self.required(recipe, "code", resolves)),
            _ => {
                let voxels = self.required(recipe, "pattern", false);
                if let Some((at, problem)) = voxels.and_then(|voxels| pattern::voxel_fault(voxels, self.kind)) {
                    self.fault(at, problem, resolves);
                }
            }
        }
    }

    fn keep_those_in_pattern(&mut self, recipe: &'t Value<'t>, ingredients: &mut Vec<Ingredient>) {
        let Some(written) = self.required(recipe, "ingredientPattern", false) else { return };
        let (letters, wrong_length) = pattern::grid_letters(recipe, written);
        if let Some(problem) = wrong_length {
            self.refuse(written, problem);
        }
        let mut unknown = letters.clone();
        ingredients.retain(|ingredient| {
            let letter = ingredient.key.parse::<char>().ok().filter(|letter| letters.contains(letter));
            letter.inspect(|letter| _ = unknown.remove(letter)).is_some()
        });
        if let Some(&letter) = unknown.first() {
            self.refuse(written, RecipeProblem::UnknownLetter(letter));
        }
    }

    /// Whether it resolves in some copy.
    fn ingredient(&mut self, ingredient: &Ingredient<'t>, names: &Names<'t, 'a>) -> bool {
        let Ingredient { stack, class, ref code, .. } = *ingredient;
        if let Some(returned) = field(stack, "returnedStack") {
            self.stack(returned, Usage::ReturnedStack, names);
        }
        let usage = Usage::Ingredient(self.kind);
        let template = match ingredient.kind {
            Kind::Exact => return self.try_codes(stack, usage, &Names::default(), code),
            Kind::Named(name) if !names.come_from(name, ingredient) => code.replace('*', &format!("{{{name}}}")),
            Kind::Braces => code.clone(),
            Kind::Wildcard if !self.document.codes.exists(class, code) => {
                let problem = RecipeProblem::NeverMatches { class, pattern: code.clone() };
                self.idle_wildcard(stack, problem);
                return true;
            }
            Kind::Named(_) | Kind::Wildcard | Kind::ByTags => return true,
        };
        let stays_a_wildcard = code.starts_with("*:") || template.contains('*') || names.unfilled(&template).is_some();
        stays_a_wildcard || self.try_codes(stack, usage, names, &template)
    }

    fn output(&mut self, output: &'t Value<'t>, names: &Names<'t, 'a>) -> bool {
        if self.kind == RecipeKind::Grid
            && let Some(written) = field(output, "code")
        {
            let code = full_code(written.as_str().unwrap_or_default(), self.document.domain());
            if let Some(name) = names.unfilled(&code) {
                self.refuse(written, RecipeProblem::Unfilled(name.to_owned()));
                return true;
            }
            if code.contains('*') {
                return true;
            }
        }
        self.stack(output, Usage::Output(self.kind), names)
    }

    fn stack(&mut self, stack: &'t Value<'t>, usage: Usage, names: &Names<'t, 'a>) -> bool {
        text_field(stack, "code")
            .is_none_or(|written| self.try_codes(stack, usage, names, &full_code(written, self.document.domain())))
    }

    /// Looks up each code that `template` becomes, and tells whether one exists.
    fn try_codes(&mut self, stack: &'t Value<'t>, usage: Usage, names: &Names<'t, 'a>, template: &str) -> bool {
        let Some(class) = class_of(stack) else { return true };
        let registry = self.document.codes.registry;
        let Some((unknown, exists)) =
            names.unknown_codes(template, &mut self.bytes_left, |code| registry.contains(class, code))
        else {
            self.refuse(field(stack, "code").unwrap_or(stack), RecipeProblem::TooManyCopies);
            return true;
        };
        let miss = self.document.miss_of_stack(stack, usage, unknown);
        self.document.facts.misses.extend(miss.map(|miss| Miss { is_partial: exists, ..miss }));
        exists
    }
}
