//! The levels of a search, edited by whole arrays.

use packmill::cards::{self, Board, Chunk, Entity, Field, Fork, Side, Word, Zone};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

use crate::arrays::{Numbers, common_len, out_of_range};
use crate::boards::Boards;
use crate::threads::{self, Threads};
use crate::{raise, spelling, to_json};

type Place = (Side, Zone);

fn place_named(name: &str) -> PyResult<Place> {
    let place = name.split_once('.').and_then(|(side, zone)| Side::from_name(side).zip(Zone::from_name(zone)));
    place.ok_or_else(|| {
        let zones = Vec::from_iter(Zone::ALL.iter().map(|zone| zone.name())).join(", ");
        PyValueError::new_err(format!("{name:?} is not a zone: write \"my.\" or \"opp.\", then one of {zones}"))
    })
}

fn belongs_to_the_side(field: &str) -> PyErr {
    PyValueError::new_err(format!("{field} belongs to the whole side: use that side's player"))
}

/// A flag or a number.
fn field_named(name: &str, (_, zone): Place) -> PyResult<Field> {
    match Field::from_name(name) {
        Some(field) if field.is_side_field() && zone != Zone::Player => Err(belongs_to_the_side(name)),
        Some(field @ (Field::Flag(_) | Field::Stat(_) | Field::SideFlag(_) | Field::SideStat(_))) => Ok(field),
        _ => Err(PyValueError::new_err(format!("{name:?} is not a flag or a number of a board line"))),
    }
}

#[pyclass(module = "packmill._native")]
pub struct Forks(pub cards::Forks);

impl Forks {
    fn checked_child(&self, children: &Numbers, nth: usize) -> PyResult<usize> {
        children.index(nth, self.0.child_count(), "children")
    }

    /// Calls `visit` with each position in the arrays, and its child.
    fn each_child(
        &mut self,
        children: &Numbers,
        others: &[usize],
        mut visit: impl FnMut(usize, &mut Fork) -> PyResult<()>,
    ) -> PyResult<()> {
        for nth in 0..common_len(children, others)? {
            let child = self.checked_child(children, nth)?;
            visit(nth, &mut self.0.child(child))?;
        }
        Ok(())
    }

    /// The same, with the index of an entity that is there.
    fn each_entity(
        &mut self,
        (children, (side, zone), indexes): (&Numbers, Place, &Numbers),
        others: &[usize],
        mut visit: impl FnMut(usize, &mut Fork, usize) -> PyResult<()>,
    ) -> PyResult<()> {
        self.each_child(children, &[&[indexes.len()], others].concat(), |nth, fork| {
            let index = indexes.integer(nth);
            let count = fork.count(side, zone);
            match usize::try_from(index) {
                Ok(index) if index < count => visit(nth, fork, index),
                _ => {
                    let child = fork.index();
                    let message = format!("child {child} has no entity {index} in {side}.{zone}, which holds {count}");
                    Err(PyIndexError::new_err(message))
                }
            }
        })
    }
}

fn entity_in<'a>(fork: &'a mut Fork, (side, zone): Place, index: usize) -> &'a mut Entity {
    fork.entity_mut(side, zone, index).expect("the index was checked")
}

#[pymethods]
impl Forks {
    #[new]
    fn new() -> Self {
        Self(cards::Forks::new())
    }

    fn add_parents(&mut self, py: Python, boards: &Bound<PyAny>, threads: Threads) -> PyResult<()> {
        let boards = Boards::of(boards)?;
        let mut read = Vec::new();
        let keep = |some: Vec<Board>| -> packmill::Result<()> {
            read.extend(some);
            Ok(())
        };
        threads::run(py, threads, || boards.open()?.process(|| (), |(), chunk: Chunk| chunk.boards.to_vec(), keep))?;
        for board in &read {
            self.0.add_parent(board);
        }
        Ok(())
    }

    fn parent_count(&self) -> usize {
        self.0.parents().len()
    }

    fn child_count(&self) -> usize {
        self.0.child_count()
    }

    fn fork(&mut self, parents: Numbers) -> PyResult<()> {
        for parent in parents.indexes(self.parent_count(), "parents")? {
            self.0.fork(parent);
        }
        Ok(())
    }

    fn keep(&mut self, children: Numbers) -> PyResult<()> {
        let children = children.indexes(self.child_count(), "children")?;
        self.0.keep(children);
        Ok(())
    }

    fn clear_children(&mut self) {
        self.0.clear_children();
    }

    fn set(&mut self, children: Numbers, zone: &str, indexes: Numbers, field: &str, values: Numbers) -> PyResult<()> {
        let place = place_named(zone)?;
        let field = field_named(field, place)?;
        self.each_entity((&children, place, &indexes), &[values.len()], |nth, fork, index| {
            let flag = || values.within(nth, 0..=1, field.name()).map(|value| value == 1);
            let number = || values.within(nth, i32::MIN..=i32::MAX, field.name());
            match field {
                Field::Flag(which) => entity_in(fork, place, index).set(which, flag()?),
                Field::Stat(stat) => entity_in(fork, place, index).set_stat(stat, number()?),
                Field::SideFlag(which) => fork.set_side_flag(place.0, which, flag()?),
                Field::SideStat(stat) => fork.set_side_stat(place.0, stat, number()?),
                _ => unreachable!("the field was checked"),
            }
            Ok(())
        })
    }

