//! Reads a world's name and settings from its save, an SQLite database.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use quick_protobuf::BytesReader;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::tree;
use crate::pack::Setting;
use crate::pack::source::Disk;

/// Protobuf tags: a field's number, then 2 for "bytes with a length".
const NAME_TAG: u32 = 13 << 3 | 2;
const SETTINGS_TAG: u32 = 31 << 3 | 2;

#[derive(Default)]
pub(super) struct Save {
    pub name: Option<String>,
    pub settings: BTreeMap<String, Setting>,
}

/// The file in which SQLite keeps a save's newest changes.
pub(super) fn log_of(save: &Path) -> PathBuf {
    beside(save, "-wal")
}

fn beside(save: &Path, ending: &str) -> PathBuf {
    let mut name = save.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// An error says why, in words that quote nothing of the save.
pub(super) fn read(path: &Path, disk: &Disk) -> Result<Save, String> {
    // SQLite would delete the log of an empty database.
    if disk.probe(path).map_err(|error| error.to_string())?.len() == 0 {
        return Err("it is empty".to_owned());
    }
    let message = game_data(path, disk).map_err(|error| match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => "another program has locked it",
        Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => "it cannot be opened",
        _ => "it is damaged, or is no save",
    })?;
    decode(&message).ok_or_else(|| "its world's settings are damaged".to_owned())
}

/// Even a read-only connection creates the log and its index, and writes to the index. Each way here avoids that.
fn game_data(path: &Path, disk: &Disk) -> rusqlite::Result<Vec<u8>> {
    let real = path.canonicalize().ok().filter(|_| path.is_symlink());
    let path = real.as_deref().unwrap_or(path);
    let has_log = disk.probe(&log_of(path)).is_ok();
    let has_index = has_log && beside(path, "-shm").exists();
    let options = match (has_log, has_index) {
        (false, _) => "immutable=1",
        // A server may have it open, so take part in the locking.
        (true, true) => "readonly_shm=1",
        // It was copied with its log. An exclusive connection keeps the index in memory, and needs no real lock.
        (true, false) if cfg!(windows) => "vfs=win32-none",
        (true, false) => "vfs=unix-none",
    };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri(path, options), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    if has_log && !has_index {
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    connection.query_row("SELECT data FROM gamedata WHERE savegameid = 1", [], |row| row.get(0))
}

fn uri(path: &Path, options: &str) -> String {
    let mut uri = String::from("file:");
    for byte in path.as_os_str().as_encoded_bytes() {
        let _ = write!(uri, "%{byte:02X}");
    }
    format!("{uri}?{options}")
}

fn decode(message: &[u8]) -> Option<Save> {
    let mut reader = BytesReader::from_bytes(message);
    let mut save = Save::default();
    while !reader.is_eof() {
        match reader.next_tag(message).ok()? {
            NAME_TAG => save.name = Some(String::from_utf8_lossy(reader.read_bytes(message).ok()?).into_owned()),
            SETTINGS_TAG => save.settings = tree::settings(reader.read_bytes(message).ok()?)?,
            other => reader.read_unknown(message, other).ok()?,
        }
    }
    Some(save)
}
