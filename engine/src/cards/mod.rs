//! HearthRanger card conditions, evaluated over many boards.
//!
//! Compile a [`Program`] once: from expressions, or from a folder of [`Configs`]. Give each thread an [`Evaluator`],
//! and hand it one [`Board`], a slice of them, a columnar [`Batch`], or the [`Forks`] of a search. [`BoardSource`]
//! streams boards from files.
//!
//! ```
//! use packmill::cards::{Board, Entity, Evaluator, Flag, Program, Side, Zone};
//!
//! let program = Program::expressions(["opp_minions(count(), taunt) == 0", "2 * opp_minions(sum(health))"])?;
//! let mut board = Board::new();
//! board.add(Side::Opp, Zone::Minions, Entity::minion(3, 5).with(Flag::Taunt));
//!
//! let mut evaluator = Evaluator::new(&program);
//! assert_eq!(evaluator.board(&board).values, [0.0, 10.0]);
//! let results = evaluator.boards(&[board, Board::new()]);
//! assert_eq!(results.column(0).as_conditions(), Some(&[false, true][..]));
//! # Ok::<(), packmill::Error>(())
//! ```
//!
//! The results follow our reading of the bot's help page. They were not compared with the bot.

#[cfg(feature = "arrow")]
pub mod arrow;
mod batch;
mod board;
mod compare;
mod compile;
mod config;
mod container;
mod coverage;
mod evaluator;
mod explain;
mod forks;
mod kernel;
pub(crate) mod language;
mod lines;
mod lint;
mod memory;
mod plain;
mod program;
mod rank;
mod results;
mod scoring;
mod sliced;
mod source;
#[cfg(feature = "arrow")]
mod table;
#[cfg(test)]
mod tests;
mod tile;

pub use batch::{Batch, Columns, Values};
pub use board::{Board, Entity, Field, Flag, Flags, Side, SideFlag, SideStat, Stat, Word, Zone};
pub use compare::{Cause, Comparison, Difference, Outcome};
pub use compile::Reads;
pub use config::{Configs, Hook};
pub use coverage::{Coverage, RuleCoverage};
pub use evaluator::Evaluator;
pub use explain::{Contribution, Explanation, ExpressionTrace, ListTrace, RuleTrace};
pub use forks::{Fork, Forks};
pub use lines::{BoardId, BoardLines, Chunk, RecordedHooks};
pub use lint::{CardDefs, LintReport, lint};
pub use program::Program;
pub use rank::{Choice, Ranker, Ranking};
pub use results::{Answer, Column, Results};
pub use source::BoardSource;
