//! The most that one text may hold.

/// The most arrays and objects that may be open at once, as in the game.
pub const MAX_DEPTH: usize = 64;
/// The most values in one text, by [`most_values`]. A value takes far more memory in a tree than in a zip.
pub const MAX_VALUES: usize = 4_000_000;
/// The most elements of a root array that is read one by one, as a patch file is.
pub(super) const MAX_ENTRIES: usize = 250_000;
/// Newtonsoft.Json's limit on an integer's characters.
pub(super) const MAX_INTEGER_LENGTH: usize = 380;
