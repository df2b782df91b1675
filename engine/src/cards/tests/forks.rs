//! Forks against plain boards that get the same edits.

use fastrand::Rng;

use super::paths::{levels, plain, random_configs, rows};
use super::random::{self, pick};
use crate::cards::*;

/// Health, damage, taunt, the type, and the player's crystals, used mana and overload.
const TAGS: [u32; 7] = [45, 44, 190, 202, 26, 25, 296];

fn place(rng: &mut Rng) -> (Side, Zone) {
    let busy = [Zone::Minions, Zone::Hand, Zone::Acting, Zone::Hero];
    (pick(rng, Side::ALL), if rng.bool() { pick(rng, &busy) } else { pick(rng, Zone::ALL) })
}

/// Makes one random edit to both, which may aim at an entity that is not there.
fn edit(rng: &mut Rng, fork: &mut Fork, board: &mut Board) {
    let ((side, zone), to, may_be_wide) = (place(rng), place(rng), rng.u8(..20) == 0);
    let index = rng.usize(..=board.zone(side, zone).len());
    let number = random::number(rng, may_be_wide);
    assert_eq!(fork.count(side, zone), board.zone(side, zone).len());
    assert_eq!(fork.entity(side, zone, index), board.zone(side, zone).get(index));
    match rng.u8(..16) {
        0..4 => {
            let (stat, flag, on) = (pick(rng, Stat::ALL), pick(rng, Flag::ALL), rng.bool());
            let both = [fork.entity_mut(side, zone, index), board.zone_mut(side, zone).get_mut(index)];
            for entity in both.into_iter().flatten() {
                entity.set_stat(stat, number);
                entity.set(flag, on);
            }
        }
        4..7 => {
            let entity = random::entity(rng, may_be_wide);
            board.add(side, zone, fork.add(side, zone, entity).clone());
        }
        7 | 8 => assert_eq!(fork.remove(side, zone, index), board.remove(side, zone, index).is_some()),
        9..12 => {
            let entity = match rng.bool() {
                true => (fork.move_to((side, zone), index, to), board.remove(side, zone, index)),
                false => (fork.copy_to((side, zone), index, to), board.zone(side, zone).get(index).cloned()),
            };
            assert_eq!(entity.0.as_deref(), entity.1.as_ref());
            if let Some(entity) = entity.1 {
                board.add(to.0, to.1, entity);
            }
        }
        12 => {
            let tag = pick(rng, &TAGS);
            assert_eq!(fork.set_tag(side, zone, index, tag, number), board.set_tag(side, zone, index, tag, number));
        }
        13 => {
            fork.clear(side, zone);
            board.clear(side, zone);
        }
        14 => {
            let (stat, flag) = (pick(rng, SideStat::ALL), pick(rng, SideFlag::ALL));
            fork.set_side_stat(side, stat, number);
            board.set_side_stat(side, stat, number);
            fork.set_side_flag(side, flag, !fork.side_flag(side, flag));
            board.set_side_flag(side, flag, !board.side_flag(side, flag));
        }
        _ => {
            let label = random::word(rng, may_be_wide);
            fork.set_deck_type(side, label);
            board.set_deck_type(side, label);
            fork.set_turn(number);
            board.set_turn(number);
            fork.set_bonus(fork.bonus() + 0.1);
            board.set_bonus(board.bonus() + 0.1);
        }
    }
}

#[test]
fn a_search_on_forks_equals_one_on_boards() {
    for seed in 0..std::env::var("PACKMILL_SEEDS").map_or(10, |count| count.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let (configs, count) = (random_configs(rng), pick(rng, &[1, 3, 20]));
        let expressions = Program::expressions((0..count).map(|_| random::expression(rng, 2))).unwrap();
        let programs = [expressions, Program::hook(&configs, Hook::InHand), Program::board_value(&configs)];
        let level = levels()[seed as usize % levels().len()];
        let mut evaluators = programs.each_ref().map(|program| Evaluator::at_level(program, level));
        let mut forks = Forks::new();
        for _ in 0..5 {
            forks.add_parent(&random::board(rng));
        }
        for _ in 0..3 {
            let (mut boards, mut parent) = (Vec::new(), 0);
            // A tile then has a few parents, or one for nearly every lane.
            let family = pick(rng, &[1, 3, 8, 8, 40]);
            for _ in 0..pick(rng, &[1, 63, 64, 65, 130]) {
                parent = if rng.u8(..family) == 0 { rng.usize(..forks.parents().len()) } else { parent };
                let mut board = forks.parents()[parent].clone();
                let mut fork = forks.fork(parent);
                // A few children get enough edits to outgrow their lists.
                for _ in 0..if rng.u8(..40) == 0 { 300 } else { rng.u16(..6) } {
                    edit(rng, &mut fork, &mut board);
                }
                boards.push(board);
            }
            for _ in 0..2 * boards.len() {
                let child = rng.usize(..boards.len());
                edit(rng, &mut forks.child(child), &mut boards[child]);
            }
            for (program, evaluator) in programs.iter().zip(&mut evaluators) {
                assert_eq!(rows(program, evaluator.forks(&forks)), plain(program, &boards), "seed {seed}, {level:?}");
            }
            let survivors = Vec::from_iter((0..5).map(|_| rng.usize(..boards.len())));
            assert_eq!(forks.to_board(survivors[0]), boards[survivors[0]]);
            forks.keep(survivors.iter().copied());
            assert!(forks.parents().iter().eq(survivors.iter().map(|&child| &boards[child])), "seed {seed}");
            assert_eq!(forks.child_count(), 0);
        }
    }
}

#[test]
fn a_child_may_outgrow_its_lane_and_fit_again() {
    let mut parent = Board::new();
    (0..126).for_each(|_| parent.add(Side::My, Zone::Deck, Entity::minion(1, 1)));
    let mut forks = Forks::new();
    forks.add_parent(&parent);
    for added in 0..4 {
        let mut child = forks.fork(0);
        for _ in 0..added {
            child.add(Side::My, Zone::Deck, Entity::minion(100, 1));
        }
    }
    forks.child(0).entity_mut(Side::My, Zone::Deck, 5).unwrap().set_stat(Stat::Attack, 1000);
    let mut evaluator = Evaluator::new(&Program::expressions(["my_deck(sum(attack))"]).unwrap());
    assert_eq!(evaluator.forks(&forks).column(0).as_numbers(), Some(&[1125.0, 226.0, 326.0, 426.0][..]));
    forks.keep([0, 2]);
    forks.fork(0).remove(Side::My, Zone::Deck, 5);
    forks.fork(1).remove(Side::My, Zone::Deck, 127);
    assert_eq!(evaluator.forks(&forks).column(0).as_numbers(), Some(&[125.0, 226.0][..]));
}
