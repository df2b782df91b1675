//! The names that an expression may use, and the nearest one to a wrong name.

use std::ops::Range;

use super::cursor::shorten;
use super::problem::Problem;
use super::syntax::{Collection, Quality, Quantity, WordField};
use crate::cards::board::names::MISSPELT_SPELL_POWER;
use crate::cards::board::{Flag, Flags, Side, SideFlag, SideStat, Stat, Zone};
use crate::diagnostic::{Code, Diagnostic, nearest};

pub const AGGREGATES: [&str; 6] = ["count", "min", "max", "avg", "sum", "turn"];

/// What a filter starts with.
#[derive(Clone, Copy)]
pub enum Subject {
    Flag(Quality),
    Number(Quantity),
    Word(WordField),
    HeroClass,
}

const OTHER_SUBJECTS: [(&str, Subject); 8] = [
    ("cardid", Subject::Word(WordField::CardId)),
    ("decktype", Subject::Word(WordField::DeckType)),
    ("hero_class", Subject::HeroClass),
    ("turn", Subject::Number(Quantity::Turn)),
    ("friendly", Subject::Flag(Quality::Friendly)),
    ("minioncard", Subject::Flag(Quality::Flag(Flag::Minion))),
    ("spellcard", Subject::Flag(Quality::Flag(Flag::Spell))),
    (MISSPELT_SPELL_POWER, Subject::Flag(Quality::Flag(Flag::SpellPowerDouble))),
];

/// Names that authors write, and that spelling alone would not mend.
const FALSE_FRIENDS: [(&str, &str); 4] =
    [("undamaged", "damaged=false"), ("exhausted", "tired"), ("mechanical", "mech"), ("hp", "health")];

fn subjects() -> impl Iterator<Item = (&'static str, Subject)> {
    let flags = Flag::ALL.iter().filter(|&&flag| flag != Flag::Neutral);
    (Stat::ALL.iter().map(|&stat| (stat.name(), Subject::Number(Quantity::Stat(stat)))))
        .chain(OTHER_SUBJECTS)
        .chain(SideStat::ALL.iter().map(|&stat| (stat.name(), Subject::Number(Quantity::Side(stat)))))
        .chain(flags.map(|&flag| (flag.name(), Subject::Flag(Quality::Flag(flag)))))
        .chain(SideFlag::ALL.iter().map(|&flag| (flag.name(), Subject::Flag(Quality::Side(flag)))))
}

fn find_subject(name: &str) -> Option<Subject> {
    subjects().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, subject)| subject)
}

pub fn subject(name: &str, span: Range<usize>) -> Result<Subject, Problem> {
    find_subject(name).ok_or_else(|| {
        let false_friend = FALSE_FRIENDS.iter().find(|(wrong, _)| wrong.eq_ignore_ascii_case(name));
        let meant = false_friend.map(|&(_, right)| right).or_else(|| closest(name, subjects().map(|(name, _)| name)));
        unknown("filter", name, meant, "filters are such as `taunt`, `health <= 2` and `cardid = EX1_604`", span)
    })
}

pub fn quantity(name: &str, span: Range<usize>) -> Result<Quantity, Problem> {
    if let Some(Subject::Number(quantity)) = find_subject(name) {
        return Ok(quantity);
    }
    let numbers = subjects().filter(|(_, subject)| matches!(subject, Subject::Number(_))).map(|(name, _)| name);
    let otherwise = "only a number of the same entity can stand here, such as `attack`, `health`, `cost` or `mana`";
    Err(unknown("number field", name, closest(name, numbers), otherwise, span))
}

/// Refuses a near miss of `true` or `false` that is no name of its own.
pub fn refuse_misspelt_truth(name: &str, span: Range<usize>) -> Result<(), Problem> {
    match nearest(name, ["true", "false"]) {
        meant @ Some(_) if find_subject(name).is_none() => Err(unknown("value for a flag", name, meant, "", span)),
        _ => Ok(()),
    }
}

pub fn class(name: &str, span: Range<usize>) -> Result<Flags, Problem> {
    Some(Flags::of_class(name)).filter(|&class| class != Flags::NONE).ok_or_else(|| {
        let names: Vec<_> = Flags::CLASSES.iter().map(Flag::name).collect();
        let otherwise = format!("the classes are {}", names.join(", "));
        unknown("class", name, closest(name, names), &otherwise, span)
    })
}

pub fn collection(name: &str, span: Range<usize>) -> Result<Collection, Problem> {
    let lower = name.to_ascii_lowercase();
    let known = lower.split_once('_').and_then(|(side, zone)| Side::from_name(side).zip(Zone::from_name(zone)));
    known.map(|(whose, zone)| Collection { whose, zone }).ok_or_else(|| {
        let names = Zone::ALL.iter().flat_map(|zone| Side::ALL.iter().map(move |side| format!("{side}_{zone}")));
        let names: Vec<_> = names.chain(["coin".into(), "nocoin".into()]).collect();
        let zones: Vec<_> = Zone::ALL.iter().map(|zone| zone.name()).collect();
        let otherwise = format!("a collection is `my_` or `opp_` and one of {}", zones.join(", "));
        unknown("collection", name, closest(name, names.iter().map(String::as_str)), &otherwise, span)
    })
}

/// A name that `wrong` is the start of, or else the nearest by spelling.
fn closest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let names = Vec::from_iter(names);
    let lower = wrong.to_ascii_lowercase();
    let completion = names.iter().copied().find(|name| lower.len() > 3 && name.starts_with(&lower));
    completion.or_else(|| nearest(wrong, names))
}

pub fn unknown(kind: &str, name: &str, meant: Option<&str>, otherwise: &str, span: Range<usize>) -> Problem {
    let help = meant.map_or_else(|| otherwise.to_owned(), |meant| format!("did you mean `{meant}`?"));
    Problem::new(
        Diagnostic::error(Code::UnknownName, format!("`{}` is not a {kind}", shorten(name))).with_help(help),
        span,
    )
}
