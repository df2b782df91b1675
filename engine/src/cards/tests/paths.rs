//! Every fast path against the plain interpreter, bit for bit.

use fastrand::Rng;
use fearless_simd::Level;

use super::random::{self, CARDS};
use crate::cards::sliced::BOARDS_IN_BLOCK;
use crate::cards::tile::LANES;
use crate::cards::*;

const SIZES: [usize; 10] = [0, 1, 15, 17, 32, 33, LANES - 1, LANES, LANES + 1, 2 * LANES + 1];

pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    [best, Level::fallback()].into_iter().chain(lesser.into_iter().flatten()).collect()
}

type Answers = Vec<(Vec<u64>, Option<u32>)>;

fn bits(values: impl IntoIterator<Item = f64>) -> Vec<u64> {
    values.into_iter().map(f64::to_bits).collect()
}

pub fn plain(program: &Program, boards: &[Board]) -> Answers {
    let answer = |board| {
        let mut values = vec![0.0; program.output_count()];
        let rule = program.interpret(board, &mut values);
        (bits(values), rule.map(|rule| rule as u32))
    };
    boards.iter().map(answer).collect()
}

pub fn rows(program: &Program, results: &Results) -> Answers {
    let values = |board| bits((0..program.output_count()).map(|output| results.column(output).get(board)));
    (0..results.len()).map(|board| (values(board), results.rules().get(board).copied().flatten())).collect()
}

fn check_every_path(program: &Program, boards: &[Board], seed: u64) {
    let expected = plain(program, boards);
    let (head, tail) = boards.split_at(boards.len() / 3);
    for level in levels() {
        let mut evaluator = Evaluator::at_level(program, level);
        for (board, expected) in boards.iter().zip(&expected) {
            let answer = evaluator.board(board);
            assert_eq!(
                &(bits(answer.values.iter().copied()), answer.rule),
                expected,
                "one board, seed {seed}, {level:?}"
            );
        }
        assert_eq!(rows(program, evaluator.boards(boards)), expected, "boards, seed {seed}, {level:?}");
        let mut batch = Batch::at_level(program.reads(), level);
        // Either half may start in the middle of a tile, after boards that came the other way.
        if seed.is_multiple_of(2) {
            batch.extend(head);
            append_what_is_read(&mut batch, tail);
        } else {
            append_what_is_read(&mut batch, head);
            batch.extend(tail);
        }
        assert_eq!(rows(program, evaluator.batch(&batch).unwrap()), expected, "batch, seed {seed}, {level:?}");
    }
}

/// Gives the batch only the columns that its `Reads` names, which so must be enough.
fn append_what_is_read(batch: &mut Batch, boards: &[Board]) {
    #[derive(Default)]
    struct Owned(Vec<bool>, Vec<i32>, Vec<Word>, Vec<Flags>);
    let (reads, mut offsets, mut fields) = (batch.reads().clone(), Vec::new(), Vec::new());
    for (side, zone) in reads.zones() {
        let mut ends = vec![0];
        boards.iter().for_each(|board| ends.push(ends[ends.len() - 1] + board.zone(side, zone).len() as u32));
        offsets.push((side, zone, ends));
        for field in reads.fields(side, zone) {
            let mut owned = Owned::default();
            for (board, entity) in
                boards.iter().flat_map(|board| board.zone(side, zone).iter().map(move |entity| (board, entity)))
            {
                match field {
                    Field::Flag(flag) => owned.0.push(entity.has(flag)),
                    Field::SideFlag(flag) => owned.0.push(board.side_flag(side, flag)),
                    Field::Stat(stat) => owned.1.push(entity.stat(stat)),
                    Field::SideStat(stat) => owned.1.push(board.side_stat(side, stat)),
                    Field::CardId => owned.2.push(entity.card()),
                    Field::DeckType => owned.2.push(board.deck_type(side)),
                    Field::Type | Field::Race | Field::Class => owned.3.push(entity.flags()),
                }
            }
            fields.push((side, zone, field, owned));
        }
    }
    let (turns, bonuses): (Vec<_>, Vec<_>) = boards.iter().map(|board| (board.turn(), board.bonus())).unzip();
    let mut columns = Columns::new(boards.len());
    if reads.turn() {
        columns.turns(&turns);
    }
    if reads.bonus() {
        columns.bonuses(&bonuses);
    }
    for (side, zone, ends) in &offsets {
        columns.offsets(*side, *zone, ends);
    }
    for (side, zone, field, owned) in &fields {
        let values = match field {
            Field::Flag(_) | Field::SideFlag(_) => Values::Bools(&owned.0),
            Field::Stat(_) | Field::SideStat(_) => Values::Integers(&owned.1),
            Field::CardId | Field::DeckType => Values::Words(&owned.2),
            Field::Type | Field::Race | Field::Class => Values::Flags(&owned.3),
        };
        columns.field(*side, *zone, *field, values);
    }
    batch.append(&columns).unwrap();
}

