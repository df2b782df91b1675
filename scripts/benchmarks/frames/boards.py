"""Boards shaped like those of the Rust benchmarks, in each engine's layout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]
Job = Callable[[], Sequence[Any]]

CARDS = 400
WORDS = {
    "cardid": [f"GEN_{card:03}" for card in range(CARDS)],
    "type": ["minion", "spell", "weapon"],
    "race": ["murloc", "pirate", "beast", "demon", "dragon", "mech", "none"],
    "class": ["mage", "rogue", "warrior", "druid", "paladin", "priest"],
}
MINION, SPELL = range(2)
MURLOC, PIRATE, BEAST, _, DRAGON, MECH, NO_RACE = range(7)
MAGE, ROGUE = range(2)


@dataclass
class Zone:
    """The entities of one zone, board after board. Words are indexes into `WORDS`."""

    lengths: Array
    fields: dict[str, Array]

    def lists(self, values: pa.Array) -> pa.Array:
        return pa.ListArray.from_arrays(np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int32), values)


@dataclass
class Boards:
    zones: dict[str, Zone]
    # What a board has one of.
    scalars: dict[str, Array]


def generate(count: int) -> Boards:
    """Only the fields that the expressions read, so that no engine pays for others."""
    rng = np.random.default_rng(1)

    def number(low: int, high: int, size: int) -> Array:
        return rng.integers(low, high + 1, size, dtype=np.int8)

    def one_in(odds: int, size: int) -> Array:
        return np.logical_not(number(0, odds - 1, size))

    def race(size: int) -> Array:
        return np.minimum(number(0, 11, size), NO_RACE)

    types = rng.choice(3, CARDS, p=[0.6, 0.3, 0.1]).astype(np.int8)
    cards: dict[str, Array] = {
        "cardid": np.arange(CARDS, dtype=np.int16),
        "type": types,
        "deathrattle": one_in(8, CARDS),
    }
    cards |= {"cost": number(0, 5, CARDS) + number(0, 4, CARDS), "race": np.where(types, NO_RACE, race(CARDS))}
    in_play: dict[str, Callable[[int], Array]] = {"attack": partial(number, 0, 8), "health": partial(number, 1, 8)}
    in_play |= {flag: partial(one_in, 8) for flag in ("taunt", "divineshield", "stealthed")}
    in_play |= {"tired": partial(one_in, 2), "frozen": partial(one_in, 12), "race": race}

    def zone(longest: int, names: str) -> Zone:
        lengths = number(0, longest, count)
        size = int(lengths.sum())
        if "attack" in names:
            return Zone(lengths, {name: in_play[name](size) for name in names.split()})
        drawn = rng.integers(CARDS, size=size, dtype=np.int16)
        return Zone(lengths, {name: cards[name][drawn] for name in names.split()})

    zones = {
        "my_minions": zone(7, "attack health taunt tired frozen race"),
        "opp_minions": zone(7, "attack health taunt divineshield stealthed race"),
        "my_hand": zone(10, "cardid type cost race"),
        "my_deck": zone(26, "type race"),
        "my_graveyard": zone(14, "type deathrattle"),
    }
    turn, has_target = number(1, 14, count), zones["opp_minions"].lengths > 0
    scalars = {"turn": turn, "mana": np.minimum(number(0, 10, count), turn), "opp_class": number(0, 5, count)}
    scalars |= {"my_health": number(1, 30, count), "opp_health": number(1, 30, count), "armed": one_in(2, count)}
    scalars |= {"opp_hand": number(0, 10, count), "has_target": has_target, "target_attack": number(0, 8, count)}
    return Boards(zones, scalars)


def board_table(boards: Boards) -> pa.Table:
    """The boards in packmill's schema, with dictionaries for words."""

    def struct(fields: dict[str, Any], present: Array | None = None) -> pa.Array:
        def column(name: str, values: Any) -> pa.Array:
            return pa.DictionaryArray.from_arrays(values, WORDS[name]) if name in WORDS else pa.array(values)

        mask = None if present is None else pa.array(~present)
        return pa.StructArray.from_arrays([column(*field) for field in fields.items()], list(fields), mask=mask)

    one, zero = boards.scalars, np.zeros_like(boards.scalars["turn"])
    my = {"player": struct({"mana": one["mana"]}), "hero": struct({"health": one["my_health"]})}
    my["heroweapon"] = struct({"attack": zero}, one["armed"])
    opp = {"hero": struct({"health": one["opp_health"], "class": one["opp_class"]}), "hand": one["opp_hand"]}
    for name, zone in boards.zones.items():
        side, key = name.split("_")
        (my if side == "my" else opp)[key] = zone.lists(struct(zone.fields))
    target = struct({"type": zero + MINION, "attack": one["target_attack"]}, one["has_target"])
    return pa.table({"turn": one["turn"], "my": struct(my), "opp": struct(opp), "target": target})


def peer_fields(zone: Zone) -> dict[str, Array]:
    """A zone's fields, with a ready-made flag for each type and race."""
    fields = dict(zone.fields)
    for word in ("type", "race"):
        if (codes := fields.pop(word, None)) is not None:
            fields |= {name: codes == code for code, name in enumerate(WORDS[word])}
    return fields


def slots(zone: Zone) -> dict[str, Array]:
    """For each field, a row for each slot and a column for each board, with zeros in empty slots."""
    present = np.arange(zone.lengths.max()) < zone.lengths[:, None]
    padded = {"present": present.T}
    for name, values in peer_fields(zone).items():
        grid = np.zeros(present.shape, values.dtype)
        grid[present] = values
        padded[name] = grid.T
    return padded


def peer_table(boards: Boards, by_slot: bool) -> pa.Table:
    """Each zone as a column for each field and slot, which is fastest, or as a list of structs, which is usual."""
    columns: dict[str, Any] = dict(boards.scalars)
    for name, zone in boards.zones.items():
        columns[f"{name}_length"] = zone.lengths
        if by_slot:
            for field, grid in slots(zone).items():
                columns |= {f"{name}_{slot}_{field}": row.copy() for slot, row in enumerate(grid)}
        else:
            fields = peer_fields(zone)
            columns[name] = zone.lists(pa.StructArray.from_arrays(list(fields.values()), list(fields)))
    return pa.table(columns)
