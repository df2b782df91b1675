//! The one type for a problem, whichever part of the engine met it.

mod code;
mod facts;
mod fix;
mod location;
mod suggest;
mod wire;

use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

pub use code::Code;
pub use facts::{Cause, Correction, EditEntry, Facts, Part};
pub(crate) use fix::{Applicability, Fix, Replacement};
pub use location::{Excerpt, Location};
pub(crate) use location::{SourceText, display_path};
pub(crate) use suggest::nearest;

/// How much a [`Diagnostic`] matters. Errors sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Something did not work.
    Error,
    /// Something worked, but probably not as its author meant.
    Warning,
    /// Worth knowing; nothing needs mending.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// A problem: what it is, where it is and what to do next.
///
/// Its texts may quote users' files, so escape them before they reach a terminal or a page.
/// It serialises as the command line's `"type":"diagnostic"` line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for this kind of problem, such as `missing-target`.
    pub code: Code,
    /// What happened.
    pub message: String,
    /// The next step.
    pub help: Option<String>,
    /// The id of the mod that ships the file at fault.
    pub mod_id: Option<String>,
    /// The text at fault.
    pub location: Option<Location>,
    /// The file that an edit was aimed at.
    pub target: Option<String>,
    /// The root cause, such as an absent mod, if other diagnostics may share it. Use it to group them.
    pub cause: Option<Cause>,
    /// What else is known, for a program to act on.
    pub facts: Box<Facts>,
    /// The other parties.
    pub related: Vec<Related>,
    /// A cure that `Pack::fix` may try.
    pub(crate) fix: Option<Box<Fix>>,
}

/// Another place or mod that has a part in a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// What its part is.
    pub message: String,
    /// The id of the other mod.
    pub mod_id: Option<String>,
    /// The other text.
    pub location: Option<Location>,
}

impl Diagnostic {
    /// A diagnostic with no place and no next step yet.
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            help: None,
            mod_id: None,
            location: None,
            target: None,
            cause: None,
            facts: Box::default(),
            related: Vec::new(),
            fix: None,
        }
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub(crate) fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// A failed file operation. `action` completes "cannot …", as "read" does.
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => "check the spelling of the path",
            io::ErrorKind::PermissionDenied => "check its permissions, and that no other program holds it open",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space and run again",
            io::ErrorKind::NotADirectory => "name a folder, not a file",
            _ => "check the path and run again",
        };
        let file = display_path(path);
        Self::error(Code::Io, format!("cannot {action} {file}: {error}")).at(Location::file(file)).with_help(help)
    }

    /// Sets the next step.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    pub(crate) fn in_mod(mut self, id: impl Into<String>) -> Self {
        self.mod_id = Some(id.into());
        self
    }

    pub(crate) fn with_target(mut self, target: impl Into<String>) -> Self {
        self.target = Some(target.into());
        self
    }

    pub(crate) fn with_cause(mut self, cause: impl Into<Cause>) -> Self {
        self.cause = Some(cause.into());
        self
    }

    pub(crate) fn with_other_mod(mut self, id: impl Into<String>) -> Self {
        self.facts.other_mod = Some(id.into());
        self
    }

    pub(crate) fn with_correction(mut self, correction: Correction) -> Self {
        self.facts.correction = Some(correction);
        self
    }

    pub(crate) fn with_codes(mut self, codes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.facts.codes = codes.into_iter().map(Into::into).collect();
        self
    }

    pub(crate) fn harmless(mut self) -> Self {
        self.facts.is_harmless = true;
        self
    }

    /// Its [`cause`](Self::cause), or else the one that its facts show. Problems that share it take one decision.
    pub fn root_cause(&self) -> Cause {
        let facts = &self.facts;
        let shown = || match (&facts.other_mod, &self.target) {
            (Some(other), _) => Cause::Conflict(other.clone()),
            (_, Some(target)) if self.severity == Severity::Error || facts.assumed_setting.is_some() => {
                Cause::ChangedFile(target.clone())
            }
            _ => Cause::Habit(self.code),
        };
        self.cause.clone().unwrap_or_else(shown)
    }

    /// The other mod whose doing this is, if there is one.
    pub fn culprit(&self) -> Option<&str> {
        match (&self.cause, self.code) {
            (Some(Cause::LeftOutMod(id)), _) => Some(id),
            // There the other mod is the victim, or merely runs later.
            (_, Code::Overwritten | Code::LoadOrder) => None,
            _ => self.facts.other_mod.as_deref(),
        }
    }

    /// The mod whose absence is all that is wrong.
    pub fn absent_mod(&self) -> Option<&str> {
        match &self.cause {
            Some(Cause::AbsentMod(id)) => Some(id),
            _ => None,
        }
    }

    /// Whether it has one clear cure, which `fix` will try.
    pub(crate) fn looks_mendable(&self) -> bool {
        (self.code == Code::MissingTarget && self.absent_mod().is_some())
            || self.facts.correction.as_ref().is_some_and(|cure| cure.is_sure)
            || self.fix.as_ref().is_some_and(|fix| fix.applicability == Applicability::Safe)
    }

    pub(crate) fn with_related(
        mut self,
        message: impl Into<String>,
        mod_id: Option<&str>,
        location: Option<Location>,
    ) -> Self {
        self.related.push(Related { message: message.into(), mod_id: mod_id.map(str::to_owned), location });
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)?;
        self.help.as_ref().map_or(Ok(()), |help| write!(f, " (help: {help})"))
    }
}

/// A job could not be done. Holds at least one [`Diagnostic`] that says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

/// The result of a job that may be impossible.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Fails with all of `diagnostics` if one of them is an error, and else hands them back.
    pub(crate) fn check(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
        if diagnostics.iter().any(|found| found.severity == Severity::Error) {
            Err(Self(diagnostics))
        } else {
            Ok(diagnostics)
        }
    }

    /// Every problem that was found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}
