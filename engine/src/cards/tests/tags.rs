//! GameTags.

use fastrand::Rng;

use super::random;
use crate::cards::board::tags::tags_of;
use crate::cards::*;

fn minion(json: &str) -> Entity {
    Board::from_json(format!(r#"{{"self": {json}}}"#)).unwrap().acting().unwrap().1.clone()
}

#[test]
fn tags_give_the_entity_of_a_board_line_in_any_order() {
    let cases: [(&[(u32, i32)], &str); 5] = [
        (
            &[(202, 4), (47, 3), (45, 2), (48, 1), (187, 0), (9999, 1)],
            r#"{"type":"minion","attack":3,"health":2,"cost":1}"#,
        ),
        (&[(202, 7), (187, 3), (45, 0), (44, 1)], r#"{"type":"weapon","durability":2,"damaged":1}"#),
        (&[(45, 300), (44, 299), (212, 1)], r#"{"health":1,"damaged":1,"enrage":1,"enraged":1}"#),
        (&[(200, 20), (2534, 1), (2542, 0), (190, 1)], r#"{"race":["beast","undead"],"taunt":1}"#),
        (&[(199, 4), (476, 0b1100_1000)], r#"{"class":["mage","rogue","shaman"]}"#),
    ];
    let mut rng = Rng::with_seed(1);
    for (tags, json) in cases.repeat(8) {
        let mut tags = tags.to_vec();
        rng.shuffle(&mut tags);
        let mut entity = Entity::new().with_tags(&tags);
        entity.set_damage(0);
        assert_eq!(entity, minion(json), "{tags:?}");
    }
}

#[test]
fn later_tags_change_what_follows_from_them() {
    let mut entity = Entity::minion(1, 5).with_tags(&[(1427, 1), (44, 3)]);
    for (tag, value) in [(44, 1), (45, 7), (1427, 0)] {
        entity.set_tag(tag, value);
    }
    assert_eq!(
        (entity.stat(Stat::Health), entity.flags()),
        (6, Flag::Minion | Flag::Damaged | Flag::SpellburstTriggered)
    );

    let mut board = Board::from_json(r#"{"my": {"player": {"mana": 3, "max_mana": 5}}}"#).unwrap();
    for (tag, value, mana) in [(295, 1, 4), (25, 4, 2), (26, 6, 3), (295, 0, 2), (296, 2, 2), (24, 0, 2)] {
        assert!(board.set_tag(Side::My, Zone::Player, 0, tag, value));
        assert_eq!(board.side_stat(Side::My, SideStat::Mana), mana, "tag {tag}");
    }
    let expected = r#"{"my": {"player": {"mana": 2, "max_mana": 6, "overload": 2, "coin": true}}}"#;
    assert_eq!(board, Board::from_json(expected).unwrap());
    assert!(!board.set_tag(Side::My, Zone::Hand, 0, 48, 1));
}

#[test]
fn the_tags_that_a_program_reads_are_enough() {
    let all = |zone| Vec::from_iter(Field::all().flat_map(move |field| tags_of(field, zone)));
    let (of_player, of_others) = (all(Zone::Player), all(Zone::Hand));
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let program = Program::expressions((0..3).map(|_| random::expression(rng, 1))).unwrap();
        let start = random::board(rng);
        let (mut given_all, mut given_read) = (start.clone(), start);
        for (side, zone) in program.reads().zones() {
            let read = program.reads().tags(side, zone);
            for _ in 0..100 {
                let tag = random::pick(rng, if zone == Zone::Player { &of_player } else { &of_others });
                let (index, value) = (rng.usize(..2), rng.i32(0..8));
                given_all.set_tag(side, zone, index, tag, value);
                if read.contains(&tag) {
                    given_read.set_tag(side, zone, index, tag, value);
                }
            }
        }
        let mut evaluator = Evaluator::new(&program);
        assert_eq!(evaluator.board(&given_all).values.to_vec(), evaluator.board(&given_read).values, "seed {seed}");
    }
}
