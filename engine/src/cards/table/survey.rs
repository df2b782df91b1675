//! Checks a table's schema, and picks the columns that are worth reading.

use arrow_schema::{DataType, Fields, Schema};

use super::cells::{element_type, is_number, is_text};
use crate::cards::board::{Field, Place, Side, Zone};
use crate::cards::compile::Reads;
use crate::cards::lines::decode::{LINE_KEYS, is_note};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Result, nearest};

/// The version of the board schema and of the result schema.
pub const VERSION: &str = "1";
/// The key of the version in a schema's metadata.
pub const VERSION_KEY: &str = "packmill.version";

/// What is read of each board.
#[derive(Clone, Debug)]
pub struct Wanted {
    /// An action's column serves both sides, and is listed under mine.
    zones: [Option<Vec<Field>>; Place::COUNT],
    pub turn: bool,
    pub bonus: bool,
    pub ids: bool,
}

impl Wanted {
    pub fn everything() -> Self {
        Self { zones: std::array::from_fn(|_| Some(Field::all().collect())), turn: true, bonus: true, ids: true }
    }

    pub fn limit_to(&mut self, reads: &Reads) {
        (self.zones, self.turn, self.bonus) = (Default::default(), reads.turn(), reads.bonus());
        for (side, zone) in reads.zones() {
            self.add(Place { side: if zone.is_action() { Side::My } else { side }, zone }, reads.fields(side, zone));
        }
    }

    /// A reference may point into any zone, so what is read of it is read of them all.
    fn follow_references(&mut self, schema: &Schema) {
        for column in schema.fields().iter().filter(|column| is_text(innermost(column.data_type()))) {
            let action = Zone::from_name(column.name()).filter(|zone| zone.is_action());
            let Some(fields) = action.and_then(|zone| self.fields(Side::My, zone)).map(<[_]>::to_vec) else { continue };
            Place::all().filter(|place| !place.zone.is_action()).for_each(|place| self.add(place, fields.clone()));
        }
    }

    fn add(&mut self, place: Place, fields: impl IntoIterator<Item = Field>) {
        self.zones[place.index()].get_or_insert_default().extend(fields);
    }

    /// `None` if not even the zone's length is read.
    pub fn fields(&self, side: Side, zone: Zone) -> Option<&[Field]> {
        self.zones[Place { side, zone }.index()].as_deref()
    }

    /// Whether anything in a top-level column is read.
    pub fn column(&self, name: &str) -> bool {
        match (name, Side::from_name(name), Zone::from_name(name)) {
            ("id", ..) => self.ids,
            ("turn", ..) => self.turn,
            ("bonus", ..) => self.bonus,
            (_, Some(side), _) => side_zones().any(|zone| self.fields(side, zone).is_some()),
            (.., Some(zone)) => zone.is_action() && self.fields(Side::My, zone).is_some(),
            _ => false,
        }
    }
}

pub fn side_zones() -> impl Iterator<Item = Zone> {
    Zone::ALL.iter().copied().filter(|zone| !zone.is_action())
}

/// Reports every fault of the schema, or returns the indexes of the leaf columns to read, as Parquet counts them.
pub fn survey(name: &str, schema: &Schema, wanted: &mut Wanted) -> Result<Vec<usize>> {
    wanted.follow_references(schema);
    let mut survey = Survey { name, wanted, next_leaf: 0, leaves: Vec::new(), faults: Vec::new() };
    match schema.metadata().get(VERSION_KEY).filter(|version| *version != VERSION) {
        Some(version) => survey.fault(format!("this table has version {version} of the schema"), "update packmill"),
        None => survey.board(schema.fields()),
    }
    Error::check(survey.faults).map(|_| survey.leaves)
}

struct Survey<'a> {
    name: &'a str,
    wanted: &'a Wanted,
    next_leaf: usize,
    leaves: Vec<usize>,
    faults: Vec<Diagnostic>,
}

/// A column, at any depth.
#[derive(Clone, Copy)]
struct Column<'a> {
    path: &'a str,
    kind: &'a DataType,
    is_read: bool,
}

