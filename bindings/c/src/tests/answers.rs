//! Structs give the library's own answers, and a warm batch does not allocate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use fastrand::Rng;
use packmill::cards::{Board, Configs, Entity, Evaluator, Flag, Hook, Program, SideFlag, SideStat, Stat, Word};

use super::*;
use crate::codes::{FLAGS, OWNERS, TRAITS, ZONES};
use crate::words::packmill_word;

const WORDS: [&str; 4] = ["", "GAME_005", "cs2_106", "NEW1_027"];

/// One random board in both forms.
struct Pair {
    board: Board,
    raw: PackmillBoard,
    _storage: (Vec<PackmillList>, Vec<Vec<PackmillEntity>>, Vec<PackmillSide>),
}

fn random_word(rng: &mut Rng) -> (Word, u32) {
    let (text, mut number) = (WORDS[rng.usize(..WORDS.len())], 0);
    ok(unsafe { packmill_word(CString::new(text).unwrap().as_ptr(), &mut number) });
    (Word::new(text), number)
}

fn random_entity(rng: &mut Rng, mut entity: Entity, largest: i32) -> (Entity, PackmillEntity) {
    let mut bits = |flags: &[Flag]| {
        let chosen = flags.iter().enumerate().filter(|_| rng.u8(..4) == 0);
        chosen.inspect(|&(_, &flag)| entity.set(flag, true)).map(|(bit, _)| 1 << bit).sum::<u64>()
    };
    let (flags, traits, (word, card)) = (bits(&FLAGS), bits(&TRAITS) as u32, random_word(rng));
    let mut stat = |stat| Some(rng.i32(-2..=largest)).inspect(|&value| entity.set_stat(stat, value)).unwrap();
    let raw = PackmillEntity {
        flags,
        traits,
        card,
        attack: stat(Stat::Attack),
        health: stat(Stat::Health),
        cost: stat(Stat::Cost),
        durability: stat(Stat::Durability),
        armor: stat(Stat::Armor),
        healthmin: stat(Stat::HealthMin),
        overload: stat(Stat::Overload),
        spellpower: stat(Stat::SpellPower),
        played_turn: stat(Stat::PlayedTurn),
        infuse_progress: stat(Stat::InfuseProgress),
        ..Default::default()
    };
    (entity.with_card(word), raw)
}

fn random_side(rng: &mut Rng, board: &mut Board, side: packmill::cards::Side) -> PackmillSide {
    let (flags, (label, decktype)) = (rng.u32(..8), random_word(rng));
    board.set_deck_type(side, label);
    board.set_side_flag(side, SideFlag::Coin, flags & 1 != 0);
    board.set_side_flag(side, SideFlag::HeroAttackedThisTurn, flags & 2 != 0);
    let mut stat = |stat| Some(rng.i32(0..10)).inspect(|&value| board.set_side_stat(side, stat, value)).unwrap();
    PackmillSide {
        flags,
        decktype,
        mana: stat(SideStat::Mana),
        max_mana: stat(SideStat::MaxMana),
        corpse: stat(SideStat::Corpse),
        jade_buff: stat(SideStat::JadeBuff),
        invoke_counter: stat(SideStat::InvokeCounter),
        quest_progress: if flags & 4 != 0 { stat(SideStat::QuestProgress) } else { 0 },
        temporary_mana: 0,
    }
}

fn random_pair(rng: &mut Rng, largest: i32) -> Pair {
    let (mut board, mut lists, mut entities) = (Board::new(), Vec::new(), Vec::new());
    board.set_turn(rng.i32(0..20));
    board.set_bonus(rng.f64());
    let sides = Vec::from(OWNERS.map(|side| random_side(rng, &mut board, side)));
    for _ in 0..rng.usize(..30) {
        let (owner, number) = (rng.u16(..2), rng.u16(..ZONES.len() as u16));
        let (side, zone) = (OWNERS[usize::from(owner)], ZONES[usize::from(number)]);
        let count = rng.u32(..if zone.is_single() { 2 } else { 4 });
        let pairs = (0..count).map(|_| random_entity(rng, Entity::default_in(zone), largest));
        let raw: Vec<_> =
            pairs.inspect(|(entity, _)| board.add(side, zone, entity.clone())).map(|pair| pair.1).collect();
        lists.push(PackmillList { owner, zone: number, count, entities: raw.as_ptr() });
        entities.push(raw);
    }
    let (my, opp) = (sides.as_ptr(), sides.as_ptr().wrapping_add(1));
    let raw = PackmillBoard { turn: board.turn(), bonus: board.bonus(), my, opp, ..board_of(&lists) };
    Pair { board, raw, _storage: (lists, entities, sides) }
}

