//! Random queries, and documents that they often match. `benches/peers` also feeds them to Newtonsoft.Json.

use fastrand::Rng;

use super::json_generate::{pick, pick_word};

/// Characters to damage a query with.
pub const PUNCTUATION: &str = "$@.[]()?*',:-01 =!<>&|/\\a";

const KEYS: &str = "a b c 0";
const SCALARS: &str =
    r#"null true false 0 1 2 -3 1.0 2.5 0.1 "a" "flint" "Flint\n" "2" "1.5" "true" "" "1,000" "/^f/" "a{,2}&[""#;
const STEPS: &str = ".a .a .b .c .0 .* .* [*] [*] [0] [1] [2,0] [-1] [1:] [:-1] [::-1] [-2:5:2] [::0] ['a'] ['b','a','b'] \
    ..a ..b ..* ..['c','a'] ..[0] .[*] (0) ...a";
const OPERATORS: &str = "== == != <> === !== < <= > >=";
const LITERALS: &str = "null true false 0 1 2 -3 1. 2.5 25e-1 'a' 'flint' '2' '1.5' 'true' ''";
const PATTERN_PIECES: &str = r"f l int t a ^ $ . * + ? | \d \w \W \b \n \Z \z \x61 \u0046 \< \q \1 [a-f] [^t] [[] []a] [&&] [\d-a] [a-z-[f]] {2} {1,} {,2} { (t) (?:l|a) (?=i) (?!f) (?<=f) (?<n>l) (?i) (?m) (?#x) \p{Lu}";

/// Strict JSON.
pub fn document(rng: &mut Rng, depth: usize) -> String {
    match rng.usize(if depth == 0 { 4..8 } else { 0..8 - depth }) {
        0..4 => pick_word(rng, SCALARS).to_owned(),
        kind if kind % 2 == 0 => {
            let keys: Vec<_> = KEYS.split(' ').filter(|_| rng.u8(..4) > 0).collect();
            let members: Vec<_> = keys.iter().map(|key| format!("\"{key}\":{}", document(rng, depth + 1))).collect();
            format!("{{{}}}", members.join(","))
        }
        _ => format!("[{}]", (0..rng.usize(..5)).map(|_| document(rng, depth + 1)).collect::<Vec<_>>().join(",")),
    }
}

/// A query with valid syntax.
pub fn query(rng: &mut Rng) -> String {
    let count = rng.usize(1..4);
    format!("${}", steps(rng, count, 0))
}

fn steps(rng: &mut Rng, count: usize, nesting: usize) -> String {
    let step = |_| match rng.usize(..3 + 6 * nesting) {
        0 if nesting < 2 => format!("{}[?({})]", pick(rng, &["", ".."]), test(rng, nesting + 1)),
        _ => pick_word(rng, STEPS).to_owned(),
    };
    (0..count).map(step).collect()
}

fn test(rng: &mut Rng, nesting: usize) -> String {
    let left = operand(rng, nesting, 8);
    let term = match rng.u8(..6) {
        0 => left,
        1 => {
            let pattern: String = (0..rng.usize(..4)).map(|_| pick_word(rng, PATTERN_PIECES)).collect();
            format!("{left} =~ /{pattern}/{}", pick(rng, &["", "", "i", "m", "s", "x"]))
        }
        _ => format!("{left} {} {}", pick_word(rng, OPERATORS), operand(rng, nesting, 2)),
    };
    if rng.u8(..4) == 0 { format!("{term} {} {}", pick(rng, &["&&", "||"]), test(rng, nesting)) } else { term }
}

fn operand(rng: &mut Rng, nesting: usize, paths_in_ten: u8) -> String {
    if rng.u8(..10) >= paths_in_ten {
        return pick_word(rng, LITERALS).to_owned();
    }
    let count = rng.usize(..3);
    format!("{}{}", pick(rng, &["@", "@", "@", "$"]), steps(rng, count, nesting))
}
