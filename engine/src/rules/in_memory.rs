//! The whole language over text in memory, for benchmarks, fuzz targets and tests.

use std::collections::BTreeMap;

pub use super::router::{PackFacts, Router};
pub use super::rule::Routed;
use super::tags::{Direction, Style};
use crate::Result;

const FILE: &str = "rules.ini";
/// Version 5.3.2, in which a path exists if its length is even.
const SURROUNDINGS: PackFacts =
    PackFacts { version: Some([5, 3, 2]), target_exists: &|path| path.len().is_multiple_of(2), defines: &[] };

/// Parses `ini`, resolves its variables and builds its scopes.
pub fn router(ini: &str) -> Result<Router> {
    Router::for_pack(&[(FILE, ini)], &SURROUNDINGS, &mut Vec::new())
}

/// The resolved variables of `ini`.
pub fn variables(ini: &str) -> Result<BTreeMap<String, String>> {
    SURROUNDINGS.with_config(&[(FILE, ini)], &mut Vec::new(), |config, _| Ok(config.variables.values()))
}

/// Converts the tags of a plugin named `Mill` whose config is `ini`.
pub fn retag(ini: &str, direction: Direction, code: &str) -> Result<String> {
    SURROUNDINGS.with_config(&[(FILE, ini)], &mut Vec::new(), |config, context| {
        Style::new("Mill", &config.variables, context)?.convert(direction, code, context)
    })
}
