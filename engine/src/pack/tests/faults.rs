//! Each change on disk fails in turn: once, as on a full disk, or for good, as after a kill.

use super::random_pack::RandomPack;
use super::{on_threads, read_tree};
use crate::pack::BuildOptions;
use crate::pack::output::FAULT;

#[test]
fn the_next_build_repairs_a_failure_at_any_step() {
    let folder = tempfile::tempdir().unwrap();
    let options = BuildOptions::default();
    let [old, new, next] = [1, 3, 5].map(|seed| {
        let pack = RandomPack::new(seed).save(&folder.path().join(format!("pack{seed}")));
        let clean = folder.path().join(format!("clean{seed}"));
        pack.build(&clean, &options).unwrap();
        (pack, read_tree(&clean))
    });
    for (is_first_build, is_lasting) in [(true, true), (true, false), (false, true), (false, false)] {
        let fails_at = |step: &usize| {
            let out = folder.path().join(format!("out-{is_first_build}-{is_lasting}-{step}"));
            if !is_first_build {
                old.0.build(&out, &options).unwrap();
            }
            let result = on_threads(1, || {
                FAULT.set(Some((*step, is_lasting)));
                new.0.build(&out, &options)
            });
            for (path, text) in read_tree(&out) {
                assert!(
                    [&old, &new].iter().any(|(_, files)| files.get(&path) == Some(&text)),
                    "{path} is torn at step {step}"
                );
            }
            let (pack, files) = [&old, &new, &next][step % 3];
            let report = pack.build(&out, &options).unwrap();
            assert_eq!(&read_tree(&out), files, "step {step}");
            assert!(
                report
                    .diagnostics
                    .iter()
                    .all(|found| !matches!(found.code.as_str(), "output-changed" | "damaged-state")),
                "step {step}"
            );
            result.is_err()
        };
        assert!((0..).take_while(fails_at).count() > 2 * new.1.len().min(5));
    }
}
