//! `score --rank` and `score --against`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const ATTACK: &str = "BeforePhysicalAttackBonus";

fn config(sandbox: &Sandbox, folder: &str, card: &str, key: &str, rules: &[(&str, i32)]) {
    let rules = Vec::from_iter(rules.iter().map(|(condition, value)| json!({"condition": condition, "value": value})));
    sandbox.write(&format!("{folder}/{card}.json"), json!({"GameCardId": card, key: {"values": rules}}).to_string());
}

/// Each ranking as its hook and its entities with their bonuses.
fn ranked(sandbox: &Sandbox, options: &[&str], board: &Value) -> Vec<String> {
    let args = [&["score", "--cards", "cards", "--rank", "--format", "json"], options].concat();
    let spell = |row: &Value| {
        let choices = row["choices"].as_array().unwrap().iter();
        let choices = choices.map(|choice| {
            format!(" {}={}", choice["entity"].as_str().unwrap_or("none"), choice["bonus"].as_f64().unwrap())
        });
        format!("{}{}", row["hook"].as_str().unwrap(), choices.collect::<String>())
    };
    sandbox.run_with_input(&args, board.to_string().as_bytes()).exits(0).rows().iter().map(spell).collect()
}

#[test]
fn an_attack_tries_only_legal_targets() {
    let sandbox = Sandbox::new();
    config(&sandbox, "cards", "A", ATTACK, &[("my_target(count(), health = 1)", 9), ("my_target(count(), hero)", 2)]);
    for (attacker, defenders, expected) in [
        (json!({"cardid": "A"}), json!([{}, {"health": 1}]), " opp.minions.1=9 opp.hero=2 opp.minions.0=0"),
        (json!({"cardid": "A"}), json!([{"taunt": true}, {"health": 1}]), " opp.minions.0=0"),
        (json!({"cardid": "A"}), json!([{"taunt": true, "stealthed": true}, {"immune": true}]), " opp.hero=2"),
        (json!({"cardid": "A", "rush": true, "played_turn": 1}), json!([{}]), " opp.minions.0=0"),
    ] {
        let board = json!({"my": {"minions": [attacker]}, "opp": {"minions": defenders}, "self": "my.minions.0"});
        assert_eq!(ranked(&sandbox, &[], &board), [format!("{ATTACK}{expected}")]);
        assert_eq!(ranked(&sandbox, &["--hook", ATTACK], &board), [format!("{ATTACK}{expected}")]);
    }
}

#[test]
fn a_play_tries_both_sides_and_the_hand_is_ordered() {
    let sandbox = Sandbox::new();
    config(
        &sandbox,
        "cards",
        "A",
        "BeforePlayCardBonus",
        &[("my_target(count(), friendly)", -5), ("opp_target(count(), minion)", 3)],
    );
    config(&sandbox, "cards", "B", "InHandPlayPriority", &[("my_self(count(), cost = 2)", 40)]);
    let mut board = json!({
        "my": {"hand": [{"cardid": "A"}, {"cardid": "B"}, {"cardid": "B", "cost": 2}]},
        "opp": {"minions": [{"taunt": true}, {"stealthed": true}]},
        "self": "my.hand.0",
    });
    let hand = "InHandPlayPriority my.hand.2=40 my.hand.0=0 my.hand.1=0";
    assert_eq!(
        ranked(&sandbox, &[], &board),
        ["BeforePlayCardBonus opp.minions.0=3 none=0 opp.hero=0 my.hero=-5", hand]
    );
    board["target"] = json!("my.hero");
    assert_eq!(ranked(&sandbox, &[], &board), ["BeforePlayCardBonus opp.minions.0=3 opp.hero=0 my.hero=-5", hand]);
    assert_eq!(ranked(&sandbox, &["--hook", "InHandPlayPriority"], &board), [hand]);
    let run = |options: &[&str]| {
        sandbox.run_with_input(&[&["score", "--cards", "cards"], options].concat(), board.to_string().as_bytes())
    };
    run(&["--rank"]).exits(0).prints("rule 1: opp_target(count(), minion)");
    run(&["--rank", "--format", "csv"]).exits(0).prints("1,InHandPlayPriority,my.hand.2,B,40,0\n");
    run(&["--rank", "x"]).exits(2).reports("no board has the id `x`");
    run(&["--rank", "--hook", "BeforeOverkilledBonus"]).exits(2).reports("no targets or cards to rank");
}

#[test]
fn each_discover_option_is_tried_alone() {
    let sandbox = Sandbox::new();
    config(&sandbox, "cards", "A", "OnDiscoverCardBonus", &[("my_discover(count(), taunt)", 7)]);
    let board = json!({"self": {"cardid": "A"}, "discover": [{}, {"taunt": true}]});
    assert_eq!(ranked(&sandbox, &[], &board), ["OnDiscoverCardBonus my.discover.1=7 my.discover.0=0"]);
}

