//! What the star in a code stands for. Each distinct wildcard is searched once.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use ahash::AHashMap;
use regex::RegexBuilder;

use super::facts::Source;
use crate::registry::{Class, Entry, Registry, split_code};

/// In bytes of its compiled form.
const LARGEST_EXPRESSION: usize = 1 << 20;

/// The text that a wildcard or a placeholder takes from a registered code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Capture<'a> {
    pub text: &'a str,
    pub source: Source,
}

type Captures<'a> = Arc<[Capture<'a>]>;

/// The registry, and the searches that were made in it.
pub struct Wildcards<'r, 'a> {
    pub registry: &'r Registry<'a>,
    known: RwLock<AHashMap<(Class, String), Captures<'a>>>,
    domains: [OnceLock<Vec<&'a str>>; 3],
}

impl<'a> Capture<'a> {
    pub fn new(text: &'a str, entry: Entry) -> Self {
        Self { text, source: Source { type_index: entry.type_index, variant: entry.variant } }
    }
}

impl<'r, 'a> Wildcards<'r, 'a> {
    pub fn new(registry: &'r Registry<'a>) -> Self {
        Self { registry, known: RwLock::default(), domains: Default::default() }
    }

    /// The codes whose path starts with `start`. The domain may be `*`.
    fn starting_with(&self, class: Class, domain: &str, start: &str) -> impl Iterator<Item = Entry<'a>> {
        let range = |domain: &str| self.registry.with_prefix(class, &[domain, ":", start].concat());
        let ranges: Vec<_> = match domain {
            "*" => self.domains(class).iter().map(|domain| range(domain)).collect(),
            _ => vec![range(domain)],
        };
        ranges.into_iter().flatten().copied()
    }

    fn domains(&self, class: Class) -> &[&'a str] {
        self.domains[class as usize].get_or_init(|| {
            let mut domains: Vec<_> =
                self.registry.sorted(class).iter().map(|entry| split_code(entry.code).0).collect();
            domains.dedup();
            domains
        })
    }

    /// The distinct texts under the star of a full code. With several stars, the game takes what lies between the text
    /// before the first and as many characters as follow it.
    pub(super) fn captures(&self, class: Class, code: &str) -> Captures<'a> {
        self.remembered(class, code, || {
            let (domain, path) = split_code(code);
            let (start, end) = path.split_once('*').unwrap_or((path, ""));
            let capture = |entry: Entry<'a>| {
                let rest = &split_code(entry.code).1[start.len()..];
                let text = ends_like(rest, end).then(|| rest.get(..rest.len().saturating_sub(end.len())))??;
                Some(Capture::new(text, entry))
            };
            let mut captures: Vec<_> = self.starting_with(class, domain, start).filter_map(capture).collect();
            captures.sort_by_key(|capture| capture.text);
            captures.dedup_by_key(|capture| capture.text);
            captures
        })
    }

    /// For each code whose path starts with `start` and matches a regular expression, the text of each group in turn.
    pub(super) fn groups(&self, class: Class, domain: &str, start: &str, expression: &str) -> Captures<'a> {
        // No code has a capital in its domain, so the key is no wildcard's.
        self.remembered(class, &format!("R{domain}:{expression}"), || {
            let Ok(expression) = RegexBuilder::new(expression).size_limit(LARGEST_EXPRESSION).build() else {
                return Vec::new();
            };
            let mut groups = expression.capture_locations();
            let mut captures = Vec::new();
            for entry in self.starting_with(class, domain, start) {
                let path = split_code(entry.code).1;
                if expression.captures_read(&mut groups, path).is_some() {
                    let spans = (1..groups.len()).map(|group| groups.get(group).unwrap_or_default());
                    captures.extend(spans.map(|(start, end)| Capture::new(&path[start..end], entry)));
                }
            }
            captures
        })
    }

    fn remembered(&self, class: Class, key: &str, search: impl FnOnce() -> Vec<Capture<'a>>) -> Captures<'a> {
        let key = (class, key.to_owned());
        if let Some(known) = self.known.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Arc::clone(known);
        }
        let captures = Captures::from(search());
        self.known.write().unwrap_or_else(PoisonError::into_inner).insert(key, Arc::clone(&captures));
        captures
    }

    /// Whether a full code, with or without stars, matches anything.
    pub(super) fn exists(&self, class: Class, code: &str) -> bool {
        let (domain, path) = split_code(code);
        match (path.strip_suffix('*').filter(|start| !start.contains('*')), path.contains('*')) {
            (Some(start), _) => self.starting_with(class, domain, start).next().is_some(),
            (None, true) => !self.captures(class, code).is_empty(),
            (None, false) if domain == "*" => {
                self.starting_with(class, domain, path).any(|entry| split_code(entry.code).1 == path)
            }
            (None, false) => self.registry.contains(class, code),
        }
    }
}

/// Whether `text` is anything followed by `end`, in which each `*` is any run.
fn ends_like(text: &str, end: &str) -> bool {
    let mut parts = end.rsplit('*');
    let before_last = text.strip_suffix(parts.next().unwrap_or_default());
    before_last.and_then(|rest| parts.try_fold(rest, |rest, part| Some(&rest[..rest.rfind(part)?]))).is_some()
}
