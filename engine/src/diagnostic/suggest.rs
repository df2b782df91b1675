//! Finds the name that was probably meant.

/// Longer names are not typed by hand, and comparing them costs their length squared.
const LONGEST_NAME: usize = 200;

/// The first of the candidates nearest to `wrong`, ignoring case, if it is near enough to be a slip.
pub(crate) fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let wrong = wrong.to_lowercase();
    let allowed = (wrong.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn names_a_slip_but_not_a_stranger() {
        assert_eq!(nearest("Dificulty", ["tempo", "difficulty"]), Some("difficulty"));
        assert_eq!(nearest("colour", ["tempo", "difficulty"]), None);
    }
}
