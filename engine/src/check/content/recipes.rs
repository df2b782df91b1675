//! Recipes that the game drops, stops on or makes nothing of.

use super::authors::Culprit;
use super::cure::Cure;
use super::writer::Writer;
use crate::check::known_mods::is_base;
use crate::diagnostic::{Applicability, Code, Diagnostic, Fix, Replacement, Severity, SourceText};
use crate::json::Step;
use crate::pack::category::asset_name;
use crate::pack::documents::Patched;
use crate::pack::plan::{Asset, Plan};
use crate::registry::references::{
    MAX_BYTES_OF_CODES, MAX_COPIES, Miss, RecipeFault, RecipeKind, RecipeProblem, starred,
};
use crate::registry::{root_comments, split_code};

/// What is lost when the loader of a kind throws.
fn after_abort(kind: RecipeKind) -> &'static str {
    match kind {
        RecipeKind::Cooking => "the game stops loading cooking recipes here",
        _ => "the game stops loading recipes here, and loses all later ones",
    }
}

/// The game takes a comment between the recipes of a list for a recipe, unless a patch has rewritten the file.
pub fn comments(plan: &Plan, asset: Asset, kind: RecipeKind, file: Patched) -> Option<Diagnostic> {
    if file.is_rewritten || file.root.as_array().is_none() || kind == RecipeKind::Alloy {
        return None;
    }
    let spans = root_comments(file.text);
    let location =
        SourceText::new(file.text).locate(plan.workspace.catalog.display(&asset.file.supply), spans.first()?.clone());
    let start = "the game takes a comment between recipes for a recipe";
    let mut finding = match kind {
        RecipeKind::Cooking => Diagnostic::error(Code::BadRecipe, format!("{start}, so {}", after_abort(kind))),
        _ => Diagnostic::warning(Code::BadRecipe, format!("{start}, and logs an error; the recipes still load"))
            .harmless(),
    };
    if kind == RecipeKind::Cooking {
        let replacements = spans.into_iter().map(|span| Replacement { span, text: String::new() }).collect();
        let message = "remove the comments between the recipes".to_owned();
        finding.fix = Some(Box::new(Fix { applicability: Applicability::Unsafe, message, replacements }));
    }
    let finding =
        finding.with_help("move the comment inside a recipe's braces").with_cause("a comment stands between recipes");
    Some(finding.at(location).in_mod(plan.owner(asset.file)).with_target(asset_name(asset.path)))
}

impl<'a> Writer<'_, 'a> {
    pub fn recipe_fault(&mut self, fault: &RecipeFault<'a>) -> Diagnostic {
        let (what, help) = words(&fault.problem);
        let (severity, effect) = match fault.problem {
            _ if fault.aborts => (Severity::Error, after_abort(fault.kind)),
            RecipeProblem::NotAnObject => (Severity::Warning, "the game logs an error"),
            RecipeProblem::NoCopies { .. } => (Severity::Warning, "it can never be crafted"),
            RecipeProblem::NeverMatches { .. } => (Severity::Note, "it can never be crafted"),
            RecipeProblem::Unfilled(_) => (Severity::Warning, "it makes nothing"),
            RecipeProblem::TooManyCopies => (Severity::Warning, "packmill does not check that code"),
            _ => (Severity::Error, "the game drops it"),
        };
        let code = if fault.problem == RecipeProblem::TooManyCopies { Code::Limit } else { Code::BadRecipe };
        let message = format!("the {} recipe {what}, so {effect}", fault.kind.name());
        let finding = self.authors.blame(&fault.place, Diagnostic::new(severity, code, message).with_help(help));
        match &fault.wildcard {
            Some(wildcard) => self.with_cure_for_wildcard(finding, wildcard),
            None => self.with_last_editor(finding, fault),
        }
    }

    fn with_cure_for_wildcard(&mut self, mut finding: Diagnostic, wildcard: &Miss<'a>) -> Diagnostic {
        let pattern = &wildcard.unknown[0].code;
        if let Some(cure) = self.cures.elsewhere(wildcard, self.domains.absence(split_code(pattern).0)) {
            finding.fix = self.fix(wildcard, &cure, &finding).map(Box::new);
            finding = finding.with_help(cure.advice(wildcard));
            return match cure {
                Cure::AbsentMod(cause) => finding.with_cause(cause).harmless(),
                // The game does not look at a wildcard with no name, but here the slip is plain.
                _ => Diagnostic { severity: Severity::Warning, ..finding },
            };
        }
        match wildcard.wanted.classes().iter().find_map(|&class| self.history.taker_of_match(class, pattern)) {
            Some((code, Culprit { mod_id, location })) => finding.with_other_mod(mod_id).with_related(
                format!("this takes `{code}` away"),
                Some(mod_id),
                Some(location),
            ),
            None => finding.with_cause(format!("nothing matches `{pattern}`")),
        }
    }

    /// A patch may spoil a recipe without writing the text at fault, as by changing its width.
    fn with_last_editor(&mut self, finding: Diagnostic, fault: &RecipeFault<'a>) -> Diagnostic {
        let steps = &fault.place.steps;
        let recipe = &steps[..usize::from(matches!(steps.first(), Some(Step::Index(_))))];
        let editor = self.authors.of(fault.place.asset).and_then(|provenance| provenance.last_editor(recipe));
        let writer = finding.mod_id.clone().unwrap_or_default();
        match editor.map(|id| Culprit::of_edit(self.documents.plan, id)) {
            Some(Culprit { mod_id, location }) if mod_id != writer && finding.facts.edit.is_none() => {
                let finding =
                    finding.with_related("this is the last patch of the recipe", Some(mod_id), Some(location));
                if is_base(&writer) { finding.with_other_mod(mod_id) } else { finding }
            }
            _ => finding,
        }
    }
}

