//! Sets of variants, as sorted lists of their numbers.

/// The members of `set` that are in `other` too.
pub fn common(set: &[u32], other: &[u32]) -> Vec<u32> {
    let (few, many) = if set.len() <= other.len() { (set, other) } else { (other, set) };
    few.iter().copied().filter(|variant| many.binary_search(variant).is_ok()).collect()
}

/// The members of `set` that none of `others` has.
pub fn without<'o>(set: &[u32], others: impl IntoIterator<Item = &'o [u32]>) -> Vec<u32> {
    let mut taken: Vec<u32> = others.into_iter().flatten().copied().collect();
    taken.sort();
    let mut taken = taken.into_iter().peekable();
    let is_free = |variant: &u32| {
        while taken.next_if(|other| other < variant).is_some() {}
        taken.peek() != Some(variant)
    };
    set.iter().copied().filter(is_free).collect()
}
