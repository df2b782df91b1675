//! The language over text in memory. The recorded cases run end to end, in `tests/rules`.

use std::borrow::Cow;

use super::in_memory::{Routed, retag, router, variables};
use super::{Direction, PackFacts, Router};
use crate::{Diagnostic, Result};

fn target(ini: &str, path: &str) -> Option<String> {
    router(ini).unwrap().route(path).unwrap().target.map(String::from)
}

fn load(ini: &str, version: Option<[u32; 3]>, warnings: &mut Vec<Diagnostic>) -> Result<Router> {
    let defines = ["FLAG=1".to_owned()];
    let pack_facts = PackFacts { version, target_exists: &|path| path == "assets/game", defines: &defines };
    Router::for_pack(&[("rules.ini", ini)], &pack_facts, warnings)
}

#[track_caller]
fn assert_says(problem: &Diagnostic, code: &str, line: usize, words: &str) {
    assert_eq!((problem.code.as_str(), problem.location.as_ref().unwrap().line), (code, Some(line)), "{problem}");
    assert!(problem.help.is_some() && problem.to_string().contains(words), "{problem}");
}

#[track_caller]
fn warns(ini: &str, code: &str, line: usize, words: &str) {
    let mut warnings = Vec::new();
    load(ini, None, &mut warnings).unwrap();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert_says(&warnings[0], code, line, words);
}

#[track_caller]
fn refuses(ini: &str, code: &str, line: usize, words: &str) {
    let path = format!("a/{}.h", "x".repeat(40));
    let error = load(ini, None, &mut Vec::new()).and_then(|router| router.route(&path).map(drop)).unwrap_err();
    assert_says(&error.diagnostics()[0], code, line, words);
}

#[test]
fn warnings_name_the_line_and_the_near_miss() {
    warns("[a]\nSkipIff=Always", "unknown-key", 2, "`SkipIf`?");
    warns("[Varaibles]\nA=1", "unknown-key", 2, "`[Variables]`?");
    warns("[a]\n#SkipIf=Always", "unknown-key", 2, "a comment starts with");
    warns("[a]\nSkipIf=Never\n+SkipIf=NameMatch:x\n[a/b]\n+SkipIf=Never", "unknown-predicate", 3, "`NameMatches`?");
    warns("[a]\nSkipIf=IsTruthy :1", "unknown-predicate", 2, "no blank");
    warns("[a]\nSkipIf=Conjunctions:Rot,Never", "unknown-conjunction", 2, "`Root`?");
    warns("[a]\r\rSkipIf=IsTruthy:${FLAGS}", "undefined-variable", 3, "`FLAG`?");
    warns("[Variables]\nA=1\n+A=${NOWHERE}", "undefined-variable", 3, "-D");
    warns("[Variables]\nCRYSKNIFE_ENGINE_ROOT=x", "read-only-variable", 2, "cannot be set");
    warns("[Variables]\nON=1 ; why\nMEANT=\"1 ; 2\"", "inline-comment", 2, "part of the value");
    warns("[a] ; why\nSkipIf=Always", "bad-title", 1, "dropped");
    warns("; C:\\\n[a]", "continued-line", 1, "joined");
    warns("SkipIf=Always", "ignored-line", 1, "no section");
    warns("[a]\nSkipIf Always", "ignored-line", 2, "Key=Value");
    warns("\n[Dependencies]\nOther=", "ignored-section", 2, "modinfo.json");
}

#[test]
fn errors_name_the_line() {
    refuses("[Variables]\nA=${B}\nB=x\n+B=${A}", "variable-cycle", 4, "A -> B -> A");
    refuses("[a]\nSkipIf=NewerThan:1.20", "unknown-version", 2, "--game-version");
    refuses("[a]\nSkipIf=Never\n+SkipIf=NameMatches:*.h", "bad-regex", 3, "not a wildcard");
    refuses("[a]\nRemapIf=Never", "missing-remap-target", 2, "RemapTarget=");
    for outside in ["..", "b/../../c", "/etc", "C:\\Games", "c:x", "\\\\host\\share", "b/../C:/x"] {
        refuses(&format!("[a]\nRemapIf=Always\nRemapTarget={outside}"), "target-outside-root", 3, "outside the output");
    }
}

#[test]
fn limits_refuse_what_would_run_away() {
    let doubling: String = (1..40).map(|n| format!("V{n}=${{V{0}}}${{V{0}}}\n", n - 1)).collect();
    refuses(&format!("[Variables]\nV0=x\n{doubling}"), "limit", 23, "1 MiB");
    let chain: String = (0..300).map(|n| format!("V{n}=${{V{}}}\n", n + 1)).collect();
    refuses(&format!("[Variables]\n{chain}"), "limit", 257, "256 deep");
    refuses("[a]\nSkipIf=NameMatches:\\w{9999}", "limit", 2, "compiles to");
    refuses("[a]\nSkipIf=NameMatches:^(x+)+\\1(?=y)", "limit", 2, "steps");
    let copies = "SkipIf=${A}\n".repeat(200);
    refuses(&format!("[Variables]\nA={}\n[a]\n{copies}", "x".repeat(1 << 20)), "limit", 128, "128 MiB");
}

#[test]
fn a_bad_value_that_is_not_reached_is_no_error() {
    assert_eq!(target("[a]\nSkipIf=NameMatches:(,NewerThan:5,IsTruthy:1|x>y", "a/b"), None);
    assert_eq!(target("[a]\nSkipIf=NameMatches:b|(", "a/b"), None);
}

