//! `diff`

use super::{YAK, assert_finds, patch_file, rows_of_type, run, yak_pack};
use crate::support::Sandbox;

const DIFF: [&str; 3] = ["diff", "--to-game", "new"];

fn updated(patches: &[&str], old: &str, new: &str) -> Sandbox {
    let sandbox = yak_pack(&[patches]);
    assert!(YAK.contains(old));
    sandbox.write("new/assets/survival/entities/yak.json", YAK.replace(old, new));
    sandbox
}

fn changes(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let line =
        |row: &serde_json::Value| format!("{} {} {}", row["pointer"].as_str().unwrap(), row["before"], row["after"]);
    rows_of_type(sandbox, args, "change").iter().map(line).collect()
}

#[test]
fn an_update_that_changes_no_value_is_no_difference() {
    run(&updated(&["replace /size 2", "remove /wings"], "size: 1", "/* new */ size: 5"), &DIFF)
        .exits(0)
        .prints("0 changed values");
}

#[test]
fn finds_a_retargeted_patch_and_the_path_that_mends_it() {
    let patches = ["replace /tasks/2/rate 30", "replace /tasks/0/rate 5", "add /tasks/- { code: 'x' }"];
    let sandbox = updated(&patches, "{ code: 'sleep'", "{ code: 'shed', rate: 4 }, { code: 'sleep'");
    assert_finds(&sandbox, &DIFF, &["warning retargeted a | was `graze` | now `sleep` | /tasks/3/rate"]);
    run(&sandbox, &[&DIFF[..], &["--report", "page.html"]].concat()).exits(1).prints("1 retargeted");
    assert!(sandbox.read("page.html").contains("/tasks/3/rate"));
    let gone = updated(&["replace /tasks/1/rate 9"], "{ code: 'sleep', rate: 2 },", "");
    assert_finds(&gone, &DIFF, &["warning retargeted a | is gone"]);
}

#[test]
fn an_element_that_is_only_retuned_is_not_retargeted() {
    assert_finds(&updated(&["replace /tasks/2/rate 30"], "'hay', 'moss'", "'oats'"), &DIFF, &[]);
    assert_finds(&updated(&["replace /tasks/2/rate 30"], "'graze'", "'browse'"), &DIFF, &[]);
}

#[test]
fn finds_patches_that_stop_or_start_working() {
    let sandbox = updated(&["replace /size 2", "replace /bulk 2", "remove /wings"], "size", "bulk");
    assert_finds(&sandbox, &DIFF, &["error newly-failing a | `size` | worked before", "note newly-working a | `bulk`"]);
    let shifted = updated(&["add /tasks/2/foods/- 'fern'"], "tasks: [", "tasks: [{ code: 'shed' }, ");
    assert_finds(&shifted, &DIFF, &["error newly-failing a | /tasks/3/foods/-"]);
}

