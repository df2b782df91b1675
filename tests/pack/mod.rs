//! The pack commands.

mod bad_input;
mod cases;
mod example;
mod layers;
mod limits;
mod manifest;
mod output;
mod query;
mod terminal;
mod watch;

use std::io::Write;

use crate::support::{Run, Sandbox};

const PACK: [&str; 4] = ["--game", "game", "--mods", "mods"];
const STICK: &str = "out/assets/game/itemtypes/stick.json";

/// A game with one item, and a mod `a` whose patch file holds `patches`.
fn stick_pack(patches: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game/assets/survival/itemtypes/stick.json", "{ code: 'stick', size: 1, tags: ['wood'] }");
    sandbox.write("mods/a/modinfo.json", modinfo("a")).write("mods/a/assets/a/patches/p.json", patches);
    sandbox
}

fn modinfo(id: &str) -> String {
    format!("{{ type: 'content', name: '{id}', version: '1.0.0' }}")
}

fn set_size(size: u32) -> String {
    format!("[{{ file: 'game:itemtypes/stick.json', op: 'replace', path: '/size', value: {size} }}]")
}

fn build(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(&[&["build", "--out", "out"], &PACK[..], more].concat())
}

/// A zip that stores its files unpacked, under names taken as they are.
pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    // The writer tidies names, so each is written as a placeholder of its length and swapped in afterwards.
    let placeholder = |number: usize, name: &str| format!("{number:Q>width$}", width = name.len());
    for (number, (name, text)) in files.iter().enumerate() {
        let (mut entry, config) = archive.new_file(placeholder(number, name).as_str()).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(text.as_bytes()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    for (number, (name, _)) in files.iter().enumerate() {
        while let Some(at) = bytes.windows(name.len()).position(|window| window == placeholder(number, name).as_bytes())
        {
            bytes[at..at + name.len()].copy_from_slice(name.as_bytes());
        }
    }
    bytes
}
