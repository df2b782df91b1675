//! How much a config may ask for. Every limit is far above real use; `docs/limits.md` lists them.

use super::origin::Origin;
use crate::Error;
use crate::diagnostic::Code;

pub const MIB: usize = 1 << 20;

/// Bytes in one config file.
pub const FILE_SIZE: usize = 4 * MIB;
/// Bytes in one value, once folded and expanded.
const VALUE_SIZE: usize = MIB;
/// Variables in one chain of references.
pub const REFERENCE_DEPTH: usize = 256;
/// Bytes that folding, expanding and inheriting may produce in one run. It bounds what the other limits multiply to.
pub const TOTAL_WORK: usize = 128 * MIB;
/// What a line, a value or a folder counts towards [`TOTAL_WORK`], besides its text.
pub const ITEM_WORK: usize = 128;
/// Plugins in one chain of dependencies.
pub const DEPENDENCY_DEPTH: usize = 64;
/// Plugins loaded in one run. A plugin counts once for each distinct set of overrides.
pub const PLUGIN_LOADS: usize = 1000;
/// Distinct `NameMatches` expressions in one run.
pub const REGEX_COUNT: usize = 4000;
/// Bytes in one regular expression as it is written.
pub const REGEX_LENGTH: usize = 4096;
/// Bytes in one regular expression once it is compiled.
pub const REGEX_SIZE: usize = 4 * MIB;
/// Backtracking steps in one search.
pub const REGEX_STEPS: usize = 1_000_000;
/// Further steps for each byte of code that is searched for tags, since passing over it takes some.
pub const REGEX_STEPS_PER_BYTE: usize = 16;
/// Bytes of source code that go into, or come out of, one conversion of tags.
pub const CODE_SIZE: usize = 64 * MIB;
/// Warnings reported in one run.
pub const WARNINGS: usize = 100;

pub fn check_value_size(size: usize, origin: &Origin) -> Result<(), Error> {
    if size <= VALUE_SIZE {
        return Ok(());
    }
    let message = format!("this value grows beyond {} MiB", VALUE_SIZE / MIB);
    Err(origin.error(Code::Limit, message, "look for variables that repeat one another many times"))
}
