//! The tests that do not depend on a file's name.

use super::context::Facts;
use super::origin::{Origin, quoted};
use crate::Result;
use crate::diagnostic::Code;

/// Two-character operators come first, so that `>=` is not read as `>`.
const OPERATORS: [&str; 6] = ["==", "!=", ">=", "<=", ">", "<"];

pub fn is_truthy(value: &str, origin: &Origin) -> Result<bool> {
    let comparison = value.match_indices(['=', '!', '>', '<']).find_map(|(at, _)| {
        let operator = OPERATORS.into_iter().find(|operator| value[at..].starts_with(operator))?;
        Some((&value[..at], operator, &value[at + operator.len()..]))
    });
    let Some((left, operator, right)) = comparison else {
        let is_on = || starts_with_word(value, "t") || starts_with_word(value, "on");
        return Ok(value.trim().parse::<i32>().map_or_else(|_| is_on(), |number| number > 0));
    };
    let integer = |side: &str| {
        side.trim().parse::<i32>().map_err(|_| {
            let message = format!("cannot compare {}: {} is not an integer", quoted(value), quoted(side.trim()));
            origin.error_at(
                value,
                Code::BadComparison,
                message,
                "compare text with `==` or `!=`, versions with `NewerThan`",
            )
        })
    };
    Ok(match operator {
        "==" => left.to_lowercase() == right.to_lowercase(),
        "!=" => left.to_lowercase() != right.to_lowercase(),
        ">=" => integer(left)? >= integer(right)?,
        "<=" => integer(left)? <= integer(right)?,
        ">" => integer(left)? > integer(right)?,
        _ => integer(left)? < integer(right)?,
    })
}

/// `NewerThan`, which despite its name includes the version itself.
pub fn is_at_least(value: &str, origin: &Origin, facts: &Facts) -> Result<bool> {
    let parts: Option<Vec<u32>> = value.split('.').map(|part| part.trim().parse().ok()).collect();
    let wanted = match parts.as_deref() {
        Some(&[major, minor]) => [major, minor, 0],
        Some(&[major, minor, patch]) => [major, minor, patch],
        _ => {
            let message = format!("{} is not a version", quoted(value));
            return Err(origin.error_at(
                value,
                Code::BadVersion,
                message,
                "write two or three numbers: `5.3` or `5.3.2`",
            ));
        }
    };
    let unknown = || {
        let message = "`NewerThan` has nothing to compare with: the version is unknown";
        origin.error_at(value, Code::UnknownVersion, message, facts.version_help)
    };
    Ok(facts.version.ok_or_else(unknown)? >= wanted)
}

/// Ignores case.
pub fn starts_with_word(text: &str, word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}
