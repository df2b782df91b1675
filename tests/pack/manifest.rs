//! `packmill.ini`, `init`, and finding the game.

use packmill::pack::{Acceptance, Loader, Manifest, Setting, Side};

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
    sandbox.run(&["build"]).exits(2).reports("cannot find Vintage Story");
    Run::of(sandbox.command(&["build"]).env("VINTAGE_STORY", "game"))
        .exits(0)
        .reports("Read Vintage Story (version unknown) at game");
    assert_eq!(sandbox.json(STICK)["size"], 2);
    sandbox.run(&["init"]).exits(2).reports("is there already");
}

#[test]
fn every_setting_that_init_suggests_is_known() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init"]).exits(0);
    let template = sandbox.read("packmill.ini");
    let lines =
        template.lines().map(|line| line.strip_prefix(';').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    sandbox.write("packmill.ini", lines.collect::<Vec<_>>().join("\n"));
    let manifest = Manifest::load(&sandbox.path("")).unwrap();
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

#[test]
fn refuses_a_manifest_or_rules_that_it_would_garble() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("packmill.ini", b"game = game\nmods = mods\nout = f\xFCr\n");
    sandbox.run(&["build"]).exits(2).reports("not UTF-8").reports("packmill.ini:3:8");
    sandbox.write("packmill.ini", "game = game".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run(&["build"]).exits(2).reports("UTF-16 without a byte order mark");
    sandbox.write("packmill.ini", "game = game\nmods = mods\nout = out\nrules = rules.ini");
    sandbox.write("rules.ini", b"[assets/b\xE4r]\nSkipIf=Always").run(&["build"]).exits(2).reports("not UTF-8");
}

#[test]
fn a_manifest_of_version_1_opens_whole() {
    let sandbox = Sandbox::new();
    let Manifest { pack, out, all, threads, accepted, .. } =
        Manifest::load(&sandbox.write("packmill.ini", include_str!("manifest-1.ini")).path("")).unwrap();
    assert_eq!((pack.game, out), (Some(sandbox.path("../Vintagestory")), Some(sandbox.path("out"))));
    assert_eq!(pack.mods, [sandbox.path("mods"), sandbox.path("more/wolves #2.zip")]);
    assert_eq!((pack.loader, pack.side, all, threads), (Some(Loader::PatchWars), Side::Client, true, Some(2)));
    assert_eq!(pack.world_config["toolDurability"], Setting::Json("2".to_owned()));
    assert_eq!(pack.defines, ["DEDICATED_SERVER=1"]);
    let lines = [
        "overwritten = wolves 5f3a09c1",
        "missing-target = hares",
        "bad-zip = My Mod (1).zip 0000a9c1",
        "bad-zip = \"a;b.zip\" 12345678",
        "index-drift = lynx 00000001",
    ];
    assert_eq!(accepted.iter().map(ToString::to_string).collect::<Vec<_>>(), lines);
}

#[test]
fn accepting_adds_only_new_lines_and_keeps_the_rest() {
    let sandbox = Sandbox::new();
    let file = sandbox.path("packmill.ini");
    let [old, new] =
        ["wolves", "\"a ;b.zip\""].map(|id| Acceptance::parse("bad-zip", &format!("{id} 0000abcd")).unwrap());
    let lines = || [(&old, String::new()), (&new, "two\nlines".to_owned())];
    let text = "[accept]\r\nbad-zip = wolves 0000abcd\r\n[pack]\r\nout = für ; why";
    sandbox
        .write("packmill.ini", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!([Manifest::accept(&file, lines()).unwrap(), Manifest::accept(&file, lines()).unwrap()], [1, 0]);
    let added = "\r\n\r\n[accept]\r\nbad-zip = \"a ;b.zip\" 0000abcd ; two lines\r\n";
    assert_eq!(sandbox.read("packmill.ini"), format!("{text}{added}"));

    let fresh = sandbox.path("fresh.ini");
    Manifest::accept(&fresh, lines()).unwrap();
    assert_eq!(Manifest::load(&fresh).unwrap().accepted, [old, new]);
}
