//! Cuts a table into parts that threads can read by themselves.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::metadata::ParquetMetaDataReader;

use super::survey::{Wanted, survey};
use crate::cards::container::Container;
use crate::diagnostic::{Code, Diagnostic, Error, Location, Result};

/// Rows in a part of a record batch, and in a batch that is decoded from Parquet.
const ROWS_PER_PART: usize = 4096;

pub type Batches<'a> = Box<dyn RecordBatchReader + 'a>;
pub type Parts<'a> = Box<dyn Iterator<Item = Result<Part>> + 'a>;

pub enum Origin<'a> {
    File(PathBuf, Container),
    Batches(Batches<'a>),
}

pub enum Part {
    Rows(Arc<RecordBatch>, Range<usize>),
    RowGroup(Arc<ParquetFile>, usize),
}

pub struct ParquetFile {
    path: PathBuf,
    metadata: ArrowReaderMetadata,
    projection: ProjectionMask,
}

impl<'a> Origin<'a> {
    /// A value in the file's footer. A file that cannot be read has none: reading its rows will say why.
    pub fn footer_note(&self, key: &str) -> Option<String> {
        let Self::File(path, container) = self else { return None };
        let file = open(path).ok()?;
        match container {
            Container::Parquet => {
                let footer = guarded("", || ParquetMetaDataReader::new().parse_and_finish(&file)).ok()?;
                footer.file_metadata().key_value_metadata()?.iter().find(|note| note.key == key)?.value.clone()
            }
            Container::IpcFile => {
                guarded("", || FileReader::try_new(file, None)).ok()?.custom_metadata().get(key).cloned()
            }
            Container::IpcStream => None,
        }
    }

    /// Checks the schema, and may widen what is wanted to suit it.
    pub fn into_parts(self, name: &'a str, wanted: &mut Wanted) -> Result<Parts<'a>> {
        match self {
            Self::File(path, Container::Parquet) => row_groups(name, path, wanted),
            Self::File(path, container) => {
                let schema = open_ipc(name, &path, container, None)?.schema();
                survey(name, &schema, wanted)?;
                let columns = (0..schema.fields().len()).filter(|&index| wanted.column(schema.field(index).name()));
                Ok(slices(name, open_ipc(name, &path, container, Some(columns.collect()))?))
            }
            Self::Batches(batches) => {
                survey(name, &batches.schema(), wanted)?;
                Ok(slices(name, batches))
            }
        }
    }
}

impl Part {
    pub fn row_count(&self) -> usize {
        match self {
            Self::Rows(_, rows) => rows.len(),
            Self::RowGroup(file, index) => {
                file.metadata.metadata().row_group(*index).num_rows().try_into().unwrap_or(0)
            }
        }
    }

    pub fn read(&self, name: &str, mut visit: impl FnMut(&RecordBatch, Range<usize>) -> Result<()>) -> Result<()> {
        let (file, index) = match self {
            Self::Rows(batch, rows) => return visit(batch, rows.clone()),
            Self::RowGroup(file, index) => (file, *index),
        };
        // Each thread needs a position of its own in the file, which a cloned handle does not give.
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(open(&file.path)?, file.metadata.clone());
        let builder = builder.with_projection(file.projection.clone()).with_row_groups(vec![index]);
        let mut batches = guarded(name, || builder.with_batch_size(ROWS_PER_PART).build())?;
        while let Some(batch) = guarded(name, || batches.next().transpose())? {
            visit(&batch, 0..batch.num_rows())?;
        }
        Ok(())
    }
}

fn open(path: &Path) -> Result<File> {
    Ok(File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?)
}

fn row_groups<'a>(name: &str, path: PathBuf, wanted: &mut Wanted) -> Result<Parts<'a>> {
    let file = open(&path)?;
    let metadata = guarded(name, || ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
    let leaves = survey(name, metadata.schema(), wanted)?;
    let count = metadata.parquet_schema().num_columns();
    let projection = ProjectionMask::leaves(metadata.parquet_schema(), leaves.into_iter().filter(|&leaf| leaf < count));
    let groups = 0..metadata.metadata().num_row_groups();
    let file = Arc::new(ParquetFile { path, metadata, projection });
    Ok(Box::new(groups.map(move |index| Ok(Part::RowGroup(Arc::clone(&file), index)))))
}

fn open_ipc(name: &str, path: &Path, container: Container, columns: Option<Vec<usize>>) -> Result<Batches<'static>> {
    let file = BufReader::new(open(path)?);
    guarded(name, || -> Result<Batches, ArrowError> {
        Ok(match container {
            Container::IpcStream => Box::new(StreamReader::try_new(file, columns)?),
            _ => Box::new(FileReader::try_new(file, columns)?),
        })
    })
}

fn slices<'a>(name: &'a str, mut batches: Batches<'a>) -> Parts<'a> {
    let batches = std::iter::from_fn(move || guarded(name, || batches.next().transpose()).transpose());
    Box::new(batches.flat_map(|batch| {
        // An error takes the place of one part.
        let rows = batch.as_ref().map_or(1, RecordBatch::num_rows);
        let batch = batch.map(Arc::new);
        let part = move |first: usize| Ok(Part::Rows(batch.clone()?, first..rows.min(first + ROWS_PER_PART)));
        (0..rows).step_by(ROWS_PER_PART).map(part)
    }))
}

/// The Parquet and IPC decoders panic on some kinds of damage.
fn guarded<T, E: Display>(name: &str, read: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let unreadable = |reason: &dyn Display| {
        let help = "check that it was written in full, uncompressed or with Snappy, Zstandard or LZ4";
        let error = Diagnostic::error(Code::BadTable, format!("cannot read this table: {reason}"));
        Error::from(error.with_help(help).at(Location::file(name)))
    };
    let result = panic::catch_unwind(AssertUnwindSafe(read)).map_err(|_| unreadable(&"it is damaged"))?;
    result.map_err(|error| unreadable(&error))
}
