//! Reads old section titles and keys under their new names.

use std::sync::Arc;

use ahash::AHashMap;

use super::context::Context;
use super::ini::{Entry, Section};
use super::origin::{Origin, quoted};
use crate::diagnostic::Code;
use crate::{Diagnostic, Result};

/// The entries of `ConfigRedirects.ini`.
#[derive(Default)]
pub struct Redirects {
    titles: AHashMap<String, Entry>,
    /// By section title, then by key in lower case.
    keys: AHashMap<Arc<str>, AHashMap<String, Entry>>,
}

impl Redirects {
    pub fn new(sections: Vec<Section>) -> Result<Self> {
        let mut redirects = Self::default();
        for Section { title, entries, .. } in sections {
            let renames_titles = title.eq_ignore_ascii_case("SectionNameRemap");
            let table = if renames_titles { &mut redirects.titles } else { redirects.keys.entry(title).or_default() };
            for entry in entries {
                let old = if renames_titles { entry.key.clone() } else { entry.key.to_lowercase() };
                let location = entry.origin.locate(&entry.key);
                if let Some(first) = table.insert(old, entry) {
                    let message = format!("{} is redirected twice", quoted(&first.key));
                    let twice =
                        Diagnostic::error(Code::DuplicateRedirect, message).at(location).with_help("remove one");
                    return Err(twice.with_related("first here", None, Some(first.origin.locate(&first.key))).into());
                }
            }
        }
        Ok(redirects)
    }

    pub fn apply(&self, sections: Vec<Section>, context: &mut Context) -> Result<Vec<Section>> {
        let mut result = Vec::new();
        for Section { mut title, origin, entries } in sections {
            if let Some(redirect) = self.titles.get(&*title) {
                report(&title, &redirect.value, &origin, context)?;
                title = redirect.value.as_str().into();
            }
            let keys = self.keys.get(&title);
            let mut current = Section { title, origin, entries: Vec::new() };
            for mut entry in entries {
                let Some(redirect) = keys.and_then(|keys| keys.get(&entry.key.to_lowercase())) else {
                    current.entries.push(entry);
                    continue;
                };
                report(&entry.key, &redirect.value, &entry.origin, context)?;
                let Some((other_title, key)) = redirect.value.split_once(':') else {
                    current.entries.push(Entry { key: redirect.value.clone(), ..entry });
                    continue;
                };
                // The section is cut in two around the entry that leaves it, to keep the reading order.
                key.clone_into(&mut entry.key);
                let before = std::mem::take(&mut current.entries);
                result.push(Section { entries: before, ..current.clone() });
                result.push(Section { title: other_title.into(), origin: entry.origin.clone(), entries: vec![entry] });
            }
            result.push(current);
        }
        Ok(result)
    }
}

fn report(old: &str, new: &str, origin: &Origin, context: &mut Context) -> Result<()> {
    context.warn(Code::Redirected, origin, old, || {
        (format!("{} is an old name, read as {}", quoted(old), quoted(new)), "use the new name".into())
    });
    context.spend(new.len(), origin)
}
