//! The one sentence of a verdict. It speaks of a mod's gravest kind of problem, in a player's words.

use super::problems::{ModProblems, Weight, count_causes};
use super::rating::Rating;
use crate::check::accept::name_in_mod;
use crate::check::known_mods::is_base;
use crate::diagnostic::{Cause, Code, Diagnostic};
use crate::pack::mods::Mod;

const ASK_THE_AUTHOR: &str = "look for an update, or tell its author";
/// The mods that one sentence names.
const MODS_NAMED: usize = 2;

/// Whether `fix` can be expected to mend a finding.
type IsMendable<'f> = &'f dyn Fn(&Diagnostic) -> bool;

/// The kinds of problem that are told apart. Of two with as many causes, the first is the one to speak of.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumIter)]
enum Topic {
    UnreadableFiles,
    FailingPatches,
    BreaksOthers,
    BrokenByOthers,
    UnknownCodes,
    BadRecipes,
    MissingLooks,
    Overwrites,
    PatchesIfSwitchedOn,
    Other,
}

impl Topic {
    fn of_own(finding: &Diagnostic) -> Self {
        match finding.code {
            _ if finding.facts.assumed_setting.is_some() => Self::PatchesIfSwitchedOn,
            _ if finding.culprit().is_some() => Self::BrokenByOthers,
            Code::Syntax | Code::BadPatchFile | Code::Io => Self::UnreadableFiles,
            Code::MissingTarget | Code::PathNotFound | Code::WrongKind | Code::NoMatch | Code::ManyMatches => {
                Self::FailingPatches
            }
            Code::Overwritten if finding.facts.other_mod.as_deref().is_some_and(|id| id != "game") => Self::Overwrites,
            Code::UnknownCode => Self::UnknownCodes,
            Code::BadRecipe => Self::BadRecipes,
            Code::MissingTexture | Code::MissingShape | Code::MissingName => Self::MissingLooks,
            _ => Self::Other,
        }
    }
}

/// `found` is `None` unless the mod is loaded. `game` is the game's version, or empty.
pub fn give(
    rating: Rating,
    problems: &ModProblems,
    found: Option<&Mod>,
    game: &str,
    is_mendable: IsMendable,
) -> String {
    let Some(worst) = problems.worst() else { return "nothing to do".to_owned() };
    let is_worst = |finding: &&Diagnostic| Weight::of(finding) == worst;
    let own: Vec<_> = problems.own.iter().copied().filter(is_worst).collect();
    if rating == Rating::LeftOut {
        return own.first().map_or_else(|| "does not load".to_owned(), |finding| left_out(finding));
    }
    if let Some(sentence) = own.iter().find_map(|finding| on_its_own(finding)) {
        return sentence;
    }
    if worst == Weight::Harmless {
        return harmless(&own, is_mendable);
    }
    let members = |topic| -> Vec<_> {
        match topic {
            Topic::BreaksOthers => problems.in_others.iter().copied().filter(is_worst).collect(),
            _ => own.iter().copied().filter(|finding| Topic::of_own(finding) == topic).collect(),
        }
    };
    let topics = <Topic as strum::IntoEnumIterator>::iter().rev().map(|topic| (topic, members(topic)));
    // Failing patches come first: unknown codes often follow from them.
    let weigh = |(topic, members): &(Topic, Vec<&Diagnostic>)| {
        let is_first = matches!(topic, Topic::UnreadableFiles | Topic::FailingPatches) && !members.is_empty();
        (is_first, count_causes(members.iter().copied()))
    };
    let Some((topic, members)) = topics.max_by_key(weigh) else { return String::new() };
    let made_for = found.and_then(|found| found.dependencies.iter().find(|wanted| wanted.id == "game"));
    let may_be_outdated = worst == Weight::Error && matches!(topic, Topic::FailingPatches | Topic::UnknownCodes);
    let outdated = made_for.filter(|_| may_be_outdated).and_then(|wanted| other_game(&wanted.version, game));
    outdated.unwrap_or_else(|| about(topic, &members, worst, is_mendable))
}

fn left_out(finding: &Diagnostic) -> String {
    let cure = match &finding.cause {
        Some(Cause::UnmetDependency { id, wanted, found: Some(game) }) if is_built_in(id) => {
            let exactly =
                format!("made for game {wanted}, and this is {game}: update the game or use an older release");
            return format!("does not load: {}", other_game(wanted, game).unwrap_or(exactly));
        }
        Some(Cause::UnmetDependency { id, wanted, found: Some(_) }) => format!("update {id} to {wanted}"),
        _ => finding.help.clone().unwrap_or_else(|| ASK_THE_AUTHOR.to_owned()),
    };
    format!("does not load: {cure}")
}

fn is_built_in(id: &str) -> bool {
    matches!(id, "game" | "survival" | "creative")
}

/// For a finding that outweighs any number of others.
fn on_its_own(finding: &Diagnostic) -> Option<String> {
    let sentence = match finding.code {
        _ if finding.cause == Some(Cause::LoaderStops) && finding.facts.assumed_setting.is_none() => {
            "makes the game lose other mods' patches too: run `packmill fix`, or remove this mod"
        }
        Code::NeedsPatchwars => "needs Patch Wars: install that mod",
        Code::DuplicateMod => return finding.help.as_ref().map(|help| format!("is installed twice: {help}")),
        Code::Stale => return finding.help.as_ref().map(|help| format!("no longer fits the pack: {help}")),
        _ => return None,
    };
    Some(sentence.to_owned())
}

