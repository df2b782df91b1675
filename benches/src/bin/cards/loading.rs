//! The cost of getting boards to the engine: copies, small slices, columns and Arrow tables.

use std::hint::black_box;

use packmill::cards::{
    Batch, Board, Columns, Entity, Evaluator, Field, Flags, Program, Reads, Side, Values, Word, Zone,
};

use crate::timing::{Fallible, Timer, seconds};
use crate::workload;

/// `parents` are those of one level of a search, and `boards` a few thousand.
pub fn run(timer: &Timer, parents: &[Board], boards: &[Board]) -> Fallible {
    copies(timer, parents);
    let program = Program::expressions(workload::texts(20))?;
    for size in [4, 8, 16] {
        let (mut together, mut alone) = (Evaluator::new(&program), Evaluator::new(&program));
        let mut slices = || seconds(|| boards.chunks(size).for_each(|few| _ = black_box(together.boards(few))));
        let mut singles = || seconds(|| boards.iter().for_each(|board| _ = black_box(alone.board(board))));
        let work = format!("`boards` of {size}, 20 expressions");
        timer.compare(&work, boards.len(), &mut [("packmill", &mut slices), ("`board`", &mut singles)]);
    }
    let owned = OwnedColumns::new(program.reads(), boards);
    let columns = owned.borrow(boards.len());
    load(timer, "`append` of columns", &program, boards, |batch| batch.append(&columns))?;
    #[cfg(feature = "arrow")]
    from_arrow(timer, &program, boards)?;
    Ok(())
}

#[cfg(feature = "arrow")]
fn from_arrow(timer: &Timer, program: &Program, boards: &[Board]) -> Fallible {
    use arrow_array::{RecordBatch, RecordBatchIterator, StringArray};
    use packmill::cards::BoardSource;
    use std::sync::Arc;

    let load_table = |name, table: &RecordBatch, boards: &[Board]| {
        load(timer, name, program, boards, |batch| {
            BoardSource::from_batches("boards", RecordBatchIterator::new([Ok(table.clone())], table.schema()))
                .fill(batch)
        })
    };
    let table = packmill::internals::cards::board_table(boards);
    load_table("loading from Arrow", &table, boards)?;
    // Each board's target is now the opponent's first minion, or else the hero, and the table only points at it.
    let mut boards = boards.to_vec();
    let targets = StringArray::from_iter_values(boards.iter_mut().map(|board| {
        let has_minion = !board.zone(Side::Opp, Zone::Minions).is_empty();
        let (zone, reference) = if has_minion { (Zone::Minions, "opp.minions.0") } else { (Zone::Hero, "opp.hero") };
        board.add(Side::Opp, Zone::Target, board.zone(Side::Opp, zone)[0].clone());
        reference
    }));
    let names = Vec::from_iter(table.schema_ref().fields().iter().map(|field| field.name()));
    let mut columns = table.columns().to_vec();
    columns[table.schema_ref().index_of("target")?] = Arc::new(targets);
    load_table(
        "loading from Arrow with references",
        &RecordBatch::try_from_iter(names.into_iter().zip(columns))?,
        &boards,
    )
}

/// Each parent is copied to some children, as in a search.
fn copies(timer: &Timer, parents: &[Board]) {
    const CHILDREN: usize = 16;
    let bytes_of = |board: &Board| {
        let zones = Side::ALL.iter().flat_map(|&side| Zone::ALL.iter().map(move |&zone| board.zone(side, zone)));
        vec![1_u8; size_of::<Board>() + zones.map(size_of_val).sum::<usize>()]
    };
    fn copy_each<T: Clone>(sources: &[T], copies: &mut [T]) -> f64 {
        seconds(|| {
            for (source, first) in sources.iter().zip((0..copies.len()).step_by(CHILDREN).cycle()) {
                copies[first..first + CHILDREN].iter_mut().for_each(|copy| black_box(copy).clone_from(source));
            }
        })
    }
    let bytes = Vec::from_iter(parents.iter().map(bytes_of));
    let (mut board_copies, mut byte_copies) = (vec![Board::new(); 4 * CHILDREN], vec![Vec::new(); 4 * CHILDREN]);
    let mut ours = || copy_each(parents, &mut board_copies);
    let mut floor = || copy_each(&bytes, &mut byte_copies);
    timer.compare(
        "`Board::clone_from`",
        CHILDREN * parents.len(),
        &mut [("packmill", &mut ours), ("`memcpy`", &mut floor)],
    );
}

