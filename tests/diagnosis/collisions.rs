//! `index-drift`, `overwritten` and `load-order`: what must be found, and what must pass in silence.

use super::{YAK, add_mod, assert_finds, patch_file, yak_pack};

const SHED_FIRST: &str = "add /tasks/0 { code: 'shed', rate: 4 }";
const GRAZE_FASTER: &str = "replace /tasks/2/rate 30";

#[track_caller]
fn finds(mods: &[&[&str]], wanted: &[&str]) {
    assert_finds(&yak_pack(mods), &["check"], wanted);
}

#[test]
fn an_index_drifts_after_an_insertion_or_a_removal() {
    finds(
        &[&[SHED_FIRST], &[GRAZE_FASTER]],
        &["warning index-drift b | `graze` but is `sleep` | `a` inserts | /tasks/3/rate"],
    );
    finds(
        &[&["remove /tasks/0"], &["replace /tasks/1/rate 9"]],
        &["warning index-drift b | `sleep` but is `graze` | /tasks/0/rate"],
    );
    finds(&[&["remove /tags/0"], &["remove /tags/0"]], &["warning index-drift b | `big` but is `furry` | is gone"]);
    finds(
        &[&["addeach /tags/0 ['x', 'y']"], &["remove /tags/1"]],
        &["warning index-drift b | `furry` but is `y` | /tags/3"],
    );
}

#[test]
fn an_index_drifts_in_a_nested_array_and_in_a_source() {
    finds(
        &[&["add /tasks/2/foods/0 'oats'"], &["replace /tasks/2/foods/1 'fern'"]],
        &["warning index-drift b | `moss` but is `hay`"],
    );
    finds(
        &[&[SHED_FIRST], &["copy /best null, fromPath: '/tasks/2'"]],
        &["warning index-drift b | `graze` but is `sleep`"],
    );
    finds(
        &[&["move /tasks/- null, fromPath: '/tasks/0'"], &["replace /tasks/0/rate 9"]],
        &["warning index-drift b | `walk` but is `sleep` | /tasks/2/rate"],
    );
}

#[test]
fn an_index_drifts_in_a_replaced_array_only_if_its_element_has_moved() {
    let reordered =
        "replace /tasks [{ code: 'graze', rate: 5 }, { code: 'sleep', rate: 2 }, { code: 'walk', rate: 1 }]";
    finds(&[&[reordered], &[GRAZE_FASTER]], &["warning index-drift b | `graze` but is `walk` | /tasks/0/rate"]);
    let retuned = "replace /tasks [{ code: 'walk', rate: 7 }, { code: 'sleep' }, { code: 'graze', rate: 3, pace: 2 }, { code: 'x' }]";
    finds(&[&[retuned], &[GRAZE_FASTER]], &[]);
    finds(
        &[&["replace /tasks/2 { code: 'hunt', prey: 'hare' }"], &["add /tasks/2/pace 1"]],
        &["warning index-drift b | `a` replaces /tasks/2"],
    );
}

#[test]
fn an_index_drifts_in_a_file_that_another_mod_replaces() {
    let sandbox = yak_pack(&[&[], &[GRAZE_FASTER]]);
    sandbox.write("mods/a/assets/game/entities/yak.json", YAK.replace("size: 1", "size: 2"));
    assert_finds(&sandbox, &["check"], &[]);
    sandbox.write("mods/a/assets/game/entities/yak.json", YAK.replace("tasks: [", "tasks: [{ code: 'shed' }, "));
    assert_finds(&sandbox, &["check"], &["warning index-drift b | `a` replaces the whole file | /tasks/3/rate"]);
}

#[test]
fn a_query_drifts_only_where_it_spells_an_index_out() {
    finds(&[&[SHED_FIRST], &["replace $.tasks[2].rate 30"]], &["warning index-drift b | `graze` but is `sleep`"]);
    finds(&[&[SHED_FIRST], &["replace $.tasks[?(@.code=='graze')].rate 30"]], &[]);
    finds(&[&[SHED_FIRST], &["add $.tasks[*] 1, pathAppend: '/pace', patchMultiple: true"]], &[]);
    let inner = "replace $.tasks[?(@.code=='graze')].foods[0] 'fern'";
    finds(&[&[SHED_FIRST], &[inner]], &[]);
    finds(&[&["add /tasks/2/foods/0 'oats'", SHED_FIRST], &[inner]], &["warning index-drift b | `hay` but is `oats`"]);
}