/// What follows "the recipe", and the next step.
fn words(problem: &RecipeProblem) -> (String, String) {
    match problem {
        RecipeProblem::WrongKind { field, expected } => {
            (format!("has the wrong kind of value in `{field}`"), format!("write {expected} here"))
        }
        RecipeProblem::NotAnObject => ("is no object".into(), "remove this entry, or a comma too many".into()),
        RecipeProblem::ListOfAlloys => ("file holds a list".into(), "give each alloy a file of its own".into()),
        RecipeProblem::MissingField(name) => (format!("has no `{name}`"), format!("add `{name}`")),
        RecipeProblem::PatternLength { width, height, length } => (
            format!("is {width} wide and {height} high, but its pattern has {length} cells"),
            "set `width` and `height`, which are 3 unless given, or fill the pattern with `_`".into(),
        ),
        RecipeProblem::UnknownLetter(letter) => (
            format!("has `{letter}` in its pattern, but no ingredient of that letter"),
            "add it to `ingredients` in the same case, or write `_` for an empty cell".into(),
        ),
        RecipeProblem::RaggedPattern => (
            "has a pattern whose rows or layers are empty or differ in size".into(),
            "make each as long as the first, with `_` for gaps".into(),
        ),
        RecipeProblem::OversizedPattern { most_layers } => (
            "has a pattern that is too large".into(),
            format!("keep it within 16 by 16 voxels, and {most_layers} high"),
        ),
        RecipeProblem::NoCopies { class, pattern, is_filtered: true } => (
            format!("allows none of the {class}s that `{pattern}` matches"),
            format!("compare `allowedVariants` and `skipVariants` with `packmill registry \"{}\"`", starred(pattern)),
        ),
        RecipeProblem::NoCopies { class, pattern, .. } | RecipeProblem::NeverMatches { class, pattern } => (
            format!("needs `{pattern}`, which matches no {class}"),
            "it may come from another version of the game or of a mod; `packmill registry PATTERN` lists the codes"
                .into(),
        ),
        RecipeProblem::Unfilled(name) => (
            format!("has `{{{name}}}` in its output, but no ingredient of that name"),
            format!("give an ingredient with `*` the field `name: \"{name}\"`, in lower case"),
        ),
        RecipeProblem::TooManyCopies => (
            format!(
                "makes more codes than the limit, which is {MAX_COPIES} for one text and {} MiB for a file",
                MAX_BYTES_OF_CODES >> 20
            ),
            "limit its wildcards with `allowedVariants`: the game makes a recipe for each".into(),
        ),
    }
}