#[test]
fn the_hooks_follow_what_the_acting_card_can_be_doing() {
    let sandbox = Sandbox::new();
    config(&sandbox, "cards", "A", "OnAdaptCardBonus", &[("*", 7)]);
    let board = json!({"self": {"cardid": "A"}, "discover": [{"cardid": "UNG_999t2"}]});
    assert_eq!(ranked(&sandbox, &[], &board), ["OnAdaptCardBonus my.discover.0=7"]);

    config(&sandbox, "cards", "A", ATTACK, &[("*", 3)]);
    let board = json!({"my": {"heroweapon": {"cardid": "A"}}, "self": "my.hero"});
    assert_eq!(ranked(&sandbox, &[], &board), [format!("{ATTACK} opp.hero=0"), format!("{ATTACK} opp.hero=3")]);

    let twin = json!({"cardid": "A", "type": "minion"});
    let board = json!({"my": {"minions": [twin], "hand": [twin]}, "self": "my.minions.0"});
    assert!(ranked(&sandbox, &[], &board).contains(&format!("{ATTACK} opp.hero=3")));
}

#[test]
fn against_names_the_files_that_differ_but_are_not_scored() {
    let sandbox = Sandbox::new();
    for (folder, value, indent) in [("new", "hold", ""), ("old", "discard", "  ")] {
        config(&sandbox, folder, "A", ATTACK, &[("*", 1)]);
        let rule = json!({"mulligan": "A", "condition": "*", "value": value});
        sandbox.write(&format!("{folder}/Mulligan.json"), json!({"Mulligan": {"values": [rule]}}).to_string());
        sandbox.write(&format!("{folder}/Tactic.json"), format!("{{{indent}}}"));
    }
    let run = sandbox.run_with_input(&["score", "--cards", "new", "--against", "old"], b"{}").exits(0);
    assert!(!run.reports("Mulligan.json differs too").stderr.contains("Tactic"));
}

#[test]
fn against_names_the_boards_and_rules_that_differ() {
    let sandbox = Sandbox::new();
    config(&sandbox, "new", "A", ATTACK, &[("my_hero(turn()) > 5", 4), ("*", 1)]);
    config(&sandbox, "old", "A", ATTACK, &[("*", 1)]);
    sandbox.write("boards", "{\"self\":{\"cardid\":\"A\"}}\n{\"turn\":6,\"self\":{\"cardid\":\"A\"}}\n");
    let run = |old, options: &[&str]| {
        sandbox.run(&[&["score", "--cards", "new", "--against", old, "--boards", "boards"], options].concat())
    };
    let text = "\
board 2: bonus 4, against 1
  A BeforePhysicalAttackBonus
    cards         4  new/A.json:1, rule 0: my_hero(turn()) > 5
    against       1  old/A.json:1, rule 0: *

";
    assert_eq!(run("old", &["--hook", ATTACK]).exits(1).reports("differs on 1 of 2 boards").stdout, text);
    run("old", &["--hook", ATTACK, "--format", "csv"]).prints("\n2,4,1,,A,BeforePhysicalAttackBonus,0,0\n");
    assert_eq!(run("new", &["--hook", ATTACK]).exits(0).stdout, "");
    run("old", &[]).exits(0).reports("the rules of BeforePhysicalAttackBonus differ too");
}

#[test]
fn against_explains_the_board_value_by_weights_and_entities() {
    let sandbox = Sandbox::new();
    config(&sandbox, "new", "GlobalValues", "GlobalHeroHealth", &[("*", 2)]);
    config(&sandbox, "old", "A", "OnBoardBonus", &[("my_self(count(), taunt)", 5)]);
    let board = br#"{"my":{"minions":[{"cardid":"A"},{"cardid":"A","taunt":true}]}}"#;
    let args = ["score", "--cards", "new", "--against", "old", "--format", "json"];
    let rows = sandbox.run_with_input(&args, board).exits(1).rows();
    let spell = |cause: &Value| {
        format!("{} {} {} {}", cause["entity"], cause["key"], cause["cards"]["value"], cause["against"]["value"])
    };
    let causes = Vec::from_iter(rows[0]["causes"].as_array().unwrap().iter().map(spell));
    assert_eq!(causes, [r#"null "GlobalHeroHealth" 2.0 1.14"#, r#""my.minions.1" "OnBoardBonus" 0.0 5.0"#]);
}

#[test]
fn boards_of_another_hook_are_pointed_out() {
    let sandbox = Sandbox::new();
    config(&sandbox, "cards", "A", ATTACK, &[("*", 1)]);
    let args = ["score", "--cards", "cards", "--hook", ATTACK, "--format", "json"];
    let own = format!("{{\"_hook\":\"{ATTACK}\"}}\n{{}}\n{{\"_hook\":3}}\n");
    assert_eq!(sandbox.run_with_input(&args, own.as_bytes()).exits(0).stderr, "");
    let mixed = own + r#"{"_hook":"BeforePlayCardBonus"}"#;
    let run = sandbox.run_with_input(&args, mixed.as_bytes()).exits(0);
    assert_eq!(
        run.reports("1 board was recorded for another hook").reports("1 for BeforePlayCardBonus").rows().len(),
        4
    );
}
