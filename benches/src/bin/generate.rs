//! Writes a seeded pack of invented content, for benchmarks.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use packmill_benches::packs::Recipe;

/// Writes a seeded pack of invented content. Build it with `packmill build FOLDER/packmill.ini --out OUT`.
#[derive(Parser)]
struct Args {
    /// Where to write the pack: an absent or empty folder
    folder: PathBuf,
    #[command(flatten)]
    recipe: Recipe,
}

fn main() -> ExitCode {
    let Args { folder, recipe } = Args::parse();
    match recipe.generate(&folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cannot generate a pack in {}: {error}", folder.display());
            ExitCode::from(2)
        }
    }
}
