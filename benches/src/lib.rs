//! Seeded generators of packs and boards, shared by the benchmarks.

pub mod boards;
pub mod packs;
