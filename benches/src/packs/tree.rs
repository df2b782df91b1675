//! Where generated files go: a folder or a zip.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use libdeflater::Compressor;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::{Value, json};

use super::Recipe;
use super::text::Style;

pub enum Tree {
    Folder(PathBuf),
    Zip(ZipArchiveWriter<BufWriter<File>>, Compressor),
}

impl Tree {
    /// The game folder of the pack at `root`.
    pub fn game(root: &Path) -> io::Result<Tree> {
        let mut tree = Tree::Folder(root.join("game"));
        tree.add("assets/version-1.22.0.txt", "")?;
        tree.add("assets/game/lang/en.json", "{}")?;
        Ok(tree)
    }

    /// A content mod of the pack at `root`, with its `modinfo.json`.
    pub fn content_mod(recipe: &Recipe, root: &Path, id: &str, needs: &[&str]) -> io::Result<Tree> {
        let mods = root.join("mods");
        fs::create_dir_all(&mods)?;
        let mut tree = if recipe.zips {
            let file = BufWriter::new(File::create(mods.join(format!("{id}.zip")))?);
            Tree::Zip(ZipArchiveWriter::new(file), Compressor::default())
        } else {
            Tree::Folder(mods.join(id))
        };
        let needs: Value = needs.iter().map(|&id| (id, "")).collect();
        let info = json!({"type": "content", "name": id, "modid": id, "version": "1.0.0", "dependencies": needs});
        tree.add_json("modinfo.json", &info)?;
        Ok(tree)
    }

    pub fn add_json(&mut self, path: &str, value: &Value) -> io::Result<()> {
        self.add(path, &Style::STRICT.print(value))
    }

    pub fn add(&mut self, path: &str, text: &str) -> io::Result<()> {
        match self {
            Tree::Folder(root) => {
                let file = root.join(path);
                fs::create_dir_all(file.parent().unwrap_or(root))?;
                fs::write(file, text)
            }
            Tree::Zip(archive, compressor) => {
                let mut packed = vec![0; compressor.deflate_compress_bound(text.len())];
                let length = compressor.deflate_compress(text.as_bytes(), &mut packed).map_err(io::Error::other)?;
                let file = archive.new_file(path).compression_method(CompressionMethod::DEFLATE);
                let (mut entry, config) = file.start().map_err(io::Error::other)?;
                entry.write_all(&packed[..length])?;
                let mut measure = config.wrap(io::sink());
                measure.write_all(text.as_bytes())?;
                let (_, sizes) = measure.finish().map_err(io::Error::other)?;
                entry.finish(sizes).map(drop).map_err(io::Error::other)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Tree::Folder(_) => Ok(()),
            Tree::Zip(archive, _) => archive.finish().map(drop).map_err(io::Error::other),
        }
    }
}