/// Times filling a batch and evaluating it, beside doing that from row boards.
fn load(
    timer: &Timer,
    name: &str,
    program: &Program,
    boards: &[Board],
    fill: impl Fn(&mut Batch) -> packmill::Result<()>,
) -> Fallible {
    let work = format!("{name}, then 20 expressions");
    let (mut batch, mut evaluator) = (Batch::new(program.reads()), Evaluator::new(program));
    let mut of_rows = Evaluator::new(program);
    fill(&mut batch)?;
    assert!(evaluator.batch(&batch)? == of_rows.boards(boards), "{work}: the answers differ");
    let mut ours = || {
        seconds(|| {
            batch.clear();
            _ = black_box((fill(&mut batch), evaluator.batch(&batch)));
        })
    };
    let mut rows = || seconds(|| _ = black_box(of_rows.boards(boards)));
    timer.compare(&work, boards.len(), &mut [("packmill", &mut ours), ("row boards", &mut rows)]);
    Ok(())
}

enum OwnedValues {
    Bools(Vec<bool>),
    Integers(Vec<i32>),
    Words(Vec<Word>),
    Flags(Vec<Flags>),
}

/// The columns that a program reads.
#[derive(Default)]
struct OwnedColumns {
    turns: Vec<i32>,
    offsets: Vec<(Side, Zone, Vec<u32>)>,
    fields: Vec<(Side, Zone, Field, OwnedValues)>,
}

impl OwnedColumns {
    fn new(reads: &Reads, boards: &[Board]) -> Self {
        let mut columns = Self { turns: boards.iter().map(Board::turn).collect(), ..Self::default() };
        for (side, zone) in reads.zones() {
            let (mut offsets, mut entities) = (vec![0], Vec::<(&Board, &Entity)>::new());
            for board in boards {
                entities.extend(board.zone(side, zone).iter().map(|entity| (board, entity)));
                offsets.push(entities.len() as u32);
            }
            columns.offsets.push((side, zone, offsets));
            for field in reads.fields(side, zone) {
                let all = entities.iter();
                let values = match field {
                    Field::Flag(flag) => OwnedValues::Bools(all.map(|(_, entity)| entity.has(flag)).collect()),
                    Field::Stat(stat) => OwnedValues::Integers(all.map(|(_, entity)| entity.stat(stat)).collect()),
                    Field::SideStat(stat) => {
                        OwnedValues::Integers(all.map(|(board, _)| board.side_stat(side, stat)).collect())
                    }
                    Field::CardId => OwnedValues::Words(all.map(|(_, entity)| entity.card()).collect()),
                    _ => OwnedValues::Flags(all.map(|(_, entity)| entity.flags()).collect()),
                };
                columns.fields.push((side, zone, field, values));
            }
        }
        columns
    }

    fn borrow(&self, boards: usize) -> Columns<'_> {
        let mut columns = Columns::new(boards);
        columns.turns(&self.turns);
        for (side, zone, offsets) in &self.offsets {
            columns.offsets(*side, *zone, offsets);
        }
        for (side, zone, field, values) in &self.fields {
            let values = match values {
                OwnedValues::Bools(values) => Values::Bools(values),
                OwnedValues::Integers(values) => Values::Integers(values),
                OwnedValues::Words(values) => Values::Words(values),
                OwnedValues::Flags(values) => Values::Flags(values),
            };
            columns.field(*side, *zone, *field, values);
        }
        columns
    }
}