    fn set_word(
        &mut self,
        children: Numbers,
        zone: &str,
        indexes: Numbers,
        field: &str,
        texts: Vec<String>,
    ) -> PyResult<()> {
        let (place, words) = (place_named(zone)?, Vec::from_iter(texts.iter().map(|text| Word::new(text))));
        let is_card = field == "cardid";
        if !is_card && place.1 != Zone::Player {
            return Err(belongs_to_the_side(field));
        }
        self.each_entity((&children, place, &indexes), &[words.len()], |nth, fork, index| {
            let word = words[if words.len() == 1 { 0 } else { nth }];
            if is_card {
                entity_in(fork, place, index).set_card(word);
            } else {
                fork.set_deck_type(place.0, word);
            }
            Ok(())
        })
    }

    fn get(&mut self, children: Numbers, zone: &str, indexes: Numbers, field: &str) -> PyResult<Vec<i32>> {
        let (place @ (side, zone), mut found) = (place_named(zone)?, Vec::new());
        let field = field_named(field, place)?;
        self.each_entity((&children, place, &indexes), &[], |_, fork, index| {
            found.extend(fork.entity(side, zone, index).map(|entity| match field {
                Field::Flag(flag) => entity.has(flag).into(),
                Field::Stat(stat) => entity.stat(stat),
                Field::SideFlag(flag) => fork.side_flag(side, flag).into(),
                Field::SideStat(stat) => fork.side_stat(side, stat),
                _ => unreachable!("the field was checked"),
            }));
            Ok(())
        })?;
        Ok(found)
    }

    fn count(&mut self, children: Numbers, zone: &str) -> PyResult<Vec<usize>> {
        let (side, zone) = place_named(zone)?;
        let children = children.indexes(self.child_count(), "children")?;
        Ok(children.into_iter().map(|child| self.0.child(child).count(side, zone)).collect())
    }

    fn set_tag(
        &mut self,
        children: Numbers,
        zone: &str,
        indexes: Numbers,
        tags: Numbers,
        values: Numbers,
    ) -> PyResult<()> {
        let place @ (side, zone) = place_named(zone)?;
        self.each_entity((&children, place, &indexes), &[tags.len(), values.len()], |nth, fork, index| {
            let tag = tags.within(nth, 0..=i32::MAX, "a tag")?.cast_unsigned();
            fork.set_tag(side, zone, index, tag, values.within(nth, i32::MIN..=i32::MAX, "a tag's value")?);
            Ok(())
        })
    }

    /// Each of `boards` holds one entity in that zone. `which` says which one each child gets.
    fn add(&mut self, children: Numbers, zone: &str, boards: &Bound<PyAny>, which: Numbers) -> PyResult<()> {
        let (side, zone) = place_named(zone)?;
        let entity_of = |line: &[u8]| {
            let board = Board::from_json(line).map_err(raise)?;
            let entity = board.zone(side, zone).first().or(board.zone(side.other(), zone).first());
            entity.cloned().ok_or_else(|| PyValueError::new_err("an entity must be a dict"))
        };
        let lines = crate::dicts::to_lines(boards)?;
        let entities = lines.split_inclusive(|&byte| byte == b'\n').map(entity_of).collect::<PyResult<Vec<_>>>()?;
        self.each_child(&children, &[which.len()], |nth, fork| {
            fork.add(side, zone, entities[which.index(nth, entities.len(), "entities")?].clone());
            Ok(())
        })
    }

    fn remove(&mut self, children: Numbers, zone: &str, indexes: Numbers) -> PyResult<()> {
        let place @ (side, zone) = place_named(zone)?;
        self.each_entity((&children, place, &indexes), &[], |_, fork, index| {
            fork.remove(side, zone, index);
            Ok(())
        })
    }

    fn clear(&mut self, children: Numbers, zone: &str) -> PyResult<()> {
        let (side, zone) = place_named(zone)?;
        self.each_child(&children, &[], |_, fork| {
            fork.clear(side, zone);
            Ok(())
        })
    }

    /// Moves or copies. The zone that an entity comes to gives it its own type, as a board line would.
    fn transfer(&mut self, children: Numbers, zone: &str, indexes: Numbers, to: &str, moves: bool) -> PyResult<()> {
        let (from, to) = (place_named(zone)?, place_named(to)?);
        self.each_entity((&children, from, &indexes), &[], |_, fork, index| {
            let entity = if moves { fork.move_to(from, index, to) } else { fork.copy_to(from, index, to) };
            entity.expect("the index was checked").take_type_of(to.1);
            Ok(())
        })
    }

    fn set_turn(&mut self, children: Numbers, turns: Numbers) -> PyResult<()> {
        self.each_child(&children, &[turns.len()], |nth, fork| {
            fork.set_turn(turns.within(nth, 0..=i32::MAX, "turn")?);
            Ok(())
        })
    }

    fn add_bonus(&mut self, children: Numbers, bonuses: Numbers) -> PyResult<()> {
        self.each_child(&children, &[bonuses.len()], |nth, fork| {
            let bonus = bonuses.real(nth);
            if !bonus.is_finite() {
                return Err(PyValueError::new_err(format!("a bonus must be finite, not {bonus}")));
            }
            fork.set_bonus(fork.bonus() + bonus);
            Ok(())
        })
    }

    fn parent(&self, parent: i64) -> PyResult<String> {
        let board = usize::try_from(parent).ok().and_then(|parent| self.0.parents().get(parent));
        let board = board.ok_or_else(|| out_of_range(parent, self.parent_count(), "parents"))?;
        Ok(to_json(&spelling::board(board)))
    }

    fn child(&self, child: Numbers) -> PyResult<String> {
        Ok(to_json(&spelling::board(&self.0.to_board(self.checked_child(&child, 0)?))))
    }
}
