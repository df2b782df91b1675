//! Rebuilds a modpack.
