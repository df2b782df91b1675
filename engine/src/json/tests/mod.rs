mod errors;
pub(crate) mod generate;
mod properties;
mod reading;
mod recorded;
mod writing;

use bumpalo::Bump;

use super::{Dialect, SyntaxError, parse};

/// The text as compact, strict JSON.
fn strict(text: &str, dialect: Dialect) -> Result<String, SyntaxError> {
    parse(&Bump::new(), text, dialect).map(|document| document.root.to_string())
}