impl Survey<'_> {
    fn board(&mut self, columns: &Fields) {
        self.check_unique("", columns.iter().map(|column| &**column.name()).filter(|name| LINE_KEYS.contains(name)));
        for column in columns {
            let path = column.name().as_str();
            let kind = column.data_type();
            let column = Column { path, kind, is_read: self.wanted.column(path) };
            match (path, Side::from_name(path), Zone::from_name(path).filter(|zone| zone.is_action())) {
                ("id", ..) => self.leaf(column, is_number(kind) || is_text(kind), "integers or strings"),
                ("turn" | "bonus", ..) => self.leaf(column, is_number(kind), "numbers"),
                (_, Some(side), _) => self.side(column, side),
                (.., Some(zone)) => self.zone(column, Side::My, zone),
                _ => self.extra(column, columns),
            }
        }
        let is_known = |name: &str| LINE_KEYS.contains(&name) || is_note(name);
        if self.faults.is_empty() && !columns.is_empty() && !columns.iter().any(|column| is_known(column.name())) {
            let help = format!("a table of boards has some of the columns {}", LINE_KEYS.join(", "));
            self.fault("no column of this table describes a board".to_owned(), help);
        }
    }

    /// A data frame may carry labels of its own, but a slip must not pass for one.
    fn extra(&mut self, Column { path, kind, .. }: Column, columns: &Fields) {
        self.next_leaf += leaf_count(kind);
        let flattened = path.split_once(['_', '.']).filter(|(side, rest)| {
            Side::from_name(side).is_some() && rest.split('.').next().and_then(Zone::from_name).is_some()
        });
        // Short names are near to too many others.
        let candidates = LINE_KEYS.into_iter().filter(|key| key.len() > 3 || key.eq_ignore_ascii_case(path));
        let advice = match (flattened, nearest(path, candidates.filter(|key| columns.find(key).is_none()))) {
            _ if is_note(path) => return,
            (Some((side, _)), _) => format!("zones are fields of the struct column `{side}`."),
            (None, Some(meant)) => format!("did you mean `{meant}`?"),
            (None, None) => return,
        };
        let help = format!("{advice} To keep a column of your own, start its name with `_`");
        self.fault(format!("`{path}` is not a column of a board"), help);
    }

    fn side(&mut self, column: Column, side: Side) {
        let DataType::Struct(zones) = column.kind else { return self.leaf(column, false, "structs of zones") };
        self.check_unique(column.path, zones.iter().map(|zone| &**zone.name()));
        for child in zones {
            let path = &format!("{}.{}", column.path, child.name());
            let kind = child.data_type();
            match Zone::from_name(child.name()).filter(|zone| !zone.is_action()) {
                Some(zone) => {
                    self.zone(Column { path, kind, is_read: self.wanted.fields(side, zone).is_some() }, side, zone)
                }
                None => self.unknown(path, child, side_zones().map(Zone::name)),
            }
        }
    }

    fn zone(&mut self, column: Column, side: Side, zone: Zone) {
        let entity = if zone.is_single() { Some(column.kind) } else { element_type(column.kind) };
        if let Some(DataType::Struct(fields)) = entity {
            return self.entity(column, fields, side, zone);
        }
        let holds_references = entity.is_some_and(is_text);
        // Lists that are all empty get no element type.
        let is_empty = !zone.is_single() && entity == Some(&DataType::Null);
        match (zone.is_action(), zone.is_single()) {
            (false, true) => self.leaf(column, false, "structs"),
            (false, false) => self.leaf(column, is_empty || is_number(column.kind), "lists of structs, or counts"),
            (true, true) => self.leaf(column, holds_references, "structs or references"),
            (true, false) => self.leaf(column, is_empty || holds_references, "lists of structs or of references"),
        }
    }

    fn entity(&mut self, column: Column, fields: &Fields, side: Side, zone: Zone) {
        self.check_unique(column.path, fields.iter().map(|field| &**field.name()));
        let wanted = self.wanted.fields(side, zone).unwrap_or_default();
        let first_leaf = self.next_leaf;
        let taken = self.leaves.len();
        // A table has over a thousand fields, so their paths share one string.
        let mut path = format!("{}.", column.path);
        for child in fields {
            path.replace_range(column.path.len() + 1.., child.name());
            let path = &path;
            let kind = child.data_type();
            match Field::from_name(child.name()) {
                Some(field) if field.is_side_field() && zone != Zone::Player => {
                    self.fault(format!("`{path}` belongs to the whole side"), "move it into that side's `player`");
                }
                Some(field) => self.field(Column { path, kind, is_read: wanted.contains(&field) }, field),
                None if child.name() == "side" && zone.is_action() => {
                    self.leaf(Column { path, kind, ..column }, is_text(kind), "strings");
                }
                None => self.unknown(path, child, Field::all().map(Field::name)),
            }
        }
        // Parquet keeps the lengths of lists in their leaves, so one leaf must be read. A flag costs least.
        if column.is_read && self.leaves.len() == taken && self.next_leaf > first_leaf {
            let flag = fields.iter().position(|field| field.data_type() == &DataType::Boolean).unwrap_or(0);
            let before: usize = fields[..flag].iter().map(|field| leaf_count(field.data_type())).sum();
            let start = first_leaf + before;
            self.leaves.extend(start..start + leaf_count(fields[flag].data_type()));
        }
    }

    fn field(&mut self, column: Column, field: Field) {
        let kind = column.kind;
        match field {
            Field::Flag(_) | Field::SideFlag(_) => {
                self.leaf(column, kind == &DataType::Boolean || is_number(kind), "booleans, or 1 and 0")
            }
            Field::Stat(_) | Field::SideStat(_) => self.leaf(column, is_number(kind), "integers"),
            Field::CardId | Field::Type | Field::DeckType => self.leaf(column, is_text(kind), "strings"),
            Field::Race | Field::Class => {
                let name = innermost(kind);
                self.leaf(column, is_text(name) || name.is_null(), "strings, or lists of strings")
            }
        }
    }

    fn leaf(&mut self, Column { path, kind, is_read }: Column, is_fit: bool, what: &str) {
        if kind.is_null() {
            if is_read {
                let help = format!("fill it with {what}, or drop it to get the default");
                self.fault(format!("`{path}` is read, but has the type null and so no values"), help);
            }
        } else if !is_fit {
            self.fault(format!("`{path}` has the type {}", type_name(kind)), format!("make it a column of {what}"));
        }
        self.leaves.extend(is_read.then_some(self.next_leaf));
        self.next_leaf += 1;
    }

    fn unknown<'k>(&mut self, path: &str, field: &arrow_schema::Field, known: impl Iterator<Item = &'k str>) {
        self.next_leaf += leaf_count(field.data_type());
        if !is_note(field.name()) {
            let help = match nearest(field.name(), known) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "drop it, or start its name with `_` to make it a note".to_owned(),
            };
            self.fault(format!("`{path}` is not a field of a board"), help);
        }
    }

    fn check_unique<'n>(&mut self, parent: &str, names: impl Iterator<Item = &'n str>) {
        let mut seen = ahash::AHashSet::with_capacity(names.size_hint().0);
        if let Some(name) = names.into_iter().find(|&name| !seen.insert(name)) {
            let path = if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") };
            self.fault(format!("`{path}` appears twice"), "drop or rename one of them");
        }
    }

    fn fault(&mut self, message: String, help: impl Into<String>) {
        self.faults.push(Diagnostic::error(Code::BadSchema, message).with_help(help).at(Location::file(self.name)));
    }
}

/// The type itself, or that of its elements.
fn innermost(kind: &DataType) -> &DataType {
    element_type(kind).unwrap_or(kind)
}

/// Without the fields of structs, which may run to pages.
fn type_name(kind: &DataType) -> String {
    match (kind, element_type(kind)) {
        (_, Some(element)) => format!("list of {}", type_name(element)),
        (DataType::Struct(_), _) => "struct".to_owned(),
        (DataType::Map(..), _) => "map".to_owned(),
        _ if is_text(kind) => "string".to_owned(),
        _ => kind.to_string().to_lowercase(),
    }
}

fn leaf_count(kind: &DataType) -> usize {
    match kind {
        DataType::Struct(fields) => fields.iter().map(|field| leaf_count(field.data_type())).sum(),
        DataType::Map(inner, _) | DataType::ListView(inner) | DataType::LargeListView(inner) => {
            leaf_count(inner.data_type())
        }
        _ => element_type(kind).map_or(1, leaf_count),
    }
}
