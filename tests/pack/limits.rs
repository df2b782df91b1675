//! Each limit refuses before it costs much. On Linux the process is capped, so a missing limit kills it.

use std::fs::File;
use std::process::Command;

use super::{PACK, modinfo, stick_pack, zip};
use crate::support::{Run, Sandbox};

const MEMORY_CAP_KB: u32 = 1_500_000;
const PROCESSOR_SECONDS_CAP: u32 = 60;

fn capped(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    if !cfg!(target_os = "linux") {
        return sandbox.run(arguments);
    }
    let script = format!("ulimit -v {MEMORY_CAP_KB} && ulimit -t {PROCESSOR_SECONDS_CAP} && exec \"$@\" --threads 1");
    Run::of(
        Command::new("sh")
            .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_packmill")])
            .args(arguments)
            .current_dir(sandbox.path("")),
    )
}

fn build(sandbox: &Sandbox) -> Run {
    capped(sandbox, &[&["build", "--out", "out", "--loader", "patchwars"], &PACK[..]].concat())
}

fn patches(entry: &str, times: usize) -> String {
    format!("[{}]", format!("{{ file: 'game:itemtypes/stick', {entry} }},").repeat(times))
}

/// A zip whose members claim a size that they do not have.
fn lying_zip(members: usize, size: u32) -> Vec<u8> {
    let (info, names) =
        (modinfo("b"), (0..members).map(|number| format!("assets/b/patches/{number:03}.json")).collect::<Vec<_>>());
    let mut bytes = zip(&[("modinfo.json", &*info)]
        .into_iter()
        .chain(names.iter().map(|name| (&**name, "[]")))
        .collect::<Vec<_>>());
    let headers: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK\x01\x02")).skip(1).collect();
    headers.into_iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
    bytes
}

#[test]
fn file_size() {
    let sandbox = stick_pack("");
    File::options()
        .write(true)
        .open(sandbox.path("mods/a/assets/a/patches/p.json"))
        .unwrap()
        .set_len(257 << 20)
        .unwrap();
    sandbox.write("mods/b.zip", lying_zip(1, 3 << 30));
    build(&sandbox).exits(0).reports("larger than the limit of 256 MiB").prints("2 failed");
}

#[test]
fn unzipped_size() {
    let sandbox = stick_pack("");
    sandbox.write("mods/b.zip", lying_zip(40, 250 << 20));
    build(&sandbox).exits(0).reports("unzips to more than the limit of 8 GiB");
}

#[test]
fn number_of_entries() {
    let small = zip(&[("a/", "")]);
    let [start, end] =
        [b"PK\x01\x02", b"PK\x05\x06"].map(|mark| small.windows(4).position(|window| window == mark).unwrap());
    let directory = small[start..end].repeat(1_000_001);
    let mut closing = small[end..].to_vec();
    closing[12..16].copy_from_slice(&(directory.len() as u32).to_le_bytes());
    let sandbox = stick_pack("");
    sandbox.write("mods/b.zip", [&small[..start], &directory, &closing].concat());
    build(&sandbox).exits(0).reports("more than the limit of 1000000 entries");
}

#[test]
fn nesting_of_folders_files_and_edits() {
    let sandbox = stick_pack(&"[".repeat(100_000));
    sandbox.write(
        "mods/b.zip",
        zip(&[("modinfo.json", &modinfo("b")), (&format!("assets/b/patches/{}p.json", "d/".repeat(9000)), "[]")]),
    );
    build(&sandbox).exits(0).reports("more than 64 folders deep").prints("1 failed");
    let sandbox = stick_pack(&patches(
        "op: 'copy', fromPath: '/tags', path: '/tags/0' }, { file: 'game:itemtypes/stick', op: 'remove', path: '/tags/1'",
        300,
    ));
    build(&sandbox).exits(0).reports("beyond 64 levels");
    capped(&sandbox, &[&["build", "--out", "out", "--loader", "game"], &PACK[..]].concat())
        .exits(0)
        .reports("more than 256 levels deep");
}

#[test]
fn growth_through_copy() {
    build(&stick_pack(&patches("op: 'copy', fromPath: '/tags', path: '/tags'", 1000)))
        .exits(0)
        .reports("grown this file by more than 128 MiB");
}

#[test]
fn growth_of_the_whole_pack() {
    let sandbox = stick_pack(&patches("op: 'copy', fromPath: '/tags', path: '/tags'", 30).replace("stick", "big*"));
    let big = format!("{{ tags: ['{}'] }}", "x".repeat(1 << 20));
    (0..12).for_each(|number| _ = sandbox.write(&format!("game/assets/game/itemtypes/big{number}.json"), &big));
    capped(&sandbox, &[&["query", "$.absent"], &PACK[..]].concat()).exits(2).reports("grow the pack by more than");
}

#[test]
fn query_matches_and_regex_steps() {
    let sandbox = Sandbox::new();
    sandbox
        .write("deep.json", format!("{}1{}", "[0,".repeat(60), "]".repeat(60)))
        .write("text.json", format!("['{}']", "a".repeat(60)));
    capped(&sandbox, &["query", "$..*..*..*..*..*..*..*..*", "deep.json"]).exits(2).reports("bad-query");
    capped(&sandbox, &["query", r"$[?(@ =~ /^(a|aa)+\1(?=b)/)]", "text.json"]).exits(2).reports("bad-query");
}

#[test]
fn variable_expansion() {
    let sandbox = stick_pack("");
    let doublings: String = (0..60).map(|number| format!("V{}=${{V{number}}}${{V{number}}}\n", number + 1)).collect();
    sandbox.write("rules.ini", format!("[Variables]\nV0=x\n{doublings}"));
    capped(&sandbox, &[&["build", "--out", "out", "--rules", "rules.ini"], &PACK[..]].concat())
        .exits(2)
        .reports("rules.ini:");
}

#[test]
fn length_of_a_board_line() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("boards.jsonl")).unwrap().set_len(200 << 20).unwrap();
    capped(&sandbox, &["eval", "coin", "--boards", "boards.jsonl"]).exits(2).reports("long");
}

#[test]
fn values_and_entries_of_a_file() {
    build(&stick_pack(&format!("[{}]", ",".repeat(4_000_001)))).exits(0).reports("limit of 4000000 values");
    build(&stick_pack(&format!("[{}]", ",".repeat(250_001)))).exits(0).reports("limit of 250000 entries");
}

#[test]
fn values_of_a_pack() {
    let sandbox = stick_pack("");
    let commas = format!("[/* {} */]", ",".repeat(3_900_000));
    for number in 0..3 {
        sandbox.write(&format!("mods/a/assets/a/patches/{number}.json"), &commas);
    }
    build(&sandbox).exits(2).reports("limit of 10000000 values").reports("mods/a/assets/a/patches/");
}
