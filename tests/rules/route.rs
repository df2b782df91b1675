//! What `route` and `retag` print, and the files that they accept.

use std::fs::{self, File};

use serde_json::json;

use super::{FILES, plugin, route};
use crate::support::{Run, Sandbox, repository};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_manual_shows_what_the_example_prints() {
    let args = ["route", "Engine/Plugins/Lantern", "--engine", "Engine", "--explain"];
    let run = Run::of(Sandbox::new().command(&args).current_dir(repository().join("corpora/plugin"))).exits(0);
    let shown = format!("$ packmill {}\n{}{}```", args.join(" "), run.stdout, run.stderr);
    assert!(fs::read_to_string(repository().join("docs/rules.md")).unwrap().contains(&shown), "{shown}");
}

#[test]
fn json_gives_the_reason_only_when_asked() {
    let sandbox = plugin("[a]\nSkipIf=Never\n+SkipIf=NameMatches:^x\n", &["a/x.h", "a/y.h"]);
    let files = |options| route(&sandbox, options).exits(0).rows()[0]["files"].clone();
    assert_eq!(files(&["--format", "json"])[1], json!({"plugin": "P", "source": "a/x.h", "target": null}));
    let explained = files(&["--format", "json", "--explain"]);
    let file = format!("{FILES}/Crysknife.ini");
    assert_eq!(
        explained[1]["decided_by"],
        json!({"section": "a", "rule": "SkipIf", "file": file, "line": 3, "column": 21})
    );
    assert_eq!(explained[2].get("decided_by"), Some(&json!(null)));
}

#[test]
fn an_error_comes_with_the_warning_that_explains_it() {
    let sandbox = plugin("[a]\nRemapIf=Always\nRemapTraget=b\n", &["a/x.h"]);
    route(&sandbox, &[])
        .exits(2)
        .reports("Crysknife.ini:2:1")
        .reports("Crysknife.ini:3:1")
        .reports("did you mean `RemapTarget`?");
}

#[test]
fn a_misspelt_scope_or_dependency_names_the_near_miss() {
    route(&plugin("[runtime]\n", &["Runtime/x.h"]), &[]).exits(0).reports("did you mean `Runtime`?");
    let sandbox = plugin("[Dependencies]\nLantren=\n", &[]);
    sandbox.write("root/Engine/Plugins/Marketplace/Lantern/SourcePatch/x.h", "");
    route(&sandbox, &[]).exits(2).reports("Crysknife.ini:2:1").reports("did you mean `Lantern`?");
}

#[test]
fn dependencies_may_not_loop_or_run_away() {
    let chain = |length: usize, entries: &dyn Fn(usize) -> String| {
        let sandbox = plugin("[Dependencies]\nD0=\n", &[]);
        for n in 0..length {
            let ini = format!("[Dependencies]\n{}", if n + 1 < length { entries(n + 1) } else { String::new() });
            sandbox.write(&format!("root/Engine/Plugins/D{n}/SourcePatch/Crysknife.ini"), ini);
        }
        route(&sandbox, &[])
    };
    chain(2, &|_| "P=".into()).exits(2).reports("P -> D0 -> P").reports("D0/SourcePatch/Crysknife.ini:2");
    chain(70, &|next| format!("D{next}=")).exits(2).reports("64 deep");
    chain(30, &|next| format!("D{next}=\nD{next}/=")).exits(0).reports("31 files");
    chain(30, &|next| format!("D{next}=A=${{A}}a\nD{next}/=A=${{A}}b").replace("${A}", "${A|CRYSKNIFE_DRY_RUN}"))
        .exits(2)
        .reports("1000 plugins");
}

#[test]
fn a_config_may_be_utf16_but_not_huge() {
    let sandbox = plugin("", &["a/x.h"]);
    sandbox.write(&format!("{FILES}/Crysknife.ini"), utf16("[a]\r\nSkipIf=Always\r\n"));
    route(&sandbox, &[]).exits(0).reports("2 skipped");
    sandbox.write(&format!("{FILES}/Crysknife.ini"), vec![b';'; (4 << 20) + 1]);
    route(&sandbox, &[]).exits(2).reports("larger than 4 MiB");
}

#[test]
fn retag_keeps_the_encoding_or_refuses_it() {
    let sandbox = plugin("", &[]);
    let args = ["retag", "root/Engine/Plugins/P", "--engine", "root/Engine", "--direction", "pack"];
    sandbox.write("code", utf16("é(); // P\n"));
    let output = sandbox.command(&args).stdin(File::open(sandbox.path("code")).unwrap()).output().unwrap();
    assert_eq!(output.stdout, utf16("é(); // @PTag()\n\n"));
    assert_eq!(sandbox.run_with_input(&args, "\u{feff}// P\nx\n".as_bytes()).stdout, "\u{feff}// @PTag()\n\nx\n");
    sandbox.run_with_input(&args, b"x\ncaf\xe9\n").exits(2).reports("(input):2:4");
}

#[test]
fn target_exists_may_climb_out_of_a_missing_folder() {
    for path in ["../Plugins/P", "Nope/../../Plugins"] {
        route(&plugin(&format!("[a]\nSkipIf=TargetExists:{path}\n"), &["a/x.h"]), &[]).exits(0).reports("2 skipped");
    }
}

#[test]
fn a_remap_needs_a_target_of_its_own() {
    for target in ["RemapTarget=", "RemapTarget=.", "-RemapTarget=zzz", "+RemapTarget=X"] {
        let sandbox = plugin(&format!("[a/x.h]\nRemapIf=Always\n{target}\n"), &["a/x.h"]);
        route(&sandbox, &["--apply"]).exits(2).reports("missing-remap-target");
        assert!(!sandbox.path("root/Engine/Source").exists());
    }
}

#[test]
fn a_scope_that_names_a_patch_is_pointed_to_its_file() {
    route(&plugin("[a/x.cpp.patch]\n", &["a/x.cpp.patch"]), &[]).exits(0).reports("did you mean `a/x.cpp`?");
}
