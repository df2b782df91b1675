//! A build into an earlier build's output against one into an empty folder.

use std::time::Duration;
use std::{fs, thread};

use super::random_pack::RandomPack;
use super::read_tree;
use crate::pack::BuildOptions;

#[test]
fn an_incremental_build_equals_a_clean_one() {
    let mut packs: Vec<_> = (0..12).map(|seed| (RandomPack::new(seed), tempfile::tempdir().unwrap())).collect();
    let (mut random, mut unchanged) = (fastrand::Rng::with_seed(0), 0);
    for round in 0..12 {
        let mut saved = Vec::new();
        for (pack, folder) in &mut packs {
            (0..random.u8(..3)).for_each(|_| pack.mutate());
            saved.push((pack.save(&folder.path().join("pack")), folder.path()));
        }
        // A build trusts the stamps of files that have had time to settle, and reads the others.
        if round % 3 != 2 {
            thread::sleep(Duration::from_millis(70));
        }
        for (seed, (pack, folder)) in saved.into_iter().enumerate() {
            let options = BuildOptions { all: round == 7, ..BuildOptions::default() };
            let (out, clean) = (folder.join("out"), folder.join(format!("clean{round}")));
            if let Some(path) = read_tree(&out).keys().next().filter(|_| random.u8(..4) == 0) {
                fs::remove_file(out.join(path)).unwrap();
            }
            let (again, anew) = (pack.build(&out, &options).unwrap(), pack.build(&clean, &options).unwrap());
            assert_eq!(read_tree(&out), read_tree(&clean), "seed {seed}, round {round}");
            assert_eq!(again.diagnostics, anew.diagnostics, "seed {seed}, round {round}");
            let counts = [&again, &anew].map(|report| {
                let summary = &report.summary;
                (summary.applied, summary.failed, summary.skipped, summary.written + summary.unchanged)
            });
            assert_eq!(counts[0], counts[1], "seed {seed}, round {round}");
            unchanged += again.summary.unchanged;
        }
    }
    assert!(unchanged > 300, "only {unchanged} files were left untouched");
}
