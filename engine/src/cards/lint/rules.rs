//! Checks the lists of rules of one file.

use super::conditions;
use super::meaning::Meaning;
use super::order::{Tried, hidden_rules};
use crate::cards::board::{Side, Zone};
use crate::cards::config::{ConfigFile, FileKind, Hook, WrittenList};
use crate::cards::language::Collection;
use crate::diagnostic::{Code, Diagnostic, SourceText};

/// The logic that one list may take. Real lists need a hundredth of it.
const STEPS_PER_LIST: usize = 5_000_000;

pub fn mistakes(file: &ConfigFile) -> Vec<Diagnostic> {
    let source = SourceText::new(&file.text);
    let steps = STEPS_PER_LIST / file.lists.len().max(1);
    let check = |list| check_list(file, &source, list, steps).into_iter().chain(empty_collections(file, &source, list));
    file.lists.iter().flat_map(check).collect()
}

fn check_list(file: &ConfigFile, source: &SourceText, list: &WrittenList, steps: usize) -> Vec<Diagnostic> {
    let mut meaning = Meaning::new(steps);
    let mut found = Vec::new();
    let mut tried = Vec::new();
    for (index, rule) in list.rules.iter().enumerate() {
        let known = found.len();
        // The condition comes last, so that `doubtful` is still its own below.
        for written in rule.value.iter().chain(&rule.condition) {
            meaning.doubtful.clone_from(&written.warned);
            for mut problem in conditions::mistakes(&written.expression, &mut meaning) {
                problem.diagnostic.message.insert_str(0, &format!("{}, rule {index}: ", list.key));
                found.push(problem.diagnostic.at(source.locate(&file.path, written.offsets.in_source(problem.span))));
            }
        }
        // A rule with a part that never holds must be corrected first, and may then compare otherwise.
        let is_sound = found[known..].iter().all(|problem: &Diagnostic| problem.code != Code::NeverHolds);
        if let Some(written) = rule.condition.as_ref().filter(|_| is_sound) {
            tried.push(Tried {
                index,
                subject: rule.subject.as_ref().map_or("", |subject| subject.text.trim()),
                formula: meaning.condition(&written.expression.tree),
                constant: written.expression.tree.constant().map(|value| value != 0.0),
                location: source.locate(&file.path, written.span.clone()),
            });
        }
    }
    found.extend(hidden_rules(&list.key, &tried, &mut meaning.solver));
    found
}

/// One finding for each collection that the list asks for but is never given.
fn empty_collections(file: &ConfigFile, source: &SourceText, list: &WrittenList) -> Vec<Diagnostic> {
    let expressions = || list.rules.iter().flat_map(|rule| rule.condition.iter().chain(&rule.value));
    let finding = |zone: Zone| {
        let mut calls = expressions().flat_map(|written| {
            let calls = written.expression.tree.leaves().into_iter();
            let empty = calls.filter(|call| call.collection.zone == zone && is_empty(file, list, call.collection));
            empty.map(move |call| (written, call))
        });
        let (written, call) = calls.next()?;
        let others = match calls.count() {
            0 => String::new(),
            1 => " here and in 1 more call".to_owned(),
            count => format!(" here and in {count} more calls"),
        };
        let hooks = Vec::from_iter(Hook::ALL.iter().filter(|hook| hook.supplies(zone)).map(|hook| hook.name()));
        let (reason, help) = match zone {
            Zone::Acting if file.kind == FileKind::Card => {
                ("a config speaks for its card's owner".to_owned(), "write `my_self`".to_owned())
            }
            Zone::Acting => (format!("{} has no `self`", list.key), "move the rule to the card's own file".to_owned()),
            _ => (format!("{} has no `{zone}`", list.key), format!("only these have one: {}", hooks.join(", "))),
        };
        let message = format!("{reason}, so `{}_{zone}` is always empty{others}", call.collection.whose);
        let location = source.locate(&file.path, written.offsets.in_source(call.span.clone()));
        Some(Diagnostic::warning(Code::EmptyCollection, message).with_help(help).at(location))
    };
    [Zone::Acting, Zone::Target, Zone::Discover].into_iter().filter_map(finding).collect()
}

fn is_empty(file: &ConfigFile, list: &WrittenList, Collection { whose, zone }: Collection) -> bool {
    match file.kind {
        FileKind::Card if zone == Zone::Acting => whose == Side::Opp,
        FileKind::Card => Hook::from_name(&list.key).is_some_and(|hook| !hook.supplies(zone)),
        FileKind::GlobalValues => true,
        // The bot does not say what it gives to these. An attack has a target, and a mulligan may have a card.
        FileKind::Tactic => false,
        FileKind::Mulligan | FileKind::Combo | FileKind::Concede | FileKind::Presume => zone != Zone::Acting,
    }
}
