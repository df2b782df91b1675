//! The edits of the library mods ConfigLib and JsonPatchesLib, which share a path language and formulas.

mod apply;
mod calculate;
mod decode;
mod entry;
mod formula;
mod operations;
mod path;
mod pattern;
mod select;
#[cfg(test)]
mod tests;

pub use apply::apply;
pub use calculate::{CONFIG_TRUTH, float_value, number_of};
pub use decode::{Listed, decode};
pub use entry::{Entry, ResultKind, Task, UsedSetting, abort};
pub use formula::{Formula, FormulaError};
pub use path::{Library, Path};
pub use pattern::Pattern;
