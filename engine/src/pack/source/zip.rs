//! A zip, read in place.
//!
//! It is opened anew for each member. A memory map would kill the process when someone copies over the zip, and a
//! pack may have more zips than a process may keep open.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use libdeflater::Decompressor;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive};

use super::{Content, Digest, MAX_FILE_SIZE, Stamp, digest, sorted, too_large};
use crate::folder::{Entry, MAX_ENTRIES, too_many_entries};

/// The most that a zip may hold once unzipped.
const MAX_UNZIPPED_SIZE: u64 = 8 << 30;
/// A member starts with this many bytes, which end in the lengths of its name and its extra fields.
const HEADER_SIZE: usize = 30;
/// The upper half of code page 437, in which Windows' own zip tool writes names.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";

pub struct Zip {
    path: PathBuf,
    stamp: Stamp,
    /// Every member's name, end to end.
    names: String,
    /// Sorted by name.
    members: Vec<Member>,
    pub odd_names: OddNames,
}

/// Names that not every computer unpacks alike, as the zip spells them.
#[derive(Default)]
pub struct OddNames {
    /// These would lead outside the zip, and are left out.
    pub refused: Vec<String>,
    pub first_with_backslash: Option<String>,
}

struct Member {
    name: Range<usize>,
    offset: u64,
    packed_size: u64,
    size: u64,
    method: CompressionMethod,
    crc: u32,
    is_encrypted: bool,
}

fn damaged(reason: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the zip is damaged ({reason})"))
}

impl Zip {
    pub fn open(file: File, path: &Path) -> io::Result<Self> {
        let stamp = Stamp::of(&file.metadata()?);
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(file, &mut buffer).map_err(damaged)?;
        let mut records = archive.entries(&mut buffer);
        let mut names = String::new();
        let mut members = Vec::new();
        let mut odd_names = OddNames::default();
        let mut unzipped_size = 0_u64;
        let mut count = 0;
        while let Some(record) = records.next_entry().map_err(damaged)? {
            unzipped_size = unzipped_size.saturating_add(record.uncompressed_size_hint());
            count += 1;
            refuse_excess(count, unzipped_size)?;
            let raw_name = record.file_path();
            let written = decode_name(raw_name.as_ref());
            if written.ends_with(['/', '\\']) {
                continue;
            }
            let start = names.len();
            if !push_normalised(&mut names, &written) {
                names.truncate(start);
                odd_names.refused.push(written.into_owned());
                continue;
            }
            if odd_names.first_with_backslash.is_none() && written.contains('\\') {
                odd_names.first_with_backslash = Some(written.into_owned());
            }
            members.push(Member {
                name: start..names.len(),
                offset: record.local_header_offset(),
                packed_size: record.compressed_size_hint(),
                size: record.uncompressed_size_hint(),
                method: record.compression_method(),
                crc: record.crc32(),
                is_encrypted: record.flags().is_encrypted(),
            });
        }
        // Of two members with one name the later wins, as it does when the game unpacks the zip.
        members.reverse();
        members.sort_by(|a, b| names.as_bytes()[a.name.clone()].cmp(&names.as_bytes()[b.name.clone()]));
        members.dedup_by(|a, b| names[a.name.clone()] == names[b.name.clone()]);
        Ok(Self { path: path.to_owned(), stamp, names, members, odd_names })
    }

