//! Filling batches.

use packmill::cards::{Batch, Board, Reads};

use crate::error::{PackmillStatus, guard};
use crate::pointer;
use crate::program::PackmillProgram;
use crate::reader::Reader;
use crate::structs::{PackmillBoard, PackmillSizes};
use crate::words::Words;

/// Boards converted at a time: enough for the batch to take them without a copy, few enough to stay in cache.
const CHUNK: usize = 64;

/// Boards stored by column, holding only what some programs read. Threads may share one that nobody is changing.
pub struct PackmillBatch {
    pub(crate) batch: Batch,
    reader: Reader,
    chunk: Vec<Board>,
}

/// Makes an empty batch that any of `programs` can be run on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_batch_new(
    programs: *const *mut PackmillProgram,
    count: usize,
    sizes: PackmillSizes,
    out: *mut *mut PackmillBatch,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    unsafe {
        pointer::create(out, || {
            let mut reads = Reads::default();
            for (index, &program) in pointer::array(programs, count, "programs")?.iter().enumerate() {
                reads = reads.union(pointer::shared(program, &format!("programs[{index}]"))?.program.reads());
            }
            let reader = Reader::new(&reads, sizes)?;
            Ok(PackmillBatch { batch: Batch::new(&reads), reader, chunk: vec![Board::new(); CHUNK] })
        })
    }
}

/// Copies boards to the end of a batch. If one is at fault, those before it have been added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_batch_add(
    batch: *mut PackmillBatch,
    boards: *const PackmillBoard,
    count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let PackmillBatch { batch, reader, chunk } = unsafe { pointer::exclusive(batch, "batch") }?;
        pointer::check_array(boards, count, reader.board_size, "boards")?;
        let mut next = 0;
        while next < count {
            // Ending on a multiple of the chunk lets the batch take every later chunk whole.
            let first = next;
            let wanted = (count - next).min(CHUNK - batch.len() % CHUNK);
            let words = Words::read();
            let read = chunk[..wanted].iter_mut().try_for_each(|board| {
                // SAFETY: `next` is below `count`, and the contract covers the rest.
                unsafe { reader.read(boards, next, &words, board) }.map(|()| next += 1)
            });
            batch.extend(&chunk[..next - first]);
            read?;
        }
        Ok(())
    })
}

/// Removes every board, and keeps the memory for the next ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_batch_clear(batch: *mut PackmillBatch) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { pointer::exclusive(batch, "batch") }.map(|handle| handle.batch.clear()))
}

/// How many boards the batch holds; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_batch_count(batch: *const PackmillBatch) -> usize {
    // SAFETY: the crate's contract.
    unsafe { batch.as_ref() }.map_or(0, |handle| handle.batch.len())
}

/// Frees a batch. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_batch_free(batch: *mut PackmillBatch) {
    // SAFETY: the crate's contract.
    unsafe { pointer::free(batch) }
}
