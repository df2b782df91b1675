//! Bounds the memory of the files that stay parsed for as long as a pack is open: patch files, and type files.

use std::sync::Mutex;

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::json;

const MAX_TEXT: usize = 512 << 20;
const MAX_VALUES: usize = 10_000_000;
const MAX_ENTRIES: usize = 250_000;

#[derive(Default)]
pub struct Budget(Mutex<Spent>);

#[derive(Default)]
struct Spent {
    text: usize,
    values: usize,
    entries: usize,
    /// The size and name of the largest file.
    largest: (usize, String),
}

impl Budget {
    /// Counts a text that is about to be parsed.
    pub fn spend_text(&self, text: &str, name: impl FnOnce() -> String) {
        // A file with too many is refused before it is parsed.
        let values = Some(json::most_values(text)).filter(|&values| values <= json::MAX_VALUES).unwrap_or(0);
        let Ok(mut spent) = self.0.lock() else { return };
        spent.text += text.len();
        spent.values += values;
        if text.len() > spent.largest.0 {
            spent.largest = (text.len(), name());
        }
    }

    pub fn spend_entries(&self, entries: usize) {
        if let Ok(mut spent) = self.0.lock() {
            spent.entries += entries;
        }
    }

    pub fn check(&self) -> Result<(), Box<Diagnostic>> {
        let Ok(spent) = self.0.lock() else { return Ok(()) };
        let limit = match *spent {
            Spent { text, .. } if text > MAX_TEXT => format!("{} MiB of text", MAX_TEXT >> 20),
            Spent { values, .. } if values > MAX_VALUES => format!("{MAX_VALUES} values"),
            Spent { entries, .. } if entries > MAX_ENTRIES => format!("{MAX_ENTRIES} patches"),
            _ => return Ok(()),
        };
        let message = format!("the pack's patch and type files hold more than the limit of {limit}");
        let help = "take out the mod that has this file, which is the largest that was read";
        Err(Box::new(Diagnostic::error(Code::Limit, message).at(Location::file(&spent.largest.1)).with_help(help)))
    }
}
