//! Follows a query's matches while the earlier ones insert and delete array elements.
//!
//! The matches form a trie. Each array in it keeps the displacement of its matched elements in a Fenwick tree, so a
//! shift costs a logarithm however many matches still wait.

use ahash::AHashMap;

use crate::edit::editor::Shift;
use crate::edit::pointer::{self, Pointer};
use crate::json::Step;

type NodeId = usize;
const ROOT: NodeId = 0;

pub struct Waiting<'a> {
    nodes: Vec<Node<'a>>,
    children: AHashMap<(NodeId, Step<'a>), NodeId>,
    /// For each match: its node, and whether an earlier match has it too.
    matches: Vec<(NodeId, bool)>,
}

struct Node<'a> {
    parent: NodeId,
    step: Step<'a>,
    /// Its place in its parent's `elements`.
    rank: usize,
    matched: bool,
    gone: bool,
    elements: Elements,
}

impl<'a> Node<'a> {
    fn new(parent: NodeId, step: Step<'a>) -> Self {
        Self { parent, step, rank: 0, matched: false, gone: false, elements: Elements::default() }
    }
}

/// The elements of one array that hold matches, by original index. Shifts never reorder them.
#[derive(Default)]
struct Elements {
    original: Vec<(usize, NodeId)>,
    displacement: Vec<isize>,
}

impl Elements {
    fn index(&self, rank: usize) -> usize {
        let spans = std::iter::successors(Some(rank + 1), |&at| Some(at & (at - 1)).filter(|&next| next > 0));
        self.original[rank].0.saturating_add_signed(spans.map(|at| self.displacement[at - 1]).sum())
    }

    /// How many elements now stand before `index`.
    fn count_before(&self, index: usize) -> usize {
        let mut low = 0;
        let mut high = self.original.len();
        while low < high {
            let middle = low.midpoint(high);
            if self.index(middle) < index { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Deleted elements keep their index, and always come before the live one that took it over.
    fn at(&self, index: usize) -> Option<NodeId> {
        let rank = self.count_before(index + 1).checked_sub(1)?;
        (self.index(rank) == index).then(|| self.original[rank].1)
    }

    fn displace_from(&mut self, index: usize, by: isize) {
        let mut at = self.count_before(index) + 1;
        while let Some(span) = self.displacement.get_mut(at - 1) {
            *span += by;
            at += at & at.wrapping_neg();
        }
    }
}

impl<'a> Waiting<'a> {
    pub fn new(matches: &[Vec<Step<'a>>]) -> Self {
        let mut waiting =
            Self { nodes: vec![Node::new(ROOT, Step::Key(""))], children: AHashMap::new(), matches: Vec::new() };
        for steps in matches {
            let node = steps.iter().fold(ROOT, |parent, &step| waiting.child(parent, step));
            waiting.matches.push((node, std::mem::replace(&mut waiting.nodes[node].matched, true)));
        }
        for array in 0..waiting.nodes.len() {
            let mut original = std::mem::take(&mut waiting.nodes[array].elements.original);
            original.sort_unstable();
            original.iter().enumerate().for_each(|(rank, &(_, node))| waiting.nodes[node].rank = rank);
            waiting.nodes[array].elements = Elements { displacement: vec![0; original.len()], original };
        }
        waiting
    }

    fn child(&mut self, parent: NodeId, step: Step<'a>) -> NodeId {
        *self.children.entry((parent, step)).or_insert_with(|| {
            let node = self.nodes.len();
            self.nodes.push(Node::new(parent, step));
            if let Step::Index(index) = step {
                self.nodes[parent].elements.original.push((index, node));
            }
            node
        })
    }

    pub fn is_repeat(&self, number: usize) -> bool {
        self.matches[number].1
    }

    /// Where a match is now, or `None` if it was deleted with an element.
    pub fn current(&self, number: usize) -> Option<Vec<Step<'a>>> {
        let mut steps = Vec::new();
        let mut at = self.matches[number].0;
        while at != ROOT {
            let node = Some(&self.nodes[at]).filter(|node| !node.gone)?;
            steps.push(match node.step {
                Step::Index(_) => Step::Index(self.nodes[node.parent].elements.index(node.rank)),
                key => key,
            });
            at = node.parent;
        }
        steps.reverse();
        Some(steps)
    }

    pub fn shift(&mut self, shift: Shift<'_, 'a>) {
        let (Shift::Inserted { array, .. } | Shift::Removed { array, .. }) = shift;
        let Some(array) = self.find(array) else { return };
        match shift {
            Shift::Inserted { index, count, .. } => {
                self.nodes[array].elements.displace_from(index, count.cast_signed())
            }
            Shift::Removed { index, .. } => {
                if let Some(node) = self.nodes[array].elements.at(index) {
                    self.nodes[node].gone = true;
                }
                self.nodes[array].elements.displace_from(index + 1, -1);
            }
        }
    }

    fn find(&self, pointer: Pointer<'_, 'a>) -> Option<NodeId> {
        pointer.iter().try_fold(ROOT, |parent, &piece| match self.children.get(&(parent, Step::Key(piece))) {
            Some(&member) => Some(member),
            None => self.nodes[parent].elements.at(pointer::index(piece)?).filter(|&node| !self.nodes[node].gone),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shift_plainly(steps: &mut Option<Vec<usize>>, array: &[usize], index: usize, inserted: Option<usize>) {
        let Some(inside) = steps.as_mut().filter(|steps| steps.len() > array.len() && steps.starts_with(array)) else {
            return;
        };
        let position = &mut inside[array.len()];
        match inserted {
            Some(count) if *position >= index => *position += count,
            None if *position > index => *position -= 1,
            None if *position == index => *steps = None,
            _ => {}
        }
    }

    #[test]
    fn agrees_with_updating_every_match_each_time() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut indexes = |length: std::ops::Range<usize>| {
                (0..random.usize(length)).map(|_| random.usize(..5)).collect::<Vec<_>>()
            };
            let mut plain: Vec<_> = (0..12).map(|_| Some(indexes(0..4))).collect();
            let as_steps = |path: &Vec<usize>| path.iter().map(|&index| Step::Index(index)).collect::<Vec<_>>();
            let mut waiting = Waiting::new(&plain.iter().flatten().map(as_steps).collect::<Vec<_>>());
            for _ in 0..20 {
                let (array, choice) = (indexes(0..3), indexes(2..3));
                let (index, inserted) = (choice[0], choice[1].checked_sub(2));
                let pieces: Vec<_> = array.iter().map(|&index| ["0", "1", "2", "3", "4"][index]).collect();
                waiting.shift(match inserted {
                    Some(count) => Shift::Inserted { array: &pieces, index, count },
                    None => Shift::Removed { array: &pieces, index },
                });
                for (number, steps) in plain.iter_mut().enumerate() {
                    shift_plainly(steps, &array, index, inserted);
                    assert_eq!(waiting.current(number), steps.as_ref().map(as_steps), "seed {seed}");
                }
            }
        }
    }
}
