//! The registers of a graph, and the steps that fill them.

use fearless_simd::Simd;

use super::arithmetic::{Integers, combine, combine_integers};
use super::fold;
use crate::cards::board::Zone;
use crate::cards::compile::{Graph, LONGEST_NARROW_ZONE, NodeId, Register, Root, Step};
use crate::cards::memory::prefetch;
use crate::cards::tile::{ByteLanes, LANES, Tile, ZoneView};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Floats([f64; LANES]);

/// A node's value in each lane.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Integers(&'a [i16; LANES]),
    Floats(&'a [f64; LANES]),
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn get(self, lane: usize) -> f64 {
        match self {
            Self::Integers(values) => values[lane].into(),
            Self::Floats(values) => values[lane],
        }
    }

    /// Converts the first lanes into `out`.
    #[inline(always)]
    pub fn store<T>(self, out: &mut [T], integer: impl Fn(i16) -> T, float: impl Fn(f64) -> T) {
        match self {
            Self::Integers(values) => out.iter_mut().zip(values).for_each(|(out, &value)| *out = integer(value)),
            Self::Floats(values) => out.iter_mut().zip(values).for_each(|(out, &value)| *out = float(value)),
        }
    }
}

/// One thread's working memory for a graph.
pub struct Machine {
    integers: Vec<Integers>,
    floats: Vec<Floats>,
    scratch: Vec<ByteLanes>,
    /// When each node last ran, by `clock`.
    ran_at: Vec<u64>,
    clock: u64,
    /// When the current tile began. Nodes that do not read `self` hold from then on.
    tile_began: u64,
}

impl Machine {
    pub fn new(graph: &Graph) -> Self {
        let mut integers = vec![Integers([0; LANES]); graph.integer_registers];
        let mut floats = vec![Floats([0.0; LANES]); graph.float_registers];
        for (id, node) in graph.nodes.iter().enumerate() {
            match (graph.constant(id), node.register) {
                (Some(value), Register::Integer(index)) => integers[index].0.fill(value as i16),
                (Some(value), Register::Float(index)) => floats[index].0.fill(value),
                (None, _) => {}
            }
        }
        let scratch = vec![ByteLanes::ZERO; LONGEST_NARROW_ZONE];
        Self { integers, floats, scratch, ran_at: vec![0; graph.nodes.len()], clock: 0, tile_began: 0 }
    }

    /// Forgets every value.
    pub fn begin_tile(&mut self) {
        self.clock += 1;
        self.tile_began = self.clock;
    }

    /// Forgets the values that depend on `self`.
    pub fn begin_acting(&mut self) {
        self.clock += 1;
    }

    /// Runs the steps of `root` that have not run yet. `acting` stands in for the tile's own `self`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        root: &Root,
        tile: &Tile,
        acting: Option<&ZoneView>,
    ) -> Lanes<'_> {
        if !root.steps.is_empty() && !self.has_run(graph, root.node) {
            self.run_steps(simd, graph, &root.steps, tile, acting, None);
        }
        self.lanes(graph, root.node)
    }

    /// Runs every step, and meanwhile fetches the next tile from memory.
    #[inline(always)]
    pub fn run_all<S: Simd>(&mut self, simd: S, graph: &Graph, schedule: &[NodeId], tile: &Tile) {
        self.run_steps(simd, graph, schedule, tile, None, Some(tile.following));
    }

    /// The value of a node that has run.
    #[inline(always)]
    pub fn lanes(&self, graph: &Graph, node: NodeId) -> Lanes<'_> {
        match graph.nodes[node].register {
            Register::Integer(index) => Lanes::Integers(&self.integers[index].0),
            Register::Float(index) => Lanes::Floats(&self.floats[index].0),
        }
    }

    #[inline(always)]
    fn has_run(&self, graph: &Graph, node: NodeId) -> bool {
        self.ran_at[node] >= if graph.nodes[node].reads_acting { self.clock } else { self.tile_began }
    }

    /// Out of line, so that the kernels exist once for each SIMD level. With `upcoming`, every step runs.
    #[inline(never)]
    fn run_steps<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        steps: &[NodeId],
        tile: &Tile,
        acting: Option<&ZoneView>,
        upcoming: Option<&[ByteLanes]>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let runs_all = upcoming.is_some();
                let upcoming = upcoming.unwrap_or_default();
                // Spread evenly, since a burst of prefetches stalls as loads would.
                let mut upcoming = upcoming.chunks(upcoming.len().div_ceil(steps.len().max(1)).max(1));
                for &id in steps {
                    upcoming.next().into_iter().flatten().for_each(|lanes| prefetch(lanes));
                    if !runs_all {
                        if self.has_run(graph, id) {
                            continue;
                        }
                        self.ran_at[id] = self.clock;
                    }
                    self.step(simd, graph, id, tile, acting);
                }
            },
        );
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, graph: &Graph, id: NodeId, tile: &Tile, acting: Option<&ZoneView>) {
        use Register::{Float, Integer};
        let register = |id: NodeId| graph.nodes[id].register;
        match (&graph.nodes[id].step, register(id)) {
            (Step::Term(term), Integer(out)) => {
                let zone = match acting {
                    Some(zone) if term.place.zone == Zone::Acting => *zone,
                    _ => tile.zone(term.place),
                };
                fold::evaluate(simd, term, &zone, &mut self.scratch, &mut self.integers[out]);
            }
            (&Step::ToFloat(input), Float(out)) if let Integer(input) = register(input) => {
                Lanes::Integers(&self.integers[input].0).store(&mut self.floats[out].0, f64::from, |value| value);
            }
            (&Step::Binary(op, a, b), out) => match (register(a), register(b), out) {
                (Integer(a), Integer(b), Integer(out)) => {
                    let (inputs, rest) = self.integers.split_at_mut(out);
                    combine_integers(op, &inputs[a].0, &inputs[b].0, &mut rest[0].0);
                }
                (Float(a), Float(b), Integer(out)) => {
                    let (a, b) = (&self.floats[a].0, &self.floats[b].0);
                    combine(op, a, b, &mut self.integers[out].0, |value| i16::from(value != 0.0));
                }
                (Float(a), Float(b), Float(out)) => {
                    let (inputs, rest) = self.floats.split_at_mut(out);
                    combine(op, &inputs[a].0, &inputs[b].0, &mut rest[0].0, |value| value);
                }
                _ => unreachable!("both inputs are in one kind of register"),
            },
            _ => unreachable!("constants never run, and terms are integers"),
        }
    }
}
