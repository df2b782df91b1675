//! `--report`

use std::path::PathBuf;

use packmill::AtomicFile;

use crate::console::Failure;

#[derive(clap::Args)]
pub struct PageArgs {
    /// Also write one self-contained web page, to search or to send to a mod's author
    #[arg(long, value_name = "FILE.html", value_parser = page_name)]
    pub report: Option<PathBuf>,
}

/// Insisting on the ending keeps a slip from overwriting a manifest.
fn page_name(name: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending));
    is_page.then(|| name.into()).ok_or("give a name that ends in .html")
}

impl PageArgs {
    /// Writes the page if one is asked for.
    pub fn write(&self, page: impl FnOnce() -> String) -> Result<(), Failure> {
        let Some(path) = &self.report else { return Ok(()) };
        Ok(AtomicFile::write(path, page().as_bytes())?)
    }
}
