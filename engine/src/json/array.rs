//! Arrays that are open for editing.

use std::iter::repeat_n;
use std::ops::{Deref, DerefMut};

use super::Value;

/// Up to this many elements, moving them all costs less than making room in front.
const SHORT: usize = 32;

/// A slice with room at both ends. An edit moves only the shorter side, so index 0 is as cheap as the end.
#[derive(Clone, Debug)]
pub struct EditedArray<'a> {
    /// Nulls, and from `start` the elements.
    slots: Vec<Value<'a>>,
    start: usize,
}

impl<'a> From<Vec<Value<'a>>> for EditedArray<'a> {
    fn from(slots: Vec<Value<'a>>) -> Self {
        Self { slots, start: 0 }
    }
}

impl<'a> Deref for EditedArray<'a> {
    type Target = [Value<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.slots[self.start..]
    }
}

impl DerefMut for EditedArray<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.slots[self.start..]
    }
}

impl<'a> EditedArray<'a> {
    pub fn insert(&mut self, index: usize, elements: &[Value<'a>]) {
        let count = elements.len();
        if !self.is_nearer_the_front(index) {
            return drop(self.slots.splice(self.start + index..self.start + index, elements.iter().cloned()));
        }
        if self.start < count {
            let room = count + self.len() / 2;
            self.slots.splice(..0, repeat_n(Value::Null, room));
            self.start += room;
        }
        self.start -= count;
        self[..index + count].rotate_left(count);
        self[index..index + count].clone_from_slice(elements);
    }

    pub fn remove(&mut self, index: usize) -> Value<'a> {
        if !self.is_nearer_the_front(index) {
            return self.slots.remove(self.start + index);
        }
        self[..=index].rotate_right(1);
        self.start += 1;
        std::mem::take(&mut self.slots[self.start - 1])
    }

    /// Asks about each index once, in order.
    pub fn retain(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        let start = std::mem::take(&mut self.start);
        let mut positions = 0_usize..;
        self.slots.retain(|_| positions.next().and_then(|at| at.checked_sub(start)).is_some_and(&mut keeps));
    }

    fn is_nearer_the_front(&self, index: usize) -> bool {
        self.len() > SHORT && index < self.len() / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_vector() {
        let names: Vec<_> = (0..1000).map(|number| number.to_string()).collect();
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut array, mut plain) = (EditedArray::from(Vec::new()), Vec::new());
            for _ in 0..400 {
                let index = if random.bool() { random.usize(..=plain.len()) } else { 0 };
                match random.u8(..100) {
                    0 => {
                        array.retain(|at| at % 7 != 3);
                        plain =
                            plain.into_iter().enumerate().filter(|(at, _)| at % 7 != 3).map(|kept| kept.1).collect();
                    }
                    1..50 if index < plain.len() => assert_eq!(array.remove(index), plain.remove(index)),
                    _ => {
                        let elements: Vec<_> =
                            (0..random.usize(..5)).map(|_| Value::Integer(&names[random.usize(..1000)])).collect();
                        array.insert(index, &elements);
                        plain.splice(index..index, elements);
                    }
                }
                assert_eq!(*array, *plain, "seed {seed}");
            }
        }
    }
}