#[test]
fn an_index_that_still_reaches_its_element_is_no_drift() {
    finds(&[&["add /tasks/- { code: 'shed' }"], &[GRAZE_FASTER]], &[]);
    finds(&[&[SHED_FIRST, "remove /tasks/1"], &[GRAZE_FASTER]], &[]);
    finds(&[&["replace /tasks/2/code 'nibble'"], &[GRAZE_FASTER]], &[]);
    finds(&[&[SHED_FIRST], &["add /tasks/1 { code: 'spit' }"]], &[]);
    finds(&[&[GRAZE_FASTER], &[SHED_FIRST, "replace /tasks/1/rate 9"]], &[]);
}

#[test]
fn a_mod_misses_its_own_element_when_another_appends_first() {
    let own = ["add /tasks/- { code: 'spit', rate: 1 }", "replace /tasks/3/rate 2"];
    finds(
        &[&["add /tasks/- { code: 'shed', rate: 4 }"], &own],
        &["warning index-drift b | `spit` but is `shed` | /tasks/4/rate"],
    );
}

#[test]
fn an_index_that_reaches_only_another_mods_element_is_a_note_unless_it_is_far_off() {
    let appended = "addeach /tags/- ['c', 'd', 'e', 'f', 'g']";
    finds(&[&[appended], &["copy /first null, fromPath: '/tags/2'"]], &["note index-drift b | dependsOn"]);
    finds(&[&[appended], &["remove /tags/6"]], &["warning index-drift b | does not exist without `a` | `g`"]);
    finds(&[&["remove /tags/6"], &[appended]], &["error path-not-found a"]);
}

#[test]
fn what_an_author_reckons_with_is_no_surprise() {
    let (first, second) = ([SHED_FIRST, "replace /size 2"], [GRAZE_FASTER, "replace /size 3"]);
    let declared = yak_pack(&[&first, &second]);
    add_mod(&declared, "b", &["a"]);
    let transitive = yak_pack(&[&first, &[], &second]);
    add_mod(&transitive, "b", &["a"]);
    add_mod(&transitive, "c", &["b"]);
    let gated = second.map(|patch| format!("{patch}, dependsOn: [{{ modid: 'a' }}]"));
    let compatibility = yak_pack(&[&first, &[]]);
    compatibility.write("mods/b/assets/b/compatibility/a/patches/yak.json", patch_file(&second));
    for (sandbox, id) in
        [(declared, 'b'), (transitive, 'c'), (yak_pack(&[&first, &[&gated[0], &gated[1]]]), 'b'), (compatibility, 'b')]
    {
        assert_finds(&sandbox, &["check"], &[&format!("note overwritten {id}")]);
    }
    let own_layer = yak_pack(&[&first]);
    own_layer.write("custom/patches/yak.json", patch_file(&second));
    assert_finds(&own_layer, &["check", "--custom", "custom"], &["note overwritten custom"]);
}

#[test]
fn a_dependency_on_one_mod_does_not_excuse_another() {
    let sandbox =
        yak_pack(&[&[SHED_FIRST], &["add /tasks/0 { code: 'spit', rate: 1 }"], &["replace /tasks/3/rate 30"]]);
    add_mod(&sandbox, "c", &["a"]);
    assert_finds(&sandbox, &["check"], &["warning index-drift c | `graze` but is `sleep`, because `b` inserts"]);
}

#[test]
fn an_edit_overwrites_a_value_an_ancestor_or_a_removal() {
    let hurt = "replace /sounds/hurt 'eek'";
    finds(&[&[hurt], &["replace /sounds/hurt 'argh'"]], &["warning overwritten b | `a` | eek | argh"]);
    finds(&[&[hurt], &["addmerge /sounds { hurt: 'argh', step: 'tap' }"]], &["warning overwritten b | /sounds/hurt"]);
    finds(&[&[hurt], &["remove /sounds"]], &["warning overwritten b | removing /sounds"]);
    finds(&[&[hurt], &["copy /sounds/hurt null, fromPath: '/sounds/idle'"]], &["warning overwritten b | moo"]);
    finds(&[&[hurt], &["move /sounds/hurt null, fromPath: '/sounds/idle'"]], &["warning overwritten b | moo"]);
    finds(&[&[GRAZE_FASTER], &["remove /tasks/2"]], &["warning overwritten b | /tasks/2/rate"]);
    finds(&[&["remove /sounds/idle"], &["add /sounds/idle 'hum'"]], &["warning overwritten b | removes /sounds/idle"]);
    finds(&[&["remove /tags/0"], &["add /tags ['big', 'furry', 'shy']"]], &["warning overwritten b | removes | big"]);
    finds(&[&["add /horns 2"], &["add /horns 4"]], &["warning overwritten b | /horns"]);
    finds(
        &[&["add /tags/- 'x'"], &["add /tags/- 'y'"], &["add /tags []"]],
        &["warning overwritten c | 2 edits of `a` and `b` | addmerge"],
    );
}

