"""The levels of a search, and GameTags."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

from packmill import _native
from packmill._types import Boards

Integers: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
"""A list, range or NumPy array with one value for each edit, or one value for all of them."""

Entity: TypeAlias = Mapping[str, Any]

_LISTS = ("minions", "locations", "secret", "hand", "deck", "graveyard", "played", "discover")
_ACTIONS = ("self", "target", "discover")


def _packed(values: Any, code: str) -> bytes:
    if hasattr(values, "astype") and hasattr(values, "tobytes"):
        # NumPy. It refuses to make integers of floats.
        return bytes(values.astype(code, casting="same_kind", copy=False).tobytes())
    return array(code, iter(values) if isinstance(values, Iterable) else [values]).tobytes()


def _integers(values: Integers) -> bytes:
    return _packed(values, "q")


def _indexes(values: Integers) -> bytes:
    # Read as numbers, a mask would pick only the first two.
    is_list = isinstance(values, list | tuple) and len(values) > 0 and isinstance(values[0], bool)
    if is_list or str(getattr(values, "dtype", "")).lower().startswith("bool"):
        raise TypeError("indexes must be integers, not booleans: use numpy.flatnonzero(mask)")
    return _integers(values)


def _board_with(zone: str, entity: Entity) -> dict[str, Any]:
    side, _, name = zone.partition(".")
    contents = {name: [entity] if name in _LISTS else entity}
    return contents if name in _ACTIONS else {side: contents}


class Forks:
    """One level of a search: parent boards, and children that differ from them by a few edits.

    `Program.evaluate` gives the answers for the children, and `len` counts them. Each call edits many children at once:
    its arguments are arrays with one value for each edit, or single values that serve for all. A zone is a name such as
    `"my.minions"` or `"opp.target"`. If an edit is at fault, those before it have been made.
    """

    def __init__(self, parents: Boards = (), *, threads: int | None = None) -> None:
        self._native = _native.Forks()
        self.add_parents(parents, threads=threads)

    def add_parents(self, boards: Boards, *, threads: int | None = None) -> range:
        """Adds parents, and gives their indexes."""
        first = self.parent_count
        self._native.add_parents(boards, threads)
        return range(first, self.parent_count)

    @property
    def parent_count(self) -> int:
        return self._native.parent_count()

    def fork(self, parents: Integers) -> range:
        """Adds a child for each of these parents, and gives the children's indexes."""
        first = len(self)
        self._native.fork(_indexes(parents))
        return range(first, len(self))

    def set(self, children: Integers, zone: str, index: Integers = 0, **fields: Any) -> None:
        """Sets flags, numbers, `cardid` and `decktype` by name. Side fields go with the zone `player`."""
        packed_children, indexes = _indexes(children), _indexes(index)
        for name, values in fields.items():
            if name in ("type", "race", "class"):
                raise ValueError(f"set {name} with set_tag, or add an entity that has it")
            if name in ("cardid", "decktype"):
                texts = [values] if isinstance(values, str) else list(values)
                self._native.set_word(packed_children, zone, indexes, name, texts)
            else:
                self._native.set(packed_children, zone, indexes, name, _integers(values))

    def set_tag(self, children: Integers, zone: str, index: Integers, tag: Integers, value: Integers) -> None:
        """Sets GameTags by number. Tags that no rule can read are ignored."""
        self._native.set_tag(_indexes(children), zone, _indexes(index), _integers(tag), _integers(value))

    def add(
        self, children: Integers, zone: str, entities: Entity | Iterable[Entity], which: Integers | None = None
    ) -> None:
        """Puts entities at the end of a zone, or in place of a single zone's own.

        With `which`, `entities` is a pool, and `which` gives each child's index into it. That is faster than a dict each.
        """
        boards = [_board_with(zone, entity) for entity in ([entities] if isinstance(entities, Mapping) else entities)]
        self._native.add(_indexes(children), zone, boards, _indexes(range(len(boards)) if which is None else which))

    def remove(self, children: Integers, zone: str, index: Integers = 0) -> None:
        """Takes entities out of a zone. Those after them move up."""
        self._native.remove(_indexes(children), zone, _indexes(index))

    def clear(self, children: Integers, zone: str) -> None:
        """Empties a zone."""
        self._native.clear(_indexes(children), zone)

    def move(self, children: Integers, zone: str, index: Integers, to: str) -> None:
        """Moves entities to the end of another zone, which gives them its own type."""
        self._native.transfer(_indexes(children), zone, _indexes(index), to, True)

    def copy(self, children: Integers, zone: str, index: Integers, to: str) -> None:
        """As `move`, but the entities also stay where they are. This is how `self` and `target` are set."""
        self._native.transfer(_indexes(children), zone, _indexes(index), to, False)

    def set_turn(self, children: Integers, turn: Integers) -> None:
        self._native.set_turn(_indexes(children), _integers(turn))

    def add_bonus(self, children: Integers, bonus: SupportsFloat | Iterable[SupportsFloat]) -> None:
        """Adds to the number that is added to the board value, as a search does with the results of a hook."""
        self._native.add_bonus(_indexes(children), _packed(bonus, "d"))

    def get(self, children: Integers, zone: str, index: Integers, field: str) -> list[int]:
        """Reads a flag or a number of one entity in each child."""
        return self._native.get(_indexes(children), zone, _indexes(index), field)

    def count(self, children: Integers, zone: str) -> list[int]:
        """How many entities a zone holds in each child."""
        return self._native.count(_indexes(children), zone)

    def keep(self, children: Integers) -> None:
        """Starts the next level: these children become the parents, in this order, and all else is dropped."""
        self._native.keep(_indexes(children))

    def clear_children(self) -> None:
        """Drops the children, and keeps the parents."""
        self._native.clear_children()

    def parent(self, index: int) -> dict[str, Any]:
        """A parent, shaped like a board line."""
        return dict(json.loads(self._native.parent(index)))

    def child(self, index: int) -> dict[str, Any]:
        """A child, shaped like a board line."""
        return dict(json.loads(self._native.child(_indexes([index]))))

    def __len__(self) -> int:
        return self._native.child_count()

    def __repr__(self) -> str:
        return f"<packmill.Forks: {len(self)} children of {self.parent_count} parents>"


def from_tags(tags: Mapping[Any, int], *, player: bool = False) -> dict[str, Any]:
    """An entity of a board line, from its GameTags by number. Add its `cardid` yourself.

    With `player`, the tags are a player's, and give the side fields.
    """
    return dict(json.loads(_native.fields_of_tags(list(tags.items()), player)))