fn harmless(findings: &[&Diagnostic], is_mendable: IsMendable) -> String {
    let left_out = findings.iter().find_map(|finding| match &finding.cause {
        Some(Cause::LeftOutMod(id)) => Some(id),
        _ => None,
    });
    let for_absent_mods: Vec<_> = findings.iter().filter(|finding| finding.absent_mod().is_some()).collect();
    match left_out {
        Some(id) => format!("harmless: its patches for {id} wait until that mod loads"),
        None if !for_absent_mods.is_empty() && for_absent_mods.iter().all(|finding| is_mendable(finding)) => {
            "harmless: `packmill fix` will quiet it".to_owned()
        }
        None => "harmless: nothing is lost".to_owned(),
    }
}

/// If a mod asks for another series of the game than `game`, such as 1.21 against 1.19.
fn other_game(wanted: &str, game: &str) -> Option<String> {
    let series = |version: &str| -> Option<(u32, u32)> {
        let mut parts = version.split(['.', '-']).map(str::parse);
        Some((parts.next()?.ok()?, parts.next()?.ok()?))
    };
    let (wanted, game) = (series(wanted)?, series(game)?);
    let cure = if wanted > game { "update the game or use an older release" } else { "look for a newer release" };
    (wanted != game)
        .then(|| format!("made for game {}.{}, and this is {}.{}: {cure}", wanted.0, wanted.1, game.0, game.1))
}

fn about(topic: Topic, findings: &[&Diagnostic], weight: Weight, is_mendable: IsMendable) -> String {
    let some = |one: &str, many: &str| match findings.len() {
        1 => format!("1 {one}"),
        count => format!("{count} {many}"),
    };
    let are_mendable = findings.iter().all(|finding| is_mendable(finding));
    let unless_mendable = |otherwise| if are_mendable { "try `packmill fix`" } else { otherwise };
    // Nobody can do without the game, a warning is no reason to drop a mod, and "one of them" needs just two.
    let choose = |others: &[&str]| {
        unless_mendable(match (others, weight) {
            ([other], Weight::Error) if !is_base(other) => "keep one of them, or tell their authors",
            (_, Weight::Error) => "remove this mod, or tell its author",
            _ => "tell its author if you notice it in play",
        })
    };
    let ask = unless_mendable(ASK_THE_AUTHOR);
    match topic {
        Topic::UnreadableFiles => {
            let file = findings[0].location.as_ref().map_or("a file", |at| name_in_mod(&at.file));
            let is_games = findings[0].mod_id.as_deref() == Some("game");
            let cure = match findings[0].code {
                _ if is_games => "install the game again",
                Code::Io => "download the mod again, or tell its author",
                // A slip in the text is in every download of that release.
                _ => ASK_THE_AUTHOR,
            };
            format!("the game cannot read {file}: {cure}")
        }
        Topic::FailingPatches => format!("{}: {ask}", some("patch fails", "patches fail")),
        Topic::BreaksOthers => {
            let victims = distinct(findings.iter().filter_map(|finding| finding.mod_id.as_deref()));
            let verb = if weight == Weight::Error { "breaks" } else { "gets in the way of" };
            format!("{verb} {}, in {}: {}", listed(&victims), some("place", "places"), choose(&victims))
        }
        Topic::BrokenByOthers => {
            let culprits = distinct(findings.iter().filter_map(|finding| finding.culprit()));
            format!("clashes with {}: {}", listed(&culprits), choose(&culprits))
        }
        Topic::UnknownCodes => {
            format!("uses blocks or items that do not exist, in {}: {ask}", some("place", "places"))
        }
        Topic::BadRecipes => format!("{}: {ask}", some("recipe does not work", "recipes do not work")),
        Topic::MissingLooks => format!("some of its things lack a texture, a shape or a name: {ask}"),
        Topic::Overwrites => {
            let victims = listed(&distinct(findings.iter().filter_map(|finding| finding.facts.other_mod.as_deref())));
            format!("undoes changes of {victims}: {}", unless_mendable("nothing to do if you prefer this mod's"))
        }
        Topic::PatchesIfSwitchedOn => {
            format!("{} if its options are on: {ask}", some("patch would fail", "patches would fail"))
        }
        Topic::Other if weight == Weight::Error => format!("has {}: {ask}", some("error", "errors")),
        Topic::Other => format!("works, with {} for its author", some("warning", "warnings")),
    }
}

/// The game comes first, so that it is never counted among "other mods".
fn distinct<'f>(ids: impl Iterator<Item = &'f str>) -> Vec<&'f str> {
    let mut seen = ahash::AHashSet::new();
    let mut ids: Vec<_> = ids.filter(|id| seen.insert(*id)).collect();
    ids.sort_by_key(|id| !is_base(id));
    ids
}

/// "a", "the base game and a", "a, b and 3 other mods".
fn listed(ids: &[&str]) -> String {
    let ids: Vec<_> = ids.iter().map(|&id| if is_base(id) { "the base game" } else { id }).collect();
    match ids.len().saturating_sub(MODS_NAMED) {
        0 => ids.join(" and "),
        1 => format!("{} and {}", ids[..MODS_NAMED].join(", "), ids[MODS_NAMED]),
        rest => format!("{} and {rest} other mods", ids[..MODS_NAMED].join(", ")),
    }
}
