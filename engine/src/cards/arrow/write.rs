//! Writes boards and results to Parquet and Arrow IPC files.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use tempfile::NamedTempFile;

use super::encode::{boards_with, integer_ids, results_with, text_ids};
use super::{VERSION, VERSION_KEY};
use crate::cards::lines::fault::quote;
use crate::cards::{Board, BoardId, BoardSource, Chunk, Program, Results};
use crate::diagnostic::{Code, Diagnostic, Error, Result, display_path};

/// The least number of rows in a record batch that is not the last. The first batch settles the type of the ids.
const ROWS_PER_BATCH: usize = 8192;
/// A row group is one thread's work when the file is read.
const ROWS_PER_GROUP: usize = 32 << 10;

/// Boards as record batches, of which there is at least one.
///
/// # Errors
/// The first bad board, or an id that is a text after thousands that were integers.
pub fn board_batches(boards: BoardSource) -> Result<Vec<RecordBatch>> {
    let mut batches = Vec::new();
    each_board_batch(boards, |batch| {
        batches.push(batch);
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
    each_board_batch(boards, |batch| file.write(&batch))?;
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
    let (mut file, mut ids, mut waiting) = (TableFile::create(path)?, Ids::default(), Results::new(program));
    let mut flush = |ids: &mut Ids, waiting: &mut Results| {
        let batch = results_with(waiting, names, Some(ids.take()?));
        waiting.reset(0);
        file.write(&batch)
    };
    boards.evaluate_in_parts(program, true, |part_ids, results| {
        if waiting.len() >= ROWS_PER_BATCH {
            flush(&mut ids, &mut waiting)?;
        }
        ids.waiting.append(part_ids);
        waiting.append(results);
        Ok(())
    })?;
    flush(&mut ids, &mut waiting)?;
    file.finish()
}

fn each_board_batch(source: BoardSource, mut deliver: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
    let (mut ids, mut waiting) = (Ids::default(), Vec::new());
    let mut flush =
        |ids: &mut Ids, waiting: &mut Vec<Board>| deliver(boards_with(&std::mem::take(waiting), ids.take()?));
    let gather = |chunk: Chunk| {
        if waiting.len() >= ROWS_PER_BATCH {
            flush(&mut ids, &mut waiting)?;
        }
        ids.waiting.extend_from_slice(chunk.ids);
        waiting.extend_from_slice(chunk.boards);
        Ok(())
    };
    source.for_each(gather)?;
    flush(&mut ids, &mut waiting)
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
            let message = format!("the id `{}` follows thousands of integer ids", quote(&odd.unwrap_or_default()));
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
    draft: NamedTempFile,
    rows: usize,
}

enum Writer {
    Parquet(Box<ArrowWriter<File>>),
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
        // Made as any other file is: a temporary one would be private to its owner.
        let create = |draft: &Path| File::create_new(draft);
        let draft = tempfile::Builder::new().prefix(".packmill").make_in(path.parent().unwrap_or(path), create);
        let draft = draft.map_err(|error| Diagnostic::io("write", path, &error))?;
        Ok(Self { path, is_parquet, writer: None, draft, rows: 0 })
    }

    fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.rows += batch.num_rows();
        let mut write = || {
            let writer = match self.writer.take() {
                Some(writer) => writer,
                None => Writer::new(self.draft.as_file().try_clone()?, self.is_parquet, batch.schema())?,
            };
            match self.writer.insert(writer) {
                Writer::Parquet(writer) => Ok(writer.write(batch)?),
                Writer::Ipc(writer) => writer.write(batch),
            }
        };
        write().map_err(|error| unwritable(self.path, error))
    }

    fn finish(self) -> Result<usize> {
        let finish = || {
            match self.writer {
                Some(Writer::Parquet(writer)) => drop(writer.close()?),
                Some(Writer::Ipc(mut writer)) => writer.finish()?,
                None => {}
            }
            self.draft.persist(self.path).map_err(|failure| failure.error)?;
            Ok(self.rows)
        };
        finish().map_err(|error| unwritable(self.path, error))
    }
}

impl Writer {
    fn new(file: File, is_parquet: bool, schema: SchemaRef) -> Result<Self, ArrowError> {
        if !is_parquet {
            let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME))?;
            return Ok(Self::Ipc(Box::new(FileWriter::try_new_with_options(BufWriter::new(file), &schema, options)?)));
        }
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_max_row_group_row_count(Some(ROWS_PER_GROUP))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_key_value_metadata(Some(vec![KeyValue::new(VERSION_KEY.to_owned(), VERSION.to_owned())]));
        Ok(Self::Parquet(Box::new(ArrowWriter::try_new(file, schema, Some(properties.build()))?)))
    }
}

fn unwritable(path: &Path, error: ArrowError) -> Error {
    let error = if let ArrowError::IoError(_, error) = error { error } else { io::Error::other(error) };
    Diagnostic::io("write", path, &error).into()
}
