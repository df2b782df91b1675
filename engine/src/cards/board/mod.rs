//! One board as plain rows.

pub(super) mod entity;
pub(super) mod flags;
mod header;
pub(super) mod names;
pub(super) mod tags;
mod word;
mod zones;

pub use entity::Entity;
pub use flags::Flags;
pub(crate) use header::Header;
pub(crate) use names::Place;
pub use names::{Field, Flag, Side, SideFlag, SideStat, Stat, Zone};
pub(crate) use word::Dictionary;
pub use word::Word;
pub use zones::Board;
