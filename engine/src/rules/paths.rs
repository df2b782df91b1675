//! Paths as text with `/`, worked out without asking the file system.

use std::borrow::Cow;

use super::origin::quoted;

/// Where targets start from, and what they may not leave.
#[derive(Clone, Debug)]
pub enum Bounds {
    /// Targets are relative to the top of a pack's output.
    Output,
    /// Targets are absolute or relative to the source folder, and are given relative to the root.
    Engine {
        /// Absolute and normalised.
        root: String,
        /// Relative to `root`.
        source: String,
    },
}

impl Bounds {
    /// The target of a file that keeps its path.
    pub fn unmoved<'p>(&self, path: &'p str) -> Cow<'p, str> {
        match self {
            Self::Output => path.into(),
            Self::Engine { source, .. } => join(source, path).into(),
        }
    }

    /// `path`, normalised and relative to the top. `None` if it lies outside.
    pub fn place(&self, path: &str) -> Option<String> {
        let Self::Engine { root, source } = self else {
            let placed = normal_parts(path).filter(|_| !is_absolute(path))?.join("/");
            return (!is_absolute(&placed)).then_some(placed);
        };
        let absolute = if is_absolute(path) { path.into() } else { format!("{root}/{source}/{path}") };
        let (parts, root) = (normal_parts(&absolute)?, normal_parts(root)?);
        let (start, inside) = parts.split_at_checked(root.len())?;
        let is_same = |(a, b): (&&str, &&str)| a == b || (cfg!(windows) && a.eq_ignore_ascii_case(b));
        let placed = inside.join("/");
        (start.iter().zip(&root).all(is_same) && !is_absolute(&placed)).then_some(placed)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Output => "the output".to_owned(),
            Self::Engine { root, .. } => format!("the root {}", quoted(root)),
        }
    }

    pub fn help(&self) -> &'static str {
        match self {
            Self::Output => "give `RemapTarget` as a path from the top of the output, such as `assets/game/textures`",
            Self::Engine { .. } => "keep `RemapTarget` inside the folder that holds the engine",
        }
    }
}

pub fn join(folder: &str, rest: &str) -> String {
    let separator = if folder.is_empty() || rest.is_empty() { "" } else { "/" };
    [folder, separator, rest].concat()
}

/// A drive letter counts on every platform, so that a config means the same everywhere.
fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

/// The parts of a path once `.` and `..` are worked out. `None` if it climbs above its start.
fn normal_parts(path: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts)
}
