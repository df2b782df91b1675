//! Boards and results as record batches.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, ListArray, RecordBatch, RecordBatchOptions,
    StringArray, StructArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{Fields, Schema, SchemaRef};
use rayon::prelude::*;

use crate::cards::board::{Board, Entity, Field, Flag, Flags, Side, Word, Zone};
use crate::cards::lines::BoardId;
use crate::cards::results::{Column, Results};
use crate::cards::table::{VERSION, VERSION_KEY, side_zones};

type Named<'a> = (&'a str, ArrayRef);

/// `None` unless every id is an integer that fits.
pub fn integer_ids(ids: &[BoardId]) -> Option<ArrayRef> {
    let integer = |id: &BoardId| if let BoardId::Number(id) = *id { i64::try_from(id).ok() } else { None };
    Some(Arc::new(Int64Array::from(ids.iter().map(integer).collect::<Option<Vec<_>>>()?)))
}

pub fn text_ids(ids: &[BoardId]) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(ids.iter().map(BoardId::to_string)))
}

/// Results as a table: `id` if `ids` are given, a column for each output under its name, and a hook's `rule`.
///
/// The ids are integers if they all are, and else strings.
///
/// # Panics
/// If there are more names than outputs, or `ids` has not one for each board.
pub fn result_batch(results: &Results, names: &[impl AsRef<str>], ids: Option<&[BoardId]>) -> RecordBatch {
    results_with(results, names, ids.map(|ids| integer_ids(ids).unwrap_or_else(|| text_ids(ids))))
}

pub fn results_with(results: &Results, names: &[impl AsRef<str>], ids: Option<ArrayRef>) -> RecordBatch {
    let outputs = names.iter().enumerate().map(|(output, name)| -> Named {
        match results.column(output) {
            Column::Conditions(truths) => (name.as_ref(), booleans(truths, |&truth| truth)),
            Column::Numbers(numbers) => (name.as_ref(), Arc::new(Float64Array::from(numbers.to_vec()))),
        }
    });
    let rules = results.is_of_hook().then(|| -> Named {
        ("rule", Arc::new(Int32Array::from_iter(results.rules().iter().map(|rule| rule.map(u32::cast_signed)))))
    });
    table(ids.map(|ids| ("id", ids)).into_iter().chain(outputs).chain(rules), results.len())
}

/// Some boards, with their ids.
pub struct Rows<'a> {
    pub boards: &'a [Board],
    pub ids: ArrayRef,
}

/// Neighbouring columns of a table of boards.
#[derive(Clone, Copy)]
pub enum Section {
    Plain,
    Zone(Side, Zone),
    Action(Zone),
}

impl Section {
    /// In the order of the columns.
    pub fn all() -> impl Iterator<Item = Self> {
        let zones = Side::ALL.iter().flat_map(|&side| side_zones().map(move |zone| Self::Zone(side, zone)));
        [Self::Plain].into_iter().chain(zones).chain(action_zones().map(Self::Action))
    }
}

impl Rows<'_> {
    /// Every zone and field gets a column, whether or not a board uses it.
    pub fn batch(&self) -> RecordBatch {
        let boards = self.boards;
        let sides = Side::ALL.iter().map(|&side| {
            let zones = Vec::from_iter(side_zones()).into_par_iter();
            let zones: Vec<_> = zones.map(|zone| (zone.name(), zone_column(boards, &[side], zone))).collect();
            (side.name(), structs(zones, None))
        });
        let actions = action_zones().map(|zone| (zone.name(), zone_column(boards, Side::ALL, zone)));
        table(self.plain_columns().chain(sides).chain(actions), boards.len())
    }

    pub fn schema(&self) -> SchemaRef {
        Rows { boards: &[], ids: self.ids.slice(0, 0) }.batch().schema()
    }

    pub fn section(&self, section: Section) -> RecordBatch {
        let boards = self.boards;
        let column = match section {
            Section::Plain => return table(self.plain_columns(), boards.len()),
            Section::Zone(side, zone) => {
                (side.name(), structs([(zone.name(), zone_column(boards, &[side], zone))], None))
            }
            Section::Action(zone) => (zone.name(), zone_column(boards, Side::ALL, zone)),
        };
        table([column].into_iter(), boards.len())
    }

    /// Consecutive parts that have about `entities` each. There is at least one.
    pub fn split(&self, entities: usize) -> Vec<Self> {
        let mut parts = Vec::new();
        let (mut start, mut held) = (0, 0);
        for end in 0..=self.boards.len() {
            if held >= entities || end == self.boards.len() {
                parts.push(Self { boards: &self.boards[start..end], ids: self.ids.slice(start, end - start) });
                (start, held) = (end, 0);
            }
            held += self.boards.get(end).map_or(0, Board::entity_total);
        }
        parts
    }

    fn plain_columns(&self) -> impl Iterator<Item = Named<'static>> {
        let columns: [Named; 3] = [
            ("id", Arc::clone(&self.ids)),
            ("turn", integers(self.boards, Board::turn)),
            ("bonus", Arc::new(Float64Array::from_iter_values(self.boards.iter().map(Board::bonus)))),
        ];
        columns.into_iter()
    }
}

fn action_zones() -> impl Iterator<Item = Zone> {
    Zone::ALL.iter().copied().filter(|zone| zone.is_action())
}

