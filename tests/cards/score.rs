//! `packmill score` on the example configs.

use serde_json::json;

use super::example;
use crate::support::{Run, Sandbox};

const HOOK: [&str; 2] = ["--hook", "BeforePlayCardBonus"];

fn score(hook: &[&str], options: &[&str]) -> Run {
    let [defaults, pirates, boards] = ["defaults", "pirates", "boards.jsonl"].map(example);
    Sandbox::new()
        .run(&[&["score", "--cards", &defaults, "--cards", &pirates, "--boards", &boards], hook, options].concat())
}

#[test]
fn a_later_folder_replaces_cards_and_keeps_the_rest() {
    let table = "\
id                    bonus  rule
coin                      5     0
axe                      12     1
captain                 -10     1
face                    -40     0
";
    assert_eq!(score(&HOOK, &[]).exits(0).stdout, table);
}

#[test]
fn no_match_is_an_empty_cell_in_csv() {
    let run = score(&["--hook", "BeforePhysicalAttackBonus"], &["--format", "csv"]);
    assert_eq!(run.stdout, "id,bonus,rule\ncoin,0,\naxe,0,\ncaptain,0,\nface,-8,0\n");
}

#[test]
fn explain_shows_each_rule_and_term() {
    let working = "\
board axe: bonus 12
  CS2_106 BeforePlayCardBonus
    rule 0 fails: my_heroweapon(count()) > 0
        my_heroweapon(count()) = 0
    rule 1 holds: my_hand(count(), pirate) > 0
        my_hand(count(), pirate) = 2
    value: 6 * my_hand(count(), pirate) = 12
        my_hand(count(), pirate) = 2

";
    assert_eq!(score(&HOOK, &["--explain", "axe"]).exits(0).stdout, working);
    score(&HOOK, &["--explain", "ax"]).exits(2).reports("no board has the id `ax`");
}

#[test]
fn explain_shows_what_each_entity_adds() {
    let row = &score(&[], &["--explain", "--format", "json"]).rows()[3];
    let entities = row["entities"].as_array().unwrap();
    let total: f64 = entities.iter().map(|part| part["base"].as_f64().unwrap() + part["bonus"].as_f64().unwrap()).sum();
    assert!((total - row["value"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!((&entities[2]["entity"], entities[2]["bonus"].as_f64()), (&json!("my.minions.0"), Some(2.0)));
    assert_eq!(row["weights"][0]["key"], "GlobalHeroHealth");
}

#[test]
fn coverage_shows_dead_rules() {
    let rows = score(&HOOK, &["--coverage", "--format", "json"])
        .exits(0)
        .reports("2 of 6 rules never matched on 4 boards")
        .rows();
    let counts = Vec::from_iter(rows.iter().map(|row| format!("{}/{}", row["matched"], row["tried"])));
    assert_eq!(counts, ["1/2", "1/1", "1/1", "0/0", "0/1", "1/1"]);
    score(&[], &["--coverage"]).prints("never  my_self(count(), silenced)");
}

#[test]
fn a_wrong_hook_names_the_right_one() {
    score(&["--hook", "BeforePlayCard"], &[]).exits(2).reports("did you mean `BeforePlayCardBonus`?");
}

#[test]
fn the_text_of_an_explanation() {
    let text = score(&HOOK, &["--explain"]).exits(0).stdout.replace('\\', "/");
    insta::assert_snapshot!("explain", text.replace(&example("").replace('\\', "/"), ""));
}
