//! Every kind of problem, by name.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// A kind of problem. It prints as its stable name, such as `missing-target`, which the manual's list of codes explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumIter, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(into = "&'static str", try_from = "String")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Code {
    AppliedTwice,
    BadArgument,
    BadBoard,
    BadCardDefs,
    BadByType,
    BadColumn,
    BadComparison,
    BadConfig,
    BadDefinition,
    BadEncoding,
    BadEntry,
    BadExpression,
    BadField,
    BadFormat,
    BadFormula,
    BadGameSettings,
    BadGlob,
    BadInput,
    BadLayout,
    BadManifest,
    BadMarker,
    BadMasterConfig,
    BadModifier,
    BadModinfo,
    BadOutput,
    BadParent,
    BadPatchFile,
    BadQuery,
    BadRecipe,
    BadRegex,
    BadSave,
    BadSchema,
    BadSetting,
    BadTable,
    BadTitle,
    BadType,
    BadVariantGroup,
    BadVersion,
    BadZip,
    BakeDiffers,
    BakeNeedsSettings,
    BakedForSettings,
    BakedLeftOut,
    BatchMismatch,
    CapitalsInPath,
    CardId,
    CaseCollision,
    CodeOnlyMod,
    ContinuedLine,
    CountedNumber,
    DamagedState,
    Date,
    DependencyCycle,
    DuplicateCode,
    DuplicateEntry,
    DuplicateKey,
    DuplicateMod,
    DuplicateRedirect,
    EmptyCollection,
    FloatOverflow,
    HeroIsNotAWeapon,
    HiddenRule,
    Hole,
    HookNeverRuns,
    IdleScope,
    IgnoredLine,
    IgnoredPatch,
    IgnoredSection,
    IgnoredSetting,
    IndexDrift,
    IndexShift,
    InlineComment,
    Internal,
    Io,
    KeyEscape,
    LateEdit,
    LeadingComment,
    LibraryAbort,
    LibraryAbsent,
    Limit,
    LoadOrder,
    LoaderAborts,
    LostEdit,
    MalformedPatch,
    ManaForCost,
    ManyMatches,
    MatchGone,
    MergeIgnored,
    MisplacedKey,
    MisreadVersion,
    MissedReprint,
    MissingAsset,
    MissingDependency,
    MissingField,
    MissingName,
    MissingProperty,
    MissingRemapTarget,
    MissingShape,
    MissingTarget,
    MissingTexture,
    MissingTree,
    MixedIds,
    ModChanged,
    MoreErrors,
    MoreWarnings,
    MovePrefix,
    MoveShift,
    NeedsFromGame,
    NeedsPatchwars,
    NeverHolds,
    NewerState,
    NewlyFailing,
    NewlyWorking,
    NoBoards,
    NoData,
    NoConfigs,
    NoEffect,
    NoGame,
    NoLeadingSlash,
    NoMatch,
    NoModinfo,
    NoOutput,
    NoSave,
    NoSuchBoard,
    NotAMod,
    NotAZip,
    NotBaked,
    NotChecked,
    NothingToCheck,
    OldDependency,
    OtherBakedMod,
    OtherHook,
    OutputChanged,
    OutputConflict,
    OutputLocked,
    OutputOverlap,
    Overridden,
    Overwritten,
    PathNotFound,
    QueryMatches,
    ReadOnlyVariable,
    Redirected,
    Redone,
    RepeatedCondition,
    RemovedCode,
    RepeatedMatch,
    ReservedName,
    Retargeted,
    RootMatch,
    RootPath,
    RouteCollision,
    ShadowedPatchFile,
    SharedValue,
    Skipped,
    SkippedLink,
    Stale,
    Syntax,
    TargetBlocked,
    TargetCollision,
    TargetDiffers,
    TargetOutsideRoot,
    Threads,
    TinyFloat,
    TooLarge,
    TwoNames,
    TwoSites,
    TypeChange,
    UndefinedVariable,
    UnfitMatch,
    UnknownAsset,
    UnknownCard,
    UnknownCategory,
    UnknownCode,
    UnknownConjunction,
    UnknownDependency,
    UnknownDomain,
    UnknownField,
    UnknownHook,
    UnknownKey,
    UnknownLibrary,
    UnknownMod,
    UnknownName,
    UnknownOp,
    UnknownPredicate,
    UnknownVersion,
    UnreachableRule,
    UnreachedKey,
    UnreadableTarget,
    UnsafePath,
    UnseenFiles,
    UnsetSetting,
    UnusedAccept,
    UnusedScope,
    UnwritableName,
    UseValue,
    ValuesChanged,
    VariableCycle,
    WindowsOnlyZip,
    WrappingFolder,
    WrongKind,
}

impl Code {
    /// The stable name.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for Code {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::Code;

    #[test]
    fn the_manual_names_every_code() {
        let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/codes.md")).unwrap();
        let unnamed: Vec<_> = Code::iter().filter(|code| !page.contains(&format!("`{code}`"))).collect();
        assert!(unnamed.is_empty(), "add {unnamed:?} to docs/codes.md");
    }
}
