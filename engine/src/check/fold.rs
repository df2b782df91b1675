//! One patch that goes wrong in many files or at many matches is one finding.

use std::ops::Range;

use ahash::AHashMap;

use crate::diagnostic::{Code, Diagnostic, Severity};

/// The other files that the one finding names.
const FILES_NAMED: usize = 3;

/// What the findings that are folded into one have in common.
type Key<'d> = (&'d str, Option<Range<usize>>, Code, Severity, Option<&'d str>);

/// `None` for a finding that always stands alone. One that lists codes does, since they belong to its target.
fn key(problem: &Diagnostic) -> Option<Key<'_>> {
    let at = problem.location.as_ref().filter(|_| problem.facts.edit.is_some() && problem.facts.codes.is_empty())?;
    Some((&at.file, at.span.clone(), problem.code, problem.severity, problem.facts.other_mod.as_deref()))
}

/// The positions of the members of each finding, in the order of the first members.
pub fn groups<'d>(problems: impl Iterator<Item = &'d Diagnostic>) -> Vec<Vec<usize>> {
    let (mut places, mut groups) = (AHashMap::new(), Vec::<Vec<usize>>::new());
    for (position, problem) in problems.enumerate() {
        let place = key(problem).map_or(groups.len(), |key| *places.entry(key).or_insert(groups.len()));
        match groups.get_mut(place) {
            Some(group) => group.push(position),
            None => groups.push(vec![position]),
        }
    }
    groups
}

/// The first of `members`, which speaks for the rest.
pub fn join(members: &[&Diagnostic]) -> Diagnostic {
    let mut first = members[0].clone();
    let mut files: Vec<_> = members.iter().filter_map(|member| member.target.as_deref()).collect();
    files.dedup();
    let rest = match files.len() {
        _ if members.len() == 1 => return first,
        0 | 1 => format!("at {} other places in it", members.len() - 1),
        count if count <= FILES_NAMED + 1 => format!("in {}", files[1..].join(", ")),
        count => format!("in {} and {} other files", files[1..=FILES_NAMED].join(", "), count - FILES_NAMED - 1),
    };
    first.message += &format!(" (and likewise {rest})");
    first.facts.is_harmless = members.iter().all(|member| member.facts.is_harmless);
    first
}

pub fn all(problems: &[Diagnostic]) -> Vec<Diagnostic> {
    let members = |group: &[usize]| group.iter().map(|&position| &problems[position]).collect::<Vec<_>>();
    groups(problems.iter()).iter().map(|group| join(&members(group))).collect()
}
