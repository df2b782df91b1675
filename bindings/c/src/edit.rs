//! One edit of a fork.

use packmill::cards::{Entity, Field, Forks, Zone};

use crate::codes::{EDITS, EditKind, FLAG_BITS, FLAGS, STATS, place};
use crate::error::{Failure, Result};

/// One edit of one child. Each `PACKMILL_EDIT_*` is described in docs/c.md. This struct never grows.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PackmillEdit {
    pub child: u32,
    /// A `PACKMILL_EDIT_*`.
    pub kind: u32,
    /// The entity is number `index` of this owner's zone.
    pub owner: u16,
    pub zone: u16,
    pub index: u32,
    /// Where it is moved or copied to.
    pub to_owner: u16,
    pub to_zone: u16,
    /// A GameTag, or a `PACKMILL_STAT_*`.
    pub key: u32,
    /// A number, `PACKMILL_FLAG_*` bits, or an index into the entities that come with the edits.
    pub value: i64,
}

#[cold]
fn bad_field(nth: usize, field: &str, value: impl Into<i64>, help: &str) -> Failure {
    Failure::argument(format!("`edits[{nth}].{field}` is {}", value.into()), help)
}

/// Makes the nth edit. `given` reads one of the `given_count` entities that came with it.
#[inline]
pub fn apply(
    forks: &mut Forks,
    edit: &PackmillEdit,
    nth: usize,
    given_count: usize,
    given: impl Fn(usize) -> Result<Entity>,
) -> Result {
    const A_PLACE: &str = "use a PACKMILL_OWNER_ and a PACKMILL_ZONE_ constant";
    if edit.child as usize >= forks.child_count() {
        return Err(bad_field(nth, "child", edit.child, "children count from 0, in the order they were forked"));
    }
    let kind = EDITS.get(edit.kind as usize);
    let kind = kind.ok_or_else(|| bad_field(nth, "kind", edit.kind, "use a PACKMILL_EDIT_ constant"))?;
    let checked_place = |owner: u16, zone: u16, [owner_field, zone_field]: [&str; 2]| {
        place(owner, zone).ok_or_else(|| match place(owner, 0) {
            None => bad_field(nth, owner_field, owner, A_PLACE),
            Some(_) => bad_field(nth, zone_field, zone, A_PLACE),
        })
    };
    let (side, zone) = checked_place(edit.owner, edit.zone, ["owner", "zone"])?;
    let destination = || checked_place(edit.to_owner, edit.to_zone, ["to_owner", "to_zone"]);
    let bad_value = |help| bad_field(nth, "value", edit.value, help);
    let number = || i32::try_from(edit.value).map_err(|_| bad_value("give a number of 32 bits"));
    let flags = || match edit.value >> FLAGS.len() {
        0 => Ok(FLAG_BITS.flags(edit.value.cast_unsigned())),
        _ => Err(bad_value("use PACKMILL_FLAG_ constants")),
    };
    let given = || match usize::try_from(edit.value) {
        Ok(index) if index < given_count => given(index).map(|entity| entity.with(own_flags(zone))),
        _ => Err(bad_value("give an index into `entities`")),
    };
    let mut fork = forks.child(edit.child as usize);
    let index = edit.index as usize;
    let found = match kind {
        EditKind::SetTag => fork.set_tag(side, zone, index, edit.key, number()?),
        EditKind::SetStat => match (STATS.get(edit.key as usize), number()?) {
            (Some(&Field::Stat(stat)), value) => {
                change(fork.entity_mut(side, zone, index), |old| old.set_stat(stat, value))
            }
            (Some(&Field::SideStat(stat)), value) => {
                fork.set_side_stat(side, stat, value);
                true
            }
            _ => return Err(bad_field(nth, "key", edit.key, "use a PACKMILL_STAT_ constant")),
        },
        EditKind::SetFlags | EditKind::ClearFlags => {
            let flags = flags()?;
            change(fork.entity_mut(side, zone, index), |entity| entity.set(flags, *kind == EditKind::SetFlags))
        }
        EditKind::Replace => {
            let entity = given()?;
            change(fork.entity_mut(side, zone, index), |old| *old = entity)
        }
        EditKind::Add => {
            fork.add(side, zone, given()?);
            true
        }
        EditKind::Remove => fork.remove(side, zone, index),
        EditKind::Clear => {
            fork.clear(side, zone);
            true
        }
        EditKind::Move | EditKind::Copy => {
            let to = destination()?;
            let entity = match kind {
                EditKind::Move => fork.move_to((side, zone), index, to),
                _ => fork.copy_to((side, zone), index, to),
            };
            change(entity, |entity| entity.take_type_of(to.1))
        }
        EditKind::SetTurn => {
            fork.set_turn(
                number().ok().filter(|&turn| turn >= 0).ok_or_else(|| bad_value("count my own turns, from 1"))?,
            );
            true
        }
    };
    if found {
        return Ok(());
    }
    let help = format!("this child's {side}.{zone} holds {}, and indexes start at 0", fork.count(side, zone));
    Err(bad_field(nth, "index", edit.index, &help))
}

/// Whether the entity is there.
#[inline]
fn change(entity: Option<&mut Entity>, change: impl FnOnce(&mut Entity)) -> bool {
    entity.map(change).is_some()
}

/// A zone adds its own type to its entities.
#[inline]
fn own_flags(zone: Zone) -> packmill::cards::Flags {
    Entity::default_in(zone).flags()
}
