//! Words for what a client cannot draw or name.

use std::collections::BTreeSet;

use super::gaps::{Assets, Gap};
use super::inventory::{Guess, Inventory};
use super::looks::Lack;
use super::names::key_prefix;
use crate::check::content::authors::{Authors, Culprit};
use crate::check::content::unknown::{quoted, replace, some_codes, some_of, underlines};
use crate::check::known_mods::is_base;
use crate::diagnostic::{Applicability, Code, Diagnostic, Severity};
use crate::pack::documents::Documents;
use crate::registry::{Class, Place, split_code};

/// The other mods that one finding names.
const MODS_NAMED: usize = 3;

pub struct Describer<'d, 'a> {
    assets: &'d Assets<'a>,
    of_types: Authors<'a>,
    of_shapes: Authors<'a>,
}

impl<'d, 'a> Describer<'d, 'a> {
    pub fn new(server: Documents<'a>, assets: &'d Assets<'a>) -> Self {
        Self { assets, of_types: Authors::new(server), of_shapes: Authors::new(assets.documents) }
    }

    pub fn finding(&mut self, place: &Place<'a>, lack: Lack, mut gap: Gap<'a>) -> Diagnostic {
        gap.codes.sort_by_key(|(class, _)| *class);
        let is_in_shape = split_code(place.asset).1.starts_with("shapes/");
        let authors = if is_in_shape { &mut self.of_shapes } else { &mut self.of_types };
        let mut finding = authors.blame(place, describe(lack, &gap, self.assets));
        finding = match lack {
            Lack::Shape => advise(finding, &gap, &self.assets.shapes.inventory),
            Lack::Texture => advise(finding, &gap, &self.assets.textures),
            Lack::Mapping | Lack::Name => finding,
        };
        let writer = finding.mod_id.clone().unwrap_or_default();
        for (state, Culprit { mod_id, location }) in self.adders(&gap, &writer) {
            if is_base(&writer) && finding.facts.other_mod.is_none() {
                finding = finding.with_other_mod(mod_id);
            }
            finding = finding.with_related(format!("this adds the variant `{state}`"), Some(mod_id), Some(location));
        }
        // Only its makers can mend what the game's own files lack.
        let is_the_games_own = is_base(&writer) && finding.facts.other_mod.is_none();
        let is_invisible = lack == Lack::Shape && gap.codes[0].0 == Class::Entity;
        if !gap.is_sure || is_the_games_own {
            finding.severity = Severity::Note;
        } else if is_invisible
            && gap.names.iter().any(|name| self.assets.domains.code_mod(split_code(name).0).is_none())
        {
            finding.severity = Severity::Error;
        }
        finding
    }

    /// The other mods that added states for which the reference fails.
    fn adders(&mut self, gap: &Gap<'a>, writer: &str) -> Vec<(&'a str, Culprit<'a>)> {
        let mut adders: Vec<(_, Culprit)> = Vec::new();
        for (state, place) in &gap.states {
            let is_new = |one: &Culprit| adders.iter().all(|(_, known)| known.mod_id != one.mod_id);
            let adder =
                self.of_types.writer(place).filter(|one| one.mod_id != writer && !is_base(one.mod_id) && is_new(one));
            adders.extend(adder.map(|adder| (*state, adder)));
        }
        adders.truncate(MODS_NAMED);
        adders
    }
}

fn describe(lack: Lack, gap: &Gap, assets: &Assets) -> Diagnostic {
    let (class, first) = gap.codes[0];
    let codes: Vec<_> = gap.codes.iter().map(|(_, code)| *code).collect();
    let users = some_codes(class, &codes);
    let names = some_of(gap.names.iter().map(String::as_str));
    let (plural, exist) = if gap.names.len() == 1 { ("", "does not exist") } else { ("s", "do not exist") };
    let will = if gap.is_sure { "will" } else { "may" };
    let finding = match lack {
        Lack::Shape => {
            let effect = if class == Class::Entity { "be invisible" } else { "be drawn as a placeholder" };
            Diagnostic::warning(
                Code::MissingShape,
                format!("the shape{plural} {names} {exist}, so {users} {will} {effect}"),
            )
        }
        Lack::Texture => {
            let message = format!("the texture{plural} {names} {exist}, so {users} {will} show a placeholder");
            Diagnostic::warning(Code::MissingTexture, message)
        }
        Lack::Mapping => {
            let shapes = some_of(gap.shapes.iter().map(|&at| assets.shapes.inventory.assets[at].0.as_str()));
            let message =
                format!("nothing gives a texture for {names} in {shapes}, so {users} {will} show a placeholder");
            let key = gap.names.first().map_or("", |key| &key[1..]);
            Diagnostic::warning(Code::MissingTexture, message)
                .with_help(format!("add `{key}` to the `textures` of the type or of the shape, or disable those faces"))
        }
        Lack::Name => {
            let (domain, path) = split_code(first);
            let key = format!("{}{path}", key_prefix(class));
            let message = format!("there is no English name for {users}, so players {will} read `{domain}:{key}`");
            Diagnostic::warning(Code::MissingName, message)
                .with_help(format!("add \"{key}\" to assets/{domain}/lang/en.json; a key may end in `*`"))
        }
    };
    finding.with_codes(codes)
}

/// Adds the likely cure for a missing file.
fn advise(mut finding: Diagnostic, gap: &Gap, inventory: &Inventory) -> Diagnostic {
    let name = gap.names.first().map_or("", String::as_str);
    let (domain, path) = split_code(name);
    let is_in_game = |name: &String| inventory.has(&format!("game:{}", split_code(name).1));
    // A text with placeholders stands for other names too.
    let as_guess = |meant: &str| (!gap.written.contains('{')).then(|| (meant.to_owned(), Applicability::Unsafe));
    let (help, cure) = if path.contains('{') {
        ("no variant group has the name in braces; check its spelling and case".to_owned(), None)
    } else if gap.names.iter().all(is_in_game) {
        let meant = format!("game:{}", split_code(&gap.written).1);
        (format!("the game has it: write `{meant}`"), Some((meant, Applicability::Safe)))
    } else {
        match inventory.guess(name) {
            Some(Guess::Near(meant)) => (format!("did you mean `{meant}`?"), as_guess(meant)),
            Some(Guess::Moved(meant)) => (format!("the only file of that name is `{meant}`"), as_guess(meant)),
            None => {
                let Inventory { folder, extension, .. } = inventory;
                (format!("add assets/{domain}/{folder}/{path}.{extension}, or correct the path"), None)
            }
        }
    };
    let span = finding.location.as_ref().filter(|at| underlines(at, &gap.written)).and_then(|at| at.span.clone());
    if let Some((span, (text, applicability))) = span.zip(cure).filter(|_| gap.is_sure) {
        finding.fix = Some(Box::new(replace(span, quoted(&text), applicability, format!("write `{text}`"))));
    }
    finding.with_help(help)
}

pub fn skipped(what: &str, domains: &BTreeSet<String>) -> Option<Diagnostic> {
    let names = some_of(domains.iter().map(String::as_str));
    let (which, has) = if domains.len() == 1 { ("domain", "has") } else { ("domains", "have") };
    let note =
        Diagnostic::note(Code::NotChecked, format!("{what} are not checked in the {which} {names}, which {has} none"));
    (!domains.is_empty()).then(|| note.with_help("if that is a server's copy, check the one that players have"))
}