    fn name(&self, member: &Member) -> &str {
        &self.names[member.name.clone()]
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| self.name(member))
    }

    pub fn list(&self, folder: &str) -> Vec<Entry> {
        sorted::list(self.members.len(), |at| self.name(&self.members[at]), folder)
    }

    fn member(&self, path: &str) -> io::Result<&Member> {
        let found = self.members.binary_search_by(|member| self.name(member).cmp(path));
        Ok(&self.members[found.map_err(|_| io::ErrorKind::NotFound)?])
    }

    fn packed(&self, member: &Member) -> io::Result<Vec<u8>> {
        if member.size.max(member.packed_size) > MAX_FILE_SIZE {
            return Err(too_large());
        }
        if member.offset.saturating_add(member.packed_size) > self.stamp.size {
            return Err(damaged("it is cut short"));
        }
        let file = FileReader::from(File::open(&self.path)?);
        let mut header = [0; HEADER_SIZE];
        file.read_exact_at(&mut header, member.offset).map_err(damaged)?;
        let length = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let start = member.offset + HEADER_SIZE as u64 + length(HEADER_SIZE - 4) + length(HEADER_SIZE - 2);
        let mut packed = vec![0; member.packed_size as usize];
        file.read_exact_at(&mut packed, start).map_err(damaged)?;
        Ok(packed)
    }

    /// What the zip's directory says of a member's content.
    pub fn checksum(&self, path: &str) -> Option<(u32, u64, u64)> {
        self.member(path).ok().map(|member| (member.crc, member.size, member.packed_size))
    }

    pub fn digest(&self, path: &str) -> Option<Digest> {
        let member = self.member(path).ok()?;
        Some(member.digest(&self.packed(member).ok()?))
    }

    pub fn read<'a>(&self, arena: &'a Bump, path: &str) -> io::Result<Content<'a>> {
        let member = self.member(path)?;
        self.packed(member).and_then(|packed| member.unpack(arena, &packed)).map_err(|error| {
            if self.path.metadata().is_ok_and(|now| Stamp::of(&now) == self.stamp) {
                return error;
            }
            io::Error::new(io::ErrorKind::ResourceBusy, "the zip changed while packmill was reading it")
        })
    }
}

impl Member {
    fn digest(&self, packed: &[u8]) -> Digest {
        digest(packed) ^ Digest::from(self.crc)
    }

    fn unpack<'a>(&self, arena: &'a Bump, packed: &[u8]) -> io::Result<Content<'a>> {
        let unsupported = |reason: String| Err(io::Error::new(io::ErrorKind::Unsupported, reason));
        let bytes = match self.method {
            _ if self.is_encrypted => return unsupported("it is locked with a password".to_owned()),
            CompressionMethod::STORE => arena.alloc_slice_copy(packed),
            CompressionMethod::DEFLATE => inflate(arena, packed, self.size as usize)?,
            other => return unsupported(format!("it is packed with {other}")),
        };
        if libdeflater::crc32(bytes) != self.crc {
            return Err(damaged("wrong checksum"));
        }
        Ok(Content { bytes, digest: self.digest(packed) })
    }
}

fn refuse_excess(entries: usize, unzipped_size: u64) -> io::Result<()> {
    if entries > MAX_ENTRIES {
        return Err(too_many_entries());
    }
    if unzipped_size > MAX_UNZIPPED_SIZE {
        return Err(io::Error::other(format!("it unzips to more than the limit of {} GiB", MAX_UNZIPPED_SIZE >> 30)));
    }
    Ok(())
}

/// Many tools write UTF-8 without saying so, so the bytes decide.
fn decode_name(name: &[u8]) -> Cow<'_, str> {
    let letter = |&byte: &u8| byte.checked_sub(0x80).and_then(|at| CP437.chars().nth(at.into())).unwrap_or(byte.into());
    str::from_utf8(name).map_or_else(|_| name.iter().map(letter).collect(), Cow::Borrowed)
}

/// Appends a name with `/` between its parts. Returns false for one that is absolute or climbs out.
fn push_normalised(names: &mut String, written: &str) -> bool {
    let mut previous = b'/';
    let is_usual = written.bytes().all(|byte| {
        let starts_part = std::mem::replace(&mut previous, byte) == b'/';
        !(matches!(byte, b'\\' | b':' | 0) || (starts_part && matches!(byte, b'/' | b'.')))
    });
    if is_usual {
        names.push_str(written);
        return !written.is_empty();
    }
    let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    names.push_str(&parts.join("/"));
    !(parts.is_empty() || parts.contains(&"..") || written.contains([':', '\0']) || written.starts_with(['/', '\\']))
}

fn inflate<'a>(arena: &'a Bump, packed: &[u8], size: usize) -> io::Result<&'a [u8]> {
    thread_local!(static DECOMPRESSOR: RefCell<Decompressor> = RefCell::default());
    let bytes = arena.alloc_slice_fill_copy(size, 0);
    let length = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.deflate_decompress(packed, bytes));
    Ok(&bytes[..length.map_err(damaged)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_of_an_old_name_has_a_letter_of_its_own() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(decode_name(&bytes).chars().collect::<std::collections::BTreeSet<_>>().len(), 256);
        assert_eq!(decode_name(b"b\x84r \xE1"), "bär ß");
    }
}
