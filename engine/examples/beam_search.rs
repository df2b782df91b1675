//! Finds a good turn in a toy game by beam search: `cargo run -p packmill --example beam_search`.
//!
//! The game's rules are ours to simulate, as edits of forks. packmill scores a whole level of the search at once: a
//! hook rewards each play, and the board value picks the survivors.

use packmill::cards::{Board, Configs, Evaluator, Flag, Fork, Forks, Hook, Program, Side, SideStat, Stat, Zone};

const BEAM_WIDTH: usize = 50;

const START: &str = r#"{"turn": 5,
    "my": {"player": {"mana": 5},
           "minions": [{"cardid": "CS2_172", "attack": 3, "health": 2}, {"cardid": "CS2_120", "attack": 2, "health": 3}],
           "hand": [{"cardid": "NEW1_027", "cost": 3, "attack": 3, "health": 3, "race": "pirate"},
                    {"cardid": "NEW1_018", "cost": 2, "attack": 2, "health": 3, "race": "pirate"},
                    {"cardid": "CS2_182", "cost": 4, "attack": 4, "health": 5}]},
    "opp": {"minions": [{"cardid": "CS2_121", "attack": 2, "health": 2, "taunt": true},
                        {"cardid": "CS2_118", "attack": 5, "health": 1}]}}"#;

/// The captain is better played once he has a crew.
const CAPTAIN: &str = r#"{"GameCardId": "NEW1_027", "BeforePlayCardBonus": {"values": [
    {"condition": "my_minions(count(), pirate) > 0", "value": "4 * my_minions(count(), pirate)"},
    {"condition": "*", "value": "-3"}]}}"#;

#[derive(Clone, Copy)]
enum Move {
    Play(usize),
    Attack(usize, Zone, usize),
}

fn main() -> packmill::Result<()> {
    let configs = Configs::from_texts([("NEW1_027.json", CAPTAIN)])?;
    let mut play_bonus = Evaluator::new(&Program::hook(&configs, Hook::BeforePlayCard));
    let mut board_value = Evaluator::new(&Program::board_value(&configs));

    let start = Board::from_json(START)?;
    let (mut best_value, mut best_line) = (board_value.board(&start).values[0], Vec::new());
    println!("doing nothing is worth {best_value:.2}");
    let mut forks = Forks::new();
    forks.add_parent(&start);
    // The moves that led to each parent.
    let mut lines = vec![Vec::new()];
    while !lines.is_empty() {
        let parents = forks.parents().iter().enumerate();
        let children = Vec::from_iter(parents.flat_map(|(parent, board)| moves(board).map(move |next| (parent, next))));

        // The hook sees each child just before its move, with the card to play as `self`.
        for &(parent, next) in &children {
            let mut child = forks.fork(parent);
            child.clear(Side::My, Zone::Acting);
            if let Move::Play(card) = next {
                child.copy_to((Side::My, Zone::Hand), card, (Side::My, Zone::Acting));
            }
        }
        let bonuses = play_bonus.forks(&forks).column(0);
        for (index, &(_, next)) in children.iter().enumerate() {
            let mut child = forks.child(index);
            child.set_bonus(child.bonus() + bonuses.get(index));
            make(next, &mut child).expect("the move was found on this child's parent");
        }

        let values = board_value.forks(&forks).column(0);
        let mut survivors = Vec::from_iter(0..children.len());
        survivors.sort_by(|&a, &b| values.get(b).total_cmp(&values.get(a)));
        survivors.truncate(BEAM_WIDTH);
        let line_of = |&child: &usize| {
            let (parent, next) = children[child];
            [&lines[parent][..], &[describe(next, &forks.parents()[parent], bonuses.get(child))]].concat()
        };
        lines = survivors.iter().map(line_of).collect();
        if let Some(&child) = survivors.first().filter(|&&child| values.get(child) > best_value) {
            (best_value, best_line) = (values.get(child), lines[0].clone());
        }
        forks.keep(survivors);
    }
    println!("the best turn is worth {best_value:.2}:");
    best_line.iter().for_each(|step| println!("  {step}"));
    Ok(())
}

fn moves(board: &Board) -> impl Iterator<Item = Move> {
    let (mana, enemies) = (board.side_stat(Side::My, SideStat::Mana), board.zone(Side::Opp, Zone::Minions));
    let is_guarded = enemies.iter().any(|enemy| enemy.has(Flag::Taunt));
    let minions = (0..enemies.len()).filter(move |&enemy| !is_guarded || enemies[enemy].has(Flag::Taunt));
    let targets = minions.map(|enemy| (Zone::Minions, enemy)).chain((!is_guarded).then_some((Zone::Hero, 0)));
    let ready = board.zone(Side::My, Zone::Minions).iter().enumerate().filter(|(_, minion)| !minion.has(Flag::Tired));
    let attacks =
        ready.flat_map(move |(mine, _)| targets.clone().map(move |(zone, theirs)| Move::Attack(mine, zone, theirs)));
    let affordable =
        board.zone(Side::My, Zone::Hand).iter().enumerate().filter(move |(_, card)| card.stat(Stat::Cost) <= mana);
    affordable.map(|(card, _)| Move::Play(card)).chain(attacks)
}

/// `None` if the move names an entity that is not there.
fn make(chosen: Move, child: &mut Fork) -> Option<()> {
    match chosen {
        Move::Play(card) => {
            let minion = child.move_to((Side::My, Zone::Hand), card, (Side::My, Zone::Minions))?;
            minion.set(Flag::Minion | Flag::Tired, true);
            let cost = minion.stat(Stat::Cost);
            child.set_side_stat(Side::My, SideStat::Mana, child.side_stat(Side::My, SideStat::Mana) - cost);
            Some(())
        }
        Move::Attack(mine, zone, theirs) => {
            let defence = child.entity(Side::Opp, zone, theirs)?.stat(Stat::Attack);
            let attacker = child.entity_mut(Side::My, Zone::Minions, mine)?;
            attacker.set(Flag::Tired, true);
            let attack = attacker.stat(Stat::Attack);
            damage(child, Side::My, Zone::Minions, mine, defence)?;
            damage(child, Side::Opp, zone, theirs, attack)
        }
    }
}

fn damage(child: &mut Fork, side: Side, zone: Zone, index: usize, amount: i32) -> Option<()> {
    let entity = child.entity_mut(side, zone, index)?;
    entity.set_stat(Stat::Health, entity.stat(Stat::Health) - amount);
    if entity.stat(Stat::Health) <= 0 && zone == Zone::Minions {
        child.move_to((side, zone), index, (side, Zone::Graveyard));
    }
    Some(())
}

fn describe(chosen: Move, before: &Board, bonus: f64) -> String {
    let card = |side, zone, index: usize| before.zone(side, zone)[index].card();
    match chosen {
        Move::Play(index) => format!("play {} (bonus {bonus})", card(Side::My, Zone::Hand, index)),
        Move::Attack(mine, Zone::Hero, _) => format!("{} attacks the hero", card(Side::My, Zone::Minions, mine)),
        Move::Attack(mine, zone, theirs) => {
            format!("{} attacks {}", card(Side::My, Zone::Minions, mine), card(Side::Opp, zone, theirs))
        }
    }
}
