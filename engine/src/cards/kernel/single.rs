//! A whole graph on one board: terms by table, then the arithmetic in runs of one operator.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::Simd;

use super::arithmetic::with_fixed_op;
use super::tables::{STEP, TERMS, TermGroup};
use crate::cards::board::{Board, Place};
use crate::cards::compile::{Fold, Graph, LONGEST_NARROW_ZONE, NodeId, Plane, Root, Step, Term};
use crate::cards::language::Op;

/// Every node's value has a cell. Cells are laid out in the order in which they are written.
#[derive(Default)]
pub struct SinglePlan {
    /// The cells before a board is read: the constants are in place.
    pub blank_cells: Vec<f64>,
    lengths: Vec<(Place, usize)>,
    groups: Vec<(TermGroup, Range<usize>)>,
    others: Vec<(Term, usize)>,
    runs: Vec<Run>,
    outputs: Vec<usize>,
}

/// Steps of one operator that do not depend on each other, so that no branch or result is waited for.
struct Run {
    op: Op,
    inputs: Vec<[u32; 2]>,
    first_cell: usize,
}

impl SinglePlan {
    pub fn new(graph: &Graph, roots: &[Root]) -> Self {
        let mut plan = Self::default();
        let mut cells = vec![0; graph.nodes.len()];
        let mut grouped = BTreeMap::<usize, Vec<(NodeId, &Term)>>::new();
        let mut runs = BTreeMap::<(usize, Op), Vec<(NodeId, [NodeId; 2])>>::new();
        let source = |id: NodeId| if let Step::ToFloat(integer) = graph.nodes[id].step { integer } else { id };
        for (id, node) in graph.nodes.iter().enumerate() {
            match &node.step {
                Step::Constant(value) => cells[id] = plan.add_cell(value.get()),
                Step::Term(term) if term.fold == Fold::Count && term.tests.is_empty() => {
                    cells[id] = plan.add_cell(0.0);
                    plan.lengths.push((term.place, cells[id]));
                }
                Step::Term(term) if TermGroup::can_hold(term) => {
                    grouped.entry(term.place.index()).or_default().push((id, term))
                }
                Step::Term(term) => {
                    cells[id] = plan.add_cell(0.0);
                    plan.others.push((Term::clone(term), cells[id]));
                }
                Step::ToFloat(_) => {}
                &Step::Binary(op, a, b) => runs.entry((node.depth, op)).or_default().push((id, [source(a), source(b)])),
            }
        }
        for mut terms in grouped.into_values() {
            terms.sort_by_key(|(_, term)| term.fold != Fold::Count);
            for chunk in terms.chunks(TERMS) {
                let first = plan.blank_cells.len();
                chunk.iter().for_each(|&(id, _)| cells[id] = plan.add_cell(0.0));
                plan.blank_cells.resize(first + chunk.len().next_multiple_of(STEP), 0.0);
                let group = TermGroup::new(chunk[0].1.place, &Vec::from_iter(chunk.iter().map(|&(_, term)| term)));
                plan.groups.push((group, first..plan.blank_cells.len()));
            }
        }
        for ((_, op), steps) in runs {
            let inputs = steps.iter().map(|(_, inputs)| inputs.map(|input| cells[input] as u32)).collect();
            plan.runs.push(Run { op, inputs, first_cell: plan.blank_cells.len() });
            steps.iter().for_each(|&(id, _)| cells[id] = plan.add_cell(0.0));
        }
        plan.outputs = roots.iter().map(|root| cells[source(root.node)]).collect();
        plan
    }

    fn add_cell(&mut self, value: f64) -> usize {
        self.blank_cells.push(value);
        self.blank_cells.len() - 1
    }

    #[inline]
    pub fn prefetch(&self, board: &Board) {
        self.groups.iter().for_each(|(group, _)| group.prefetch(board));
    }

    /// Writes each root's value. `None` if the board is wide.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, board: &Board, cells: &mut [f64], out: &mut [f64]) -> Option<()> {
        for &(place, cell) in &self.lengths {
            cells[cell] = board.at(place).len() as u32 as f64;
        }
        for (group, range) in &self.groups {
            group.evaluate(simd, board, &mut cells[range.clone()])?;
        }
        for (term, cell) in &self.others {
            cells[*cell] = evaluate_term(term, board)?.into();
        }
        for run in &self.runs {
            let (known, fresh) = cells.split_at_mut(run.first_cell);
            with_fixed_op!(run.op, OP => for (cell, &[a, b]) in fresh.iter_mut().zip(&run.inputs) {
                *cell = OP.apply(known[a as usize], known[b as usize]);
            });
        }
        out.iter_mut().zip(&self.outputs).for_each(|(out, &cell)| *out = cells[cell]);
        Some(())
    }
}

/// A term that no group can hold, entity by entity.
fn evaluate_term(term: &Term, board: &Board) -> Option<i32> {
    let entities = Some(board.at(term.place)).filter(|entities| entities.len() <= LONGEST_NARROW_ZONE)?;
    let mut total = None;
    let is_wide = std::cell::Cell::new(false);
    for entity in entities {
        let read = |plane: Plane| {
            let byte = match plane.is_of_side() {
                true => plane.read_side(board, term.place.side),
                false => (!entity.is_wide()).then(|| plane.read_entity(entity)),
            };
            is_wide.set(is_wide.get() | byte.is_none());
            byte.unwrap_or_default()
        };
        if term.tests.pass(&read) {
            let value = term.fold.plane().map_or(1, |plane| read(plane).into());
            total = Some(match (term.fold, total) {
                (_, None) => value,
                (Fold::Min(_), Some(total)) => value.min(total),
                (Fold::Max(_), Some(total)) => value.max(total),
                (Fold::Count | Fold::Sum(_), Some(total)) => total + value,
            });
        }
    }
    (!is_wide.get()).then_some(total.unwrap_or(0))
}
