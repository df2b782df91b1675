//! Parsing, against four Rust libraries.

use anyhow::{Result, ensure};

use crate::corpus::{self, File};
use crate::parsers::{self, Parser, Use};

/// Engines take short turns, so that a change in the machine's speed hits all alike.
const FILES_PER_TURN: usize = 256;

pub fn measure(files: &[File], runs: usize) -> Result<()> {
    let mut strict = [
        ("packmill", parsers::packmill()),
        ("simd-json", parsers::simd_json()),
        ("sonic-rs", parsers::sonic_rs()),
        ("serde_json", parsers::serde_json()),
    ];
    race("parse-strict", &mut strict, files, runs)?;
    let mut lenient = [("packmill", parsers::packmill()), ("jsonc-parser", parsers::jsonc_parser())];
    race("parse-all", &mut lenient, files, runs)
}

/// Times the engines in turn, on the files that all of them accept.
fn race(work: &str, engines: &mut [(&str, Parser)], files: &[File], runs: usize) -> Result<()> {
    let mut accepted = Vec::new();
    for file in files {
        let trees = engines.iter_mut().map(|(_, parse)| parse(&mut file.bytes.clone(), Use::Compare));
        let Some(trees) = trees.collect::<Option<Vec<_>>>() else { continue };
        for (tree, (name, _)) in trees.iter().zip(&*engines) {
            ensure!(*tree == trees[0], "{name} and packmill read {} differently", file.path.display());
        }
        accepted.push(file);
    }
    eprintln!("{work}: all engines accept and agree on {} of {} files", accepted.len(), files.len());

    let mut seconds = vec![vec![0.0; runs]; engines.len()];
    for run in 0..runs {
        for turn in accepted.chunks(FILES_PER_TURN) {
            for ((_, parse), seconds) in engines.iter_mut().zip(&mut seconds) {
                seconds[run] += corpus::time(turn, |bytes| drop(parse(bytes, Use::Discard)));
            }
        }
    }
    for ((name, _), seconds) in engines.iter().zip(&seconds) {
        crate::report(work, name, seconds, &accepted);
    }
    Ok(())
}
