//! Tells a table from board lines.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The kinds of file that hold a table.
#[derive(Clone, Copy, Debug)]
pub enum Container {
    Parquet,
    IpcFile,
    IpcStream,
}

impl Container {
    /// Judges by the first bytes. A pipe is not looked at, since that would use them up.
    pub fn of(path: &Path) -> Option<Self> {
        let mut start = [0; 4];
        path.is_file().then(|| File::open(path)?.read_exact(&mut start))?.ok()?;
        match &start {
            b"PAR1" => Some(Self::Parquet),
            b"ARRO" => Some(Self::IpcFile),
            [0xff, 0xff, 0xff, 0xff] => Some(Self::IpcStream),
            _ => None,
        }
    }
}
