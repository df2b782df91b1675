//! Codes such as `game:plank-oak`, and the three namespaces that hold them.

use std::fmt;

use serde::Serialize;

/// What kind of thing a code names. Each class has its own codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Defined under `blocktypes/`.
    Block,
    /// Defined under `itemtypes/`.
    Item,
    /// Defined under `entities/`.
    Entity,
}

impl Class {
    pub(crate) const ALL: [Self; 3] = [Self::Block, Self::Item, Self::Entity];

    /// `block`, `item` or `entity`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Item => "item",
            Self::Entity => "entity",
        }
    }

    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Block => "blocktypes",
            Self::Item => "itemtypes",
            Self::Entity => "entities",
        }
    }

    /// The codes that the game has without any file.
    pub(super) fn built_in(self) -> &'static [&'static str] {
        match self {
            Self::Block => &["game:air", "game:mantle"],
            Self::Item => &["game:air"],
            Self::Entity => &[],
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Reads `text` as the game reads a code: in lower case, and in `default_domain` unless it names a domain.
pub fn full_code(text: &str, default_domain: &str) -> String {
    let mut code = String::with_capacity(default_domain.len() + 1 + text.len());
    write_full_code(text, default_domain, &mut code);
    code
}

/// As [`full_code`], in place of what `code` held.
pub fn write_full_code(text: &str, default_domain: &str, code: &mut String) {
    code.clear();
    if !text.as_bytes().contains(&b':') {
        code.push_str(default_domain);
        code.push(':');
    }
    code.push_str(text);
    if code.is_ascii() {
        code.make_ascii_lowercase();
    } else {
        *code = code.to_lowercase();
    }
}

/// The domain and the path of a code or an asset's name.
pub fn split_code(code: &str) -> (&str, &str) {
    match code.bytes().position(|byte| byte == b':') {
        Some(colon) => (&code[..colon], &code[colon + 1..]),
        None => ("game", code),
    }
}
