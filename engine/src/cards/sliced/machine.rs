//! Runs every step of a graph on a block.

use std::ops::Range;
use std::slice::Chunks;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*};

use super::bits::{Bits, TILES_IN_BLOCK};
use super::block::{Block, Blocks};
use super::fold;
use super::number::Number;
use crate::cards::compile::{Graph, NodeId, Register, Step};
use crate::cards::kernel::combine;
use crate::cards::memory::{LINE, Writer, prefetch_far};
use crate::cards::program::{Compiled, Goal, Program};
use crate::cards::results::ColumnMut;
use crate::cards::tile::{ByteLanes, LANES};

#[derive(Clone)]
#[repr(align(64))]
struct Floats([[f64; LANES]; TILES_IN_BLOCK]);

/// From this many blocks on, a batch and its answers outgrow the cache. Tests get there sooner.
const MANY_BLOCKS: usize = if cfg!(test) { 2 } else { 64 };

/// One thread's working memory for a program of expressions.
pub struct BlockMachine {
    program: Program,
    level: Level,
    registers: Registers,
    /// For each output: its register, and the part of the schedule that is left to run before it is written.
    outputs: Vec<(Register, Range<usize>)>,
}

struct Registers {
    integers: Vec<Number>,
    floats: Vec<Floats>,
    scratch: Vec<Bits>,
}

impl BlockMachine {
    pub fn new(program: &Program, level: Level) -> Self {
        let Compiled { goal: Goal::Expressions { roots, .. }, graph, schedule, .. } = &*program.0 else {
            unreachable!("no batch that serves other programs has blocks")
        };
        let mut ends = vec![0; graph.nodes.len()];
        let mut done = 0;
        schedule.iter().zip(1..).for_each(|(&id, end)| ends[id] = end);
        let outputs = roots.iter().map(|root| {
            let steps = done..ends[root.node].max(done);
            done = steps.end;
            (graph.nodes[root.node].register, steps)
        });
        Self { program: program.clone(), level, registers: Registers::new(graph), outputs: outputs.collect() }
    }

    /// Writes a block's answers to the start of each column, and meanwhile fetches the next block from memory.
    /// Both are spread among the steps, since a burst of either stalls the processor.
    pub fn run<'a>(&mut self, blocks: &Blocks, index: usize, columns: impl Iterator<Item = ColumnMut<'a>>) {
        let (Compiled { graph, schedule, .. }, block) = (&*self.program.0, blocks.block(index));
        let mut upcoming = block.following.chunks(block.following.len().div_ceil(schedule.len().max(1)).max(1));
        let mut writer = Writer::new(blocks.block_count() >= MANY_BLOCKS);
        for ((register, steps), column) in self.outputs.iter().zip(columns) {
            self.registers.run(self.level, graph, &schedule[steps.clone()], block, &mut upcoming);
            self.registers.write(self.level, *register, column, &mut writer);
        }
    }
}

impl Registers {
    fn new(graph: &Graph) -> Self {
        let (mut integers, mut floats) = (Vec::new(), Vec::new());
        for (id, node) in graph.nodes.iter().enumerate() {
            let value = graph.constant(id).unwrap_or_default();
            match node.register {
                Register::Integer(_) => integers.push(Number::constant(value as i16)),
                Register::Float(_) => floats.push(Floats([[value; LANES]; TILES_IN_BLOCK])),
            }
        }
        Self { integers, floats, scratch: vec![Bits::NONE; fold::SCRATCH] }
    }

    fn run(&mut self, level: Level, graph: &Graph, schedule: &[NodeId], block: Block, upcoming: &mut Chunks<Bits>) {
        dispatch!(level, simd => {
            for &id in schedule {
                for bits in upcoming.next().unwrap_or_default() {
                    bits.0.iter().step_by(LINE / size_of::<u64>()).for_each(|word| prefetch_far(word));
                }
                self.step(simd, graph, id, block);
            }
        });
    }

    fn write<'a>(&self, level: Level, register: Register, column: ColumnMut<'a>, writer: &mut Writer<'a>) {
        dispatch!(level, simd => match (register, column) {
            (Register::Integer(index), ColumnMut::Conditions(truths)) => {
                for (out, lanes) in truths.as_chunks_mut().0.iter_mut().zip(self.integers[index].digit(0).0) {
                    let bytes = mask8x64::from_bitmask(simd, lanes).to_vector();
                    let mut truths = [false; LANES];
                    truths.iter_mut().zip(bytes.to_array()).for_each(|(truth, byte)| *truth = byte != 0);
                    writer.write(out, &truths);
                }
            }
            (Register::Integer(index), ColumnMut::Numbers(numbers)) => {
                for (tile, out) in (0..TILES_IN_BLOCK).zip(numbers.as_chunks_mut().0) {
                    writer.write(out, &self.integers[index].floats(simd, tile));
                }
            }
            (Register::Float(index), ColumnMut::Numbers(numbers)) => {
                for (out, floats) in numbers.as_chunks_mut().0.iter_mut().zip(&self.floats[index].0) {
                    writer.write(out, floats);
                }
            }
            (Register::Float(_), ColumnMut::Conditions(_)) => unreachable!("conditions are integers"),
        });
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, graph: &Graph, id: NodeId, block: Block) {
        use Register::{Float, Integer};
        let register = |id: NodeId| graph.nodes[id].register;
        match (&graph.nodes[id].step, register(id)) {
            (Step::Term(term), Integer(out)) => {
                fold::evaluate(simd, term, block.zone(term.place), &mut self.scratch, &mut self.integers[out]);
            }
            (&Step::ToFloat(input), Float(out)) if let Integer(input) = register(input) => {
                for (tile, floats) in self.floats[out].0.iter_mut().enumerate() {
                    *floats = self.integers[input].floats(simd, tile);
                }
            }
            (&Step::Binary(op, a, b), out) => match (register(a), register(b), out) {
                (Integer(a), Integer(b), Integer(out)) => {
                    let (inputs, rest) = self.integers.split_at_mut(out);
                    rest[0].set_combined(simd, op, &inputs[a], &inputs[b]);
                }
                (Float(a), Float(b), Integer(out)) => {
                    let a = &self.floats[a];
                    let b = &self.floats[b];
                    let mut truth = Bits::NONE;
                    let mut holds = ByteLanes::ZERO;
                    for (tile, truth) in truth.0.iter_mut().enumerate() {
                        combine(op, &a.0[tile], &b.0[tile], &mut holds.0, |value| i8::from(value != 0.0));
                        *truth = holds.load(simd).simd_gt(0).to_bitmask();
                    }
                    self.integers[out].set_truth(truth.load(simd));
                }
                (Float(a), Float(b), Float(out)) => {
                    let (inputs, rest) = self.floats.split_at_mut(out);
                    for (tile, out) in rest[0].0.iter_mut().enumerate() {
                        combine(op, &inputs[a].0[tile], &inputs[b].0[tile], out, |value| value);
                    }
                }
                _ => unreachable!("both inputs are in one kind of register"),
            },
            _ => unreachable!("constants never run, and terms are integers"),
        }
    }
}
