//! Seeded generators of packs and boards, shared by the benchmarks.
