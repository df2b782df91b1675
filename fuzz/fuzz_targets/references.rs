//! The text is read as recipes of each kind, a type, a trade list, world generation, remaps and a schematic.
//! Each reference that fails has its place in the tree, and a scanned schematic equals a parsed one.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| packmill::internals::registry::read_as_everything(input));
