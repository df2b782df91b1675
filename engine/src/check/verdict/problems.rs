//! The errors and warnings that one mod answers for.

use ahash::AHashSet;

use crate::diagnostic::{Cause, Diagnostic, Severity};

#[derive(Default)]
pub struct ModProblems<'f> {
    /// In its own files.
    pub own: Vec<&'f Diagnostic>,
    /// In other mods' files, and its doing.
    pub in_others: Vec<&'f Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Harmless,
    Warning,
    Error,
}

impl Weight {
    pub fn of(finding: &Diagnostic) -> Self {
        match finding.severity {
            _ if finding.facts.is_harmless => Self::Harmless,
            Severity::Error => Self::Error,
            _ => Self::Warning,
        }
    }
}

impl ModProblems<'_> {
    fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.own.iter().chain(&self.in_others).copied()
    }

    pub fn worst(&self) -> Option<Weight> {
        self.all().map(Weight::of).max()
    }

    /// How many causes the findings of at least this weight have.
    pub fn causes(&self, least: Weight) -> usize {
        count_causes(self.all().filter(|finding| Weight::of(finding) >= least))
    }
}

pub fn count_causes<'f>(findings: impl Iterator<Item = &'f Diagnostic>) -> usize {
    findings.map(Diagnostic::root_cause).collect::<AHashSet<Cause>>().len()
}
