//! Seeded property tests of whole builds.

mod faults;
mod incremental;
mod random_pack;
mod sequential;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::source::{Disk, Store};

/// The text of each file in an output, less packmill's own state.
fn read_tree(root: &Path) -> BTreeMap<String, String> {
    let paths = Store::folder(&Arc::new(Disk::default()), root).walk("").into_iter().flatten();
    paths.map(|path| (path.clone(), std::fs::read_to_string(root.join(path)).unwrap())).collect()
}

fn on_threads<T: Send>(count: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(job)
}
