//! The pack commands.
