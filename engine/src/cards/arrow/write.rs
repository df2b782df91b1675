//! Writes boards and results to Parquet and Arrow IPC files.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, SchemaRef};

use super::encode::{Rows, Section, integer_ids, results_with, text_ids};
use super::parquet_file::ParquetFile;
use crate::AtomicFile;
use crate::atomic::write_error;
use crate::cards::board::Board;
use crate::cards::lines::BoardId;
use crate::cards::lines::fault::quote;
use crate::cards::lines::recorded::HOOKS_KEY;
use crate::cards::program::Program;
use crate::cards::results::Results;
use crate::cards::source::BoardSource;
use crate::diagnostic::{Code, Diagnostic, Error, Result, display_path};

/// A row group is one thread's work when the file is read. The first group settles the type of the ids.
const ROWS_PER_GROUP: usize = 32 << 10;
/// A group of boards also ends once it has this many entities, which take 32 bytes each. A real board has about 110.
const ENTITIES_PER_GROUP: usize = 1 << 20;
/// As columns an entity takes about 100 bytes, so a group is encoded in parts.
const ENTITIES_PER_BATCH: usize = 128 << 10;
/// Parquet takes several times that again while it encodes them.
const ENTITIES_PER_PARQUET_BATCH: usize = 32 << 10;

/// Boards as record batches, of which there is at least one.
///
/// # Errors
/// The first bad board, or an id that is a text after many that were integers.
pub fn board_batches(boards: BoardSource) -> Result<Vec<RecordBatch>> {
    let mut batches = Vec::new();
    each_group(boards, |rows| {
        batches.extend(rows.split(ENTITIES_PER_BATCH).iter().map(Rows::batch));
        Ok(())
    })?;
    Ok(batches)
}

/// Writes boards as a table, and returns how many there were. See [`write_results`] for `path`.
///
/// # Errors
/// As [`board_batches`], or if the file cannot be written.
pub fn write_boards(boards: BoardSource, path: &Path) -> Result<usize> {
    let mut file = TableFile::create(path)?;
    let hooks = boards.recorded_hooks();
    each_group(boards, |rows| file.write_boards(rows))?;
    file.note(HOOKS_KEY, hooks.to_json());
    file.finish()
}

/// Evaluates every board, writes the table that [`result_batch`](super::result_batch) describes, and returns its length.
///
/// `path` ends in `.parquet`, or in `.arrow`, `.feather` or `.ipc`. It is replaced only when all has gone well.
///
/// # Errors
/// The first bad board, or if the file cannot be written.
///
/// # Panics
/// If there are more names than outputs.
pub fn write_results(boards: BoardSource, program: &Program, names: &[impl AsRef<str>], path: &Path) -> Result<usize> {
    let mut file = TableFile::create(path)?;
    let mut ids = Ids::default();
    let mut waiting = Results::new(program);
    let mut flush = |ids: &mut Ids, waiting: &mut Results| {
        let batch = results_with(waiting, names, Some(ids.take()?));
        waiting.reset(0);
        file.write_batch(batch)
    };
    boards.evaluate_in_parts(program, true, |part_ids, results| {
        if waiting.len() >= ROWS_PER_GROUP {
            flush(&mut ids, &mut waiting)?;
        }
        ids.waiting.append(part_ids);
        waiting.append(results);
        Ok(())
    })?;
    flush(&mut ids, &mut waiting)?;
    file.finish()
}

fn each_group(source: BoardSource, mut deliver: impl FnMut(&Rows) -> Result<()>) -> Result<()> {
    let mut group = Group::default();
    source.stream(|chunk| {
        if group.boards.len() >= ROWS_PER_GROUP || group.entities >= ENTITIES_PER_GROUP {
            group.flush(&mut deliver)?;
        }
        group.ids.waiting.extend_from_slice(chunk.ids);
        group.boards.extend_from_slice(chunk.boards);
        group.entities += chunk.boards.iter().map(Board::entity_total).sum::<usize>();
        Ok(())
    })?;
    group.flush(&mut deliver)
}

#[derive(Default)]
struct Group {
    boards: Vec<Board>,
    entities: usize,
    ids: Ids,
}

impl Group {
    fn flush(&mut self, deliver: impl FnOnce(&Rows) -> Result<()>) -> Result<()> {
        deliver(&Rows { boards: &self.boards, ids: self.ids.take()? })?;
        self.boards.clear();
        self.entities = 0;
        Ok(())
    }
}