#[test]
fn an_edit_that_keeps_the_others_work_overwrites_nothing() {
    finds(&[&["replace /size 2"], &["replace /size 2.0"]], &[]);
    finds(&[&["replace /size 1"], &["replace /size 2"]], &[]);
    finds(&[&["replace /size 2", "replace /size 3"]], &[]);
    finds(&[&["add /tags/- 'x'"], &["addmerge /tags ['y']"]], &[]);
    finds(&[&["add /tags/- 'x'"], &["replace /tags ['x', 'y']"]], &[]);
    finds(&[&["replace /sounds { hurt: 'eek', idle: 'moo' }"], &["replace /sounds/idle 'hum'"]], &[]);
    finds(&[&["replace /size 2"], &["move /bulk null, fromPath: '/size'"]], &[]);
    finds(&[&["add /horns 2"], &["replace /horns 4"]], &["note overwritten b | dependsOn"]);
}

#[test]
fn the_first_of_two_mods_that_agree_is_the_one_overwritten() {
    finds(
        &[&["replace /size 2"], &["replace /size 2"], &["replace /size 3"]],
        &["warning overwritten c | edit of `a`"],
    );
}

#[test]
fn a_wildcard_and_a_query_overwrite_too() {
    let sandbox = yak_pack(&[&[GRAZE_FASTER], &[]]);
    let every_rate = patch_file(&["replace $.tasks[*].rate 0, patchMultiple: true"]).replace("yak.json", "*");
    sandbox.write("mods/b/assets/b/patches/p.json", every_rate);
    assert_finds(&sandbox, &["check"], &["warning overwritten b | game:entities/yak.json | /tasks/2/rate"]);
}

#[test]
fn a_modifier_overwrites_only_when_it_assigns() {
    let sandbox = yak_pack(&[&["replace /size 2"]]);
    let changed = "note values-changed custom";
    for (operation, wanted) in [("*", &[changed][..]), ("=", &[changed, "note overwritten custom | /size"])] {
        let entry = format!(
            "[{{ domain: 'all', pattern: '*yak*', modifier: {{ size: {{ operation: '{operation}', value: 5 }} }} }}]"
        );
        assert_finds(sandbox.write("list.json", entry), &["check", "--modifiers", "list.json"], wanted);
    }
}

#[test]
fn a_whole_file_overwrites_another_mods() {
    let sandbox = yak_pack(&[&[], &[]]);
    for id in ["a", "b"] {
        sandbox.write(&format!("mods/{id}/assets/game/lang/en.json"), format!("{{ {id}: 1 }}"));
        sandbox.write(&format!("mods/{id}/assets/game/entities/yak.json"), "{ code: 'yak' }");
    }
    assert_finds(&sandbox, &["check"], &[]);
    sandbox.write("mods/b/assets/game/entities/yak.json", "{ code: 'yak', size: 9 }");
    assert_finds(&sandbox, &["check"], &["warning overwritten b | version of `a`"]);
    add_mod(&sandbox, "b", &["a"]);
    assert_finds(&sandbox, &["check"], &["note overwritten b"]);
}

#[test]
fn a_patch_runs_before_the_mod_that_makes_its_path() {
    let horns = "add /horns { left: 1, marks: [] }";
    finds(&[&["replace /horns/left 2"], &[horns]], &["error load-order a | `b` makes /horns | dependencies"]);
    finds(&[&["copy /spare null, fromPath: '/horns'"], &[horns]], &["error load-order a"]);
    finds(&[&["replace $.horns.left 2"], &[horns]], &["error load-order a"]);
    finds(
        &[&["add /horns/tips []", "add /horns/tips/- 1"], &[horns]],
        &["error load-order a", "error load-order a | `b`"],
    );
    finds(&[&["add /tasks/3/pace 2"], &["add /tasks/- { code: 'shed' }"]], &["error load-order a | /tasks/3"]);
    finds(&[&["replace /horns/right 2"], &[horns]], &["error path-not-found a"]);
    finds(&[&["replace /horns/left 2", horns]], &["error path-not-found a | another patch of this mod"]);
}

#[test]
fn a_patch_that_works_alone_names_who_broke_it() {
    finds(
        &[&["remove /sounds"], &["replace /sounds/hurt 'x'"]],
        &["error path-not-found b | works alone, but `a` removes /sounds"],
    );
    finds(&[&["remove /size"], &["remove /size"]], &["error path-not-found b | harmless"]);
    finds(&[&["remove /tasks/0"], &[GRAZE_FASTER]], &["error path-not-found b | `a` removes /tasks/0"]);
    finds(&[&["remove /sounds"], &["replace /sounds/roar 'x'"]], &["error path-not-found b | correct the path"]);
}
