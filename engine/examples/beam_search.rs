//! Finds a good turn in a toy game by beam search: `cargo run -p packmill --example beam_search`.
//!
//! The game's rules are ours to simulate. packmill scores the boards: a hook rewards each play, and the board value
//! ranks a whole level of the search at once.

use packmill::cards::{Board, Configs, Evaluator, Flag, Hook, Program, Side, SideStat, Stat, Zone};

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
    let mut best = (board_value.board(&start).values[0], Vec::new());
    println!("doing nothing is worth {:.2}", best.0);
    let mut beam = vec![(start, Vec::new())];
    while !beam.is_empty() {
        let (mut boards, mut lines) = (Vec::new(), Vec::new());
        for (board, line) in &beam {
            for next in moves(board) {
                let mut board = board.clone();
                let told = apply(&mut board, next, &mut play_bonus);
                boards.push(board);
                lines.push([line.as_slice(), &[told]].concat());
            }
        }
        let values = board_value.boards(&boards).column(0);
        let mut level = Vec::from_iter(boards.into_iter().zip(lines).enumerate());
        level.sort_by(|(a, _), (b, _)| values.get(*b).total_cmp(&values.get(*a)));
        if let Some((index, (_, line))) = level.first().filter(|(index, _)| values.get(*index) > best.0) {
            best = (values.get(*index), line.clone());
        }
        beam = level.into_iter().take(BEAM_WIDTH).map(|(_, state)| state).collect();
    }
    println!("the best turn is worth {:.2}:", best.0);
    best.1.iter().for_each(|step| println!("  {step}"));
    Ok(())
}

fn moves(board: &Board) -> Vec<Move> {
    let (mana, enemies) = (board.side_stat(Side::My, SideStat::Mana), board.zone(Side::Opp, Zone::Minions));
    let is_guarded = enemies.iter().any(|enemy| enemy.has(Flag::Taunt));
    let minions = (0..enemies.len()).filter(|&enemy| !is_guarded || enemies[enemy].has(Flag::Taunt));
    let targets = minions.map(|enemy| (Zone::Minions, enemy)).chain((!is_guarded).then_some((Zone::Hero, 0)));
    let ready = board.zone(Side::My, Zone::Minions).iter().enumerate().filter(|(_, minion)| !minion.has(Flag::Tired));
    let attacks =
        ready.flat_map(|(mine, _)| targets.clone().map(move |(zone, theirs)| Move::Attack(mine, zone, theirs)));
    let affordable =
        board.zone(Side::My, Zone::Hand).iter().enumerate().filter(|(_, card)| card.stat(Stat::Cost) <= mana);
    affordable.map(|(card, _)| Move::Play(card)).chain(attacks).collect()
}

/// Makes a move, and describes it.
fn apply(board: &mut Board, chosen: Move, play_bonus: &mut Evaluator) -> String {
    match chosen {
        Move::Play(index) => {
            let card = board.zone(Side::My, Zone::Hand)[index].clone();
            board.add(Side::My, Zone::Acting, card.clone());
            let bonus = play_bonus.board(board).values[0];
            board.set_bonus(board.bonus() + bonus);
            board.remove(Side::My, Zone::Hand, index);
            let mana = board.side_stat(Side::My, SideStat::Mana) - card.stat(Stat::Cost);
            board.set_side_stat(Side::My, SideStat::Mana, mana);
            board.add(Side::My, Zone::Minions, card.clone().with(Flag::Minion | Flag::Tired));
            format!("play {} (bonus {bonus})", card.card())
        }
        Move::Attack(mine, zone, theirs) => {
            let attacker = board.zone(Side::My, Zone::Minions)[mine].clone();
            let defender = board.zone(Side::Opp, zone)[theirs].clone();
            board.zone_mut(Side::My, Zone::Minions)[mine].set(Flag::Tired, true);
            damage(board, Side::My, Zone::Minions, mine, defender.stat(Stat::Attack));
            damage(board, Side::Opp, zone, theirs, attacker.stat(Stat::Attack));
            format!(
                "{} attacks {}",
                attacker.card(),
                if zone == Zone::Hero { "the hero" } else { defender.card().as_str() }
            )
        }
    }
}

fn damage(board: &mut Board, side: Side, zone: Zone, index: usize, amount: i32) {
    let entity = &mut board.zone_mut(side, zone)[index];
    entity.set_stat(Stat::Health, entity.stat(Stat::Health) - amount);
    if entity.stat(Stat::Health) <= 0 && zone == Zone::Minions {
        board.remove(side, zone, index);
    }
}
