//! Seeded random boards and expressions, drawn from few enough values that filters often match.

use fastrand::Rng;

use crate::cards::{Board, Entity, Flag, Side, SideFlag, SideStat, Stat, Word, Zone};

pub const CARDS: [&str; 4] = ["A_1", "B_2", "C_3", "D_4"];
const EDGES: [i32; 6] = [-128, -127, -1, 100, 126, 127];
const BEYOND: [i32; 8] = [i32::MIN, -32769, -129, 128, 256, 259, 65536, i32::MAX];
const OPS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// One board in eight may hold values and lengths that narrow lanes cannot.
pub fn board(rng: &mut Rng) -> Board {
    let (mut board, is_extreme) = (Board::new(), rng.u8(..8) == 0);
    let number = |rng: &mut Rng| number(rng, is_extreme);
    board.set_turn(number(rng).max(0));
    board.set_bonus(pick(rng, &[0.0, -2.5, 1e308]));
    for &side in Side::ALL {
        SideStat::ALL.iter().for_each(|&stat| board.set_side_stat(side, stat, number(rng)));
        SideFlag::ALL.iter().for_each(|&flag| board.set_side_flag(side, flag, rng.bool()));
        board.set_deck_type(side, word(rng, is_extreme));
        for &zone in Zone::ALL {
            let len = if is_extreme && rng.u8(..60) == 0 { pick(rng, &[127, 128, 257]) } else { rng.usize(..4) };
            for _ in 0..if zone.is_single() { len.min(1) } else { len } {
                board.add(side, zone, entity(rng, is_extreme));
            }
        }
    }
    board
}

pub fn number(rng: &mut Rng, may_be_wide: bool) -> i32 {
    match rng.u8(..40) {
        0 if may_be_wide => pick(rng, &BEYOND),
        1..5 => pick(rng, &EDGES),
        _ => rng.i32(0..6),
    }
}

pub fn entity(rng: &mut Rng, may_be_wide: bool) -> Entity {
    let mut entity = Entity::new().with_card(word(rng, may_be_wide));
    Stat::ALL.iter().for_each(|&stat| entity.set_stat(stat, number(rng, may_be_wide)));
    (0..30).for_each(|_| entity.set(pick(rng, Flag::ALL), true));
    entity
}

/// A wide word has the same low bits as a real one.
pub fn word(rng: &mut Rng, may_be_wide: bool) -> Word {
    let word = if rng.u8(..5) == 0 { Word::NONE } else { Word::new(pick(rng, &CARDS)) };
    if may_be_wide && rng.u8(..20) == 0 { Word(word.0 + (1 << 16)) } else { word }
}

pub fn expression(rng: &mut Rng, depth: u32) -> String {
    match rng.u8(..10) {
        0 => constant(rng),
        1 if rng.bool() => pick(rng, &["coin", "nocoin"]).to_owned(),
        1 if depth > 0 => format!("-{}", expression(rng, depth - 1)),
        2..8 if depth > 0 => {
            let op =
                if rng.u8(..3) == 0 { pick(rng, &OPS) } else { pick(rng, &["+", "-", "*", "*", "/", "AND", "OR"]) };
            format!("({} {op} {})", expression(rng, depth - 1), expression(rng, depth - 1))
        }
        _ => call(rng),
    }
}

fn constant(rng: &mut Rng) -> String {
    match rng.u8(..12) {
        0 => pick(rng, &["-129", "-128", "127", "128", "258", "32767", "32768", "2147483647"]).to_owned(),
        1 => pick(rng, &["0.5", "2.25", "-1.5"]).to_owned(),
        2 if rng.u8(..4) == 0 => format!("1{}", "0".repeat(307)),
        _ => rng.u8(..5).to_string(),
    }
}

fn call(rng: &mut Rng) -> String {
    let busy = [Zone::Minions, Zone::Hand, Zone::Acting, Zone::Discover];
    let zone = if rng.bool() { pick(rng, &busy) } else { pick(rng, Zone::ALL) };
    let aggregate = match rng.u8(..9) {
        0..4 => "count()".to_owned(),
        4 => pick(rng, &["turn()", "min()"]).to_owned(),
        _ => format!("{}({})", pick(rng, &["min", "max", "sum", "avg"]), quantity(rng)),
    };
    let filters: String = (0..pick(rng, &[0, 0, 1, 1, 1, 2, 2, 3, 4])).map(|_| format!(", {}", filter(rng))).collect();
    format!("{}_{zone}({aggregate}{filters})", pick(rng, Side::ALL))
}

fn quantity(rng: &mut Rng) -> &'static str {
    match rng.u8(..8) {
        0 => "turn",
        1 => pick(rng, SideStat::ALL).name(),
        _ => pick(rng, Stat::ALL).name(),
    }
}

fn flag(rng: &mut Rng) -> &'static str {
    match rng.u8(..8) {
        0 => "friendly",
        1 => pick(rng, SideFlag::ALL).name(),
        2..5 => pick(rng, &Flag::ALL[..3]).name(),
        _ => pick(rng, &Flag::ALL[..Flag::Neutral as usize]).name(),
    }
}

fn filter(rng: &mut Rng) -> String {
    let (equality, truth, op) = (pick(rng, &["=", "!="]), pick(rng, &["", "=true", "=false"]), pick(rng, &OPS));
    let class = |rng: &mut Rng| pick(rng, &Flag::ALL[Flag::Mage as usize..]);
    match rng.u8(..12) {
        0..3 => format!("{}{truth}", flag(rng)),
        3 => format!("{} | {}{truth}", flag(rng), flag(rng)),
        4 => format!(
            "{} {equality} {} | {}",
            pick(rng, &["cardid", "cardid", "decktype"]),
            pick(rng, &CARDS),
            pick(rng, &CARDS)
        ),
        5 => format!("hero_class {equality} {} | {}", class(rng), class(rng)),
        6 => format!("{} {op} {}", flag(rng), if rng.bool() { constant(rng) } else { quantity(rng).to_owned() }),
        7 => format!("{} {op} {} {} {}", quantity(rng), quantity(rng), pick(rng, &["+", "-", "*", "/"]), constant(rng)),
        8 => format!("{}{truth}", quantity(rng)),
        _ => format!("{} {op} {}", quantity(rng), constant(rng)),
    }
}

/// A config file for `id` with a few random rules under each of `keys`.
pub fn config(rng: &mut Rng, id: &str, keys: &[&str]) -> (String, String) {
    let mut config = serde_json::json!({ "GameCardId": id });
    for &key in keys {
        let rules = (0..rng.u8(..4))
            .map(|_| serde_json::json!({ "condition": expression(rng, 1), "value": expression(rng, 1) }));
        config[key] = serde_json::json!({ "values": Vec::from_iter(rules) });
    }
    (format!("{id}.json"), config.to_string())
}
