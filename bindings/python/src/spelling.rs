//! Boards and entities as the JSON of a board line.

use packmill::cards::{Board, Entity, Field, Flag, Flags, Side, Word, Zone};
use pyo3::prelude::*;
use serde_json::{Map, Value, json};

pub fn board(board: &Board) -> Value {
    let mut line = json!({ "turn": board.turn(), "bonus": board.bonus(), "my": {}, "opp": {} });
    for &zone in Zone::ALL {
        let mut actions = Vec::new();
        for &side in Side::ALL {
            let mut entities = Vec::from_iter(board.zone(side, zone).iter().map(|one| entity(one, zone)));
            if zone == Zone::Player {
                entities[0].extend(side_fields(board, side));
            }
            if zone.is_action() {
                entities.iter_mut().for_each(|entity| _ = entity.insert("side".into(), side.name().into()));
                actions.extend(entities);
            } else if let Some(spelled) = contents(entities, zone) {
                line[side.name()][zone.name()] = spelled;
            }
        }
        if let Some(spelled) = contents(actions, zone) {
            line[zone.name()] = spelled;
        }
    }
    line
}

fn contents(mut entities: Vec<Map<String, Value>>, zone: Zone) -> Option<Value> {
    if zone.is_single() || entities.is_empty() { entities.pop().map(Value::from) } else { Some(entities.into()) }
}

/// The fields in which `given` differs from the default.
fn differences(given: impl Fn(Field) -> Value, default: impl Fn(Field) -> Value) -> Map<String, Value> {
    let fields = Field::all().map(|field| (field, given(field))).filter(|(field, value)| *value != default(*field));
    fields.map(|(field, value)| (field.name().to_owned(), value)).collect()
}

fn entity(entity: &Entity, zone: Zone) -> Map<String, Value> {
    let default = Entity::default_in(zone);
    differences(|field| entity_field(entity, field), |field| entity_field(&default, field))
}

fn entity_field(entity: &Entity, field: Field) -> Value {
    let names = |is_among: fn(&str) -> bool| entity.flags().iter().map(Flag::name).filter(move |name| is_among(name));
    match field {
        Field::Flag(flag) => entity.has(flag).into(),
        Field::Stat(stat) => entity.stat(stat).into(),
        Field::CardId => entity.card().as_str().into(),
        // No rule can tell a location from a card with no type.
        Field::Type => names(|name| Flags::of_type(name).is_some()).next().unwrap_or("location").into(),
        Field::Race => names(|name| Flags::of_race(name) != Flags::NONE).collect(),
        Field::Class => names(|name| Flags::of_class(name) != Flags::NONE).collect(),
        _ => Value::Null,
    }
}

fn side_fields(board: &Board, side: Side) -> Map<String, Value> {
    let of = |board: &Board, field| match field {
        Field::SideFlag(flag) => board.side_flag(side, flag).into(),
        Field::SideStat(stat) => board.side_stat(side, stat).into(),
        Field::DeckType => Word::as_str(board.deck_type(side)).into(),
        _ => Value::Null,
    };
    let default = Board::new();
    differences(|field| of(board, field), |field| of(&default, field))
}

#[pyfunction]
pub fn fields_of_tags(tags: Vec<(u32, i32)>, is_player: bool) -> String {
    if !is_player {
        let tagged = Entity::new().with_tags(&tags);
        let mut fields = entity(&tagged, Zone::Hand);
        // A hero whose health is left out would have 30.
        if tagged.has(Flag::Hero) {
            fields.entry("health").or_insert(0.into());
        }
        return crate::to_json(&fields);
    }
    let mut tagged = Board::new();
    for (tag, value) in tags {
        tagged.set_tag(Side::My, Zone::Player, 0, tag, value);
    }
    crate::to_json(&board(&tagged)["my"]["player"])
}
