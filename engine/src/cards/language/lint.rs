//! Filters that are valid but rarely do what their author meant.

use super::parser::Parser;
use super::{Aggregate, Collection, Filter, Problem, Quality, Quantity};
use crate::cards::board::{Flag, SideStat, Stat, Zone};
use crate::diagnostic::Diagnostic;

impl Parser<'_> {
    /// Checks the filter that was just read, which began at `start`.
    pub fn lint(&mut self, collection: Collection, aggregate: Aggregate, filter: &Filter, start: usize) {
        if let Some(warning) = mistake(collection, aggregate, filter, self.cursor.since(start)) {
            self.problems.push(Problem::new(warning, start..self.cursor.end));
        }
    }
}

fn mistake(collection: Collection, aggregate: Aggregate, filter: &Filter, text: &str) -> Option<Diagnostic> {
    let Collection { whose, zone } = collection;
    let is_bare = !text.contains(['=', '<', '>']);
    Some(match filter {
        Filter::Number(Quantity::Side(SideStat::Mana), ..) if matches!(zone, Zone::Hand | Zone::Deck) => {
            Diagnostic::warning("mana-for-cost", "`mana` is what the player can spend, not what the card costs")
                .with_help(format!("for the card's price write `cost{}`", &text["mana".len()..]))
        }
        // Cards are said to "have" these two, so counting them is what authors mean.
        Filter::Number(Quantity::Stat(Stat::Overload | Stat::SpellPower), ..) if !zone.is_never_empty() => return None,
        Filter::Number(..) if is_bare && aggregate == Aggregate::Count => {
            let gives = if zone.is_single() { "so it is 0 or 1" } else { "not their total" };
            let (read, message) = (
                if zone.is_single() { "max" } else { "sum" },
                format!("this counts the entities whose {text} is above 0, {gives}"),
            );
            Diagnostic::warning("counted-number", message).with_help(format!(
                "for the number itself write `{whose}_{zone}({read}({text}))`; to keep counting write `{text} > 0`"
            ))
        }
        Filter::AnyFlag { flags, wanted: true } if zone == Zone::Hero && flags == &[Quality::Flag(Flag::Weapon)] => {
            Diagnostic::warning("hero-is-not-a-weapon", "a hero is not a weapon, so this filter never passes")
                .with_help(format!("to ask whether a weapon is equipped write `{whose}_heroweapon(count()) > 0`"))
        }
        _ => return None,
    })
}
