//! What the star in a code stands for. Each distinct wildcard is searched once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use ahash::AHashMap;
use regex::RegexBuilder;

use super::facts::Source;
use crate::registry::{Class, Entry, Registry, split_code};

/// In bytes of its compiled form.
const LARGEST_EXPRESSION: usize = 1 << 20;
/// Sorting the codes costs about as much as looking at each this often.
const SCANS_PER_SORT: usize = 32;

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
    /// How many codes of each class the searches have looked at.
    scanned: [AtomicUsize; 3],
    by_end: [OnceLock<Vec<Entry<'a>>>; 3],
}

impl<'a> Capture<'a> {
    pub fn new(text: &'a str, entry: Entry) -> Self {
        Self { text, source: Source { type_index: entry.type_index, variant: entry.variant } }
    }
}

impl<'r, 'a> Wildcards<'r, 'a> {
    pub fn new(registry: &'r Registry<'a>) -> Self {
        Self {
            registry,
            known: RwLock::default(),
            domains: Default::default(),
            scanned: Default::default(),
            by_end: Default::default(),
        }
    }

    /// The codes whose path starts with `start`. The domain may be `*`.
    fn starting_with(&self, class: Class, domain: &str, start: &str) -> impl Iterator<Item = Entry<'a>> {
        self.ranges(class, domain, start).into_iter().flatten().copied()
    }

    fn ranges(&self, class: Class, domain: &str, start: &str) -> Vec<&[Entry<'a>]> {
        let range = |domain: &str| self.registry.with_prefix(class, &[domain, ":", start].concat());
        match domain {
            "*" => self.domains(class).iter().map(|domain| range(domain)).collect(),
            _ => vec![range(domain)],
        }
    }

    /// The codes that have the start, or else those that have the end if they are fewer. Codes are sorted by their ends
    /// only once the searches by start have cost about as much as that.
    fn candidates(&self, class: Class, domain: &str, start: &str, end: &str) -> Vec<&[Entry<'a>]> {
        let by_start = self.ranges(class, domain, start);
        let count: usize = by_start.iter().map(|range| range.len()).sum();
        let entries = self.registry.entries(class);
        if end.is_empty() || self.scanned[class as usize].fetch_add(count, Relaxed) < entries.len() * SCANS_PER_SORT {
            return by_start;
        }
        let backwards = |text: &'a str| text.bytes().rev();
        let sorted = self.by_end[class as usize].get_or_init(|| {
            let mut sorted = entries.to_vec();
            sorted.sort_unstable_by(|a, b| backwards(a.code).cmp(backwards(b.code)));
            sorted
        });
        let rest = &sorted[sorted.partition_point(|entry| backwards(entry.code).lt(end.bytes().rev()))..];
        let by_end = &rest[..rest.partition_point(|entry| entry.code.ends_with(end))];
        if by_end.len() < count { vec![by_end] } else { by_start }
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
            let last = end.rsplit('*').next().unwrap_or_default();
            let capture = |entry: &Entry<'a>| {
                let (its_domain, path) = entry.code.ends_with(last).then(|| split_code(entry.code))?;
                let rest = path.strip_prefix(start).filter(|_| domain == "*" || domain == its_domain)?;
                let text = ends_like(rest, end).then(|| rest.get(..rest.len().saturating_sub(end.len())))??;
                Some(Capture::new(text, *entry))
            };
            let candidates = self.candidates(class, domain, start, last);
            let mut captures: Vec<_> = candidates.into_iter().flatten().filter_map(capture).collect();
            captures.sort_unstable_by_key(|capture| (capture.text, capture.source));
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
