//! A zip, read in place.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;

use bumpalo::Bump;
use libdeflater::Decompressor;
use memmap2::Mmap;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::{Content, Digest, Entry, MAX_ENTRIES, MAX_FILE_SIZE, digest, too_large, too_many_entries};

/// The most that a zip may hold once unzipped.
const MAX_UNZIPPED_SIZE: u64 = 8 << 30;

pub struct Zip {
    archive: ZipSliceArchive<Mmap>,
    /// Every member's name, end to end.
    names: String,
    /// Sorted by name, so that a folder is a run of members.
    members: Vec<Member>,
    pub refused: Vec<String>,
}

struct Member {
    name: Range<usize>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
    encrypted: bool,
}

fn damaged(reason: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the zip is damaged ({reason})"))
}

impl Zip {
    pub fn open(file: File) -> io::Result<Self> {
        // SAFETY: the map is only read, and lives for one job. If another program shortens the zip in that time the
        // process may die of SIGBUS, which the output survives as it does any kill. Mapping spares copying zips that
        // are mostly textures which nothing reads.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }?;
        let archive = ZipArchive::from_slice(map).map_err(damaged)?;
        let (mut names, mut members, mut refused, mut unzipped) = (String::new(), Vec::new(), Vec::new(), 0_u64);
        for (count, record) in archive.entries().enumerate() {
            let record = record.map_err(damaged)?;
            unzipped = unzipped.saturating_add(record.uncompressed_size_hint());
            if count >= MAX_ENTRIES {
                return Err(too_many_entries());
            }
            if unzipped > MAX_UNZIPPED_SIZE {
                return Err(io::Error::other(format!(
                    "it unzips to more than the limit of {} GiB",
                    MAX_UNZIPPED_SIZE >> 30
                )));
            }
            let (raw, start) = (record.file_path(), names.len());
            let written = String::from_utf8_lossy(raw.as_ref());
            if written.ends_with(['/', '\\']) {
                continue;
            }
            if push_normalised(&mut names, &written) {
                let (method, encrypted) = (record.compression_method(), record.flags().is_encrypted());
                members.push(Member {
                    name: start..names.len(),
                    place: record.wayfinder(),
                    method,
                    crc: record.crc32(),
                    encrypted,
                });
            } else {
                names.truncate(start);
                refused.push(written.into_owned());
            }
        }
        // Of two members with one name the later wins, as it does when the game unpacks the zip.
        members.reverse();
        members.sort_by(|a, b| names[a.name.clone()].cmp(&names[b.name.clone()]));
        members.dedup_by(|a, b| names[a.name.clone()] == names[b.name.clone()]);
        Ok(Self { archive, names, members, refused })
    }

    fn name(&self, member: &Member) -> &str {
        &self.names[member.name.clone()]
    }

    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut rest = &self.members[self.members.partition_point(|member| *self.name(member) < *prefix)..];
        let mut entries = Vec::new();
        while let Some(first) = rest.first().map(|member| self.name(member)).filter(|name| name.starts_with(&prefix)) {
            let slash = first[prefix.len()..].find('/').map(|at| prefix.len() + at);
            entries.push(Entry {
                name: first[prefix.len()..slash.unwrap_or(first.len())].to_owned(),
                is_folder: slash.is_some(),
            });
            rest = &rest
                [slash.map_or(1, |at| rest.partition_point(|member| self.name(member).starts_with(&first[..=at])))..];
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        entries
    }

    fn packed(&self, path: &str) -> io::Result<(&Member, &[u8])> {
        let found = self.members.binary_search_by(|member| self.name(member).cmp(path));
        let member = &self.members[found.map_err(|_| io::ErrorKind::NotFound)?];
        Ok((member, self.archive.get_entry(member.place).map_err(damaged)?.data()))
    }

    pub fn digest(&self, path: &str) -> Option<Digest> {
        self.packed(path).ok().map(|(member, packed)| member.digest(packed))
    }

    pub fn read<'a>(&'a self, arena: &'a Bump, path: &str) -> io::Result<Content<'a>> {
        let (member, packed) = self.packed(path)?;
        let size = member.place.uncompressed_size_hint();
        let bytes = match member.method {
            _ if size.max(packed.len() as u64) > MAX_FILE_SIZE => return Err(too_large()),
            _ if member.encrypted => {
                return Err(io::Error::new(io::ErrorKind::Unsupported, "it is locked with a password"));
            }
            // Copied, because a text that was checked as UTF-8 must not change under its readers.
            CompressionMethod::STORE => arena.alloc_slice_copy(packed),
            CompressionMethod::DEFLATE => inflate(arena, packed, size as usize)?,
            other => return Err(io::Error::new(io::ErrorKind::Unsupported, format!("it is packed with {other}"))),
        };
        if libdeflater::crc32(bytes) != member.crc {
            return Err(damaged("wrong checksum"));
        }
        Ok(Content { bytes, digest: member.digest(packed) })
    }
}

impl Member {
    fn digest(&self, packed: &[u8]) -> Digest {
        digest(packed) ^ Digest::from(self.crc)
    }
}

/// Appends a name with `/` between its parts. Returns false for one that is absolute or climbs out.
fn push_normalised(names: &mut String, written: &str) -> bool {
    let start = names.len();
    for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." || part.contains([':', '\0']) {
            return false;
        }
        if names.len() > start {
            names.push('/');
        }
        names.push_str(part);
    }
    names.len() > start && !written.starts_with(['/', '\\'])
}

fn inflate<'a>(arena: &'a Bump, packed: &[u8], size: usize) -> io::Result<&'a [u8]> {
    thread_local!(static DECOMPRESSOR: RefCell<Decompressor> = RefCell::default());
    let bytes = arena.alloc_slice_fill_copy(size, 0);
    let length = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.deflate_decompress(packed, bytes));
    Ok(&bytes[..length.map_err(damaged)?])
}
