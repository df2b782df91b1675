//! Builds a board from the parsed JSON of one line, checking every key.

use simd_json::{Node, StaticNode};

use super::chunk::BoardId;
use super::fault::{Checked, Fault, Within};
use super::recorded::HOOK_NOTE;
use crate::cards::board::{Board, Dictionary, Entity, Field, Flag, Flags, Place, Side, Word, Zone};
use crate::cards::config::Hook;

/// The most hidden cards that a count may stand for.
pub const LARGEST_COUNT: usize = 1000;
/// From here on, a number with a decimal point may stand for several whole ones.
const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
pub const LINE_KEYS: [&str; 8] = ["id", "turn", "bonus", "my", "opp", "self", "target", "discover"];

/// One value of a tape: its first node, then everything inside it.
type Json<'t, 'a> = &'t [Node<'a>];

#[inline(always)]
fn take<'t, 'a>(rest: &mut Json<'t, 'a>) -> Option<Json<'t, 'a>> {
    let length = match rest.first()? {
        Node::Object { count, .. } | Node::Array { count, .. } => count + 1,
        _ => 1,
    };
    rest.split_off(..length)
}

fn elements<'t, 'a>(array: Json<'t, 'a>) -> impl Iterator<Item = Json<'t, 'a>> {
    let mut rest = &array[1..];
    std::iter::from_fn(move || take(&mut rest))
}

/// Calls `read` for each member of an object that is not null.
#[inline(always)]
fn each_member<'t, 'a>(
    json: Json<'t, 'a>,
    what: &str,
    mut read: impl FnMut(&'a str, Json<'t, 'a>) -> Checked,
) -> Checked {
    let [Node::Object { .. }, rest @ ..] = json else { return Err(Fault::expected(what, &json[0])) };
    let mut rest = rest;
    while let Some(&Node::String(key)) = rest.split_off_first()
        && let Some(value) = take(&mut rest)
    {
        if !matches!(value[0], Node::Static(StaticNode::Null)) {
            read(key, value).within_key(key)?;
        }
    }
    Ok(())
}

pub fn is_note(key: &str) -> bool {
    key == "name" || key.starts_with('_')
}

/// Accepts a note, and refuses any other key.
fn note<'k>(key: &str, known: impl Iterator<Item = &'k str>) -> Checked {
    if is_note(key) { Ok(()) } else { Err(Fault::unknown_key(key, known)) }
}

#[inline]
fn integer(json: Json, least: i32, most: i32, what: &str) -> Checked<i32> {
    let value = match json[0] {
        Node::Static(StaticNode::I64(value)) => i32::try_from(value).ok(),
        Node::Static(StaticNode::U64(value)) => i32::try_from(value).ok(),
        // Data frames write 3 as 3.0.
        Node::Static(StaticNode::F64(value)) => Some(value as i32).filter(|&whole| f64::from(whole) == value),
        _ => None,
    };
    value.filter(|value| (least..=most).contains(value)).ok_or_else(|| Fault::expected(what, &json[0]))
}

#[inline]
fn number(json: Json) -> Checked<i32> {
    integer(json, i32::MIN, i32::MAX, "a whole number from -2147483648 to 2147483647")
}

#[inline]
fn flag(json: Json) -> Checked<bool> {
    match json[0] {
        Node::Static(StaticNode::Bool(on)) => Ok(on),
        _ => integer(json, 0, 1, "true, false, 1 or 0").map(|value| value == 1),
    }
}

#[inline]
fn text<'a>(json: Json<'_, 'a>) -> Checked<&'a str> {
    if let Node::String(text) = json[0] { Ok(text) } else { Err(Fault::expected("a text", &json[0])) }
}

/// A name or a list of names.
#[inline]
fn names(json: Json, meaning: impl Fn(&str) -> Flags) -> Checked<Flags> {
    if !matches!(json[0], Node::Array { .. }) {
        return text(json).map(meaning);
    }
    elements(json)
        .enumerate()
        .try_fold(Flags::NONE, |all, (index, name)| Ok(all | meaning(text(name).within_index(index)?)))
}

/// Adds to a zone the entities that a mark stands for, if it is one: see [`lift`](super::lift).
type AddLifted<'a> = dyn FnMut(&str, &mut Board, Side, Zone) -> Option<()> + 'a;

/// What a line says of itself.
#[derive(Debug, Default, PartialEq)]
pub struct Labels {
    pub id: Option<BoardId>,
    pub hook: Option<Hook>,
}