/// Boards with their numbers as ids.
#[cfg(any(test, feature = "internals"))]
pub fn board_table(boards: &[Board]) -> RecordBatch {
    Rows { boards, ids: Arc::new(Int64Array::from_iter_values(1..=boards.len() as i64)) }.batch()
}

fn table<'a>(columns: impl Iterator<Item = Named<'a>>, rows: usize) -> RecordBatch {
    let (fields, arrays) = unzip(columns);
    let schema = Schema::new(fields).with_metadata(HashMap::from([(VERSION_KEY.to_owned(), VERSION.to_owned())]));
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    RecordBatch::try_new_with_options(Arc::new(schema), arrays, &options).expect("every column has one cell a board")
}

fn unzip<'a>(columns: impl IntoIterator<Item = Named<'a>>) -> (Fields, Vec<ArrayRef>) {
    let field = |(name, array): Named| (arrow_schema::Field::new(name, array.data_type().clone(), true), array);
    let (fields, arrays): (Vec<_>, _) = columns.into_iter().map(field).unzip();
    (fields.into(), arrays)
}

fn structs<'a>(columns: impl IntoIterator<Item = Named<'a>>, nulls: Option<NullBuffer>) -> ArrayRef {
    let (fields, arrays) = unzip(columns);
    Arc::new(StructArray::new(fields, arrays, nulls))
}

/// An entity and where it is.
struct Placed<'a> {
    board: &'a Board,
    side: Side,
    entity: &'a Entity,
}

fn zone_column(boards: &[Board], sides: &[Side], zone: Zone) -> ArrayRef {
    let blank = Entity::default_in(zone);
    let mut entities = Vec::new();
    let mut lengths = Vec::new();
    for board in boards {
        let before = entities.len();
        for &side in sides {
            entities.extend(board.zone(side, zone).iter().map(|entity| Placed { board, side, entity }));
        }
        lengths.push(entities.len() - before);
        // A null struct still has a place in its fields.
        if zone.is_single() && entities.len() == before {
            entities.push(Placed { board, side: Side::My, entity: &blank });
        }
    }
    let fields = Field::all().filter(|field| zone == Zone::Player || !field.is_side_field());
    let owners = zone.is_action().then(|| ("side", texts(&entities, |placed| Some(placed.side.name()))));
    let columns = fields.map(|field| (field.name(), field_column(&entities, zone, field))).chain(owners);
    if zone.is_single() {
        return structs(columns, Some(lengths.iter().map(|&length| length > 0).collect()));
    }
    let elements = structs(columns, None);
    let element = arrow_schema::Field::new_list_field(elements.data_type().clone(), true);
    Arc::new(ListArray::new(Arc::new(element), OffsetBuffer::from_lengths(lengths), elements, None))
}

fn field_column(entities: &[Placed], zone: Zone, field: Field) -> ArrayRef {
    let spelled = |word: Word| (word != Word::NONE).then(|| word.as_str());
    match field {
        Field::Flag(flag) => booleans(entities, |placed| placed.entity.has(flag)),
        Field::Stat(stat) => integers(entities, |placed| placed.entity.stat(stat)),
        Field::CardId => texts(entities, |placed| spelled(placed.entity.card())),
        Field::Type => {
            let types = flags_of(field);
            let untyped = untyped_name(zone);
            let name = |entity: &Entity| types.iter().find(|&&flag| entity.has(flag)).map(|flag| flag.name());
            texts(entities, |placed| name(placed.entity).or(untyped))
        }
        Field::Race | Field::Class => names(entities, &flags_of(field)),
        Field::SideStat(stat) => integers(entities, |placed| placed.board.side_stat(placed.side, stat)),
        Field::SideFlag(flag) => booleans(entities, |placed| placed.board.side_flag(placed.side, flag)),
        Field::DeckType => texts(entities, |placed| spelled(placed.board.deck_type(placed.side))),
    }
}

fn flags_of(field: Field) -> Vec<Flag> {
    Flags::stored_in(field).iter().collect()
}

/// No rule can tell a hero power from a location, or from no type. But null would mean the zone's own type.
fn untyped_name(zone: Zone) -> Option<&'static str> {
    match zone {
        Zone::HeroPower => Some("heropower"),
        Zone::Locations | Zone::Hero | Zone::HeroWeapon | Zone::Minions | Zone::Secret => Some("location"),
        _ => None,
    }
}

fn booleans<T>(items: &[T], value: impl Fn(&T) -> bool) -> ArrayRef {
    Arc::new(BooleanArray::new(BooleanBuffer::collect_bool(items.len(), |index| value(&items[index])), None))
}

fn integers<T>(items: &[T], value: impl Fn(&T) -> i32) -> ArrayRef {
    Arc::new(Int32Array::from_iter_values(items.iter().map(value)))
}

fn texts<T>(items: &[T], value: impl Fn(&T) -> Option<&'static str>) -> ArrayRef {
    Arc::new(StringArray::from_iter(items.iter().map(value)))
}

fn names(entities: &[Placed], among: &[Flag]) -> ArrayRef {
    let mut lists = ListBuilder::new(StringBuilder::new());
    for Placed { entity, .. } in entities {
        lists.append_value(among.iter().filter(|&&flag| entity.has(flag)).map(|flag| Some(flag.name())));
    }
    Arc::new(lists.finish())
}
