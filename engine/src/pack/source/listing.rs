//! Reads one folder. A build does this hundreds of times, so Linux has a leaner way than the portable one.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::io;
use std::path::Path;

#[cfg(not(target_os = "linux"))]
pub(super) use portable as read_folder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    /// A link, a device, or something that the listing does not tell.
    Other,
}

/// Calls `each` for every entry, and returns the folder's metadata from before it was read.
#[cfg(any(test, not(target_os = "linux")))]
pub(super) fn portable(path: &Path, mut each: impl FnMut(&OsStr, Kind) -> io::Result<()>) -> io::Result<Metadata> {
    let metadata = path.metadata()?;
    for entry in path.read_dir()? {
        let entry = entry?;
        let kind = match entry.file_type()? {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            _ => Kind::Other,
        };
        each(&entry.file_name(), kind)?;
    }
    Ok(metadata)
}

/// Resolves the path once, and allocates nothing.
#[cfg(target_os = "linux")]
pub(super) fn read_folder(path: &Path, mut each: impl FnMut(&OsStr, Kind) -> io::Result<()>) -> io::Result<Metadata> {
    use std::os::unix::ffi::OsStrExt;

    use rustix::fs::{FileType, Mode, OFlags, RawDir};

    let folder = std::fs::File::from(rustix::fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?);
    let metadata = folder.metadata()?;
    let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        let kind = match entry.file_type() {
            FileType::RegularFile => Kind::File,
            FileType::Directory => Kind::Folder,
            _ => Kind::Other,
        };
        match entry.file_name().to_bytes() {
            b"." | b".." => {}
            name => each(OsStr::from_bytes(name), kind)?,
        }
    }
    Ok(metadata)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_as_the_portable_way_does() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        for number in 0..300 {
            let path = folder.path().join(format!(".{}{number}", "é".repeat(random.usize(..100))));
            if random.bool() { std::fs::create_dir(path) } else { std::fs::write(path, "") }.unwrap();
        }
        let (mut lean, mut plain) = (Vec::new(), Vec::new());
        let keep = |list: &mut Vec<_>, name: &OsStr, kind| {
            list.push((name.to_owned(), kind));
            Ok(())
        };
        read_folder(folder.path(), |name, kind| keep(&mut lean, name, kind)).unwrap();
        portable(folder.path(), |name, kind| keep(&mut plain, name, kind)).unwrap();
        assert_eq!((lean.len(), lean), (300, plain));
    }
}