pub struct Decoder<'a> {
    pub board: &'a mut Board,
    /// With a dictionary, words that it lacks are read as no word. Without one they are made.
    pub known_words: Option<&'a Dictionary>,
    pub lifted: Option<&'a mut AddLifted<'a>>,
}

impl Decoder<'_> {
    /// Overwrites the board.
    pub fn line(&mut self, json: Json) -> Checked<Labels> {
        self.board.reset();
        let mut labels = Labels::default();
        let mut actions = [None; 3];
        let mut seen = [false; 2];
        each_member(json, "a board: an object such as {\"my\": {\"hand\": 3}}", |key, value| {
            match key {
                "id" => labels.id = Some(board_id(value)?),
                HOOK_NOTE => labels.hook = if let Node::String(name) = value[0] { Hook::from_name(name) } else { None },
                "turn" => self.board.set_turn(integer(value, 0, i32::MAX, "a whole number from 0 to 2147483647")?),
                "bonus" => self.board.set_bonus(bonus(value)?),
                "self" => actions[0] = Some(value),
                "target" => actions[1] = Some(value),
                "discover" => actions[2] = Some(value),
                _ => match Side::from_name(key) {
                    Some(side) => self.side(side, value, std::mem::replace(&mut seen[side as usize], true))?,
                    None => note(key, LINE_KEYS.into_iter())?,
                },
            }
            Ok(())
        })?;
        // These may refer to zones that come later in the line.
        for (zone, value) in [Zone::Acting, Zone::Target, Zone::Discover].into_iter().zip(actions) {
            value.map_or(Ok(()), |value| self.action(zone, value)).within_key(zone.name())?;
        }
        Ok(labels)
    }

    fn side(&mut self, side: Side, json: Json, is_repeated: bool) -> Checked {
        let zones = || Zone::ALL.iter().copied().filter(|zone| !zone.is_action());
        if is_repeated {
            zones().for_each(|zone| self.clear(side, zone));
        }
        each_member(json, "an object of zones", |key, value| {
            match Zone::from_name(key).filter(|zone| !zone.is_action()) {
                Some(zone) => self.zone(side, zone, value),
                None => note(key, zones().map(Zone::name)),
            }
        })
    }

    fn clear(&mut self, side: Side, zone: Zone) {
        self.board.clear(side, zone);
        if zone == Zone::Player {
            self.board.reset_side_fields(side);
        }
    }

    fn zone(&mut self, side: Side, zone: Zone, json: Json) -> Checked {
        self.clear(side, zone);
        if zone.is_single() {
            return self.add_entity(side, zone, json);
        }
        if let (Node::String(mark), Some(add_lifted)) = (&json[0], &mut self.lifted)
            && add_lifted(mark, self.board, side, zone).is_some()
        {
            return Ok(());
        }
        if matches!(json[0], Node::Array { .. }) {
            return elements(json)
                .enumerate()
                .try_for_each(|(index, json)| self.add_entity(side, zone, json).within_index(index));
        }
        let count = integer(json, 0, LARGEST_COUNT as i32, "a list of entities, or a count from 0 to 1000")?;
        (0..count).for_each(|_| self.board.add(side, zone, Entity::default_in(zone)));
        Ok(())
    }

    fn add_entity(&mut self, side: Side, zone: Zone, json: Json) -> Checked {
        self.entity(side, zone, json).map(|(side, entity)| self.board.add(side, zone, entity))
    }

    /// An entity and its owner, which is `side` unless it says otherwise.
    pub fn entity(&mut self, mut side: Side, zone: Zone, json: Json) -> Checked<(Side, Entity)> {
        let mut entity = Entity::default_in(zone);
        each_member(json, "an entity: an object such as {\"attack\": 2}", |key, value| {
            match Field::from_name(key) {
                Some(field) if field.is_side_field() && zone != Zone::Player => {
                    return Err(Fault::new("this belongs to the whole side", "move it into that side's `player`"));
                }
                Some(field) => self.field(&mut entity, side, field, value)?,
                None if key == "side" => side = owner(zone, value)?,
                None => match Flag::from_name(key) {
                    Some(flag) => return Err(Fault::flag_as_key(flag)),
                    None => note(key, Field::all().map(Field::name))?,
                },
            }
            Ok(())
        })?;
        Ok((side, entity))
    }

    #[inline(always)]
    fn field(&mut self, entity: &mut Entity, side: Side, field: Field, json: Json) -> Checked {
        match field {
            Field::Flag(which) => entity.set(which, flag(json)?),
            Field::Stat(stat) => entity.set_stat(stat, number(json)?),
            Field::CardId => entity.set_card(self.word(json)?),
            Field::Type => {
                let what = "minion, spell, weapon, hero, heropower or location";
                entity.replace_flags(
                    Flags::TYPES,
                    Flags::of_type(text(json)?).ok_or_else(|| Fault::expected(what, &json[0]))?,
                );
            }
            Field::Race => entity.replace_flags(Flags::RACES, names(json, Flags::of_race)?),
            Field::Class => entity.replace_flags(Flags::CLASSES, names(json, Flags::of_class)?),
            Field::SideStat(stat) => self.board.set_side_stat(side, stat, number(json)?),
            Field::SideFlag(which) => self.board.set_side_flag(side, which, flag(json)?),
            Field::DeckType => self.board.set_deck_type(side, self.word(json)?),
        }
        Ok(())
    }

    #[inline]
    fn word(&self, json: Json) -> Checked<Word> {
        text(json).map(|text| self.known_words.map_or_else(|| Word::new(text), |known| known.find(text)))
    }

    fn action(&mut self, zone: Zone, json: Json) -> Checked {
        match json[0] {
            _ if zone.is_single() => self.actor(zone, json),
            Node::Array { .. } => {
                elements(json).enumerate().try_for_each(|(index, json)| self.actor(zone, json).within_index(index))
            }
            _ => Err(Fault::expected("a list of references or entities", &json[0])),
        }
    }

    fn actor(&mut self, zone: Zone, json: Json) -> Checked {
        let Node::String(reference) = json[0] else { return self.add_entity(Side::My, zone, json) };
        let (side, entity) = resolve(self.board, reference)?;
        self.board.add(side, zone, entity);
        Ok(())
    }
}

