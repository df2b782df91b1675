//! The rules commands.
