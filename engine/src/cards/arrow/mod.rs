//! Boards and results as Arrow record batches, Parquet files and Arrow IPC files.
//!
//! A row of a table is a board line: the same keys, as columns and struct fields. `docs/boards.md` has the
//! schema. Read files with [`BoardSource::open`], and record batches with [`BoardSource::from_batches`].
//!
//! ```
//! use arrow_array::RecordBatchIterator;
//! use packmill::cards::{BoardLines, BoardSource, Program, arrow};
//!
//! let lines = BoardLines::from_reader("example", &br#"{"my": {"hand": 3}}"#[..]);
//! let batches = arrow::board_batches(lines.into())?;
//! let schema = batches[0].schema();
//! let source = BoardSource::from_batches("example", RecordBatchIterator::new(batches.into_iter().map(Ok), schema));
//! let results = source.evaluate(&Program::expressions(["my_hand(count())"])?, None)?;
//! assert_eq!(results.column(0).as_numbers(), Some(&[3.0][..]));
//! # Ok::<(), packmill::Error>(())
//! ```

pub(crate) mod encode;
mod parquet_file;
#[cfg(test)]
mod tests;
mod write;

use arrow_array::RecordBatchReader;

pub use encode::result_batch;
pub use write::{board_batches, write_boards, write_results};

use super::source::BoardSource;
use super::table::BoardTable;

impl<'a> BoardSource<'a> {
    /// The rows of some record batches. Errors call them `name`.
    pub fn from_batches(name: &str, batches: impl RecordBatchReader + 'a) -> Self {
        BoardTable::of_batches(name, Box::new(batches)).into()
    }
}