/// The zone and the index that a text such as `my.minions.0` names.
pub fn parse_reference(reference: &str) -> Option<(Place, usize)> {
    let mut parts = reference.splitn(3, '.');
    let side = Side::from_name(parts.next()?)?;
    let zone = Zone::from_name(parts.next()?).filter(|zone| !zone.is_action())?;
    let index = match parts.next() {
        None if zone.is_single() => 0,
        Some(index) if !zone.is_single() && !index.starts_with('+') => index.parse().ok()?,
        _ => return None,
    };
    Some((Place { side, zone }, index))
}

pub fn resolve(board: &Board, reference: &str) -> Checked<(Side, Entity)> {
    let what = "a reference such as \"opp.hero\" or \"my.minions.0\"";
    let (Place { side, zone }, index) =
        parse_reference(reference).ok_or_else(|| Fault::expected(what, &Node::String(reference)))?;
    let entities = board.zone(side, zone);
    entities.get(index).map(|entity| (side, entity.clone())).ok_or_else(|| {
        let message = format!("`{reference}` refers to nothing: {side}.{zone} holds {}", entities.len());
        Fault::new(
            message,
            if zone.is_single() { "put an entity there, or remove the reference" } else { "indexes start at 0" },
        )
    })
}

fn owner(zone: Zone, json: Json) -> Checked<Side> {
    if !zone.is_action() {
        return Err(Fault::new(
            "an entity in a zone already has a side",
            "only `self`, `target` and `discover` take one",
        ));
    }
    Side::from_name(&text(json)?.to_ascii_lowercase()).ok_or_else(|| Fault::expected("\"my\" or \"opp\"", &json[0]))
}

fn board_id(json: Json) -> Checked<BoardId> {
    match json[0] {
        Node::String(text) => Ok(BoardId::Text(text.into())),
        Node::Static(StaticNode::I64(number)) => Ok(BoardId::Number(number.into())),
        Node::Static(StaticNode::U64(number)) => Ok(BoardId::Number(number.into())),
        Node::Static(StaticNode::F64(number)) if number.fract() == 0.0 && number.abs() < LARGEST_EXACT => {
            Ok(BoardId::Number(number as i128))
        }
        _ => Err(Fault::expected("a text or a whole number of up to 64 bits", &json[0])),
    }
}

fn bonus(json: Json) -> Checked<f64> {
    match json[0] {
        Node::Static(StaticNode::F64(number)) => Ok(number),
        Node::Static(StaticNode::I64(number)) => Ok(number as f64),
        Node::Static(StaticNode::U64(number)) => Ok(number as f64),
        _ => Err(Fault::expected("a number", &json[0])),
    }
}
