//! All of a program's arithmetic as one graph, in which equal parts are the same node.

use ahash::AHashMap;

use super::term::{Fold, Term};
use crate::cards::board::Zone;
use crate::cards::language::{Literal, Op};

/// The longest zone that narrow lanes hold: counts fit a signed byte, and sums of bytes fit 16 bits.
pub const LONGEST_NARROW_ZONE: usize = i8::MAX as usize;

/// An index into [`Graph::nodes`]. A node's inputs come before it.
pub type NodeId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Constant(Literal),
    Term(Box<Term>),
    ToFloat(NodeId),
    /// Both inputs are in the same kind of register. `>` and `>=` do not occur.
    Binary(Op, NodeId, NodeId),
}

/// Where a node's value is kept for the boards of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// 16-bit lanes, for values that are proved to fit.
    Integer(usize),
    Float(usize),
}

#[derive(Debug)]
pub struct Node {
    pub step: Step,
    pub register: Register,
    /// Whether it depends on `self`.
    pub reads_acting: bool,
    /// The longest chain of steps that it waits for.
    pub depth: usize,
    /// The least and greatest value of an integer node.
    bounds: Option<[i32; 2]>,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub integer_registers: usize,
    pub float_registers: usize,
}

/// A value, and the nodes to run for it in order.
#[derive(Debug)]
pub struct Root {
    pub node: NodeId,
    pub steps: Vec<NodeId>,
}

#[derive(Default)]
pub struct GraphBuilder {
    pub graph: Graph,
    known: AHashMap<Step, NodeId>,
    /// The nodes asked for since the last root.
    touched: Vec<NodeId>,
}

impl GraphBuilder {
    pub fn root(&mut self, node: NodeId) -> Root {
        let mut steps = std::mem::take(&mut self.touched);
        steps.retain(|&step| self.as_constant(step).is_none());
        steps.sort_unstable();
        steps.dedup();
        Root { node, steps }
    }

    pub fn constant(&mut self, value: f64) -> NodeId {
        let whole = value as i16;
        self.add(Step::Constant(Literal::new(value)), (f64::from(whole) == value).then_some([whole.into(); 2]))
    }

    pub fn term(&mut self, term: Term) -> NodeId {
        let most = if term.place.zone.is_single() { 1 } else { LONGEST_NARROW_ZONE as i32 };
        let byte = [i8::MIN, i8::MAX].map(i32::from);
        let bounds = match term.fold {
            Fold::Count => [0, most],
            Fold::Sum(_) => byte.map(|bound| bound * most),
            Fold::Min(_) | Fold::Max(_) => byte,
        };
        self.add(Step::Term(Box::new(term)), Some(bounds))
    }

    pub fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => return self.constant(op.apply(a, b)),
            (Op::Add, Some(0.0), _) | (Op::Multiply, Some(1.0), _) => return b,
            (Op::Add | Op::Subtract, _, Some(0.0)) | (Op::Multiply, _, Some(1.0)) => return a,
            (Op::Greater, ..) => return self.binary(Op::Less, b, a),
            (Op::AtLeast, ..) => return self.binary(Op::AtMost, b, a),
            _ => {}
        }
        let (a, b) = if matches!(op, Op::And | Op::Or) { (self.truth(a), self.truth(b)) } else { (a, b) };
        let exact = self.bounds(a).zip(self.bounds(b)).and_then(|(a, b)| integer_bounds(op, a, b));
        let (a, b) = if exact.is_some() { (a, b) } else { (self.float(a), self.float(b)) };
        self.add(Step::Binary(op, a, b), exact.or(op.is_condition().then_some([0, 1])))
    }

    /// 1 where the node is not 0, else 0.
    pub fn truth(&mut self, node: NodeId) -> NodeId {
        if let Some([0..=1, 0..=1]) = self.bounds(node) {
            return node;
        }
        let zero = self.constant(0.0);
        self.binary(Op::Unequal, node, zero)
    }

    fn float(&mut self, node: NodeId) -> NodeId {
        if self.bounds(node).is_some() { self.add(Step::ToFloat(node), None) } else { node }
    }

    fn bounds(&self, node: NodeId) -> Option<[i32; 2]> {
        self.graph.nodes[node].bounds
    }

    fn as_constant(&self, node: NodeId) -> Option<f64> {
        self.graph.constant(node)
    }

    fn add(&mut self, step: Step, bounds: Option<[i32; 2]>) -> NodeId {
        let graph = &mut self.graph;
        let node = *self.known.entry(step).or_insert_with_key(|step| graph.push(step.clone(), bounds));
        self.touched.push(node);
        node
    }
}

impl Graph {
    /// The node's value, if it is the same on every board.
    pub fn constant(&self, node: NodeId) -> Option<f64> {
        match self.nodes[node].step {
            Step::Constant(value) => Some(value.get()),
            Step::ToFloat(integer) => self.constant(integer),
            _ => None,
        }
    }

    /// Every step, ordered so that one zone is finished before the next and like follows like: the planes stay in
    /// the nearest cache, and the branches are easy to predict.
    pub fn schedule(&self) -> Vec<NodeId> {
        let mut steps = Vec::from_iter((0..self.nodes.len()).filter(|&id| self.constant(id).is_none()));
        steps.sort_by_key(|&id| match &self.nodes[id].step {
            Step::Term(term) => {
                (0, term.place.index(), term.tests.compounds.len(), term.tests.bytes.len(), Some(term.fold))
            }
            Step::Binary(op, ..) => (self.nodes[id].depth, *op as usize + 1, 0, 0, None),
            _ => (self.nodes[id].depth, 0, 0, 0, None),
        });
        steps
    }

    fn push(&mut self, step: Step, bounds: Option<[i32; 2]>) -> NodeId {
        let after = |a: NodeId, b: NodeId| {
            let (a, b) = (&self.nodes[a], &self.nodes[b]);
            (a.reads_acting || b.reads_acting, 1 + a.depth.max(b.depth))
        };
        let (reads_acting, depth) = match step {
            Step::Constant(_) => (false, 0),
            Step::Term(ref term) => (term.place.zone == Zone::Acting, 0),
            Step::ToFloat(a) => after(a, a),
            Step::Binary(_, a, b) => after(a, b),
        };
        let take = |count: &mut usize| std::mem::replace(count, *count + 1);
        let register = match bounds {
            Some(_) => Register::Integer(take(&mut self.integer_registers)),
            None => Register::Float(take(&mut self.float_registers)),
        };
        self.nodes.push(Node { step, register, reads_acting, depth, bounds });
        self.nodes.len() - 1
    }
}

/// The bounds of the result, if 16-bit lanes can compute it.
fn integer_bounds(op: Op, a: [i32; 2], b: [i32; 2]) -> Option<[i32; 2]> {
    let bounds = match op {
        Op::Add => [a[0] + b[0], a[1] + b[1]],
        Op::Subtract => [a[0] - b[1], a[1] - b[0]],
        Op::Multiply => {
            let corners = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
            [corners.into_iter().min()?, corners.into_iter().max()?]
        }
        Op::Divide => return None,
        _ => [0, 1],
    };
    bounds.iter().all(|&bound| i16::try_from(bound).is_ok()).then_some(bounds)
}
