//! One job for each schematic. As in the game's log, its unknown blocks are one finding and its items another.

use ahash::AHashSet;
use bumpalo::Bump;

use super::gathered::{self, Gathered, each};
use crate::check::searches::Searches;
use crate::diagnostic::SourceText;
use crate::json::Step;
use crate::pack::documents::{Documents, Reading};
use crate::pack::mods::Version;
use crate::pack::plan::{Asset, FileKey};
use crate::registry::references::{ClassField, Miss, Remaps, Schematic, Unknown, Usage, Wanted};
use crate::registry::{Class, Place, Registry, full_code, write_full_code};

/// More than an excerpt shows after the text at fault.
const BYTES_AFTER_CODE: usize = 1024;

/// `in_structures` are the schematics that world generation names.
pub fn gather<'a>(
    documents: Documents<'a>,
    registry: &Registry<'a>,
    searches: &Searches,
    in_structures: &AHashSet<FileKey>,
) -> Gathered<'a> {
    let remaps = &gathered::remaps(documents);
    let others = searches.files(&[gathered::REMAPS]);
    let versions = remaps.versions.iter().map(|version| Version::parse(version.trim_start_matches('v'))).collect();
    let jobs = Jobs { documents, registry, remaps, versions };
    each(&documents.below("worldgen/schematics/"), |&asset, scratch| {
        let is_named = in_structures.contains(&FileKey::of(asset.file));
        let usage = if is_named { Usage::Schematic } else { Usage::LooseSchematic };
        searches.of_file(asset, others, || jobs.run(asset, usage, scratch).unwrap_or_default())
    })
}

struct Jobs<'r, 'a> {
    documents: Documents<'a>,
    registry: &'r Registry<'a>,
    remaps: &'r Remaps<'r>,
    /// Of each list of remaps.
    versions: Vec<Version>,
}

impl<'a> Jobs<'_, 'a> {
    fn remapped(&self, saved_by: Option<&str>, class: Class, code: &str) -> Option<String> {
        self.remaps.in_schematic(class, code, |list| self.versions[list] > Version::parse(saved_by.unwrap_or("0")))
    }

    /// `None` if the file cannot be read, which is reported with the other assets of its category.
    fn run(&self, asset: Asset<'a>, usage: Usage, scratch: &Bump) -> Option<Gathered<'a>> {
        let plan = self.documents.plan;
        let catalog = &plan.workspace.catalog;
        let mut code = String::new();
        let mut is_known = |saved_by: Option<&str>, class, written: &str| {
            write_full_code(written, "game", &mut code);
            self.registry.contains(class, self.remapped(saved_by, class, &code).as_ref().unwrap_or(&code))
        };
        let (schematic, saved_text) = if plan.edits_on(asset.file).is_empty() {
            let text = catalog.read(asset.file, scratch).ok()?.text(scratch);
            (Schematic::scan(scratch, text, &mut is_known).ok()?, Some(text))
        } else {
            let root = self.documents.read(asset, scratch, Reading::Usual).ok()?.root;
            (Schematic::of_tree(root, &mut is_known), None)
        };
        let mut gathered = Gathered::default();
        for codes in schematic.unknown.chunk_by(|a, b| a.class == b.class) {
            let class = codes[0].class;
            let looked_up = |written| {
                let code = full_code(written, "game");
                self.remapped(schematic.game_version, class, &code).unwrap_or(code)
            };
            let unknown: Vec<_> =
                codes.iter().map(|one| Unknown { code: looked_up(one.written), source: None }).collect();
            let (_, first) = unknown.iter().zip(codes).min_by_key(|(unknown, _)| *unknown)?;
            let steps = [first.table, first.id].map(|key| Step::Key(&*plan.workspace.arena().alloc_str(key)));
            let place = Place { asset: self.documents.name(asset), steps: steps.into() };
            // A replay would parse all the numbers.
            if let Some(text) = saved_text
                && let Some(span) = SourceText::new(text).span_of(first.written)
            {
                let start = SourceText::new(&text[..text.floor_char_boundary(span.end + BYTES_AFTER_CODE)]);
                let with_quotes = span.start - 1..span.end + 1;
                gathered
                    .locations
                    .insert(place.clone(), start.locate(catalog.display(&asset.file.supply), with_quotes));
            }
            gathered.facts.misses.push(Miss {
                place,
                written: first.written.to_owned(),
                usage,
                wanted: Wanted::Code(class),
                class_field: ClassField::Fixed,
                unknown,
                is_partial: false,
            });
        }
        Some(gathered)
    }
}
