//! `--format github` and `--format sarif`

use serde_json::{Value, json};

use super::{run, yak_pack};

#[test]
fn github_gets_one_command_for_each_finding_whatever_a_mod_writes() {
    let sandbox = yak_pack(&[&["remove /100%\\n::stop-commands::x"]]);
    let stdout = run(&sandbox, &["check", "--format", "github"]).exits(1).stdout;
    let [command] = stdout.lines().filter(|line| line.starts_with("::")).collect::<Vec<_>>()[..] else {
        panic!("{stdout}")
    };
    assert!(command.starts_with("::error file=mods/a/assets/a/patches/p.json,line=2,col="), "{command}");
    assert!(command.contains(",title=path-not-found::"), "{command}");
    assert!(command.contains("100%25") && command.contains("%0Ahelp: "), "{command}");
}

#[test]
fn sarif_is_one_document_with_each_place() {
    let sandbox = yak_pack(&[&["replace /size 2"], &["replace /size 3"]]);
    std::fs::rename(sandbox.path("mods/b"), sandbox.path("mods/b two")).unwrap();
    let log: Value = serde_json::from_str(&run(&sandbox, &["check", "--format", "sarif"]).exits(0).stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"], json!([{ "id": "overwritten" }]));
    let [result] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log}") };
    assert_eq!([&result["ruleId"], &result["level"]], ["overwritten", "warning"]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "mods/b%20two/assets/b/patches/p.json");
    assert_eq!(place["region"]["startLine"], 2);
    assert_eq!(
        result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "mods/a/assets/a/patches/p.json"
    );
}
