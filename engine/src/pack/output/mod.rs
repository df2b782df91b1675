//! Puts a build's files on disk without ever harming what is there.

mod cache;
mod case;
mod claims;
mod commit;
mod folder;
mod names;
mod refusals;
mod writes;
mod zip;

pub use cache::{Cache, Record};
pub use folder::{Delivery, OutputFolder};
pub use names::unportable_names;
pub use refusals::{refuse_links_into, refuse_overlap, refuse_overlap_with};
#[cfg(test)]
pub use writes::FAULT;
pub use zip::{Member, OutputZip, Queue, check_name, is_zip};

/// Every file and folder that the last build into `out` looked at, for measuring the floor of its I/O.
#[cfg(feature = "internals")]
pub fn inputs_of_last_build(out: &std::path::Path) -> crate::Result<Vec<std::path::PathBuf>> {
    let cache = OutputFolder::open(out, false)?.load_cache().unwrap_or_default();
    Ok(cache.seen.into_iter().map(|seen| seen.path).collect())
}