#[test]
fn a_decision_names_the_line_that_held_even_after_a_removal() {
    let ini = "[a]\nSkipIf=NameMatches:old|x\n+SkipIf=NameMatches:y\n+SkipIf=NameMatches:z\n[a/b]\n-SkipIf=old|";
    let router = router(ini).unwrap();
    for (path, line) in [("a/b/x", 2), ("a/b/y", 3), ("a/b/z", 4)] {
        let decision = router.route(path).unwrap().decided_by.unwrap();
        assert_eq!((&*decision.section, decision.rule, decision.location.line), ("a", "SkipIf", Some(line)));
    }
    assert!(matches!(router.route("a/b/old"), Ok(Routed { target: Some(Cow::Borrowed("a/b/old")), decided_by: None })));
}

#[test]
fn a_pack_is_asked_about_normalised_paths_and_lists_its_scopes() {
    let ini = "[a|b/c]\nSkipIf=Conjunction,TargetExists:.\\assets\\x\\..\\game\\,IsTruthy:${FLAG}";
    let router = load(ini, None, &mut Vec::new()).unwrap();
    assert_eq!(router.route("a/f").unwrap().target, None);
    let scopes: Vec<_> = router.scopes().map(|(path, place)| format!("{path} {place}")).collect();
    assert_eq!(scopes, ["a rules.ini:1:2", "b/c rules.ini:1:4"]);
    assert_eq!(router.route("z/CrysknifeLocal.ini").unwrap().target, None);
}

#[test]
fn an_empty_dry_run_switch_is_off() {
    assert_eq!(target("[Variables]\nCRYSKNIFE_DRY_RUN=", "a/b/c").unwrap(), "a/b/c");
    assert_eq!(variables("[Variables]\nCRYSKNIFE_DRY_RUN=").unwrap()["CRYSKNIFE_DRY_RUN"], "");
}

#[test]
fn folders_that_are_left_alone_hold_no_file_that_a_rule_touches() {
    const RULES: [&str; 7] = [
        "SkipIf=Always",
        "SkipIf=Never",
        "+SkipIf=NameMatches:a",
        "!SkipIf",
        "FlattenIf=IsTruthy:1",
        "FlattenIf=",
        "RemapIf=NameMatches:b\nRemapTarget=moved",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let path = |random: &mut fastrand::Rng| {
        (0..random.usize(1..4)).map(|_| ["a", "b", "c"][random.usize(..3)]).collect::<Vec<_>>().join("/")
    };
    let mut left_alone = 0;
    for _ in 0..60 {
        let ini: String = (0..4).map(|_| format!("[{}]\n{}\n", path(&mut random), RULES[random.usize(..7)])).collect();
        let router = router(&ini).unwrap();
        for _ in 0..30 {
            let folder = path(&mut random);
            let file = format!("{folder}/{}", path(&mut random));
            if router.leaves_alone(&folder) {
                left_alone += 1;
                assert_eq!(router.route(&file).unwrap().target.as_deref(), Some(&*file), "{ini}");
            }
        }
    }
    assert!((600..1700).contains(&left_alone), "{left_alone}");
    assert!(router("").unwrap().leaves_alone("") && !router("[a/b]\nSkipIf=Always").unwrap().leaves_alone(""));
}

#[test]
fn two_matchers_may_share_a_capture_and_look_around() {
    let ini = "[Variables]\nCRYSKNIFE_COMMENT_TAG_BEGIN_RE=<(?<Capture0>\\w+)\n\
        CRYSKNIFE_COMMENT_TAG_END_RE=(?<!-)>(?<Capture0>\\w+)";
    let packed = retag(ini, Direction::Pack, "// Mill<ann\nx\n// Mill>bob\n").unwrap();
    assert_eq!(packed, "// @MillTagBegin()\n@MillTagCapture0(ann)\n\nx\n// @MillTagEnd()\n@MillTagCapture0(bob)\n\n");
}

#[test]
fn unpacking_undoes_packing() {
    const LINES: [&str; 6] =
        ["é();\n", "\n", "x(); // Mill (why)\n", "  // Mill a: Begin\n", "// Mill: End\n", "// Mill- old\n"];
    let mut random = fastrand::Rng::with_seed(5);
    let code: String = (0..400).map(|_| LINES[random.usize(..LINES.len())]).collect();
    let packed = retag("", Direction::Pack, &code).unwrap();
    assert!(packed.contains("@MillTagBegin( a)") && packed.contains("@MillTag( (why))"));
    assert_eq!(retag("", Direction::Unpack, &packed).unwrap(), code);
}

#[test]
fn scrambled_text_is_routed_or_refused_with_a_place() {
    const PIECES: &str = "[a]\n [a/é|Global]\n [Variables]\n \n \n \r \\ + - ! = , | / .. é a \" ${ ${A} } A= \
        ( ) @Predicate( SkipIf= RemapIf=Always\n FlattenIf=Always\n RemapTarget= \
        NameMatches: IsTruthy: NewerThan: Conjunction > .patch";
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let mut scramble = |count| (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let (ini, path) = (format!("[a]\n{}", scramble(30)), format!("a/{}", scramble(2)));
        if let Err(error) = router(&ini).and_then(|router| router.route(&path).map(drop)) {
            assert!(error.diagnostics().iter().all(|problem| problem.location.is_some() && problem.help.is_some()));
        }
    }
}
