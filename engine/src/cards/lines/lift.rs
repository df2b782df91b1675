//! Lifts the lists of entities out of a line, so that an entity which was seen before need not be parsed again.
//!
//! Nearly all of a real line is decks, graveyards and played cards, which hardly change from one board to the next.
//! Each list of flat objects is replaced by a mark, a short string. The scan that finds them is naive, and proves
//! nothing. The proof comes afterwards: if the remaining skeleton is a valid board in which every mark stands for a
//! zone, and each lifted text is a valid entity, then the line was valid and meant just that. If not, the line is
//! parsed again whole.

use std::ops::Range;

use memchr::memchr;

const MARK: &[u8] = b"\"#\"";

#[derive(Default)]
pub struct LiftedLists {
    /// For each list, where the text of its mark is in the skeleton, and which of `entities` are its own.
    lists: Vec<(usize, Range<usize>)>,
    /// Where each entity is in the line.
    entities: Vec<Range<usize>>,
}

impl LiftedLists {
    /// Lifts the lists of `line`, and writes what remains to `skeleton`.
    pub fn lift(&mut self, line: &[u8], skeleton: &mut Vec<u8>) {
        self.lists.clear();
        self.entities.clear();
        skeleton.clear();
        let (mut copied, mut at) = (0, 0);
        while let Some(open) = memchr(b'[', &line[at..]).map(|found| at + found) {
            let first = self.entities.len();
            at = open + 1;
            if self.scan_list(line, &mut at).is_some() {
                skeleton.extend_from_slice(&line[copied..open]);
                self.lists.push((skeleton.len() + 1, first..self.entities.len()));
                skeleton.extend_from_slice(MARK);
                copied = at;
            }
        }
        skeleton.extend_from_slice(&line[copied..]);
    }

    /// Reads `{…},{…}]`. Even when it fails, `at` is past all that it looked at, so no byte is scanned twice.
    #[inline]
    fn scan_list(&mut self, line: &[u8], at: &mut usize) -> Option<()> {
        let eat = |at: &mut usize, byte: u8| {
            while line.get(*at) == Some(&b' ') {
                *at += 1;
            }
            (line.get(*at) == Some(&byte)).then(|| *at += 1)
        };
        loop {
            eat(at, b'{')?;
            let start = *at - 1;
            if line.get(*at) != Some(&b'}') {
                *at = memchr(b'}', &line[*at..]).map_or(line.len(), |found| *at + found);
            }
            eat(at, b'}')?;
            self.entities.push(start..*at);
            if eat(at, b',').is_none() {
                return eat(at, b']');
            }
        }
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// The entities of the list whose mark's text is at `offset` in the skeleton. No string of the user's can be there.
    pub fn at(&self, offset: usize) -> Option<&[Range<usize>]> {
        let index = self.lists.binary_search_by_key(&offset, |(mark, _)| *mark).ok()?;
        Some(&self.entities[self.lists[index].1.clone()])
    }
}
