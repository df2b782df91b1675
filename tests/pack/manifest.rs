//! `packmill.ini`, `init`, and finding the game.

use super::{STICK, set_size, stick_pack};
use crate::support::{Run, Sandbox};

const USE_SETTING: &str =
    "[{ file: 'game:itemtypes/stick', path: '/size', condition: { when: 'stickSize', useValue: true } }]";

#[test]
fn reads_a_manifest_as_windows_saves_it() {
    let sandbox = stick_pack(USE_SETTING);
    let text = "\u{feff}  ; a comment\r\n\t# another\r\nGAME = \"..\\game\\\"\r\nMods=..\\mods\\\r\nOut : ..\\out\r\n[World_Config]\r\nstickSize := 7 ; why\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        sandbox.write("pack/packmill.ini", bytes);
        Run::of(sandbox.command(&["build"]).current_dir(sandbox.path("pack"))).exits(0);
        assert_eq!(sandbox.json(STICK)["size"], 7);
    }
    sandbox.run(&["build", "pack/packmill.ini", "--world-config", "stickSize=8"]).exits(0);
    assert_eq!(sandbox.json(STICK)["size"], "8");
}

#[test]
fn names_every_bad_line_and_its_near_miss() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "packmill.ini",
        "game = g\nmdos = m\nside = sever\nstray words\n[wrold-config]\n[pack]\nmanifest-version = 2",
    );
    let run = sandbox.run(&["build"]).exits(2);
    for said in ["packmill.ini:2:1", "`mods`?", "`server`?", "packmill.ini:4:1", "`world-config`?", "update packmill"] {
        assert!(run.stderr.contains(said), "no {said} in {}", run.stderr);
    }
}

#[test]
fn init_writes_a_manifest_that_works_and_never_overwrites_one() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.run(&["init"]).exits(0);
    sandbox.run(&["build"]).exits(2).says("cannot find Vintage Story");
    Run::of(sandbox.command(&["build"]).env("VINTAGE_STORY", "game")).exits(0).says("Using the game at game");
    assert_eq!(sandbox.json(STICK)["size"], 2);
    sandbox.run(&["init"]).exits(2).says("is there already");
}

#[test]
fn every_setting_that_init_suggests_is_known() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init"]).exits(0);
    let template = sandbox.read("packmill.ini");
    let lines =
        template.lines().map(|line| line.strip_prefix(';').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    sandbox.write("packmill.ini", lines.collect::<Vec<_>>().join("\n"));
    let manifest = packmill::pack::Manifest::load(&sandbox.path("")).unwrap();
    assert_eq!((manifest.threads, manifest.all, manifest.pack.world_config.len()), (Some(2), true, 2));
}

#[test]
fn a_hash_between_blanks_starts_a_comment() {
    let sandbox = stick_pack(USE_SETTING);
    for (written, meant) in [("big  # why", "big"), ("pack #2", "pack #2"), ("\"a # b\" # why", "a # b")] {
        sandbox.write(
            "packmill.ini",
            format!("game = game\nmods = mods\nout = out\n[world-config]\nstickSize = {written}"),
        );
        sandbox.run(&["build"]).exits(0);
        assert_eq!(sandbox.json(STICK)["size"], meant);
    }
}
