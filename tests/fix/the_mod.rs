//! What `fix` writes, and when.

use std::fs;

use super::{Pack, ZIP, left, made, patch_file};

const WRONG: &str = r#"[{ file: "config/yak.json", op: "replace", path: "/size", value: 2 }]"#;

#[test]
fn touches_no_other_file_and_changes_nothing_the_second_time() {
    let pack = Pack::new();
    let wrote = format!("Wrote 1 fix to mods{}packmill-fixes.zip", std::path::MAIN_SEPARATOR);
    pack.with_mod("a", WRONG).run("fix", &[]).exits(0).prints(&wrote);
    let first = pack.zip().unwrap();
    pack.run("fix", &[]).exits(0).prints("is unchanged");
    assert_eq!(pack.zip().unwrap(), first);
    assert_eq!(pack.0.read(&patch_file("a")), WRONG);
    fs::remove_file(pack.0.path(ZIP)).unwrap();
    assert_eq!(pack.findings(&[]), ["missing-target"]);
}

#[test]
fn is_stale_once_a_corrected_mod_changes_and_then_starts_afresh() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).fix(&[]);
    assert!(pack.with_mod("other", "[]").findings(&[]).is_empty());

    pack.patches("a", &WRONG.replace('2', "5"));
    assert_eq!(pack.findings(&[]), ["stale"]);
    assert_eq!(pack.fix(&[]), [made("missing-target")]);
    assert_eq!(pack.yak()["size"], 5);

    pack.patches("a", r#"[{ YAK, op: "replace", path: "/size", value: 6 }]"#);
    pack.run("fix", &[]).exits(0).prints("no longer needs");
    assert_eq!(pack.zip(), None);
}

#[test]
fn a_finding_in_a_corrected_file_still_belongs_to_its_mod() {
    let pack = Pack::new();
    pack.with_mod("a", &WRONG.replace(']', r#", { YAK, op: "remove", path: "/horns" }]"#)).run("fix", &[]).exits(1);
    let rows = pack.run("check", &["--format", "json"]).rows();
    let errors: Vec<_> = rows.iter().filter(|row| row["severity"] == "error").collect();
    assert_eq!(errors.iter().map(|row| &row["mod"]).collect::<Vec<_>>(), ["a"]);
}

#[test]
fn a_preview_writes_nothing() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).run("fix", &["--diff"]).prints(r#"+[{ file: "game:config/yak.json", op"#);
    assert_eq!(pack.zip(), None);
}

#[test]
fn replaces_no_file_but_its_own() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).0.write("mine.zip", "precious");
    pack.run("fix", &["--out", "mine.zip"]).exits(2);
    assert_eq!(pack.0.read("mine.zip"), "precious");
}

#[test]
fn edits_an_authors_file_and_keeps_its_comments_and_layout() {
    let pack = Pack::new();
    let text = "\u{feff}[\r\n\t// Bigger yaks.\r\n\t{\r\n\t\tfile: 'config/yak.json', /* land */\r\n\t\top: 'replace', path: '/size', value: 2,\r\n\t},\r\n]";
    assert_eq!(pack.with_mod("a", text).fix(&["--in-place"]), [made("missing-target")]);
    assert_eq!(pack.0.read(&patch_file("a")), text.replace("'config/yak.json'", "\"game:config/yak.json\""));
    assert_eq!(pack.zip(), None);
}

#[test]
fn an_authors_corrected_index_still_works_without_the_other_mod() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "add", path: "/tasks/0", value: { code: "shed" } }]"#);
    pack.with_mod("b", r#"[{ YAK, op: "add", path: "/tasks/1/rate", value: 9 }]"#).fix(&["--in-place"]);
    assert_eq!(pack.yak()["tasks"][2]["rate"], 9);
    fs::remove_dir_all(pack.0.path("mods/a")).unwrap();
    assert_eq!(pack.yak()["tasks"][1]["rate"], 9);
}

#[test]
fn edits_only_one_mod_in_place() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).with_mod("b", &WRONG.replace("/size", "/tasks/1/rate"));
    pack.run("fix", &["--in-place"]).exits(2).reports("--mod");
    assert_eq!(pack.fix(&["--in-place", "--mod", "b"]), [made("missing-target")]);
    assert_eq!(pack.0.read(&patch_file("a")), WRONG);
}

