//! The programs that the benchmarks run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use packmill::cards::{Board, Configs, Hook, Program, Results, Side, Zone};
use packmill_benches::boards::TWENTY;

use crate::plain::VARIATIONS;
use crate::timing::Fallible;

/// As many as a deck has.
const CARDS_WITH_RULES: usize = 30;

/// The first `count` expressions, which is 20 or 300.
pub fn texts(count: usize) -> impl Iterator<Item = &'static str> {
    TWENTY.into_iter().chain(VARIATIONS).take(count)
}

/// Every answer of the first board, then of the second, and so on.
pub fn by_board(program: &Program, results: &Results) -> Vec<f64> {
    let outputs = 0..program.output_count();
    (0..results.len()).flat_map(|board| outputs.clone().map(move |output| results.column(output).get(board))).collect()
}

pub fn sorted_entries(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Real configs seldom have rules for the cards on these boards, and would leave the engine idle. So this lends the
/// folders' `BeforePlayCardBonus` rules to the commonest cards of each zone, under that zone's hook.
pub fn lend_rules(folders: &[PathBuf], boards: &[Board], hooks: &[(Zone, Hook)]) -> Fallible<Configs> {
    let mut lenders = Vec::new();
    for folder in folders {
        for file in sorted_entries(folder)? {
            let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
            let configs = Configs::from_texts([(format!("{id}.json"), &text)])?;
            if Program::hook(&configs, Hook::BeforePlayCard).reads().zones().any(|(_, zone)| !zone.is_action()) {
                lenders.push((id, text));
            }
        }
    }
    let (mut files, mut lenders) = (BTreeMap::new(), lenders.iter().cycle());
    for &(zone, hook) in hooks {
        let mut counts = BTreeMap::<&str, usize>::new();
        for entity in boards.iter().flat_map(|board| Side::ALL.iter().flat_map(move |&side| board.zone(side, zone))) {
            *counts.entry(entity.card().as_str()).or_default() += 1;
        }
        let mut cards = Vec::from_iter(counts);
        cards.retain(|(card, _)| !card.is_empty() && !files.contains_key(&format!("{card}.json")));
        cards.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        for ((card, _), (id, text)) in cards.into_iter().take(CARDS_WITH_RULES).zip(&mut lenders) {
            let text = text.replace(&format!("\"{id}\""), &format!("\"{card}\""));
            // Of two equal keys the last counts, so the file's own rules for this hook must go.
            let text = text.replace(Hook::BeforePlayCard.name(), "\0").replace(hook.name(), "_own");
            files.insert(format!("{card}.json"), text.replace('\0', hook.name()));
        }
    }
    Ok(Configs::from_texts(files)?)
}
