mod generate;
mod limits;
mod patterns;
mod properties;
mod recorded;

use bumpalo::Bump;

use super::{JPath, QueryError};
use crate::json::tests::generate as json_generate;
use crate::json::{Dialect, parse, spell_pointer};

fn run(query: &str, document: &str) -> Result<Vec<String>, QueryError> {
    let arena = Bump::new();
    let root = parse(&arena, document, Dialect::Game).unwrap().root;
    let matches = JPath::compile(query)?.select(&root)?;
    Ok((0..matches.len()).map(|index| spell_pointer(&matches.steps(index))).collect())
}