#[test]
fn one_insertion_or_removal_is_one_change() {
    let edit = ["add /x 1"];
    assert_eq!(changes(&updated(&edit, "'big'", "'new', 'big'"), &DIFF), [r#"/tags/0 null "new""#]);
    assert_eq!(changes(&updated(&edit, "'big', ", ""), &DIFF), [r#"/tags/0 "big" null"#]);
    assert_eq!(changes(&updated(&edit, "rate: 2", "rate: 8"), &DIFF), ["/tasks/1/rate 2 8"]);
}

#[test]
fn compares_untouched_files_if_nothing_else_differs_or_when_asked() {
    let sandbox = updated(&[], "size: 1", "size: 2");
    sandbox.write("new/assets/game/textures/yak.png", "pixels");
    assert_eq!(changes(&sandbox, &DIFF), ["/size 1 2", " null null"]);
    sandbox.write("mods/a/assets/a/patches/p.json", patch_file(&["add /x 1"]));
    assert_eq!(changes(&sandbox, &DIFF), ["/size 1 2"]);
    run(&sandbox, &[&DIFF[..], &["--all-assets"]].concat())
        .exits(1)
        .prints("game:textures/yak.png\n    the file is added");
}

#[test]
fn compares_a_mod_with_its_next_release() {
    let sandbox = yak_pack(&[&[], &["replace /sounds/hurt 'eek'"]]);
    sandbox.write("mods/a/assets/a/entities/ox.json", "{ size: 1 }");
    sandbox.write("a2/modinfo.json", "{ type: 'content', name: 'a', version: '2.0.0' }");
    sandbox.write("a2/assets/a/entities/ox.json", "{ size: 2 }");
    sandbox.write("a2/assets/a/patches/p.json", patch_file(&["remove /sounds", "remove /wings"]));
    let args = ["diff", "--to-mods", "mods", "--to-mods", "a2"];
    let wanted = [
        "error newly-failing a | new with the update",
        "error newly-failing b | `a` removes /sounds",
        "note mod-changed a | 2.0.0",
    ];
    assert_finds(&sandbox, &args, &wanted);
    assert_eq!(changes(&sandbox, &args), ["/size 1 2", r#"/sounds {"hurt":"eek","idle":"moo"} null"#]);
    run(&sandbox, &["diff"]).exits(2).reports("--to-game");
}

#[test]
fn key_order_and_number_kind_are_differences() {
    let sandbox = yak_pack(&[]);
    sandbox.write("game/assets/survival/entities/yak.json", "{ a: 1, b: 2 }");
    sandbox.write("new/assets/survival/entities/yak.json", "{ b: 2, a: 1.0 }");
    assert_eq!(changes(&sandbox, &DIFF), [r#" ["a","b"] ["b","a"]"#, "/a 1 1.0"]);
}

#[test]
fn recognises_a_renamed_file() {
    let sandbox = yak_pack(&[&["replace /size 2"]]);
    sandbox.write("new/assets/survival/entities/land/bovine.json", YAK.replace("'furry'", "'woolly'"));
    sandbox.write("new/assets/survival/entities/land/yak.json", "{ code: 'toy', size: 1 }");
    assert_finds(&sandbox, &DIFF, &["error newly-failing a | renames | game:entities/land/bovine.json"]);
    let renamed = r#" "game:entities/yak.json" "game:entities/land/bovine.json""#;
    assert_eq!(changes(&sandbox, &DIFF), [renamed, "/size 2 1", r#"/tags/1 "furry" "woolly""#]);
}

#[test]
fn tries_a_folder_of_updates_and_says_when_mods_are_dropped() {
    let sandbox = yak_pack(&[&["replace /size 2"], &["add /tags/- 'shy'"], &[]]);
    sandbox.write("updates/a2/modinfo.json", "{ type: 'content', name: 'a', version: '2.0.0' }");
    sandbox.write("updates/a2/assets/a/patches/p.json", patch_file(&["replace /size 3"]));
    assert_eq!(changes(&sandbox, &["diff", "--update", "updates"]), ["/size 2 3"]);
    let dropped = run(&sandbox, &["diff", "--to-mods", "updates"]).exits(1).reports("--update");
    assert!(dropped.stdout.lines().last().unwrap().starts_with("2 mods removed (b, c); 0 patches"), "{dropped:?}");
}

#[test]
fn shows_what_disabling_a_mod_changes() {
    let sandbox = yak_pack(&[&["add /horns []"], &["add /horns/- 1"]]);
    assert_finds(&sandbox, &["diff", "--disable", "a"], &["error newly-failing b | `horns`", "note mod-changed a"]);
    run(&sandbox, &["diff", "--disable", "a"]).exits(1).prints("1 mod removed (a); 1 patch newly failing");
}

#[test]
fn recognises_a_moved_file_whose_name_goes_to_another() {
    let sandbox = yak_pack(&[&["replace /size 2", "remove /sounds", "replace /wheels 3"]]);
    sandbox.write("new/assets/survival/entities/land/yak.json", YAK);
    sandbox.write("new/assets/survival/entities/yak.json", "{ code: 'toy', size: 1, wheels: 4 }");
    let wanted = [
        "error newly-failing a | renames | game:entities/land/yak.json",
        "warning retargeted a | another file | game:entities/land/yak.json",
        "note newly-working a | `wheels`",
    ];
    assert_finds(&sandbox, &DIFF, &wanted);
    run(&sandbox, &DIFF).prints("game:entities/yak.json\n    the file is added");
}

#[test]
fn finds_a_merge_into_an_object_that_is_wrapped() {
    let sandbox = yak_pack(&[&["addmerge /sounds { hurt: 'eek' }", "add /sounds/die 'oh'", "add /mass 3"]]);
    sandbox.write("game/assets/survival/entities/yak.json", "{ code: 'yak', sounds: { hurt: 'ow' } }");
    sandbox.write("new/assets/survival/entities/yak.json", "{ code: 'yak', sounds: { adult: { hurt: 'ow' } } }");
    let wanted =
        ["warning retargeted a | rearranged | aim it at /sounds/adult", "warning retargeted a | /sounds/adult/die"];
    assert_finds(&sandbox, &DIFF, &wanted);
}
