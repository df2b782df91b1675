//! Runs every step of a graph on a block.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*};

use super::bits::{BOARDS_IN_BLOCK, Bits, TILES_IN_BLOCK};
use super::block::Block;
use super::fold::{self, Scratch};
use super::number::Number;
use crate::cards::batch::tile::{ByteLanes, LANES};
use crate::cards::compile::{Graph, LONGEST_NARROW_ZONE, NodeId, Register, Step};
use crate::cards::kernel::combine;
use crate::cards::prefetch::{LINE, prefetch};
use crate::cards::program::{Compiled, Goal, Program};
use crate::cards::results::ColumnMut;

#[derive(Clone)]
#[repr(align(64))]
struct Floats([[f64; LANES]; TILES_IN_BLOCK]);

/// One thread's working memory for a program of expressions.
pub struct BlockMachine {
    program: Program,
    level: Level,
    registers: Registers,
}

struct Registers {
    integers: Vec<Number>,
    floats: Vec<Floats>,
    scratch: Box<Scratch>,
}

impl BlockMachine {
    pub fn new(program: &Program, level: Level) -> Self {
        Self { program: program.clone(), level, registers: Registers::new(&program.0.graph) }
    }

    /// Writes the block's answers to the start of each column, and meanwhile fetches the next block from memory.
    pub fn run<'a>(&mut self, block: Block, columns: impl Iterator<Item = ColumnMut<'a>>) {
        let Compiled { goal: Goal::Expressions { roots, .. }, graph, schedule, .. } = &*self.program.0 else {
            unreachable!("no batch that serves other programs has blocks")
        };
        self.registers.run(self.level, graph, schedule, block);
        for (root, column) in roots.iter().zip(columns) {
            self.registers.write(self.level, graph.nodes[root.node].register, column);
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
        Self { integers, floats, scratch: Box::new([[Bits::NONE; LONGEST_NARROW_ZONE]; _]) }
    }

    fn run(&mut self, level: Level, graph: &Graph, schedule: &[NodeId], block: Block) {
        dispatch!(level, simd => {
            // Spread evenly, since a burst of prefetches stalls as loads would.
            let mut upcoming = block.following.chunks(block.following.len().div_ceil(schedule.len().max(1)).max(1));
            for &id in schedule {
                upcoming.next().into_iter().flatten().for_each(|bits| prefetch(bits));
                self.step(simd, graph, id, block);
            }
        });
    }

    fn write(&self, level: Level, register: Register, column: ColumnMut) {
        dispatch!(level, simd => match (register, column) {
            (Register::Integer(index), ColumnMut::Conditions(truths)) => {
                for (tile, out) in tiles_of(truths) {
                    let bytes = mask8x64::from_bitmask(simd, self.integers[index].digit(0).0[tile]).to_vector();
                    out.iter_mut().zip(bytes.to_array()).for_each(|(out, byte)| *out = byte != 0);
                }
            }
            (Register::Integer(index), ColumnMut::Numbers(numbers)) => {
                for (tile, out) in tiles_of(numbers) {
                    self.integers[index].write_floats(simd, tile, out);
                }
            }
            (Register::Float(index), ColumnMut::Numbers(numbers)) => {
                tiles_of(numbers).for_each(|(tile, out)| *out = self.floats[index].0[tile]);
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
                for (tile, out) in self.floats[out].0.iter_mut().enumerate() {
                    self.integers[input].write_floats(simd, tile, out);
                }
            }
            (&Step::Binary(op, a, b), out) => match (register(a), register(b), out) {
                (Integer(a), Integer(b), Integer(out)) => {
                    let (inputs, rest) = self.integers.split_at_mut(out);
                    rest[0].set_combined(simd, op, &inputs[a], &inputs[b]);
                }
                (Float(a), Float(b), Integer(out)) => {
                    let (a, b, mut truth, mut holds) = (&self.floats[a], &self.floats[b], Bits::NONE, ByteLanes::ZERO);
                    for (tile, truth) in truth.0.iter_mut().enumerate() {
                        combine(op, &a.0[tile], &b.0[tile], &mut holds.0, |value| i8::from(value != 0.0));
                        *truth = holds.load(simd).simd_gt(0).to_bitmask();
                    }
                    self.integers[out].set_truth(truth);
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

/// The answers of a block's tiles. Those of the next block start loading: a processor follows only so many columns.
#[inline(always)]
fn tiles_of<T>(column: &mut [T]) -> impl Iterator<Item = (usize, &mut [T; LANES])> {
    column[..BOARDS_IN_BLOCK].as_chunks_mut().0.iter_mut().enumerate().inspect(|(_, tile)| {
        let later = tile.as_ptr().wrapping_add(BOARDS_IN_BLOCK);
        (0..LANES).step_by(LINE / size_of::<T>()).for_each(|lane| prefetch(later.wrapping_add(lane)));
    })
}
