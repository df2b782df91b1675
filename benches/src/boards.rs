//! Seeded boards and card expressions, shaped like those of real games and configs.

use fastrand::Rng;
use packmill::cards::{Board, Entity, Field, Flag, Flags, Side, SideFlag, SideStat, Stat, Word, Zone};
use serde_json::{Map, Value, json};

const CARD_COUNT: usize = 400;
/// The cards of the example configs come first, so that their rules run.
const NAMED_CARDS: [&str; 3] = ["GAME_005", "CS2_106", "NEW1_027"];
const KEYWORDS: [Flag; 8] = [
    Flag::Taunt,
    Flag::DivineShield,
    Flag::Battlecry,
    Flag::Deathrattle,
    Flag::Charge,
    Flag::Rush,
    Flag::Stealthed,
    Flag::Windfury,
];
const RACES: [Flag; 6] = [Flag::Murloc, Flag::Pirate, Flag::Beast, Flag::Demon, Flag::Dragon, Flag::Mech];
const CLASSES: [Flag; 6] = [Flag::Mage, Flag::Warrior, Flag::Druid, Flag::Paladin, Flag::Rogue, Flag::Priest];
/// Each zone's length is drawn evenly from 0 to this.
const LONGEST: [(Zone, usize); 7] = [
    (Zone::HeroWeapon, 1),
    (Zone::Minions, 7),
    (Zone::Secret, 1),
    (Zone::Hand, 10),
    (Zone::Deck, 26),
    (Zone::Graveyard, 14),
    (Zone::Played, 12),
];

/// The twenty expressions of the benchmarks: the kinds of condition and value that real configs hold.
pub const TWENTY: [&str; 20] = [
    "my_minions(count()) < 2",
    "opp_minions(count(), taunt) == 0 AND my_minions(sum(attack), tired = false) >= opp_hero(max(health))",
    "my_hand(count(), cost <= 3, minion) > 1",
    "opp_minions(count(), health <= 3, divineshield = false) > 2",
    "my_hand(count(), cardid = GEN_010 | GEN_020 | GEN_030) > 0",
    "opp_hero(count(), hero_class = mage | rogue) > 0 AND my_hero(turn()) >= 4",
    "my_deck(count(), spell) < 3",
    "my_deck(count(), dragon) + my_hand(count(), dragon) > 2",
    "my_graveyard(count(), deathrattle, minion) > 0",
    "opp_minions(max(attack)) >= 5 OR opp_minions(sum(attack)) > my_hero(max(health))",
    "my_hand(min(cost)) > my_hero(max(mana))",
    "my_minions(count(), beast) > 0 AND my_hand(count(), beast, cost < 5) > 0",
    "my_hand(count(), pirate) > 0 AND my_heroweapon(count()) == 0",
    "opp_minions(count(), attack > 2, health > 3, stealthed = false) > 0",
    "my_target(count(), minion, attack >= 4) > 0",
    "5 * my_minions(count(), tired = false, frozen = false)",
    "my_minions(sum(health)) - opp_minions(sum(health))",
    "10 * (my_hand(count()) < 4) - 2 * opp_hand(count())",
    "3 * opp_minions(count(), murloc | mech) + my_minions(max(attack), taunt)",
    "my_hand(avg(cost), minion)",
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn card_id(index: usize) -> String {
    NAMED_CARDS.get(index).map_or_else(|| format!("GEN_{index:03}"), |&id| id.to_owned())
}

/// An endless stream of boards, the same for the same seed.
pub struct Boards {
    rng: Rng,
    cards: Vec<Entity>,
}

impl Boards {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let cards = (0..CARD_COUNT).map(|index| card(&mut rng).with_card(card_id(index).as_str())).collect();
        Self { rng, cards }
    }

    fn add_side(&mut self, board: &mut Board, side: Side) {
        let rng = &mut self.rng;
        board.set_side_stat(side, SideStat::MaxMana, board.turn().min(10));
        board.set_side_stat(side, SideStat::Mana, rng.i32(0..=board.turn().min(10)));
        let hero = Entity::default_in(Zone::Hero).with(pick(rng, &CLASSES)).with_stat(Stat::Health, rng.i32(1..=30));
        board.add(side, Zone::Hero, hero.with_stat(Stat::Armor, rng.i32(-8..8).max(0)));
        for (zone, longest) in LONGEST {
            for _ in 0..rng.usize(..=longest) {
                let card = self.cards[rng.usize(..CARD_COUNT)].clone();
                let entity = match zone {
                    Zone::Minions => in_play(rng, &card),
                    Zone::HeroWeapon => {
                        Entity::default_in(zone).with_stat(Stat::Attack, 3).with_stat(Stat::Durability, 2)
                    }
                    Zone::Secret => Entity::default_in(zone),
                    Zone::Hand | Zone::Deck if side == Side::Opp => Entity::new(),
                    _ => card,
                };
                board.add(side, zone, entity);
            }
        }
    }
}