/// A column has one type, though board lines may mix ids of both kinds.
#[derive(Default)]
struct Ids {
    waiting: Vec<BoardId>,
    are_integers: Option<bool>,
}

impl Ids {
    fn take(&mut self) -> Result<ArrayRef> {
        let ids = std::mem::take(&mut self.waiting);
        let integers = integer_ids(&ids);
        if !*self.are_integers.get_or_insert(integers.is_some()) {
            return Ok(text_ids(&ids));
        }
        integers.ok_or_else(|| {
            let odd = ids.chunks(1).find(|id| integer_ids(id).is_none()).map(|id| id[0].to_string());
            let message = format!("the id `{}` follows many integer ids", quote(&odd.unwrap_or_default()));
            let help = "a column has one type: make the first board's id a text, and all will be written as texts";
            Diagnostic::error(Code::MixedIds, message).with_help(help).into()
        })
    }
}

struct TableFile<'a> {
    path: &'a Path,
    is_parquet: bool,
    /// Made for the first batch, which brings the schema.
    writer: Option<Writer>,
    draft: AtomicFile,
    rows: usize,
}

enum Writer {
    Parquet(Box<ParquetFile>),
    Ipc(Box<FileWriter<BufWriter<File>>>),
}

impl<'a> TableFile<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        let is_parquet = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("parquet") => true,
            Some("arrow" | "feather" | "ipc") => false,
            _ => {
                let message = format!("the name {} does not say which kind of table to write", display_path(path));
                let help = "end it in .parquet, or in .arrow for Arrow IPC";
                return Err(Diagnostic::error(Code::BadFormat, message).with_help(help).into());
            }
        };
        Ok(Self { path, is_parquet, writer: None, draft: AtomicFile::create(path)?, rows: 0 })
    }

    fn write_batch(&mut self, batch: RecordBatch) -> Result<()> {
        self.rows += batch.num_rows();
        self.write(batch.schema(), |writer| match writer {
            Writer::Parquet(file) => Ok(file.write_group([[batch]])?),
            Writer::Ipc(file) => file.write(&batch),
        })
    }

    fn write_boards(&mut self, rows: &Rows) -> Result<()> {
        self.rows += rows.boards.len();
        self.write(rows.schema(), |writer| match writer {
            Writer::Parquet(file) => {
                let parts = rows.split(ENTITIES_PER_PARQUET_BATCH);
                let sections = Section::all().map(|section| parts.iter().map(move |part| part.section(section)));
                Ok(file.write_group(sections)?)
            }
            Writer::Ipc(file) => rows.split(ENTITIES_PER_BATCH).iter().try_for_each(|part| file.write(&part.batch())),
        })
    }

    fn write(&mut self, schema: SchemaRef, write: impl FnOnce(&mut Writer) -> Result<(), ArrowError>) -> Result<()> {
        let start_and_write = || {
            let writer = match self.writer.take() {
                Some(writer) => writer,
                None => Writer::new(self.draft.file().try_clone()?, self.is_parquet, schema)?,
            };
            write(self.writer.insert(writer))
        };
        start_and_write().map_err(|error| unwritable(self.path, error))
    }

    /// Adds to the file's footer. Unlike the schema, that is not copied to a table made of some of the rows.
    fn note(&mut self, key: &str, value: String) {
        match &mut self.writer {
            Some(Writer::Parquet(file)) => file.note(key, value),
            Some(Writer::Ipc(file)) => file.write_metadata(key, value),
            None => {}
        }
    }

    fn finish(self) -> Result<usize> {
        let finished = match self.writer {
            Some(Writer::Parquet(file)) => file.finish().map_err(ArrowError::from),
            Some(Writer::Ipc(mut file)) => file.finish(),
            None => Ok(()),
        };
        finished.map_err(|error| unwritable(self.path, error))?;
        self.draft.commit().map(|()| self.rows)
    }
}

impl Writer {
    fn new(file: File, is_parquet: bool, schema: SchemaRef) -> Result<Self, ArrowError> {
        if is_parquet {
            return Ok(Self::Parquet(Box::new(ParquetFile::new(file, schema)?)));
        }
        let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME))?;
        Ok(Self::Ipc(Box::new(FileWriter::try_new_with_options(BufWriter::new(file), &schema, options)?)))
    }
}

fn unwritable(path: &Path, error: ArrowError) -> Error {
    let error = if let ArrowError::IoError(_, error) = error { error } else { io::Error::other(error) };
    write_error("write", path, &error).into()
}
