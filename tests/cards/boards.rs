//! Reading board lines.

use std::io::Read;
use std::process::Stdio;

use super::eval;
use crate::support::Sandbox;

const TURN: &str = "my_hero(turn())";

#[test]
fn files_work_however_they_were_saved() {
    let text = "\u{feff}{\"turn\":2,\"name\":\"é\"}\r\n\r\n{\"turn\":3}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let sandbox = Sandbox::new();
        sandbox.write("boards.jsonl", &bytes);
        assert_eq!(
            sandbox.run(&["eval", TURN, "--boards", "boards.jsonl", "--format", "csv"]).stdout,
            "id,result\n1,2\n3,3\n"
        );
        assert_eq!(eval(TURN, bytes).exits(0).stdout, "2\n3\n");
    }
}

#[test]
fn a_large_file_keeps_its_order_and_line_numbers() {
    let padding = "x".repeat(1500);
    let lines: String = (1..=3000).map(|turn| format!("{{\"turn\":{turn},\"_\":\"{padding}\"}}\n")).collect();
    let expected: String = (1..=3000).map(|turn| format!("{turn},{turn}\n")).collect();
    let (sandbox, input) = (Sandbox::new(), format!("{lines}{{\"trun\":1}}\n{{}}\n"));
    sandbox.write("boards.jsonl", &input);
    for (file, threads) in [("boards.jsonl", "1"), ("boards.jsonl", "3"), ("-", "1")] {
        let args = ["eval", TURN, "--boards", file, "--format", "csv", "--threads", threads];
        let run = sandbox.run_with_input(&args, input.as_bytes()).exits(2).reports(":3001:");
        assert_eq!(run.stdout, format!("id,result\n{expected}"));
    }
}

#[test]
fn a_bad_line_names_its_line_and_key() {
    for (line, message, help) in [
        (r#"{"my":{"hand":[{},{"cots":1}]}}"#, "`my.hand.1.cots`: there is no such key", "did you mean `cost`?"),
        (r#"{"my":{"hero":{"health":2.5}}}"#, "`my.hero.health`: 2.5 cannot stand here", "a whole number"),
        (r#"{"my":{"hero":{"mana":2}}}"#, "`my.hero.mana`", "`player`"),
        (r#"{"my":{"hero":{"murloc":true}}}"#, "`my.hero.murloc`: there is no such key", r#""race": "murloc""#),
        (r#"{"self":{"minion":true}}"#, "`self.minion`", r#""type": "minion""#),
        (r#"{"self":"my.heroweapon"}"#, "refers to nothing", "put an entity there"),
        (r#"{"my":{"hero":{"side":"opp"}}}"#, "`my.hero.side`", "already has a side"),
        (r#"{"my":{"deck":1001}}"#, "`my.deck`", "a count from 0 to 1000"),
        (r#"{"my":{"deck":[null]}}"#, "`my.deck.0`", "an entity"),
        (r#"{"discover":["opp.hand.0"]}"#, "`discover.0`: `opp.hand.0` refers to nothing", "indexes start at 0"),
        (r#"{"self":"my.hero.0"}"#, "`self`", "a reference"),
        (r#"{"turn":-1}"#, "`turn`", "from 0"),
        (r#"{"turn":1,}"#, "not strict JSON: trailing comma", "a line of its own"),
        (r#"{} {}"#, "not strict JSON", "a line of its own"),
        (r#"{"_note":01}"#, "not strict JSON", "a line of its own"),
        ("[]", "a list cannot stand here", "a board"),
    ] {
        assert_eq!(
            eval("1", format!("{{}}\n{line}\n")).exits(2).reports("<stdin>:2").reports(message).reports(help).stdout,
            "1\n"
        );
    }
}

#[test]
fn an_unknown_key_is_underlined() {
    eval("1", r#"{"my":{"hand":[{"cots":1}]}}"#).exits(2).reports("<stdin>:1:18").reports(" ^^^^\n");
}

#[test]
fn an_empty_input_is_noted() {
    assert_eq!(eval("1", "\n").exits(0).reports("no boards").stdout, "");
}

#[test]
fn the_last_of_repeated_keys_counts() {
    let line = r#"{"my":{"deck":9,"player":{"mana":4}},"my":{"hand":5,"hand":[{"cost":1,"cost":2}]}}"#;
    assert_eq!(eval("my_deck(count()) + my_hand(sum(cost)) + my_hero(max(mana))", line).stdout, "2\n");
    assert_eq!(eval(TURN, r#"{"turn":5,"turn":null}"#).stdout, "5\n");
    eval(TURN, r#"{"turn":"x","turn":2}"#).exits(2).reports("`turn`");
}

#[test]
fn ids_stay_text_in_csv_and_in_the_terminal() {
    let boards = br#"{"id":"=1+1,\"x\""}
{"id":"\u001b[2J"}"#;
    Sandbox::new().run_with_input(&["eval", "1", "--format", "csv"], boards).prints("\"'=1+1,\"\"x\"\"\",1\n");
    Sandbox::new().run_with_input(&["eval", "1"], boards).prints("\\u{1b}[2J");
    Sandbox::new().run_with_input(&["eval", "1", "--format", "csv"], boards).prints("\n\\u{1b}[2J,1\n");
}

#[test]
fn a_whole_number_may_have_a_decimal_point() {
    let line = br#"{"id":7.0,"turn":2.0,"my":{"deck":3.0,"hand":[{"cost":1e1,"taunt":1.0}],"player":{"mana":-0.0}}}"#;
    let args = ["eval", "my_hero(turn()) + my_deck(count()) + my_hand(sum(cost), taunt)", "--format", "csv"];
    assert_eq!(Sandbox::new().run_with_input(&args, line).exits(0).stdout, "id,result\n7,15\n");
    eval(TURN, r#"{"turn":3e9}"#).exits(2).reports("a whole number");
    eval(TURN, r#"{"id":1e19}"#).exits(2).reports("a whole number");
}

#[test]
fn a_file_that_is_copied_over_during_a_run_is_an_error() {
    let sandbox = Sandbox::new();
    // The first block's answers overfill the pipe, so packmill waits there with more than two blocks unread.
    sandbox.write("boards.jsonl", format!("{{\"_\":\"{}\"}}\n", "x".repeat(200)).repeat(70_000));
    let mut command = sandbox.command(&["eval", TURN, "--boards", "boards.jsonl", "--threads", "1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    sandbox.write("boards.jsonl", "{}\n");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("changed while it was being read"));
}
