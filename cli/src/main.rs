//! The `packmill` binary. The Python package starts the same command, but keeps its host's allocator.

use std::process::ExitCode;

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    packmill_cli::run(std::env::args_os()).into()
}
