use bumpalo::Bump;

use super::*;
use crate::edit::Editor;
use crate::json::{self, Dialect, Value, spell_pointer};

fn parse<'a>(arena: &'a Bump, text: &'a str) -> Value<'a> {
    json::parse(arena, text, Dialect::Game).unwrap().root
}

fn evaluate(text: &str) -> Result<f32, FormulaError> {
    Formula::compile(text, |name| matches!(name, "N" | "min" | "pi").then_some(9.0))?.evaluate(4.0, CONFIG_TRUTH)
}

#[test]
fn formulas_follow_the_libraries() {
    for (text, result) in [
        ("1 - 2 - 3 * -value / +2", 5.0),
        ("round(2.5) + round(3.5) + .5E1 + 1E-1 * 10", 12.0),
        ("greater(N, 9, 10, 20) + lesser(1, 2, 1, 0) + equal(value, 4, 100, 0)", 121.0),
        ("if(and(N, not(false)), clamp(N, 1, 5), 0, 99) + sign(0) + sign(-3)", 4.0),
        ("floor(pi) + N(1, 2)", 12.0),
        ("16777216 + 1", 16_777_216.0),
    ] {
        assert_eq!(evaluate(text), Ok(result), "{text}");
    }
}

#[test]
fn tells_syntax_errors_from_those_of_evaluation() {
    for text in ["", "value > 2", "2 ^ 2", "abs()", "1e3", "1.2.3", "(1", "1 2", "NOSUCH %", "-é'"] {
        assert!(matches!(evaluate(text), Err(FormulaError::Syntax(_))), "{text}");
    }
    assert_eq!(evaluate("notequal(1, 2, 3, 4)"), Err(FormulaError::UnknownName("notequal".into())));
    assert_eq!(evaluate("min"), Err(FormulaError::TooFewArguments { name: "min".into(), wanted: 2 }));
    assert_eq!(evaluate("if(1, 2, clamp(0, 2, 1))"), Err(FormulaError::ClampOutOfOrder));
}

#[test]
fn limits_nesting_but_not_length() {
    for opener in ["(", "-", "abs("] {
        assert!(evaluate(&opener.repeat(100_000)).unwrap_err().message().contains("64 levels"));
    }
    assert_eq!(evaluate(&("(".repeat(64) + "1" + &")".repeat(64))), Ok(1.0));
    assert_eq!(evaluate(&("1 + ".repeat(100_000) + "1")), Ok(100_001.0));
    assert!(Path::parse(&"a/".repeat(100_000), Library::Config).pieces.len() < 300);
}

#[test]
fn random_formulas_never_panic() {
    let pieces = ["(", ")", ",", "+", "-", "*", "/", "1", ".", "E", "value", "N", "min", "clamp(", "x", " ", "é"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    assert!((0..20_000).filter(|_| evaluate(&text()).is_ok()).count() > 100);
}

#[test]
fn globs_agree_with_a_regular_expression() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text =
        |from: &[char]| (0..random.usize(1..6)).map(|_| from[random.usize(..from.len())]).collect::<String>();
    for _ in 0..200 {
        let glob = text(&['a', 'B', '/', '*', '*']);
        let regex = regex::Regex::new(&format!("(?i)^{}$", glob.replace('*', ".*"))).unwrap();
        for name in (0..30).map(|_| text(&['a', 'A', 'b', '/'])) {
            assert_eq!(Pattern::new(&glob).matches(&name), Ok(regex.is_match(&name)), "{glob} on {name}");
        }
    }
    assert_eq!(Pattern::new("").matches(""), Ok(false));
    assert_eq!(Pattern::new("@a|b").matches("ax"), Ok(true));
}

