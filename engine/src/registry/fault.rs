//! What the game's type loader refuses, skips or stops on.

use super::pattern::BadPattern;
use super::place::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault<'a> {
    pub place: Place<'a>,
    pub kind: FaultKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FaultKind {
    // The file is left out.
    NotAnObject,
    NoCode,
    WrongKind {
        field: &'static str,
        expected: &'static str,
    },
    NullState,
    PropertyWithoutVariants {
        property: String,
    },
    RefinedTwice,
    EmptyFilter,
    BadFilter(BadPattern),

    // The type loads without the part at fault.
    MissingParent {
        parent: String,
    },
    BrokenParent {
        parent: String,
    },
    GroupWithoutCode,
    MissingProperty {
        property: String,
    },
    LastVariantWithoutCode,

    // These codes are registered half resolved.
    TableIsNoObject {
        key: String,
    },
    BadTableKey {
        key: String,
        problem: BadPattern,
    },
    TwoTables {
        stem: String,
    },

    // The game does not start.
    InheritanceCycle {
        parent: String,
    },
    PropertyWithoutCode,
    VariantWithoutCode,
    EndlessRefining,

    /// packmill does not expand the type, and so does not know its codes.
    OverLimit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Groups,
    Combinations,
    CodesOfPack,
    Parents,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Groups => 100,
            Self::Combinations => 1_000_000,
            Self::CodesOfPack => 1 << 30,
            Self::Parents => 64,
        }
    }
}

impl FaultKind {
    /// Whether the game leaves the file out.
    pub fn loses_file(&self) -> bool {
        matches!(
            self,
            Self::NotAnObject
                | Self::NoCode
                | Self::WrongKind { .. }
                | Self::NullState
                | Self::PropertyWithoutVariants { .. }
                | Self::RefinedTwice
                | Self::EmptyFilter
                | Self::BadFilter(_)
        )
    }

    pub fn is_limit(&self) -> bool {
        matches!(self, Self::OverLimit(_) | Self::BadFilter(BadPattern::TooSlow))
    }

    /// Whether the game registers nothing at all.
    pub fn aborts(&self) -> bool {
        matches!(
            self,
            Self::InheritanceCycle { .. }
                | Self::PropertyWithoutCode
                | Self::VariantWithoutCode
                | Self::EndlessRefining
        )
    }
}

/// A fault whose place is not yet worked out.
pub(super) type Found<'a> = (&'a crate::json::Value<'a>, FaultKind);
