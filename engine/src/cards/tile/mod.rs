//! The columnar layout: tiles of boards, with one board in each lane.
//!
//! For each zone that is read, a tile holds the zone's length in each lane, and then for each plane one vector of
//! lanes for every slot, up to the longest zone in the tile. An empty slot's bytes are 0. A board with a value or a
//! length that does not fit a signed byte is *wide*, and its lane means nothing.

mod copy;
mod edit;
mod flat;
mod lanes;
mod open;
mod sealed;
mod sink;
mod transpose;
mod view;

pub use edit::{Edit, Gaps};
pub use flat::FlatBoards;
pub use lanes::{ByteLanes, LANES, LaneSet, lanes_in};
pub use open::OpenTile;
pub use sealed::Tiles;
pub use sink::{BoardSink, EntitySink, RowSink};
pub use view::{Tile, ZoneView};
