//! How far edits may take one document.

/// The nesting that edits may create. It bounds every recursion over a tree.
pub const MAX_EDITED_DEPTH: usize = 256;
/// The bytes that edits may add to one document. Copying a value into itself doubles it each time.
pub const MAX_GROWTH: usize = 128 << 20;
/// The bytes that edits may handle in one document, which bounds moves and failed copies too.
pub const MAX_HANDLING: usize = 4 * MAX_GROWTH;
/// What a value weighs towards [`MAX_GROWTH`] besides its text and its indentation.
pub const NODE_WEIGHT: usize = 16;
