//! Forks and GameTags.

use std::ptr::{null, null_mut};

use super::*;
use crate::codes::EditKind::{self, *};
use crate::edit::PackmillEdit;
use crate::forks::*;
use crate::tags::*;

const PLAYER: u16 = 0;
const MINIONS: u16 = 4;
const HAND: u16 = 7;

struct Level(*mut PackmillForks);

impl Level {
    /// One parent with two cards in hand, and this many children.
    fn new(children: usize) -> Self {
        let hand = [2, 5].map(|attack| PackmillEntity { attack, health: 3, damage: 1, ..Default::default() });
        let lists = [PackmillList { owner: 0, zone: HAND, count: 2, entities: hand.as_ptr() }];
        let mut forks = null_mut();
        unsafe {
            ok(packmill_forks_new(SIZES, &mut forks));
            ok(packmill_forks_add_parents(forks, &board_of(&lists), 1));
            ok(packmill_forks_fork(forks, vec![0; children].as_ptr(), children));
        }
        Self(forks)
    }

    fn edit(&self, edits: &[PackmillEdit], entities: &[PackmillEntity]) -> PackmillStatus {
        unsafe { packmill_forks_edit(self.0, edits.as_ptr(), edits.len(), entities.as_ptr(), entities.len()) }
    }

    fn values(&self, expression: &str) -> Vec<f64> {
        let handles = Handles::new(&[expression], SIZES);
        let mut values = vec![0.0; unsafe { packmill_forks_child_count(self.0) }];
        ok(unsafe {
            packmill_evaluate_forks(handles.evaluator, self.0, values.as_mut_ptr(), null_mut(), values.len())
        });
        values
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        unsafe { packmill_forks_free(self.0) }
    }
}

fn edit(child: u32, kind: EditKind, index: u32, key: u32, value: i64) -> PackmillEdit {
    PackmillEdit { child, kind: kind as u32, zone: HAND, index, to_zone: MINIONS, key, value, ..Default::default() }
}

#[test]
fn every_kind_of_edit_reaches_the_answers() {
    let level = Level::new(11);
    let edits = [
        edit(0, SetTag, 0, 44, 3),
        edit(1, SetStat, 1, 0, 1000),
        edit(2, SetFlags, 0, 0, 1),
        edit(3, SetFlags, 0, 0, 1),
        edit(3, ClearFlags, 0, 0, 1),
        edit(4, Replace, 1, 0, 0),
        edit(5, Add, 0, 0, 0),
        edit(6, Remove, 0, 0, 0),
        edit(7, Clear, 0, 0, 0),
        edit(8, Move, 1, 0, 0),
        edit(9, Copy, 0, 0, 0),
        edit(10, SetTurn, 0, 0, 4),
        edit(10, SetStat, 0, 10, 3),
    ];
    ok(level.edit(&edits, &[PackmillEntity { attack: 9, ..Default::default() }]));
    assert_eq!(level.values("my_hand(sum(attack))"), [7, 1002, 7, 7, 11, 16, 5, 0, 2, 7, 7].map(f64::from));
    assert_eq!(level.values("my_hand(sum(health), damaged) + my_hand(count(), taunt)")[..4], [1.0, 0.0, 1.0, 0.0]);
    assert_eq!(
        level.values("my_minions(sum(attack), minion) + my_hero(turn()) + my_hero(max(mana))")[7..],
        [1.0, 6.0, 3.0, 7.0]
    );

    let (mut read, mut count, mut side) = ([PackmillEntity::default(); 1], 0, PackmillSide::default());
    unsafe {
        ok(packmill_forks_keep(level.0, [10, 0].as_ptr(), 2));
        assert_eq!((packmill_forks_parent_count(level.0), packmill_forks_child_count(level.0)), (2, 0));
        ok(packmill_forks_read_zone(level.0, 1, 0, HAND, read.as_mut_ptr(), 1, &mut count));
        ok(packmill_forks_read_side(level.0, 0, 0, &mut side));
    }
    assert_eq!((count, read[0].attack, read[0].health, read[0].damage, side.mana), (2, 2, 1, 3, 3));
}

