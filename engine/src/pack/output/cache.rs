//! What a build remembers so that the next can skip work. Losing it costs only time.
//!
//! The file is a digest of the rest, then a digest of the program that wrote it, then [`Cache`] in postcard's
//! encoding. Another build of packmill may make other results from the same input, so it never trusts the file.

use std::fs;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folder::{Delivery, OutputFolder, Written};
use super::writes;
use crate::diagnostic::{Cause, Code, Diagnostic, Excerpt, Facts, Location, Related, Result, Severity};
use crate::pack::report::Tally;
use crate::pack::source::{Digest, Seen, Stamp, digest};
use crate::pack::{Loader, Report, Side, Summary};

const DIGEST_SIZE: usize = size_of::<Digest>();
/// In bytes, with its share of the report. A buffer that grows by doubling would touch thrice the memory.
const USUAL_ITEM_SIZE: usize = 256;

#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    /// A digest of the pack's and the build's options.
    settings: Digest,
    pub seen: Vec<Seen>,
    pub records: Vec<Record>,
    report: Option<StoredReport>,
}

/// One job of the build.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// The output path.
    pub path: String,
    pub source: Digest,
    pub chain: Digest,
    /// `None` if the job must run each time, to repeat its problems.
    pub tally: Option<Tally>,
    /// `None` if it wrote nothing.
    pub output: Option<Written>,
}

impl OutputFolder {
    /// `None` if there is none, or it is damaged, or another packmill wrote it.
    pub fn load_cache(&mut self) -> Option<Cache> {
        self.cache_time = Stamp::of(&fs::metadata(self.cache_file()).ok()?).latest();
        Cache::decode(&fs::read(self.cache_file()).ok()?)
    }

    pub fn save_cache(&self, cache: &Cache) -> Result<()> {
        writes::remove_file(&self.cache_file())?;
        writes::create(&self.cache_file(), &cache.encode()).map(drop)
    }
}

impl Cache {
    /// `records` and `deliveries` are both sorted by path.
    pub fn new<'d>(
        settings: Digest,
        seen: Vec<Seen>,
        mut records: Vec<Record>,
        deliveries: &[Delivery],
        summary: &Summary,
        diagnostics: impl Iterator<Item = &'d Diagnostic>,
    ) -> Self {
        let mut deliveries = deliveries.iter().peekable();
        for record in &mut records {
            record.output = deliveries.next_if(|delivery| delivery.path == record.path).map(|delivery| delivery.file);
        }
        let Summary { applied, failed, skipped, loader, side, .. } = *summary;
        let diagnostics = diagnostics.map(store).collect();
        let report = StoredReport { applied, failed, skipped, loader, side, mods: summary.mods.clone(), diagnostics };
        Self { settings, seen, records, report: Some(report) }
    }

    fn encode(&self) -> Vec<u8> {
        let mut header = Vec::with_capacity(USUAL_ITEM_SIZE * (self.seen.len() + self.records.len()));
        header.extend([[0; DIGEST_SIZE], program().to_le_bytes()].as_flattened());
        // Only a path that is not Unicode cannot be encoded; the next build is then a full one.
        let Ok(mut bytes) = postcard::to_extend(self, header) else { return Vec::new() };
        let (checksum, rest) = bytes.split_at_mut(DIGEST_SIZE);
        checksum.copy_from_slice(&digest(rest).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (checksum, rest) = bytes.split_first_chunk()?;
        let body = rest.strip_prefix(&program().to_le_bytes()).filter(|_| *checksum == digest(rest).to_le_bytes())?;
        postcard::from_bytes(body).ok()
    }

    /// The last build's report, if no option, no input and no output has changed since.
    pub fn report_if_fresh(&mut self, settings: Digest, folder: &OutputFolder) -> Option<Report> {
        let is_intact = |record: &Record| {
            record.output.is_none_or(|file| {
                folder.inspect(&record.path, Some(file)).is_ok_and(|present| present.digest() == Some(file.digest))
            })
        };
        // The file that was edited last is the likeliest to have been edited again.
        let newest = self.seen.iter().max_by_key(|seen| seen.latest_change());
        let is_fresh = self.settings == settings
            && newest.is_none_or(Seen::holds)
            && self.seen.par_iter().all(Seen::holds)
            && self.records.par_iter().all(is_intact);
        let StoredReport { applied, failed, skipped, loader, side, mods, diagnostics } =
            self.report.take_if(|_| is_fresh)?;
        let unchanged = self.records.iter().filter(|record| record.output.is_some()).count();
        let summary = Summary { applied, failed, skipped, written: 0, unchanged, removed: 0, loader, side, mods };
        Some(Report { diagnostics: diagnostics.into_iter().map(restore).collect(), summary })
    }
}

/// The sources tell two wheels of one version apart, which Python's executable cannot.
fn program() -> Digest {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok().map(|metadata| Stamp::of(&metadata));
    digest(format!("{} {executable:?}", env!("PACKMILL_SOURCE_DIGEST")).as_bytes())
}

// The public types serialise as the JSON output, which leaves fields out; these keep everything.

#[derive(Serialize, Deserialize)]
struct StoredReport {
    applied: usize,
    failed: usize,
    skipped: usize,
    loader: Loader,
    side: Side,
    mods: Vec<String>,
    diagnostics: Vec<StoredDiagnostic>,
}

#[derive(Serialize, Deserialize)]
struct StoredDiagnostic {
    severity: Severity,
    code: Code,
    help: Option<String>,
    target: Option<String>,
    cause: Option<Cause>,
    facts: Box<Facts>,
    party: StoredParty,
    related: Vec<StoredParty>,
}

#[derive(Serialize, Deserialize)]
struct StoredParty {
    message: String,
    mod_id: Option<String>,
    location: Option<StoredLocation>,
}

#[derive(Serialize, Deserialize)]
struct StoredLocation {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    excerpt: Option<(String, Range<usize>)>,
    span: Option<Range<usize>>,
}

fn store(diagnostic: &Diagnostic) -> StoredDiagnostic {
    let Diagnostic { severity, code, message, help, mod_id, location, target, cause, facts, related, .. } =
        diagnostic.clone();
    let party = |Related { message, mod_id, location }| {
        let place = |Location { file, line, column, excerpt, span }| StoredLocation {
            file,
            line,
            column,
            excerpt: excerpt.map(|Excerpt { text, span }| (text, span)),
            span,
        };
        StoredParty { message, mod_id, location: location.map(place) }
    };
    let related = related.into_iter().map(party).collect();
    StoredDiagnostic {
        severity,
        code,
        help,
        target,
        cause,
        facts,
        party: party(Related { message, mod_id, location }),
        related,
    }
}

fn restore(stored: StoredDiagnostic) -> Diagnostic {
    let StoredDiagnostic { severity, code, help, target, cause, facts, party: first, related } = stored;
    let party = |StoredParty { message, mod_id, location }| {
        let place = |StoredLocation { file, line, column, excerpt, span }| Location {
            file,
            line,
            column,
            excerpt: excerpt.map(|(text, span)| Excerpt { text, span }),
            span,
        };
        Related { message, mod_id, location: location.map(place) }
    };
    let Related { message, mod_id, location } = party(first);
    Diagnostic {
        severity,
        code,
        message,
        help,
        mod_id,
        location,
        target,
        cause,
        facts,
        related: related.into_iter().map(party).collect(),
        fix: None,
    }
}
