//! The files under `worldgen/`, but for schematics.

use ahash::AHashSet;

use super::facts::{Unknown, Usage, Wanted};
use super::fields::{Document, elements, field, text, text_field, text_list};
use super::wildcards::Capture;
use crate::json::Value;
use crate::registry::{Class, full_code, split_code};

const BLOCK: Wanted = Wanted::Code(Class::Block);
const TREE_BLOCKS: [&str; 8] = [
    "logBlockCode",
    "otherLogBlockCode",
    "leavesBlockCode",
    "topLeavesBlockCode",
    "leavesBranchyBlockCode",
    "vinesBlockCode",
    "vinesEndBlockCode",
    "mossDecorCode",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldFile {
    BlockPatches,
    Deposits,
    Tree,
    Strata,
    Structures,
    Villages,
}

/// What some files of world generation define for the others.
#[derive(Default)]
pub struct WorldNames {
    /// The values of `{rocktype}`.
    pub rocks: Vec<String>,
    /// The paths of their codes. `None` if the pack has no list of them.
    pub landforms: Option<AHashSet<String>>,
}

impl WorldFile {
    /// The kind of a path such as `worldgen/deposits/coal.json`.
    pub fn of(path: &str) -> Option<Self> {
        let rest = path.strip_prefix("worldgen/")?;
        Some(match rest.split_once('/').map_or(rest, |(folder, _)| folder) {
            "blockpatches" => Self::BlockPatches,
            "deposits" => Self::Deposits,
            "treegen" => Self::Tree,
            "rockstrata.json" => Self::Strata,
            "structures.json" | "storystructures.json" => Self::Structures,
            "story" if rest.ends_with("/structures.json") => Self::Structures,
            "villages.json" => Self::Villages,
            _ => return None,
        })
    }
}

impl WorldNames {
    pub fn read(strata: Option<&Value>, landforms: Option<&Value>) -> Self {
        let strata = strata.map_or(&[][..], |root| elements(root, "variants"));
        let rock = |stratum| Some(text_field(stratum, "blockcode")?.split('-').nth(1)?.to_lowercase());
        Self {
            rocks: strata.iter().filter_map(rock).collect(),
            landforms: landforms.map(|root| listed_codes(root).into_iter().collect()),
        }
    }
}

/// The lower-case path of every `code` in a value: the landforms or the states in a file or in a part of one.
pub fn listed_codes(value: &Value) -> Vec<String> {
    let mut codes = Vec::new();
    let mut waiting = vec![value];
    while let Some(value) = waiting.pop() {
        codes.extend(text_field(value, "code").map(|code| split_code(code).1.to_lowercase()));
        waiting.extend(value.as_array().unwrap_or_default());
        waiting.extend(["variants", "mutations"].into_iter().filter_map(|name| field(value, name)));
    }
    codes
}

pub fn world_file(document: &mut Document, kind: WorldFile, names: &WorldNames) {
    let root = document.root;
    let entries = root.as_array().unwrap_or_default();
    match kind {
        WorldFile::BlockPatches => {
            for code in entries.iter().flat_map(|patch| elements(patch, "blockCodes")) {
                block_patch(document, code, &names.rocks);
            }
        }
        WorldFile::Deposits => entries.iter().for_each(|entry| deposit(document, entry)),
        WorldFile::Tree => {
            let codes = TREE_BLOCKS.iter().filter_map(|name| field(field(root, "treeBlocks")?, name));
            codes.for_each(|code| block(document, code, Usage::Tree));
        }
        WorldFile::Strata => {
            let codes = elements(root, "variants").iter().filter_map(|stratum| field(stratum, "blockcode"));
            codes.for_each(|code| block(document, code, Usage::Stratum));
        }
        WorldFile::Structures => elements(root, "structures").iter().for_each(|one| structure(document, one, names)),
        WorldFile::Villages => elements(root, "villageTypes").iter().for_each(|one| structure(document, one, names)),
    }
}

fn block(document: &mut Document, at: &Value, usage: Usage) {
    let Some(written) = text(at) else { return };
    let code = full_code(written, document.domain());
    if !document.codes.exists(Class::Block, &code) {
        document.miss(at, usage, BLOCK, vec![Unknown { code, source: None }]);
    }
}

fn block_patch(document: &mut Document, at: &Value, rocks: &[String]) {
    let code = full_code(text(at).unwrap_or_default(), document.domain());
    if !code.contains("{rocktype}") {
        return block(document, at, if code.contains('*') { Usage::BlockPatchPattern } else { Usage::BlockPatch });
    }
    let codes = rocks.iter().map(|rock| code.replace("{rocktype}", rock));
    let unknown = codes.filter(|code| !document.codes.registry.contains(Class::Block, code));
    let unknown = unknown.map(|code| Unknown { code, source: None }).collect();
    if let Some(miss) = document.miss(at, Usage::BlockPatchPattern, BLOCK, unknown) {
        miss.is_partial = miss.unknown.len() < rocks.len();
    }
}

/// A deposit's generator may read a code with no domain as the file's or as the game's, so either will do.
fn deposit_codes(document: &Document, written: &str) -> [String; 2] {
    [document.domain(), "game"].map(|domain| full_code(written, domain))
}

fn deposit(document: &mut Document, entry: &Value) {
    let Some(host) = field(entry, "attributes").and_then(|attributes| field(attributes, "inblock")) else { return };
    let Some(at) = field(host, "code") else { return };
    let spellings = deposit_codes(document, text(at).unwrap_or_default());
    let Some(code) = spellings.iter().find(|code| document.codes.exists(Class::Block, code)) else {
        let [code, _] = spellings;
        document.miss(at, Usage::DepositHost, BLOCK, vec![Unknown { code, source: None }]);
        return;
    };
    let mut rocks = if code.contains('*') { document.codes.captures(Class::Block, code).to_vec() } else { Vec::new() };
    if let Some(allowed) = text_list(host, "allowedVariants").filter(|_| !rocks.is_empty()) {
        let allowed: AHashSet<_> = allowed.collect();
        rocks.retain(|rock| allowed.contains(rock.text));
        if rocks.is_empty() {
            let unknown = allowed.iter().map(|rock| Unknown { code: code.replace('*', rock), source: None }).collect();
            document.miss(at, Usage::DepositHost, BLOCK, unknown);
            return;
        }
    }
    let placeholder = format!("{{{}}}", text_field(host, "name").unwrap_or_default());
    let generators = std::iter::once(entry).chain(elements(entry, "childDeposits"));
    for attributes in generators.filter_map(|generator| field(generator, "attributes")) {
        for placed in ["placeblock", "surfaceblock"].into_iter().filter_map(|name| field(attributes, name)) {
            deposit_block(document, placed, &placeholder, &rocks);
        }
    }
}

fn deposit_block(document: &mut Document, placed: &Value, placeholder: &str, rocks: &[Capture]) {
    let Some(at) = field(placed, "code") else { return };
    let spellings = deposit_codes(document, text(at).unwrap_or_default());
    let allowed: Option<Vec<_>> = text_list(placed, "allowedVariants").map(Iterator::collect);
    // Most deposits list their grades, and a look-up of those saves a search.
    let by_host = field(placed, "allowedVariantsByInBlock").and_then(Value::as_object);
    let lists = by_host.into_iter().flat_map(|table| table.iter()).filter_map(|member| member.value.as_array());
    let grades: AHashSet<_> = lists.flatten().filter_map(text).chain(allowed.iter().flatten().copied()).collect();
    let exists = |code: &str| {
        let has_grade =
            || grades.iter().any(|grade| document.codes.registry.contains(Class::Block, &code.replace('*', grade)));
        (code.contains('*') && has_grade())
            || ((allowed.is_none() || !code.contains('*')) && document.codes.exists(Class::Block, code))
    };
    let fillings: Vec<_> = match spellings[0].contains(placeholder) {
        true => rocks.iter().map(|rock| (rock.text, Some(rock.source))).collect(),
        false => vec![("", None)],
    };
    let mut unknown = Vec::new();
    for &(rock, source) in &fillings {
        if !spellings.iter().any(|code| exists(&code.replace(placeholder, rock))) {
            unknown.push(Unknown { code: spellings[0].replace(placeholder, rock), source });
        }
    }
    if let Some(miss) = document.miss(at, Usage::Deposit, BLOCK, unknown) {
        miss.is_partial = miss.unknown.len() < fillings.len();
    }
}

fn structure(document: &mut Document, entry: &Value, names: &WorldNames) {
    for schematic in elements(entry, "schematics") {
        let at = field(schematic, "path").unwrap_or(schematic);
        let Some(written) = text(at) else { continue };
        let name = full_code(written, document.domain());
        let (domain, path) = split_code(&name);
        let path = path.strip_prefix("worldgen/schematics/").unwrap_or(path);
        let ending = if path.ends_with('*') || path.ends_with(".json") { "" } else { ".json" };
        document.link(at, Usage::StructureFile, format!("{domain}:worldgen/schematics/{path}{ending}"));
    }
    for code in ["replacewithblocklayers", "insideblockcodes"].into_iter().flat_map(|name| elements(entry, name)) {
        block(document, code, Usage::StructureBlock);
    }
    if let (Some(at), Some(landforms)) = (field(entry, "requireLandform"), &names.landforms) {
        let code = full_code(text(at).unwrap_or_default(), "game");
        if !landforms.contains(split_code(&code).1) {
            document.miss(at, Usage::Landform, Wanted::Landform, vec![Unknown { code, source: None }]);
        }
    }
}
