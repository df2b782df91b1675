//! Tells which new file a file has become, if an update removes it or gives its name to another.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use crate::json::Value;
use crate::pack::catalog::{File, split_name};
use crate::pack::plan::Plan;
use crate::pack::provenance::likeness::label;
use crate::pack::replay::Replay;

/// How alike two files must be, from 0 to 1, and how much more if they define or make different things.
const ALIKE: f64 = 0.65;
const ALIKE_DESPITE_CODE: f64 = 0.85;
/// What the same file name adds, and the same code.
const BONUS: f64 = 0.25;
/// By how much the best candidate must beat the next.
const MARGIN: f64 = 0.05;
/// A feature that more new files than this share points at none of them. It keeps the search linear.
const RARE: usize = 16;
/// Of the files that share rare features with an old one, those that share most are compared in full.
const COMPARED: usize = 8;

/// What a file says, whatever its order and its nesting.
struct Features {
    name: u64,
    /// Its own, or those of the elements if it is a list.
    codes: Vec<u64>,
    /// One hash for each scalar with its key.
    values: AHashSet<u64>,
}

/// For each of `paths` whose file has left, the path in its category that it has now, if one is clear.
///
/// A file has left if `after` lacks its path, or has another file there.
pub fn renames<'p, 'w>(
    before: &Plan,
    after: &Plan<'w>,
    paths: impl IntoIterator<Item = &'p str>,
) -> AHashMap<&'p str, &'w str> {
    let has_left = |path: &&str| after.assets.get(path).is_none() || is_reused(before, after, path);
    let paths: Vec<_> = Vec::from_iter(paths).into_par_iter().filter(has_left).collect();
    let mut by_category = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        let category = path.match_indices('/').take(3).last().map_or("", |(at, _)| &path[..=at]);
        by_category.entry(category).or_default().extend(before.assets.get(path).map(|file| (path, file)));
    }
    by_category.into_iter().flat_map(|(category, gone)| in_category(before, after, category, &gone)).collect()
}

/// Whether both have a document at `path`, and the new one has too little of the old one to be the same.
fn is_reused(before: &Plan, after: &Plan, path: &str) -> bool {
    let (Some(old), Some(new)) = (before.assets.get(path), after.assets.get(path)) else { return false };
    let then = &before.workspace.catalog;
    let now = &after.workspace.catalog;
    let arena = Bump::new();
    if !path.ends_with(".json") || then.display(&old.supply) == now.display(&new.supply) {
        return false;
    }
    if then.read(old, &arena).ok().zip(now.read(new, &arena).ok()).is_none_or(|(old, new)| old.bytes == new.bytes) {
        return false;
    }
    let (old, new) = (Features::of(before, path, old), Features::of(after, path, new));
    let has_lost_its_codes = !old.codes.is_empty() && !old.codes.iter().any(|code| new.codes.contains(code));
    has_lost_its_codes || old.score(&new).is_none()
}

fn in_category<'p, 'w>(
    before: &Plan,
    after: &Plan<'w>,
    category: &str,
    gone: &[(&'p str, &File)],
) -> Vec<(&'p str, &'w str)> {
    // Files may have changed places. That takes reading the whole category, so it waits for a sign of it.
    let has_reused_names = gone.iter().any(|(path, _)| after.assets.get(path).is_some());
    let is_new = |path| before.assets.get(path).is_none() || (has_reused_names && is_reused(before, after, path));
    let arrivals: Vec<_> =
        after.assets.with_prefix(category).into_par_iter().filter(|asset| is_new(asset.path)).collect();
    if arrivals.is_empty() {
        return Vec::new();
    }
    let new: Vec<_> = arrivals.par_iter().map(|asset| Features::of(after, asset.path, asset.file)).collect();
    let mut holders = AHashMap::<u64, Vec<usize>>::new();
    for (number, features) in new.iter().enumerate() {
        features.all().for_each(|feature| holders.entry(feature).or_default().push(number));
    }
    let best_match = |&(path, file): &(&'p str, &File)| {
        let old = Features::of(before, path, file);
        let mut shared = BTreeMap::<usize, usize>::new();
        for numbers in old.all().filter_map(|feature| holders.get(&feature)).filter(|numbers| numbers.len() <= RARE) {
            for &number in numbers {
                *shared.entry(number).or_default() += 1;
            }
        }
        let mut likely = Vec::from_iter(shared);
        likely.sort_by_key(|&(number, count)| (new[number].name != old.name, std::cmp::Reverse(count)));
        let mut scored: Vec<_> =
            likely.iter().take(COMPARED).filter_map(|&(number, _)| Some((old.score(&new[number])?, number))).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (score, number) = *scored.first()?;
        scored.get(1).is_none_or(|(next, _)| score - next >= MARGIN).then_some((score, path, number))
    };
    let mut matches: Vec<_> = gone.par_iter().filter_map(best_match).collect();
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = AHashSet::new();
    matches
        .into_iter()
        .filter(|&(.., number)| taken.insert(number))
        .map(|(_, path, number)| (path, arrivals[number].path))
        .filter(|(old, new)| old != new)
        .collect()
}

fn hash(kind: &str, text: &[u8]) -> u64 {
    XxHash3_64::oneshot_with_seed(XxHash3_64::oneshot(kind.as_bytes()), text)
}

impl Features {
    fn of(plan: &Plan, path: &str, file: &File) -> Self {
        let name = hash("\0name", split_name(path).1.as_bytes());
        let mut features = Self { name, codes: Vec::new(), values: AHashSet::new() };
        let arena = Bump::new();
        let Ok(content) = plan.workspace.catalog.read(file, &arena) else { return features };
        let parse = || Replay::parse(plan, file, content.text(&arena), &arena, ()).ok();
        match path.ends_with(".json").then(parse).flatten() {
            Some(replay) => {
                let root = &replay.editor.root;
                let codes = root.as_array().unwrap_or(std::slice::from_ref(root)).iter().filter_map(label);
                features.codes = codes.map(|code| hash("\0code", code.as_bytes())).collect();
                features.gather("", root);
            }
            None => features.values.extend([hash("\0bytes", content.bytes)]),
        }
        features
    }

    fn gather(&mut self, key: &str, value: &Value) {
        if let Some(object) = value.as_object() {
            object.iter().for_each(|member| self.gather(member.key, &member.value));
        } else if let Some(elements) = value.as_array() {
            elements.iter().for_each(|element| self.gather(key, element));
        } else {
            self.values.insert(hash(key, value.to_string().as_bytes()));
        }
    }

    fn all(&self) -> impl Iterator<Item = u64> {
        self.values.iter().copied().chain(self.codes.iter().copied()).chain([self.name])
    }

    /// `None` if `new` is another file.
    fn score(&self, new: &Self) -> Option<f64> {
        let shared = self.values.intersection(&new.values).count() as f64;
        let [old_size, new_size] = [self, new].map(|file| file.values.len().max(1) as f64);
        // What is kept counts for more than what is added: files grow.
        let likeness = (shared / old_size + 2.0 * shared / (old_size + new_size)) / 2.0;
        let has_same_code = self.codes.first().is_some_and(|code| new.codes.contains(code));
        let score = likeness + BONUS * f64::from(u8::from(self.name == new.name) + u8::from(has_same_code));
        (score >= if has_same_code || self.codes == new.codes { ALIKE } else { ALIKE_DESPITE_CODE }).then_some(score)
    }
}
