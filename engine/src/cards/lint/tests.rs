//! What each check finds, and that its logic agrees with the interpreter.

use serde_json::json;

use super::meaning::Meaning;
use super::{Folder, Scope, check};
use crate::cards::language::parse;
use crate::cards::plain::Scene;
use crate::cards::{Board, Entity, Flag, Side, Stat, Zone};

/// The code of each finding in a hook that has these conditions.
fn codes(hook: &str, conditions: &[&str]) -> Vec<&'static str> {
    let rules = Vec::from_iter(conditions.iter().map(|condition| json!({"condition": condition, "value": 1})));
    let text = json!({"GameCardId": "A", hook: {"values": rules}}).to_string();
    let folder = Folder::of_texts([("A.json", text)], Scope::WholeProfile);
    check(&folder.files, None).diagnostics.iter().map(|found| found.code.as_str()).collect()
}

#[track_caller]
fn finds(conditions: &[&str], expected: &[&str]) {
    assert_eq!(codes("BeforePlayCardBonus", conditions), expected, "{conditions:?}");
}

#[test]
fn a_rule_is_hidden_by_a_wider_one_above_it() {
    for pair in [
        ["my_minions(count()) <= 1", "my_minions(count()) == 0"],
        ["2 > my_minions(count())", "my_minions(count()) < 1"],
        ["coin", "my_hand(count()) > 3 AND coin"],
        ["coin OR my_hand(count()) > 3", "my_hand(count()) > 5"],
        ["my_minions(count())", "my_minions(count(), taunt) > 1"],
        ["my_hand(count(), cardid = X | Y) > 0", "my_hand(count(), cardid = y) > 0"],
        ["my_hero(count(), health < 15)", "my_hero(count(), health <= 10, armor = 0) > 0"],
        ["my_hand(count()) >= opp_hand(count())", "opp_hand(count()) < my_hand(count())"],
    ] {
        finds(&pair, &["hidden-rule"]);
        finds(&[pair[1], pair[0]], &[]);
    }
}

#[test]
fn several_rules_can_hide_one_but_a_closing_star_is_let_be() {
    finds(&["my_hand(count()) < 3", "my_hand(count()) > 2", "coin"], &["hidden-rule"]);
    finds(&["my_hand(avg(cost)) < 3", "my_hand(avg(cost)) > 3", "coin"], &[]);
    finds(&["coin", "nocoin", "*"], &[]);
    finds(&["*", "coin", "coin"], &["unreachable-rule"]);
}

#[test]
fn a_repeat_is_found_however_it_is_spelled() {
    finds(
        &["my_hand(count(), taunt, cost < 3) > 0", "MY_HAND(count(), cost <= 2, taunt=true) >= 1"],
        &["repeated-condition"],
    );
    finds(&["my_hand(count()) > 2 AND coin AND my_hand(count())>2"], &["repeated-condition"]);
    finds(&["my_hand(count(), cardid = X | Y | x)"], &["repeated-condition"]);
    finds(&["my_hand(count()) + my_hand(count()) > 2"], &[]);
}

#[test]
fn what_cannot_hold_is_found_once() {
    for condition in [
        "my_hand(count(), cost > 5, cost < 3) > 0",
        "my_hand(count(), cardid = X, cardid = Y)",
        "my_hand(count(), minion, spell)",
        "my_minions(count(), spell) == 0",
        "opp_minions(count(), friendly)",
        "my_hand(count(), taunt > 1)",
        "my_hand(count()) < 0",
        "my_hand(count()) == 2.5",
        "coin OR my_heroweapon(count()) > 1",
        "my_minions(count()) - opp_minions(count()) > 7",
        "coin AND nocoin",
        "my_hand(count()) > 5 AND coin AND my_hand(count()) < 3",
        "my_target(count(), hero) AND my_target(count(), minion)",
    ] {
        finds(&[condition, condition], &["never-holds", "never-holds"]);
    }
    for condition in [
        "my_hand(count(), murloc, pirate, mage, rogue)",
        "my_hand(count(), minion) AND my_hand(count(), spell)",
        "my_target(count(), friendly = false)",
        "my_player(count(), quest_progress < 0)",
        "1 == 0 AND coin",
        "my_hero(count(), armor) > 0",
    ] {
        finds(&[condition], &[]);
    }
}