fn random_expression(rng: &mut Rng) -> String {
    let (side, zone) = (rng.choice(OWNERS).unwrap(), rng.choice(ZONES).unwrap());
    let call = match rng.u8(..7) {
        0 => "count()".to_owned(),
        1 => format!("sum({})", rng.choice(Stat::ALL).unwrap()),
        2 => format!("sum({})", rng.choice(SideStat::ALL).unwrap()),
        3 => format!("turn(), {}", rng.choice(SideFlag::ALL).unwrap()),
        4 => format!("count(), {} = CS2_106", rng.choice(["cardid", "decktype"]).unwrap()),
        5 => "count(), hero_class = mage | neutral".to_owned(),
        _ => format!("count(), {}", rng.choice(&Flag::ALL[..Flag::Neutral as usize]).unwrap()),
    };
    format!("{side}_{zone}({call}){}", rng.choice(["", " > 0"]).unwrap())
}

fn programs(rng: &mut Rng) -> Vec<Program> {
    let folders =
        ["defaults", "pirates"].map(|name| format!("{}/../../corpora/cards/{name}", env!("CARGO_MANIFEST_DIR")));
    let configs = Configs::load(folders).unwrap();
    let expressions = (1..30).map(|count| Program::expressions((0..count).map(|_| random_expression(rng))).unwrap());
    expressions.chain([Program::hook(&configs, Hook::BeforePlayCard), Program::board_value(&configs)]).collect()
}

fn handles(program: &Program) -> Handles {
    Handles::of(Box::into_raw(Box::new(program.clone().into())), SIZES)
}

#[test]
fn batches_and_single_boards_agree_with_the_library() {
    let rng = &mut Rng::with_seed(7);
    let pairs: Vec<_> = (0..200).map(|index| random_pair(rng, if index % 9 == 0 { 1000 } else { 9 })).collect();
    let raw: Vec<_> = pairs.iter().map(|pair| pair.raw).collect();
    for program in programs(rng) {
        let (handles, mut evaluator, outputs) = (handles(&program), Evaluator::new(&program), program.output_count());
        raw.chunks(rng.usize(1..=raw.len())).for_each(|boards| ok(handles.add(boards)));
        let (mut all, mut rules) = (vec![0.0; outputs * raw.len()], vec![0; outputs * raw.len()]);
        ok(unsafe {
            packmill_score(handles.evaluator, handles.batch, all.as_mut_ptr(), rules.as_mut_ptr(), all.len())
        });
        for (index, pair) in pairs.iter().enumerate() {
            let (expected, mut one, mut rule) = (evaluator.board(&pair.board), vec![0.0; outputs], 0);
            ok(unsafe { packmill_evaluate_board(handles.evaluator, &pair.raw, one.as_mut_ptr(), outputs, &mut rule) });
            assert_eq!(one, expected.values, "{program:?}");
            assert!(all[index..].iter().step_by(raw.len()).eq(expected.values), "{program:?}");
            assert_eq!([rule, rules[index]], [expected.rule.map_or(PACKMILL_NO_RULE, u32::cast_signed); 2]);
        }
    }
}

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn nothing_allocates_once_warm() {
    let rng = &mut Rng::with_seed(8);
    let pairs: Vec<_> = (0..150).map(|_| random_pair(rng, 9)).collect();
    let raw: Vec<_> = pairs.iter().map(|pair| pair.raw).collect();
    for program in programs(rng).iter().rev().take(4) {
        let (handles, mut values) = (handles(program), vec![0.0; program.output_count() * raw.len()]);
        let [cold, warm] = [(); 2].map(|()| unsafe {
            let (before, room, values) = (ALLOCATIONS.get(), values.len(), values.as_mut_ptr());
            ok(packmill_batch_clear(handles.batch));
            ok(handles.add(&raw));
            ok(packmill_evaluate(handles.evaluator, handles.batch, values, room));
            ok(packmill_evaluate_board(handles.evaluator, raw.as_ptr(), values, room, ptr::null_mut()));
            ALLOCATIONS.get() - before
        });
        assert!(cold > 0 && warm == 0, "{cold} allocations cold, {warm} warm");
    }
}