#[test]
fn the_libraries_read_paths_differently() {
    let arena = Bump::new();
    let root = parse(&arena, "{l: [{k: 'x'}, {k: 7}, 3, {k: true}], o: {a: {k: 'x'}, k: 'x', '0': 1}}");
    for (path, config, json_patches) in [
        ("l/1-3", "/l/1 /l/2", "/l/1 /l/2 /l/3"),
        ("//l/-/k/", "/l/0/k /l/1/k fault", "/l/0/k /l/1/k /l/3/k"),
        ("l/k=7", "", "/l/1"),
        ("l/k=True", "", "/l/3"),
        ("o/k=x", "/o/a", "/o/k"),
        ("o/0", "", ""),
        ("@@O/@@@[a-k]", "/o/a /o/k", "/o/a /o/k"),
        ("l=x", "", "fault"),
        ("@@@(", "fault", "fault"),
    ] {
        for (library, expected) in [(Library::Config, config), (Library::JsonPatches, json_patches)] {
            let selection = Path::parse(path, library).select(&root);
            let found = selection.nodes.iter().map(|node| spell_pointer(&node.steps));
            let found: Vec<_> = found.chain(selection.fault.map(|_| "fault".to_owned())).collect();
            assert_eq!(found.join(" "), expected, "{path} in {library:?}");
        }
    }
}

#[test]
fn each_operation_gives_its_result_and_its_finding() {
    const BEFORE: &str = "{l: [1, 2], o: {a: {b: 1}}, f: 0.5}";
    for (fields, after, codes) in [
        ("op: 'addeach', path: 'l/1', value: [7, 8]", "{l: [1, 7, 8, 2], o: {a: {b: 1}}, f: 0.5}", ""),
        (
            "op: 'addmerge', path: 'o', value: {a: {c: 2}, '7': null}",
            "{l: [1, 2], o: {a: {c: 2}, '7': null}, f: 0.5}",
            "",
        ),
        ("op: 'addmerge', path: '', value: {f: 1}", "{l: [1, 2], o: {a: {b: 1}}, f: 1}", ""),
        ("op: 'remove', path: 'o/a/b=1'", "{l: [1, 2], o: {a: {}}, f: 0.5}", ""),
        ("op: 'remove', path: 'l/-'", "{l: [], o: {a: {b: 1}}, f: 0.5}", ""),
        ("op: 'add', path: 'f', value: 1", BEFORE, "no-effect"),
        ("op: 'addmerge', path: 'l', value: {}", BEFORE, "no-effect"),
        ("op: 'replace', path: 'o/x', value: 1", BEFORE, "path-not-found"),
        ("op: 'move', fromPath: 'l/0', path: 'x/y'", "{l: [2], o: {a: {b: 1}}, f: 0.5}", "path-not-found lost-edit"),
        ("op: 'add', path: 'l/3', value: 1", BEFORE, "library-abort"),
        ("op: 'add', path: 'l/-1', value: 1", BEFORE, "library-abort"),
        ("op: 'move', fromPath: 'l/0', path: 'l/2'", BEFORE, "library-abort"),
        ("op: 'replace', path: '/', value: 1", BEFORE, "library-abort"),
        ("op: 'copy', fromPath: 'x', path: 'y'", BEFORE, "library-abort"),
        ("op: 'expression', path: 'l/0', value: 'nosuch'", BEFORE, "library-abort"),
        ("op: 'move', fromPath: 'f', path: 'g'", "{l: [1, 2], o: {a: {b: 1}}, g: 0.5}", "library-abort"),
        ("op: 'remove', path: 'f', value: 0.5", "{l: [1, 2], o: {a: {b: 1}}}", "library-abort"),
        ("op: 'expression', path: 'f', value: 'value * 4'", "{l: [1, 2], o: {a: {b: 1}}, f: 2.0}", "library-abort"),
    ] {
        let (arena, text) = (Bump::new(), format!("[{{file: 'a:b', {fields}}}]"));
        let list = decode(&arena, &text).unwrap();
        let mut editor = Editor::new(&arena, parse(&arena, BEFORE), ());
        let outcome = apply(&mut editor, &list.entries[0].entry);
        let found: Vec<_> = outcome.remarks.iter().map(|remark| remark.code.as_str()).collect();
        assert_eq!((&editor.root, &*found.join(" ")), (&parse(&arena, after), codes), "{fields}");
    }
}
