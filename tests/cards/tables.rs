//! Parquet and Arrow files.

use std::fs;

use super::example;
use crate::support::{Sandbox, repository};

const TURN: &str = "my_hero(turn())";

fn converted(lines: &str, table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run_with_input(&["boards", "convert", "-", table], lines.as_bytes()).exits(0).reports("Wrote");
    sandbox
}

#[test]
fn every_report_is_the_same_from_a_table_as_from_lines() {
    let (lines, cards) = (example("boards.jsonl"), example("pirates"));
    for table in ["boards.parquet", "boards.ARROW"] {
        let sandbox = converted(&fs::read_to_string(&lines).unwrap(), table);
        for options in [&[][..], &["--hook", "BeforePlayCardBonus"], &["--coverage"], &["--explain"]] {
            let score = |boards| {
                let args = [&["score", "--cards", &cards, "--boards", boards, "--format", "json"], options].concat();
                sandbox.run(&args).exits(0).stdout
            };
            assert_eq!(score(table), score(&lines));
        }
    }
}

#[test]
fn ids_stay_integers_unless_one_is_a_text() {
    for (lines, ids) in [("{\"id\":7}\n{}", "[7,2]"), ("{\"id\":7}\n{\"id\":\"x\"}", r#"["7","x"]"#), ("", "[]")] {
        let sandbox = converted(lines, "b.parquet");
        let rows = sandbox.run(&["score", "--cards", ".", "--boards", "b.parquet", "--format", "json"]).exits(0).rows();
        assert_eq!(serde_json::Value::from_iter(rows.iter().map(|row| row["id"].clone())).to_string(), ids);
    }
}

#[test]
fn a_long_table_of_results_keeps_its_order() {
    let (sandbox, ids) = (Sandbox::new(), String::from_iter((0..40_000).map(|id| format!("{{\"id\":{id}}}\n"))));
    let expected = String::from_iter((0..40_000).map(|id| format!("{id},1\n")));
    for table in ["r.parquet", "r.arrow"] {
        sandbox.run_with_input(&["eval", TURN, "--out", table], ids.as_bytes()).exits(0).reports("40,000 results");
        // Its `id` column makes it a table of boards too.
        let run = sandbox.run(&["eval", TURN, "--boards", table, "--format", "csv", "--threads", "3"]).exits(0);
        assert_eq!(run.stdout, format!("id,result\n{expected}"));
    }
    let late_text = format!("{ids}{{\"id\":\"x\"}}");
    sandbox.run_with_input(&["eval", TURN, "--out", "r.arrow"], late_text.as_bytes()).exits(2).reports("the id `x`");
}

#[test]
fn crowded_boards_are_written_in_parts_and_keep_their_order() {
    let line = |turn| format!("{{\"turn\":{turn},\"my\":{{\"deck\":{}}},\"opp\":{{\"hand\":1000}}}}\n", 1000 - turn);
    let expected = "2000\n".repeat(80);
    for table in ["b.parquet", "b.arrow"] {
        let sandbox = converted(&String::from_iter((0..80).map(line)), table);
        let total = "my_hero(turn()) + my_deck(count()) + opp_hand(count())";
        assert_eq!(sandbox.run(&["eval", total, "--boards", table, "--format", "json"]).exits(0).stdout, expected);
    }
}

#[test]
fn a_table_knows_which_hooks_its_boards_were_recorded_for() {
    for table in ["b.parquet", "b.arrow"] {
        let sandbox = converted("{\"_hook\":\"BeforeEndTurnBonus\"}\n{}", table);
        let score = |hook| sandbox.run(&["score", "--cards", ".", "--hook", hook, "--boards", table]).exits(0);
        score("BeforePlayCardBonus").reports("1 for BeforeEndTurnBonus");
        assert!(!score("BeforeEndTurnBonus").stderr.contains("other-hook"));
    }
}

#[test]
fn a_failure_leaves_the_old_table_and_nothing_else() {
    let sandbox = converted("{\"turn\":5}", "b.parquet");
    sandbox.run_with_input(&["boards", "convert", "-", "b.parquet"], b"{}\n{\"trun\":1}").exits(2).reports(":2:");
    sandbox.run(&["eval", "1", "--boards", "b.parquet", "--out", "./b.parquet"]).exits(2).reports("holds the boards");
    sandbox.run(&["boards", "convert", "b.parquet", "b.csv"]).exits(2).reports("end it in .parquet");
    sandbox.run(&["boards", "convert", "b.parquet", "absent/b.arrow"]).exits(2).reports("cannot write absent/b.arrow");
    sandbox.run(&["score", "--cards", ".", "--coverage", "--out", "c.arrow"]).exits(2).reports("cannot be used with");
    assert_eq!(sandbox.run(&["eval", TURN, "--boards", "b.parquet", "--format", "json"]).stdout, "5\n");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn a_table_that_is_cut_short_is_refused() {
    for table in ["b.parquet", "b.arrow"] {
        let sandbox = converted("{}", table);
        let whole = fs::read(sandbox.path(table)).unwrap();
        for length in [4, whole.len() / 2] {
            sandbox
                .write(table, &whole[..length])
                .run(&["eval", TURN, "--boards", table])
                .exits(2)
                .reports("bad-table");
        }
    }
}

#[test]
fn boards_that_were_stored_in_the_first_version_read_as_they_did() {
    let samples = repository().join("tests/cards/samples");
    let sandbox = Sandbox::new();
    sandbox.write("boards-1.jsonl", fs::read(samples.join("boards-1.jsonl")).unwrap());
    // A table of four boards is nearly all schema, which packs well.
    for table in ["boards-1.arrow", "boards-1.parquet"] {
        let packed = fs::read(samples.join(format!("{table}.gz"))).unwrap();
        let mut bytes = vec![0; 1 << 20];
        let length = libdeflater::Decompressor::new().gzip_decompress(&packed, &mut bytes).unwrap();
        sandbox.write(table, &bytes[..length]);
    }
    let total = "my_hero(turn()) + 10 * my_hand(sum(cost)) + 100 * my_hero(sum(health)) + opp_deck(count())";
    for boards in ["boards-1.jsonl", "boards-1.arrow", "boards-1.parquet"] {
        let run = sandbox.run(&["eval", total, "--boards", boards, "--format", "csv"]).exits(0);
        assert_eq!(run.stdout, "id,result\ncoin,3077\naxe,3096\ncaptain,2756\nface,944\n", "{boards}");
    }
}
