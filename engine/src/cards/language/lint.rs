//! Filters that are valid but rarely do what their author meant.

use super::problem::Problem;
use super::syntax::{Aggregate, Call, Collection, Filter, Quality, Quantity};
use super::tree::{Op, Tree};
use crate::cards::board::{Flag, SideStat, Stat, Zone};
use crate::diagnostic::{Code, Diagnostic};

/// Withdraws the warning about a counted number where only "is there any?" is asked, which a count answers rightly.
pub fn excuse_zero_test(problems: &mut Vec<Problem>, left: &Tree<Call>, op: Op, right: &Tree<Call>) {
    let (Tree::Leaf(call), Some(limit)) = (left, right.constant()) else { return };
    let is_zero_test = match op {
        Op::Less | Op::AtLeast => limit == 1.0,
        _ => limit == 0.0,
    };
    if is_zero_test {
        let mut of_call = problems.split_off(problems.partition_point(|problem| problem.span.start < call.span.start));
        of_call.retain(|problem| problem.diagnostic.code != Code::CountedNumber);
        problems.append(&mut of_call);
    }
}

/// Leaves one warning for all the counted numbers of an expression, since they are one misunderstanding.
pub fn merge_counted_numbers(problems: &mut Vec<Problem>) {
    let mut count = 0;
    problems.retain(|problem| {
        count += usize::from(problem.diagnostic.code == Code::CountedNumber);
        problem.diagnostic.code != Code::CountedNumber || count == 1
    });
    if let Some(first) = problems.iter_mut().find(|problem| problem.diagnostic.code == Code::CountedNumber) {
        match count - 1 {
            0 => {}
            1 => first.diagnostic.message += "; 1 more call here counts in the same way",
            more => first.diagnostic.message += &format!("; {more} more calls here count in the same way"),
        }
    }
}

/// Checks a filter that is written as `text`. `is_alone` if its call has no other.
pub fn mistake(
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
