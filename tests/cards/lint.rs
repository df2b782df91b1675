//! `packmill lint`.

use serde_json::json;

use super::example;
use crate::support::Sandbox;

fn with_conditions(conditions: &[&str]) -> Sandbox {
    let rules = Vec::from_iter(conditions.iter().map(|condition| json!({"condition": condition, "value": "1"})));
    let sandbox = Sandbox::new();
    sandbox.write("cards/A.json", format!("{:#}", json!({"GameCardId": "A", "InHandBonus": {"values": rules}})));
    sandbox
}

#[test]
fn the_examples_are_clean() {
    Sandbox::new()
        .run(&["lint", "--strict", &example("defaults"), &example("pirates")])
        .exits(0)
        .says("0 errors, 0 warnings");
}

#[test]
fn every_error_is_found_in_one_run() {
    let sandbox =
        with_conditions(&["opp_minion(count(), stealth, undamaged = true) = 1", "my_hand(count(), minionscard"]);
    sandbox.write(
        "cards/B.json",
        r#"{"GameCardId": "C", "InHandBonus": {"values": [{"condition": "*", "value": "*"}, 3]}}"#,
    );
    let rows = sandbox.run(&["lint", "cards", "--format", "json"]).exits(1).rows();
    let helps = Vec::from_iter(rows.iter().filter_map(|row| row["help"].as_str()));
    let meant = ["opp_minions", "stealthed", "damaged=false"].map(|name| format!("did you mean `{name}`?"));
    assert_eq!(helps[..3], meant);
    assert_eq!(helps[3..6], ["write `==`", "add the missing `)`", "did you mean `minioncard`?"]);
    assert_eq!(rows.last().unwrap(), &json!({"type": "summary", "errors": 10, "warnings": 0}));
}

#[test]
fn an_error_is_underlined_inside_the_string_past_its_escapes() {
    let sandbox = Sandbox::new();
    let line =
        r#"{"GameCardId":"A","InHandBonus":{"values":[{"value":1,"condition":"\t\u00a0my_hand(count(), tuant)"}]}}"#;
    sandbox.write("cards/A.json", line);
    let place = format!("cards/A.json:1:{}", line.find("tuant").unwrap() + 1);
    sandbox.run(&["lint", "cards"]).exits(1).says(&place).says("InHandBonus, rule 0: `tuant`").says(" ^^^^^\n");
}

#[test]
fn likely_mistakes_are_warnings() {
    let mistakes =
        ["my_hero(count(), health) < 13", "my_hero(count(), weapon) > 0", "my_hand(count(), mana > 3)", "*", "coin"];
    let sandbox = with_conditions(&mistakes);
    let run = sandbox.run(&["lint", "cards"]).exits(0).says("0 errors, 4 warnings in 1 file with 5 rules");
    run.says("`my_hero(max(health))`")
        .says("`my_heroweapon(count()) > 0`")
        .says("`cost > 3`")
        .says("move this rule last");
    sandbox.run(&["lint", "cards", "--strict"]).exits(1);
    let scored = sandbox.run_with_input(&["score", "--cards", "cards", "--format", "json"], b"{}");
    assert_eq!(scored.exits(0).says("1 more warning not shown").rows().len(), 1);
}

#[test]
fn a_missing_folder_is_not_a_finding() {
    Sandbox::new().run(&["lint", "nowhere"]).exits(2).says("cannot list the folder nowhere");
}
