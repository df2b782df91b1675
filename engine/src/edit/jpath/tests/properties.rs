//! What must hold for any query on any document.

use bumpalo::Bump;
use fastrand::Rng;

use super::generate::{PUNCTUATION, document, query};
use super::json_generate::damaged;
use crate::edit::jpath::JPath;
use crate::json::{Dialect, Step, Value, parse};

fn follow<'v, 'a>(root: &'v Value<'a>, steps: &[Step<'_>]) -> Option<&'v Value<'a>> {
    steps.iter().try_fold(root, |value, step| match *step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.as_array()?.get(index),
    })
}

fn open_for_editing(value: &mut Value<'_>) {
    value.array_mut().into_iter().flat_map(|array| array.iter_mut()).for_each(open_for_editing);
    if let Some(object) = value.object_mut() {
        for key in object.view().iter().map(|member| member.key).collect::<Vec<_>>() {
            open_for_editing(object.get_mut(key).unwrap());
        }
    }
}

#[test]
fn every_path_leads_to_its_match_in_parsed_and_edited_trees() {
    let mut total = 0;
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let (arena, text, query) = (Bump::new(), document(&mut rng, 0), query(&mut rng));
        let path = JPath::compile(&query).unwrap();
        let parsed = parse(&arena, &text, Dialect::Game).unwrap().root;
        let mut edited = parsed.clone();
        open_for_editing(&mut edited);
        let [in_parsed, in_edited] = [&parsed, &edited].map(|root| {
            let matches = path.select(root).ok()?;
            let paths: Vec<_> = (0..matches.len()).map(|index| matches.steps(index)).collect();
            for (index, steps) in paths.iter().enumerate() {
                assert!(std::ptr::eq(follow(root, steps).unwrap(), matches.value(index)), "{query} on {text}");
            }
            Some(paths)
        });
        assert_eq!(in_parsed, in_edited, "{query} on {text}");
        total += in_parsed.map_or(0, |paths| paths.len());
    }
    assert!(total > 1000, "the generated queries hardly match");
}

#[test]
fn a_damaged_query_compiles_or_blames_a_part_of_itself() {
    for seed in 0..5000 {
        let mut rng = Rng::with_seed(seed);
        let sound = query(&mut rng);
        let query = damaged(&mut rng, &sound, Some(PUNCTUATION));
        if let Err(error) = JPath::compile(&query) {
            assert!(query.get(error.span.unwrap()).is_some(), "{query}");
        }
    }
}
