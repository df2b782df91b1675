//! Resolves what recipes, types, world generation and schematics refer to. Trees go in, and facts come out.
//!
//! References are looked up as they are met, and only those that fail are kept.

mod facts;
mod fields;
mod recipes;
mod remaps;
mod schematic;
mod similar;
mod stacks;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "internals"))]
pub mod twin;
mod wildcards;
mod worldgen;

pub use facts::{ClassField, Facts, Miss, RecipeFault, RecipeKind, RecipeProblem, Source, Unknown, Usage, Wanted};
pub use fields::Document;
pub use recipes::{MAX_BYTES_OF_CODES, MAX_COPIES, recipes, starred};
pub use remaps::Remaps;
pub use schematic::Schematic;
pub use similar::{Likeness, Similar};
pub use stacks::{stacks_of_type, trade_list};
pub use wildcards::Wildcards;
pub use worldgen::{WorldFile, WorldNames, listed_codes, world_file};