impl Iterator for Boards {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        let mut board = Board::new();
        board.set_turn(self.rng.i32(1..=14));
        board.set_side_flag(pick(&mut self.rng, Side::ALL), SideFlag::Coin, true);
        Side::ALL.iter().for_each(|&side| self.add_side(&mut board, side));
        for (side, from, to) in [(Side::My, Zone::Hand, Zone::Acting), (Side::Opp, Zone::Minions, Zone::Target)] {
            if let Some(entity) = self.rng.choice(board.zone(side, from)).cloned() {
                board.add(side, to, entity);
            }
        }
        Some(board)
    }
}

fn card(rng: &mut Rng) -> Entity {
    let cost = rng.i32(0..=5) + rng.i32(0..=4);
    let mut card = match rng.u8(..10) {
        0..6 => Entity::minion(rng.i32(0..=cost + 1), rng.i32(1..=cost + 2)).with(pick(rng, &KEYWORDS)),
        6..9 => Entity::new().with(Flag::Spell),
        _ => Entity::new().with(Flag::Weapon).with_stat(Stat::Attack, cost).with_stat(Stat::Durability, 2),
    };
    card.set(pick(rng, &RACES), card.has(Flag::Minion) && rng.bool());
    card.set(pick(rng, &CLASSES), rng.bool());
    card.with_stat(Stat::Cost, cost)
}

fn in_play(rng: &mut Rng, card: &Entity) -> Entity {
    let mut minion = Entity::minion(rng.i32(0..=8), rng.i32(1..=8)).with_card(card.card()).with(pick(rng, &KEYWORDS));
    for (flag, one_in) in [(Flag::Tired, 2), (Flag::Damaged, 3), (Flag::Frozen, 12), (pick(rng, &RACES), 2)] {
        minion.set(flag, rng.u8(..one_in) == 0);
    }
    minion.with_stat(Stat::Cost, card.stat(Stat::Cost))
}

/// A generated board as a board line.
pub fn line(id: usize, board: &Board) -> Value {
    let mut line = json!({ "id": id, "turn": board.turn() });
    for &side in Side::ALL {
        let stats = [SideStat::Mana, SideStat::MaxMana].map(|stat| board.side_stat(side, stat));
        let player = json!({ "mana": stats[0], "max_mana": stats[1], "coin": board.side_flag(side, SideFlag::Coin) });
        line[side.name()] = json!({ "player": player });
        for &zone in Zone::ALL.iter().filter(|&&zone| zone != Zone::Player) {
            let mut entities = Vec::from_iter(board.zone(side, zone).iter().map(entity_json));
            match entities.len() {
                0 => {}
                _ if zone.is_action() => {
                    entities[0]["side"] = side.name().into();
                    line[zone.name()] = entities.remove(0);
                }
                _ if zone.is_single() => line[side.name()][zone.name()] = entities.remove(0),
                _ => line[side.name()][zone.name()] = entities.into(),
            }
        }
    }
    line
}

fn entity_json(entity: &Entity) -> Value {
    let stats = Stat::ALL.iter().filter(|&&stat| entity.stat(stat) != 0);
    let mut members: Map<_, _> = stats.map(|&stat| (stat.to_string(), entity.stat(stat).into())).collect();
    if entity.card() != Word::NONE {
        members.insert(Field::CardId.name().into(), entity.card().as_str().into());
    }
    for flag in entity.flags().iter() {
        let (key, value) = match flag.name() {
            name if Flags::of_type(name).is_some() => ("type", name.into()),
            name if RACES.contains(&flag) => ("race", name.into()),
            name if CLASSES.contains(&flag) => ("class", name.into()),
            name => (name, true.into()),
        };
        members.insert(key.into(), value);
    }
    members.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_as_its_board() {
        for board in Boards::new(1).take(50) {
            assert_eq!(Board::from_json(line(0, &board).to_string()).unwrap(), board);
        }
    }
}
