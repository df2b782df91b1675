//! Rules that never match because earlier ones take all their boards.

use ahash::AHashMap;

use super::logic::{Formula, Solver};
use crate::diagnostic::{Code, Diagnostic, Location};

/// Each rule is compared with this many above it. The longest real list has 28.
const RULES_COMPARED: usize = 100;

/// A rule whose condition could be read.
pub struct Tried<'a> {
    pub index: usize,
    /// The cards that a rule of a special file is for. Rules for other cards do not compete with it.
    pub subject: &'a str,
    pub formula: Formula,
    /// Its value, if its condition has no calls.
    pub constant: Option<bool>,
    pub location: Location,
}

pub fn hidden_rules(key: &str, rules: &[Tried], solver: &mut Solver) -> Vec<Diagnostic> {
    let mut by_subject = AHashMap::<&str, Vec<&Tried>>::new();
    let mut found = Vec::new();
    for rule in rules {
        let above = by_subject.entry(rule.subject).or_default();
        // Reading the file has already reported what stands below a `*` in a hook.
        let is_reported = rule.subject.is_empty() && above.last().is_some_and(|last| last.constant == Some(true));
        if is_reported || !solver.is_possible(&[(&rule.formula, true)]) {
            continue;
        }
        match hidden(key, rule, &above[above.len().saturating_sub(RULES_COMPARED)..], solver) {
            Some(warning) => found.push(warning.at(rule.location.clone())),
            None => above.push(rule),
        }
    }
    found
}

fn hidden(key: &str, rule: &Tried, above: &[&Tried], solver: &mut Solver) -> Option<Diagnostic> {
    let warning = |code, reason: &str| {
        Diagnostic::warning(code, format!("{key}, rule {}: this never matches, since {reason}", rule.index))
    };
    if let Some(Tried { index, formula, location, .. }) =
        above.iter().find(|earlier| solver.implies(&rule.formula, &earlier.formula))
    {
        let warning = if solver.implies(formula, &rule.formula) {
            warning(Code::RepeatedCondition, &format!("rule {index} has the same condition"))
                .with_help("the first match wins, and values never add up: change or remove one of the two")
        } else {
            warning(Code::HiddenRule, &format!("rule {index} holds whenever it does"))
                .with_help(format!("the first match wins: move it above rule {index}, or remove it"))
        };
        return Some(warning.with_related(format!("rule {index} is tried first"), None, Some(location.clone())));
    }
    // A closing `*` is a safe habit, even where the rules above leave nothing for it.
    if above.len() < 2 || rule.constant.is_some() {
        return None;
    }
    let claims = Vec::from_iter(above.iter().map(|earlier| (&earlier.formula, false)).chain([(&rule.formula, true)]));
    (!solver.is_possible(&claims)).then(|| {
        warning(Code::HiddenRule, "one of the rules above it holds whenever it does")
            .with_help("the first match wins: move it up, or remove it")
    })
}
