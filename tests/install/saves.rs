//! Reading a save in every state, without touching it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use super::{game_data, installation, run, write_save, yak};
use crate::support::Sandbox;

const SAVE: &str = "data/Saves/default.vcdbs";

fn saves(sandbox: &Sandbox) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(sandbox.path("data/Saves")).unwrap().map(Result::unwrap);
    // Closing a file would drop this process's locks on it, so the index of an open save is not read.
    let content = |name: &OsString, path| {
        if name.to_string_lossy().ends_with("-shm") { Vec::new() } else { fs::read(path).unwrap() }
    };
    entries.map(|entry| (entry.file_name(), content(&entry.file_name(), entry.path()))).collect()
}

#[track_caller]
fn reads_untouched(sandbox: &Sandbox, storms: &str) {
    let before = saves(sandbox);
    assert_eq!(yak(sandbox, &[])["storms"], storms);
    assert!(saves(sandbox) == before, "{:?} became {:?}", before.keys(), saves(sandbox).keys());
}

#[test]
fn reads_a_closed_save_and_one_that_a_server_holds() {
    let sandbox = installation();
    write_save(&sandbox, SAVE, "Vale", "off");
    assert_eq!(saves(&sandbox).len(), 1);
    reads_untouched(&sandbox, "off");

    let server = write_save(&sandbox, SAVE, "Vale", "often");
    reads_untouched(&sandbox, "often");
    server.execute("UPDATE gamedata SET data = ?", [game_data("Vale", "rare")]).unwrap();
    server.execute_batch("BEGIN; DELETE FROM gamedata").unwrap();
    reads_untouched(&sandbox, "rare");
}

#[test]
fn reads_the_log_of_a_save_that_was_copied_while_open() {
    for endings in [&["", "-wal"][..], &["", "-wal", "-shm"]] {
        let sandbox = installation();
        write_save(&sandbox, "live.vcdbs", "Vale", "off");
        let _server = write_save(&sandbox, "live.vcdbs", "Vale", "often");
        for ending in endings {
            // Windows locks part of an open index, and what it holds is out of date anyway.
            let bytes = fs::read(sandbox.path(&format!("live.vcdbs{ending}"))).unwrap_or_default();
            sandbox.write(&format!("{SAVE}{ending}"), bytes);
        }
        reads_untouched(&sandbox, "often");
    }
}

#[test]
fn a_damaged_save_is_named_and_the_check_goes_on() {
    let sandbox = installation();
    write_save(&sandbox, SAVE, "Vale", "off").execute("UPDATE gamedata SET data = x'FA0105056162'", []).unwrap();
    let whole = fs::read(sandbox.path(SAVE)).unwrap();
    for bytes in [&whole[..], &whole[..whole.len() / 2], b"", b"not a database, but long enough to be looked at"] {
        sandbox.write(SAVE, bytes);
        run(&sandbox, &["check"]).exits(0).prints("the save default.vcdbs cannot be read").prints("2 mods loaded");
        reads_untouched(&sandbox, "sometimes");
    }
}
