mod forks;
mod paths;
pub(super) mod random;
mod tags;

use std::io::Read;

use fastrand::Rng;

use super::*;

#[test]
fn a_board_behaves_as_a_list_for_each_zone() {
    let (mut rng, mut board) = (Rng::with_seed(7), Board::new());
    let zones = [Zone::Minions, Zone::Hand, Zone::Deck];
    let mut lists: [Vec<Entity>; 3] = Default::default();
    for step in 0..2000 {
        let which = rng.usize(..3);
        let (list, index) = (&mut lists[which], rng.usize(..20));
        if rng.u8(..3) == 0 {
            assert_eq!(board.remove(Side::Opp, zones[which], index), (index < list.len()).then(|| list.remove(index)));
        } else {
            list.push(Entity::minion(step, 1));
            board.add(Side::Opp, zones[which], Entity::minion(step, 1));
        }
        assert_eq!(board.zone(Side::Opp, zones[which]), list);
    }
    board.reset();
    assert_eq!(board, Board::from_json("{}").unwrap());
}

#[test]
fn an_entity_is_narrow_again_once_its_numbers_are() {
    let entity = Entity::minion(1000, -5);
    assert!(entity.is_wide() && entity.stat(Stat::Health) == -5);
    assert_eq!(entity.with_stat(Stat::Attack, 3), Entity::minion(3, -5));
}

#[test]
fn every_flag_and_number_has_bytes_of_its_own() {
    for &flag in Flag::ALL {
        let mut entity = Entity::new().with(flag);
        assert!(entity.flags().iter().eq([flag]) && !entity.is_wide(), "{flag}");
        assert!(Stat::ALL.iter().all(|&stat| entity.stat(stat) == 0), "{flag}");
        Stat::ALL.iter().for_each(|&stat| entity.set_stat(stat, -1));
        entity.set_damage(-1);
        assert!(entity.flags().iter().eq([flag]) && entity.card() == Word::NONE, "{flag}");
    }
}

#[test]
fn a_field_knows_its_position() {
    assert!(Field::all().enumerate().all(|(index, field)| field.index() == index));
}

#[test]
fn a_board_can_be_copied_over_any_other() {
    let (mut rng, mut copy) = (Rng::with_seed(4), Board::new());
    for board in (0..100).map(|_| random::board(&mut rng)) {
        copy.clone_from(&board);
        assert_eq!(copy, board);
    }
}

#[test]
fn a_program_reads_only_what_it_names() {
    let program =
        Program::expressions(["opp_hand(count())", "my_minions(max(attack), beast, cost < mana, hero_class = mage)"])
            .unwrap();
    let expected = r#"{"my.player": ["mana"], "my.hero": ["class"], "my.minions": ["race", "attack", "cost"], "opp.hand": [], "turn": false, "bonus": false}"#;
    assert_eq!(format!("{:?}", program.reads()), expected);
}

#[test]
fn a_batch_that_lacks_a_field_is_refused() {
    let [taunts, charges] =
        ["taunt", "charge"].map(|flag| Program::expressions([format!("my_hand(count(), {flag})")]).unwrap());
    let error = Evaluator::new(&charges).batch(&Batch::new(taunts.reads())).unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "batch-mismatch");
}

#[test]
fn columns_that_disagree_are_refused() {
    let refusal = |zone, offsets: &[u32], values| {
        let (mut columns, mut batch) = (Columns::new(2), Batch::new(&Reads::default()));
        columns.offsets(Side::My, zone, offsets).field(Side::My, zone, Field::Stat(Stat::Cost), values);
        let error = batch.append(&columns).unwrap_err();
        assert!(batch.is_empty());
        error.diagnostics()[0].message.clone()
    };
    let costs = Values::Integers(&[1, 2]);
    assert!(refusal(Zone::Hand, &[0, 2], costs).contains("`my.hand` has 2 offsets for 2 boards"));
    assert!(refusal(Zone::Hand, &[0, 2, 1], costs).contains("go down at board 1"));
    assert!(refusal(Zone::Hand, &[0, 2, 3], costs).contains("`my.hand.cost` has 2 values for 3 entities"));
    assert!(refusal(Zone::Hand, &[0, 1, 2], Values::Bools(&[true; 2])).contains("wrong type"));
    assert!(refusal(Zone::Hero, &[0, 2, 2], costs).contains("more than 1 at board 0"));
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let program = Program::expressions([format!("0{}", " + my_hero(count())".repeat(20_000))]).unwrap();
    let mut evaluator = Evaluator::new(&program);
    assert_eq!(evaluator.board(&Board::new()).values, [20_000.0]);
    assert_eq!(evaluator.boards(&[Board::new()]).column(0).get(0), 20_000.0);
}

#[test]
fn contributions_add_up_to_the_board_value() {
    let mut rng = Rng::with_seed(3);
    let config =
        r#"{"GameCardId":"A_1","OnBoardBonus":{"values":[{"condition":"my_self(count(), taunt)","value":"7"}]}}"#;
    let program = Program::board_value(&Configs::from_texts([("A_1.json", config)]).unwrap());
    for _ in 0..20 {
        let mut board =
            Board::from_json(r#"{"opp":{"minions":[{"cardid":"a_1","taunt":1}],"player":{"overload":2}}}"#).unwrap();
        board.add(Side::My, Zone::HeroWeapon, Entity::minion(rng.i32(..9), 1).with_card("A_1").with(Flag::Taunt));
        let total: f64 = program.explain(&board).entities.iter().map(|part| part.base + part.bonus).sum();
        assert!((total - Evaluator::new(&program).board(&board).values[0]).abs() < 1e-5);
    }
}

#[test]
fn lines_survive_any_split_between_reads() {
    let text = b"{\"turn\":2}\r\n\r\n{\"turn\":3}\n{\"turn\":4}";
    for cut in 0..text.len() {
        let boards = BoardLines::from_reader("test", text[..cut].chain(&text[cut..])).read_all().unwrap();
        assert_eq!(Vec::from_iter(boards.iter().map(Board::turn)), [2, 3, 4]);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = BoardLines::from_reader("test", b"{}\n".chain(std::io::repeat(b' '))).read_all().unwrap_err();
    assert!(error.to_string().starts_with("test:2: error[bad-board]: this line is longer than 16 MiB"), "{error}");
}
