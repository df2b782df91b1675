//! An installed game: where it is, which mods it has enabled, and its world's settings.

mod data;
mod find;
mod new_world;
mod save;
mod tree;
mod world;

pub use data::DataFolder;
pub use find::{data_around, find_data, find_game, is_data, is_mod};
pub use world::{World, WorldSource};