#[test]
fn a_bad_edit_is_located_and_the_edits_before_it_stay() {
    let good = edit(0, Remove, 0, 0, 0);
    for (bad, text) in [
        (edit(1, Remove, 0, 0, 0), "`edits[1].child` is 1"),
        (edit(0, Remove, 1, 0, 0), "`edits[1].index` is 1 (help: this child's my.hand holds 1"),
        (PackmillEdit { kind: 99, ..good }, "`edits[1].kind` is 99"),
        (PackmillEdit { owner: 2, ..good }, "`edits[1].owner` is 2"),
        (PackmillEdit { to_zone: 14, ..edit(0, Move, 0, 0, 0) }, "`edits[1].to_zone` is 14"),
        (edit(0, SetStat, 0, 99, 0), "`edits[1].key` is 99"),
        (edit(0, SetTag, 0, 47, 1 << 40), "`edits[1].value` is 1099511627776"),
        (edit(0, SetFlags, 0, 0, -1), "`edits[1].value` is -1"),
        (edit(0, Add, 0, 0, 1), "`edits[1].value` is 1"),
        (edit(0, Add, 0, 0, 0), "entities[0].card is 1073741824"),
    ] {
        let level = Level::new(1);
        assert_ne!(
            level.edit(&[good, bad], &[PackmillEntity { card: 1 << 30, ..Default::default() }]),
            PackmillStatus::Ok
        );
        assert!(last_error().contains(text), "{}", last_error());
        assert_eq!(level.values("my_hand(sum(attack))"), [5.0]);
    }
    let level = Level::new(1);
    unsafe {
        assert_eq!(packmill_forks_fork(level.0, [0, 1].as_ptr(), 2), PackmillStatus::BadArgument);
        assert_eq!(packmill_forks_keep(level.0, [1].as_ptr(), 1), PackmillStatus::BadArgument);
        assert_eq!(packmill_forks_add_bonuses(level.0, &f64::NAN, 1), PackmillStatus::BadArgument);
        assert_eq!(packmill_forks_edit(level.0, null(), 1, null(), 0), PackmillStatus::BadArgument);
        assert_eq!((packmill_forks_parent_count(level.0), packmill_forks_child_count(level.0)), (1, 1));
    }
}

#[test]
fn tags_fill_structs_and_a_program_names_its_own() {
    let tags = |pairs: &[(u32, i32)]| Vec::from_iter(pairs.iter().map(|&(tag, value)| PackmillTag { tag, value }));
    let (mut entity, mut side) = (PackmillEntity { cost: 4, ..Default::default() }, PackmillSide::default());
    let handles = Handles::new(&["my_hand(count(), taunt, cost < mana)"], SIZES);
    unsafe {
        ok(packmill_entity_set_tags(&mut entity, tags(&[(44, 2), (45, 5), (202, 4), (190, 1)]).as_ptr(), 4, SIZES));
        ok(packmill_entity_set_tags(&mut entity, tags(&[(44, 1)]).as_ptr(), 1, SIZES));
        assert_eq!((entity.cost, entity.health, entity.traits, entity.flags), (4, 4, 1, 1 | 1 << 7));
        ok(packmill_side_set_tags(&mut side, &mut entity, tags(&[(295, 1), (26, 5), (296, 2)]).as_ptr(), 3, SIZES));
        ok(packmill_side_set_tags(&mut side, null_mut(), tags(&[(25, 4), (534, 0)]).as_ptr(), 2, SIZES));
        assert_eq!((side.mana, side.max_mana, side.flags, entity.overload), (2, 5, 4, 2));

        let mut read = [0; 3];
        assert_eq!(packmill_program_tags(handles.program, 0, HAND, read.as_mut_ptr(), 3), 2);
        assert_eq!(read, [48, 190, 0]);
        assert_eq!(packmill_program_tags(handles.program, 0, PLAYER, null_mut(), 0), 3);
        assert!(
            packmill_program_reads_zone(handles.program, 0, HAND)
                && !packmill_program_reads_zone(handles.program, 1, HAND)
        );
    }
}
