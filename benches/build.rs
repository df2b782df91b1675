//! Makes 280 seeded card expressions, each as text and as plain Rust, so that the benchmark has a compiled rival.

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;

const COUNT: usize = 280;
const KEYWORDS: [&str; 8] =
    ["taunt", "divineshield", "battlecry", "deathrattle", "charge", "rush", "stealthed", "windfury"];
const RACES: [&str; 6] = ["murloc", "pirate", "beast", "demon", "dragon", "mech"];
const STATS: [&str; 3] = ["attack", "health", "cost"];
/// About as often as real configs name them.
#[rustfmt::skip]
const ZONES: [&str; 10] = [
    "my_hand", "my_hand", "my_hand", "opp_minions", "opp_minions", "my_minions", "my_minions", "my_target", "my_deck",
    "my_graveyard",
];

/// The same thing in the card language and in Rust.
struct Both {
    text: String,
    rust: String,
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn filter(rng: &mut Rng) -> Both {
    let (text, rust) = match rng.u8(..8) {
        0..2 => {
            let (keyword, wanted) = (pick(rng, &KEYWORDS), rng.bool());
            let not = if wanted { "" } else { "!" };
            (format!("{keyword}={wanted}"), format!("{not}card.has({})", keyword.to_uppercase()))
        }
        2 => {
            let race = pick(rng, &RACES);
            (race.to_owned(), format!("card.has({})", race.to_uppercase()))
        }
        3 => {
            let (a, b) = (rng.u16(3..200), rng.u16(200..400));
            (format!("cardid = GEN_{a:03} | GEN_{b:03}"), format!("matches!(card.id, {a} | {b})"))
        }
        _ => {
            let test = format!("{} {} {}", pick(rng, &STATS), pick(rng, &["<", ">="]), rng.u8(2..7));
            (test.clone(), format!("card.{test}"))
        }
    };
    Both { text: format!(", {text}"), rust: format!(".filter(|card| {rust})") }
}

fn term(rng: &mut Rng) -> Both {
    let (zone, stat) = (pick(rng, &ZONES), pick(rng, &STATS));
    let values = format!(".map(|card| i32::from(card.{stat}))");
    let (aggregate, fold) = match rng.u8(..24) {
        0 => (format!("min({stat})"), format!("{values}.min().unwrap_or(0)")),
        1 => (format!("max({stat})"), format!("{values}.max().unwrap_or(0)")),
        2 => (format!("sum({stat})"), format!("{values}.sum::<i32>()")),
        _ => ("count()".to_owned(), ".count() as i32".to_owned()),
    };
    let (texts, rusts): (String, String) =
        (0..rng.u8(1..=2)).map(|_| filter(rng)).map(|filter| (filter.text, filter.rust)).unzip();
    Both { text: format!("{zone}({aggregate}{texts})"), rust: format!("(board.{zone}.iter(){rusts}{fold})") }
}

fn expression(rng: &mut Rng) -> Both {
    let (a, b, limit) = (term(rng), term(rng), rng.u8(..4));
    let (shape, op) = (rng.u8(..10), pick(rng, &[">", "<=", "=="]));
    let spell = |a: &str, b: &str, and: &str| match shape {
        0..5 => format!("{a} {op} {limit}"),
        5..8 => format!("{a} > 0 {and} {b} <= {limit}"),
        8 => format!("{a} > {b}"),
        _ => format!("{} * {a}", limit + 2),
    };
    Both { text: spell(&a.text, &b.text, "AND"), rust: spell(&a.rust, &b.rust, "&&") }
}

fn main() {
    let mut rng = Rng::with_seed(1);
    let all = Vec::from_iter((0..COUNT).map(|_| expression(&mut rng)));
    let texts = Vec::from_iter(all.iter().map(|both| &both.text));
    let steps: String =
        all.iter().enumerate().map(|(at, both)| format!("out[{at}] = f64::from({});\n", both.rust)).collect();
    let code = format!(
        "pub const VARIATIONS: [&str; {COUNT}] = {texts:#?};\n\
         pub fn variations(board: &Board, out: &mut [f64; {COUNT}]) {{\n{steps}}}\n"
    );
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("variations.rs");
    fs::write(path, code).expect("the build folder is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
