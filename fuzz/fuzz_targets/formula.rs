//! The input is a formula of the patch libraries. One that compiles can be worked out, and brackets change nothing.
#![no_main]

use packmill::internals::edit::library::{CONFIG_TRUTH, Formula};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let result = |text: &str| {
        let formula = Formula::compile(text, |name| (name.len() == 1).then_some(3.0))?;
        formula.evaluate(0.5, CONFIG_TRUTH).map(f32::to_bits)
    };
    match (result(text), result(&format!("({text})"))) {
        (Ok(bare), Ok(bracketed)) => assert_eq!(bare, bracketed),
        (Err(error), _) | (_, Err(error)) => assert!(!error.message().is_empty() && !error.help([]).is_empty()),
    }
});
