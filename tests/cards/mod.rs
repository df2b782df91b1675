//! The cards commands.
