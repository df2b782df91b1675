//! Seeded packs of invented content. The same options always give the same bytes.
//!
//! A pack is a `game` folder and a `mods` folder, or a `default` and a `custom` tree, and a `packmill.ini`.

mod animals;
mod content;
mod growth;
mod modpack;
mod patches;
mod text;
mod tree;

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;

/// What kind of pack to generate. The sizes are those at scale 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shape {
    /// A server's modpack: 71 mods, 13,500 files, 200 MB, 11,000 patch entries.
    Modpack,
    /// The same, with heavy use of Patch Wars phases, JPath and modifiers.
    Advanced,
    /// One file with 100,000 edits.
    LongChain,
    /// One object with a million keys, and 10,000 edits to it.
    WideObject,
    /// 10,000 wildcard patches over 10,000 files.
    Wildcards,
    /// 10,000 modifiers over a plain tree of 10,000 files.
    Modifiers,
    /// A plain tree of 529 small files with a master config.
    Animals,
}

/// Everything that decides a generated pack.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Recipe {
    /// What kind of pack to generate
    #[arg(long, value_enum, default_value = "modpack")]
    pub shape: Shape,
    /// Multiplies every count: 10 gives 700 mods, 0.05 gives 4
    #[arg(long, default_value_t = 1.0)]
    pub scale: f64,
    /// Another seed gives another pack of the same shape
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Write each mod as a zip instead of a folder
    #[arg(long)]
    pub zips: bool,
}

impl Recipe {
    /// A pack of `shape` at `scale`, with seed 1 and its mods as folders.
    pub fn new(shape: Shape, scale: f64) -> Self {
        Recipe { shape, scale, seed: 1, zips: false }
    }

    /// Writes the pack into `folder`, which must be absent or empty.
    pub fn generate(&self, folder: &Path) -> io::Result<()> {
        if !(self.scale > 0.0 && self.scale <= 1000.0) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the scale must be above 0 and at most 1000"));
        }
        fs::create_dir_all(folder)?;
        if fs::read_dir(folder)?.next().is_some() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "the folder is not empty"));
        }
        let rng = &mut Rng::with_seed(self.seed);
        let manifest = match self.shape {
            Shape::Modpack | Shape::Advanced => modpack::generate(self, rng, folder),
            Shape::LongChain => growth::long_chain(self, rng, folder),
            Shape::WideObject => growth::wide_object(self, rng, folder),
            Shape::Wildcards => growth::wildcards(self, rng, folder),
            Shape::Modifiers => growth::modifiers(self, rng, folder),
            Shape::Animals => animals::generate(self, rng, folder),
        }?;
        fs::write(folder.join("packmill.ini"), manifest)
    }

    /// How many there are of something that a pack at scale 1 has `full` of. Never none.
    fn count(&self, full: usize) -> usize {
        ((full as f64 * self.scale).round() as usize).max(1)
    }
}

const MODS_MANIFEST: &str = "[pack]\ngame = game\nmods = mods\n";
const TREES_MANIFEST: &str = "[pack]\ndefault = default\ncustom = custom\n";

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn percent(rng: &mut Rng, chance: u32) -> bool {
    rng.u32(..100) < chance
}

/// An index below `len`, low ones far more often: a few mods and files get most of everything.
fn popular(rng: &mut Rng, len: usize) -> usize {
    let draw = rng.f64();
    (draw * draw * draw * len as f64) as usize
}

/// A size around `mean` with a long tail. Plain arithmetic, which rounds alike on every platform.
fn long_tailed(rng: &mut Rng, mean: usize) -> usize {
    (mean as f64 * 8.0 * rng.f64() * rng.f64() * rng.f64()) as usize
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use packmill::pack::{BuildOptions, Manifest, Summary};

    use super::*;

    fn build(recipe: Recipe) -> Summary {
        let folder = tempfile::tempdir().unwrap();
        recipe.generate(folder.path()).unwrap();
        let pack = Manifest::load(folder.path()).unwrap().pack;
        pack.build(&folder.path().join("out"), &BuildOptions::default()).unwrap().summary
    }

    #[test]
    fn every_shape_builds_alike_from_folders_and_zips() {
        for &shape in Shape::value_variants() {
            let recipe = Recipe::new(shape, 0.01);
            let summary = build(recipe);
            assert!(summary.applied > 2 * summary.failed, "{shape:?}: {summary:?}");
            assert_eq!(summary, build(Recipe { zips: true, ..recipe }), "{shape:?}");
        }
    }
}
