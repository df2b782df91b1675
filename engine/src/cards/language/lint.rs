//! Filters that are valid but rarely do what their author meant.

use super::parser::Parser;
use super::{Aggregate, Collection, Filter, Problem, Quality, Quantity};
use crate::cards::board::{Flag, SideStat, Stat, Zone};
use crate::diagnostic::{Code, Diagnostic};

impl Parser<'_> {
    /// Checks the filter that was just read, which began at `start`. `is_alone` if its call has no other.
    pub fn lint(
        &mut self,
        collection: Collection,
        aggregate: Aggregate,
        filter: &Filter,
        start: usize,
        is_alone: bool,
    ) {
        if let Some(warning) = mistake(collection, aggregate, filter, self.cursor.since(start), is_alone) {
            self.problems.push(Problem::new(warning, start..self.cursor.end));
        }
    }
}

fn mistake(
    collection: Collection,
    aggregate: Aggregate,
    filter: &Filter,
    text: &str,
    is_alone: bool,
) -> Option<Diagnostic> {
    let Collection { whose, zone } = collection;
    let is_bare = !text.contains(['=', '<', '>']);
    Some(match filter {
        Filter::Number(Quantity::Side(SideStat::Mana), ..) if matches!(zone, Zone::Hand | Zone::Deck) => {
            Diagnostic::warning(Code::ManaForCost, "`mana` is what the player can spend, not what the card costs")
                .with_help(format!("for the card's price write `cost{}`", &text["mana".len()..]))
        }
        // Cards are said to "have" these two, so counting them is what authors mean.
        Filter::Number(Quantity::Stat(Stat::Overload | Stat::SpellPower), ..) if !zone.is_never_empty() => return None,
        Filter::Number(quantity, ..) if is_bare && aggregate == Aggregate::Count => {
            let (gives, call) = match quantity {
                _ if zone.is_single() => ("so it is 0 or 1", format!("{whose}_{zone}(max({text})")),
                Quantity::Stat(_) => ("not their total", format!("{whose}_{zone}(sum({text})")),
                Quantity::Side(_) | Quantity::Turn => ("so it is all or none", format!("{whose}_player(max({text})")),
            };
            let keeps_filters = !is_alone && (zone.is_single() || matches!(quantity, Quantity::Stat(_)));
            let end = if keeps_filters { ", …)` with the other filters" } else { ")`" };
            Diagnostic::warning(
                Code::CountedNumber,
                format!("this counts the entities whose {text} is above 0, {gives}"),
            )
            .with_help(format!("for the number itself write `{call}{end}; to keep counting write `{text} > 0`"))
        }
        Filter::AnyFlag { flags, wanted: true } if zone == Zone::Hero && flags == &[Quality::Flag(Flag::Weapon)] => {
            Diagnostic::warning(Code::HeroIsNotAWeapon, "a hero is not a weapon, so this filter never passes")
                .with_help(format!("to ask whether a weapon is equipped write `{whose}_heroweapon(count()) > 0`"))
        }
        _ => return None,
    })
}
