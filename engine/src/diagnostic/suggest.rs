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
    let letters = letter_set(&wrong);
    // Each letter that only one of two names has takes an edit, which rules most candidates out cheaply.
    let may_be_near =
        |other: u64| (letters & !other).count_ones().max((other & !letters).count_ones()) as usize <= allowed;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= allowed && may_be_near(letter_set(candidate)))
        .map(|candidate| (distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

fn letter_set(name: &str) -> u64 {
    name.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}

fn distance(a: &str, b: &str) -> usize {
    let shared_start = a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count());
    strsim::osa_distance(&a[shared_start..], &b[shared_start..])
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
