//! Writes a zip whose bytes depend only on its files' names, content and order.
//!
//! Its comment is a seal: `packmill-zip 1`, and a digest of each member's name, size and checksum. Archivers keep a
//! comment when they change a zip, so the digest is what shows that it is still as packmill wrote it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use libdeflater::{CompressionLvl, Compressor};
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchive, ZipArchiveWriter};
use rayon::prelude::*;
use twox_hash::XxHash3_128;

use crate::diagnostic::{Diagnostic, Result};

/// The start of the year 2000: one date for every member, valid in every time zone.
const MEMBER_TIME: i64 = 946_684_800;
/// Higher levels take twice as long to save a tenth of the size.
const LEVEL: i32 = 3;

/// A file, ready for an archive. Packing is the slow part, and any thread can do it.
pub struct Member<'n> {
    name: &'n str,
    pub(super) packed: Vec<u8>,
    size: u64,
    crc: u32,
}

impl<'n> Member<'n> {
    pub fn pack(name: &'n str, bytes: &[u8]) -> Self {
        Self { name, packed: deflate(bytes), size: bytes.len() as u64, crc: libdeflater::crc32(bytes) }
    }
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    thread_local! {
        static COMPRESSOR: RefCell<Compressor> =
            RefCell::new(Compressor::new(CompressionLvl::new(LEVEL).unwrap_or_default()));
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        let mut packed = vec![0; compressor.deflate_compress_bound(bytes.len())];
        let length = compressor.deflate_compress(bytes, &mut packed).expect("the buffer has the promised size");
        packed.truncate(length);
        packed.shrink_to_fit();
        packed
    })
}

#[derive(Default)]
struct Seal(XxHash3_128);

impl Seal {
    fn add(&mut self, name: &[u8], size: u64, crc: u32) {
        for part in [name, &[0], &size.to_le_bytes(), &crc.to_le_bytes()] {
            self.0.write(part);
        }
    }

    fn comment(&self) -> String {
        format!("packmill-zip 1 {:032x}", self.0.finish_128())
    }
}

/// Whether packmill wrote this zip, and nobody has added, removed or replaced a member since.
pub(super) fn is_sealed(path: &Path) -> bool {
    let check = || -> Result<bool, rawzip::Error> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(File::open(path)?, &mut buffer)?;
        let mut seal = Seal::default();
        let mut comment = Vec::new();
        let mut entries = archive.entries(&mut buffer);
        while let Some(entry) = entries.next_entry()? {
            seal.add(entry.file_path().as_ref(), entry.uncompressed_size_hint(), entry.crc32());
        }
        archive.comment().read_to_end(&mut comment)?;
        Ok(comment == seal.comment().as_bytes())
    };
    check().unwrap_or(false)
}

pub struct Archive<'f> {
    writer: ZipArchiveWriter<BufWriter<&'f File>>,
    seal: Seal,
    /// The name that errors give it.
    path: &'f Path,
}

impl<'f> Archive<'f> {
    pub fn new(file: &'f File, path: &'f Path) -> Self {
        Self { writer: ZipArchiveWriter::new(BufWriter::with_capacity(1 << 18, file)), seal: Seal::default(), path }
    }

    pub(super) fn push(&mut self, member: &Member) -> Result<()> {
        self.seal.add(member.name.as_bytes(), member.size, member.crc);
        let mut write = || {
            let file = self.writer.new_file(member.name).compression_method(CompressionMethod::DEFLATE);
            let (mut entry, _) = file.last_modified(UtcDateTime::from_unix(MEMBER_TIME)).start()?;
            entry.write_all(&member.packed)?;
            entry.finish(DataDescriptorOutput::new(member.crc, member.size)).map(drop)
        };
        write().map_err(|error| failure(self.path, error).into())
    }

    /// Makes the whole archive from files that are in memory.
    pub fn fill(mut self, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        let members: Vec<_> = files.par_iter().map(|(name, bytes)| Member::pack(name, bytes)).collect();
        members.iter().try_for_each(|member| self.push(member))?;
        self.finish()
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.writer.set_comment(self.seal.comment());
        self.writer.finish().map(drop).map_err(|error| failure(self.path, error).into())
    }
}

fn failure(path: &Path, error: rawzip::Error) -> Diagnostic {
    match error.kind() {
        rawzip::ErrorKind::IO(error) => Diagnostic::io("write", path, error),
        _ => Diagnostic::io("write", path, &io::Error::other(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_more_members_than_a_plain_zip_can_count() {
        let zip = tempfile::NamedTempFile::new().unwrap();
        let files = (0..70_000).map(|number| (format!("é/{number}"), Vec::new())).collect();
        Archive::new(zip.as_file(), zip.path()).fill(&files).unwrap();
        assert_eq!(ZipArchive::from_slice(std::fs::read(zip.path()).unwrap()).unwrap().entries_hint(), 70_000);
        assert!(is_sealed(zip.path()));
    }
}
