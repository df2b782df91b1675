//! How alike two values are, whatever has been shifted or wrapped inside them.

use twox_hash::XxHash3_64;

use crate::json::Value;

/// A value's scalars, each with the keys above it, as sorted hashes.
#[derive(PartialEq, Eq)]
pub struct Scalars(Vec<u64>);

impl Scalars {
    pub fn of(value: &Value) -> Self {
        let mut hashes = Vec::new();
        collect(value, 0, &mut hashes);
        hashes.sort_unstable();
        Self(hashes)
    }

    /// From 0 to 1: the share of their scalars that the two have in common.
    pub fn likeness(&self, other: &Self) -> f64 {
        2.0 * self.shared(other) as f64 / (self.0.len() + other.0.len()).max(1) as f64
    }

    /// From 0 to 1: the share of these scalars that `other` still has.
    pub fn kept_in(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.0.len().max(1) as f64
    }

    fn shared(&self, other: &Self) -> usize {
        let (mut left, mut right, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(left), other.0.get(right)) {
            shared += usize::from(a == b);
            left += usize::from(a <= b);
            right += usize::from(b <= a);
        }
        shared
    }
}

/// `keys` is a hash of the keys on the way to `value`. Indexes have no part in it.
fn collect(value: &Value, keys: u64, hashes: &mut Vec<u64>) {
    let hash = |bytes: &[u8]| XxHash3_64::oneshot_with_seed(keys, bytes);
    if let Some(elements) = value.as_array() {
        elements.iter().for_each(|element| collect(element, keys, hashes));
    } else if let Some(object) = value.as_object() {
        object.iter().for_each(|member| collect(&member.value, hash(member.key.as_bytes()), hashes));
    } else if let Some(number) = value.as_number() {
        hashes.push(hash(&number.to_f64().to_le_bytes()));
    } else if let Some(text) = value.as_str() {
        hashes.push(hash(text.as_bytes()));
    } else {
        hashes.push(hash(&[u8::from(matches!(value, Value::Bool(true)))]));
    }
}