/// Runs `test` on several seeds, each with a batch of another size. `PACKMILL_SEEDS` asks for more.
fn for_seeds(default: u64, test: impl Fn(&mut Rng, &[Board], u64)) {
    let pool: Vec<_> = (0..4 * LANES as u64).map(|seed| random::board(&mut Rng::with_seed(seed))).collect();
    for seed in 0..std::env::var("PACKMILL_SEEDS").map_or(default, |count| count.parse().unwrap()) {
        let (mut rng, size) = (Rng::with_seed(seed), SIZES[seed as usize % SIZES.len()]);
        let first = rng.usize(..=pool.len() - size);
        test(&mut rng, &pool[first..first + size], seed);
    }
}

#[test]
fn expressions_agree_on_every_path() {
    for_seeds(20, |rng, boards, seed| {
        // With few expressions, a board is wide only through what they read; with many, terms fill several groups.
        let count = random::pick(rng, &[1, 2, 12, 40]);
        let texts = Vec::from_iter((0..count).map(|_| random::expression(rng, 2)));
        check_every_path(&Program::expressions(texts).unwrap(), boards, seed);
    });
}

/// Boards with small numbers give blocks that lack digits, which the random boards' edge values would fill.
fn with_small_numbers(mut board: Board, mask: i32) -> Board {
    for (&side, &zone) in Side::ALL.iter().flat_map(|side| Zone::ALL.iter().map(move |zone| (side, zone))) {
        for entity in board.zone_mut(side, zone) {
            Stat::ALL.iter().for_each(|&stat| entity.set_stat(stat, entity.stat(stat) & mask));
        }
    }
    board
}

#[test]
fn expressions_agree_on_blocks() {
    for_seeds(20, |rng, boards, seed| {
        let mask = random::pick(rng, &[-1, -1, 0, 1, 7, 0b101, 0b110, 0x7f, -4]);
        let mut boards = Vec::from_iter(boards.iter().map(|board| with_small_numbers(board.clone(), mask)));
        boards.push(Board::new());
        let count = random::pick(rng, &[1, 12, 40]);
        let [program, other] =
            [count, 3].map(|count| Program::expressions((0..count).map(|_| random::expression(rng, 2))).unwrap());
        // The first block holds few different boards, so the two differ in layout.
        let choose = |at| if at < BOARDS_IN_BLOCK { at % boards.len().min(3) } else { rng.usize(..boards.len()) };
        let order = Vec::from_iter((0..2 * BOARDS_IN_BLOCK + LANES + 1).map(choose));
        let (mut batch, answers) = (Batch::new(&program.reads().union(other.reads())), plain(&program, &boards));
        order.iter().for_each(|&index| batch.push(&boards[index]));
        let expected = Vec::from_iter(order.iter().map(|&index| answers[index].clone()));
        assert_eq!(batch.blocks.block_count(), 2);
        for level in levels() {
            let found = rows(&program, Evaluator::at_level(&program, level).batch(&batch).unwrap());
            assert!(found == expected, "seed {seed}, {level:?}");
        }
    });
}

