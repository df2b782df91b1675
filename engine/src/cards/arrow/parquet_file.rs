//! Writes Parquet a few columns at a time.
//!
//! A table of boards has about 1,500 columns, and a column's writer buffers several bytes for each value. So a row group
//! waits as boards, which are compact, and only one zone's writers are at work at a time.

use std::fs::File;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowLeafColumn, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use crate::cards::table::{VERSION, VERSION_KEY};

/// Until its page is full, a column of small numbers takes 64 times the page's size.
const PAGE_SIZE: usize = 16 << 10;

pub struct ParquetFile {
    file: SerializedFileWriter<File>,
    factory: ArrowRowGroupWriterFactory,
}

impl ParquetFile {
    pub fn new(file: File, schema: SchemaRef) -> Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_data_page_size_limit(PAGE_SIZE)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(vec![KeyValue::new(VERSION_KEY.to_owned(), VERSION.to_owned())]));
        let (file, factory) = ArrowWriter::try_new(file, schema, Some(properties.build()))?.into_serialized_writer()?;
        Ok(Self { file, factory })
    }

    /// `parts` cut the schema's columns, in order. Each gives its columns for all the group's rows, in some batches.
    pub fn write_group(
        &mut self,
        parts: impl IntoIterator<Item = impl IntoIterator<Item = RecordBatch>>,
    ) -> Result<()> {
        let mut unused = self.factory.create_column_writers(self.file.flushed_row_groups().len())?.into_iter();
        let mut group = self.file.next_row_group()?;
        for batches in parts {
            let mut writers = Vec::new();
            for batch in batches {
                let leaves = leaves(&batch)?;
                writers.extend(unused.by_ref().take(leaves.len() - writers.len()));
                writers.iter_mut().zip(&leaves).try_for_each(|(writer, leaf)| writer.write(leaf))?;
            }
            writers.into_iter().try_for_each(|writer| writer.close()?.append_to_row_group(&mut group))?;
        }
        group.close().map(drop)
    }

    pub fn note(&mut self, key: &str, value: String) {
        self.file.append_key_value_metadata(KeyValue::new(key.to_owned(), value));
    }

    pub fn finish(self) -> Result<()> {
        self.file.close().map(drop)
    }
}

fn leaves(batch: &RecordBatch) -> Result<Vec<ArrowLeafColumn>> {
    let mut leaves = Vec::new();
    for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        leaves.extend(compute_leaves(field, column)?);
    }
    Ok(leaves)
}