#[test]
fn one_misunderstanding_is_one_finding() {
    finds(&["my_hero(count(), health) + my_hero(count(), armor) > 20", "coin"], &["counted-number"]);
    finds(&["my_hero(count(), health) < 13", "coin"], &["counted-number"]);
    finds(&["my_hero(count(), weapon) > 0"], &["hero-is-not-a-weapon"]);
}

#[test]
fn a_hook_has_only_its_own_collections() {
    let aimed = ["my_target(count(), hero)", "opp_target(count(), taunt)"];
    assert_eq!(codes("InHandPlayPriority", &aimed), ["empty-collection"]);
    assert_eq!(codes("BeforePhysicalAttackBonus", &aimed), [""; 0]);
    assert_eq!(codes("OnAdaptCardBonus", &["my_discover(count())"]), [""; 0]);
    finds(&["my_discover(count())", "opp_self(count())"], &["empty-collection", "empty-collection"]);
}

fn random_condition(rng: &mut fastrand::Rng, depth: usize) -> String {
    const OPS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
    const FILTERS: [&str; 11] = [
        "",
        "",
        ", taunt",
        ", taunt=false",
        ", minion",
        ", friendly",
        ", attack > 1",
        ", attack <= health",
        ", cardid = X",
        ", cardid != X | Y",
        ", health = 1, taunt != 1",
    ];
    fn pick<'a>(rng: &mut fastrand::Rng, among: &[&'a str]) -> &'a str {
        among[rng.usize(..among.len())]
    }
    let call = |rng: &mut fastrand::Rng| {
        let collection = pick(rng, &["my_minions", "my_minions", "my_target", "opp_target"]);
        let aggregate = pick(rng, &["count()", "count()", "count()", "max(attack)", "avg(health)", "sum(attack)"]);
        format!("{collection}({aggregate}{})", pick(rng, &FILTERS))
    };
    match rng.usize(..if depth == 0 { 5 } else { 8 }) {
        0 => call(rng),
        1 => format!("{} {} {}", call(rng), pick(rng, &OPS), call(rng)),
        2 => format!("{} {} {} - {}", rng.i32(-2..3), pick(rng, &OPS), call(rng), call(rng)),
        3 | 4 => format!("{} {} {}", call(rng), pick(rng, &OPS), pick(rng, &["0", "1", "1.5", "2"])),
        _ => {
            let [left, right] = [(); 2].map(|()| random_condition(rng, depth - 1));
            format!("({left}) {} ({right})", pick(rng, &["AND", "OR"]))
        }
    }
}

fn random_board(rng: &mut fastrand::Rng) -> Board {
    let entity = |rng: &mut fastrand::Rng, zone| {
        let mut entity = Entity::default_in(zone).with_card(["X", "Y", "Z"][rng.usize(..3)]);
        entity.set(Flag::Taunt, rng.bool());
        entity.with_stat(Stat::Attack, rng.i32(0..3)).with_stat(Stat::Health, rng.i32(-1..3))
    };
    let mut board = Board::new();
    for _ in 0..rng.usize(..4) {
        board.add(Side::My, Zone::Minions, entity(rng, Zone::Minions));
    }
    if let Some(&side) = Side::ALL.get(rng.usize(..3)) {
        let zone = if rng.bool() { Zone::Minions } else { Zone::Hero };
        board.add(side, Zone::Target, entity(rng, zone));
    }
    board
}

#[test]
fn no_board_refutes_what_the_logic_calls_impossible() {
    let mut rng = fastrand::Rng::with_seed(1);
    let boards = Vec::from_iter((0..150).map(|_| random_board(&mut rng)));
    let mut proofs = 0;
    for _ in 0..40 {
        let mut meaning = Meaning::new(usize::MAX);
        let conditions = Vec::from_iter((0..25).map(|_| {
            let expression = parse(&random_condition(&mut rng, 2)).0.unwrap();
            let truths = Vec::from_iter(boards.iter().map(|board| Scene::of(board).evaluate(&expression) != 0.0));
            (meaning.condition(&expression.tree), truths, expression.text)
        }));
        for (premise, premise_truths, premise_text) in &conditions {
            for (conclusion, truths, text) in &conditions {
                if meaning.solver.implies(premise, conclusion) {
                    proofs += usize::from(text != premise_text);
                    let is_refuted = premise_truths.iter().zip(truths).any(|(&premise, &holds)| premise && !holds);
                    assert!(!is_refuted, "`{premise_text}` does not imply `{text}`");
                }
            }
        }
    }
    assert!(proofs > 1000, "{proofs}");
}