pub fn random_configs(rng: &mut Rng) -> Configs {
    let mut files =
        Vec::from_iter(CARDS[..3].iter().map(|id| random::config(rng, id, &["InHandBonus", "OnBoardBonus"])));
    files.push(random::config(rng, "GlobalValues", &["GlobalTaunt", "OppGlobalFrozen", "OppGlobalDeckCard"]));
    Configs::from_texts(files).unwrap()
}

#[test]
fn hooks_agree_on_every_path() {
    for_seeds(20, |rng, boards, seed| {
        check_every_path(&Program::hook(&random_configs(rng), Hook::InHand), boards, seed)
    });
}

#[test]
fn board_values_agree_on_every_path() {
    for_seeds(10, |rng, boards, seed| check_every_path(&Program::board_value(&random_configs(rng)), boards, seed));
}

#[test]
fn the_longest_narrow_zone_sums_exactly() {
    let boards = [(127, -128), (127, 127), (128, 127), (70_000, i32::MIN)].map(|(count, attack)| {
        let mut board = Board::new();
        (0..count).for_each(|_| board.add(Side::My, Zone::Deck, Entity::minion(attack, 1)));
        board
    });
    let texts = ["my_deck(sum(attack))", "my_deck(count(), health = 1) * 300", "3 * my_deck(sum(attack))"];
    let program = Program::expressions(texts).unwrap();
    let sums = [-16_256.0, 16_129.0, 16_256.0, -150_323_855_360_000.0];
    assert_eq!(Evaluator::new(&program).boards(&boards).column(0), Column::Numbers(&sums));
    check_every_path(&program, &boards, 0);
    let mut batch = Batch::new(program.reads());
    boards[..2].iter().cycle().take(BOARDS_IN_BLOCK).for_each(|board| batch.push(board));
    assert_eq!(rows(&program, Evaluator::new(&program).batch(&batch).unwrap())[..2], plain(&program, &boards[..2]));
}

#[test]
fn long_columns_give_the_answers_of_their_boards() {
    let mut rng = Rng::with_seed(5);
    let pool = Vec::from_iter((0..40).map(|_| random::board(&mut rng)));
    let boards = Vec::from_iter((0..BOARDS_IN_BLOCK + 70).map(|_| pool[rng.usize(..pool.len())].clone()));
    let program = Program::expressions((0..12).map(|_| random::expression(&mut rng, 1))).unwrap();
    let mut batch = Batch::new(program.reads());
    batch.extend(&pool);
    batch.clear();
    append_what_is_read(&mut batch, &boards[..3]);
    append_what_is_read(&mut batch, &boards[3..]);
    assert!(rows(&program, Evaluator::new(&program).batch(&batch).unwrap()) == plain(&program, &boards));
}

#[test]
fn a_batch_gives_the_same_answers_in_parallel() {
    let mut rng = Rng::with_seed(1);
    let boards = Vec::from_iter((0..100).map(|_| random::board(&mut rng)));
    let expressions = Program::expressions(["my_hero(max(health))", "opp_target(count(), taunt) > 0"]).unwrap();
    let hook = Program::hook(&random_configs(&mut rng), Hook::OnBoard);
    let both = expressions.reads().union(hook.reads());
    for (program, reads) in [(&expressions, expressions.reads()), (&expressions, &both), (&hook, &both)] {
        let mut batch = Batch::new(reads);
        (0..105).for_each(|_| batch.extend(&boards));
        let expected = Vec::from_iter(plain(program, &boards).into_iter().cycle().take(batch.len()));
        assert_eq!(rows(program, Evaluator::new(program).batch_in_parallel(&batch).unwrap()), expected);
    }
}