#[test]
fn a_zip_with_the_first_version_of_the_record_is_still_read() {
    let pack = Pack::new();
    let sample = fs::read(crate::support::repository().join("tests/fix/samples/fix-record-1.zip")).unwrap();
    pack.with_mod("a", WRONG).0.write(ZIP, sample);
    assert!(pack.findings(&[]).is_empty());
    assert_eq!(pack.patches("a", "[]").findings(&[]), ["stale"]);
}

#[test]
fn mending_one_mod_or_one_side_keeps_the_other_fixes() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).with_mod("b", &WRONG.replace("/size", "/tasks/1/rate")).with_mod("c", "[]");
    assert_eq!(pack.fix(&["--mod", "a"]).len(), 1);
    assert_eq!(pack.fix(&["--mod", "b"]).len(), 2);
    let whole = pack.zip();
    pack.run("fix", &["--mod", "c"]).exits(0).prints("is unchanged").prints("Left in `c`");
    pack.run("fix", &["--side", "client"]).exits(0).prints("is unchanged");
    assert_eq!(pack.zip(), whole);
    assert!(pack.findings(&[]).is_empty());
}

#[test]
fn keeps_the_guesses_that_were_asked_for_but_makes_no_new_one() {
    let pack = Pack::new();
    let guess = r#"[{ file: "game:config/yaks.json", op: "replace", path: "/size", value: 2 }]"#;
    assert_eq!(pack.with_mod("a", guess).fix(&[]), [left("missing-target")]);
    pack.fix(&["--unsafe"]);
    pack.with_mod("b", &guess.replace("/size", "/tasks/1/rate")).fix(&[]);
    let yak = pack.yak();
    assert_eq!((&yak["size"], &yak["tasks"][1]["rate"]), (&2.into(), &3.into()));
}

#[test]
fn diff_sees_an_update_behind_the_fix_mod_and_says_that_it_goes_stale() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).fix(&[]);
    pack.0.write("new/a/modinfo.json", pack.0.read("mods/a/modinfo.json").replace("1.0.0", "1.1.0"));
    pack.0.write("new/a/assets/a/patches/p.json", WRONG.replace("config/", "game:config/").replace('2', "7"));
    pack.run("diff", &["--update", "new"]).exits(1).prints("-> 7").prints("warning[stale]");
    let removed = pack.run("diff", &["--disable", "a"]).exits(1).prints("warning[stale]");
    assert!(!removed.stdout.contains("missing-dependency"), "{removed:?}");
}

#[test]
fn a_baseline_does_not_accept_a_stale_zip() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).fix(&[]);
    pack.patches("a", "[]").run("check", &["--baseline", "--write"]).exits(0);
    assert_eq!(pack.findings(&[]), ["stale"]);
}

#[test]
fn check_no_longer_advises_a_fix_that_did_not_hold() {
    let pack = Pack::new();
    pack.with_mod("a", WRONG).with_mod("b", &WRONG.replace("/size", "/horns/left"));
    let advice = || {
        let rows = pack.run("check", &["--mod", "b", "--format", "json"]).rows();
        rows.into_iter().find(|row| row["type"] == "verdict").unwrap()["advice"].to_string()
    };
    assert!(advice().contains("packmill fix"));
    pack.fix(&[]);
    assert!(advice().contains("tell its author"));
}

#[test]
fn check_tells_when_a_patch_waits_for_a_domain_that_is_no_id() {
    let pack = Pack::new();
    let patch = r#"[{ file: "cogs:config/mill", op: "add", path: "/a", value: 1, dependsOn: [{ modid: "cogs" }] }]"#;
    assert!(pack.with_mod("a", patch).findings(&[]).is_empty());
    pack.0.write("mods/b/modinfo.json", "{ type: 'content', name: 'cogwheels' }");
    pack.0.write("mods/b/assets/cogs/config/mill.json", "{}");
    pack.run("check", &[]).prints("domain-as-mod-id").prints(r#"write modid: "cogwheels""#);
}
