"""Twenty card expressions from Python, on one core: packmill against NumPy, Polars and DuckDB.

Each engine starts with the boards in its best layout, and all must give the same answers. The expressions and the
shape of the boards are those of the Rust benchmarks. Install packmill with an optimised profile first.
"""

from __future__ import annotations

import os

# Polars reads this as it is imported.
os.environ["POLARS_MAX_THREADS"] = "1"

import argparse
import json
import re
import tempfile
import timeit
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb
import numpy as np
import packmill
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

Array = NDArray[Any]
Job = Callable[[], Sequence[Any]]

EVALUATE = "20 expressions"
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
# Boards in a block, whose temporary arrays then stay in cache.
NUMPY_BLOCK = 32 << 10


def expressions() -> list[str]:
    source = (Path(__file__).resolve().parents[1] / "benches/src/boards.rs").read_text(encoding="utf-8")
    return re.findall(r'"(.+)",', source.split("TWENTY: [&str; 20] = [")[1].split("];")[0])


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


def numpy_job(boards: Boards) -> Job:
    """Bytes throughout, reductions down the slots, and a block of boards at a time."""

    def block(arrays: dict[str, Array], first: int) -> SimpleNamespace:
        return SimpleNamespace(
            **{name: whole[..., first : first + NUMPY_BLOCK].copy() for name, whole in arrays.items()}
        )

    count = len(boards.scalars["turn"])
    firsts, parts = range(0, count, NUMPY_BLOCK), [boards.scalars]
    parts += [slots(zone) | {"length": zone.lengths} for zone in boards.zones.values()]
    blocks = [[block(arrays, first) for arrays in parts] for first in firsts]
    answers = [np.empty(count, column.dtype) for column in numpy_block(*blocks[0])]

    def run() -> list[Array]:
        for first, arrays in zip(firsts, blocks, strict=True):
            for whole, part in zip(answers, numpy_block(*arrays), strict=True):
                whole[first : first + NUMPY_BLOCK] = part
        return answers

    return run


def numpy_block(*arrays: SimpleNamespace) -> list[Array]:
    b, mine, theirs, hand, deck, dead = arrays

    def total(values: Array) -> Any:
        return np.add.reduce(values.view(np.int8), axis=0, dtype=np.int8)

    def only(values: Array, flags: Array) -> Any:
        return values * flags.view(np.int8)

    ready, card = ~mine.tired, hand.cardid
    # Empty slots become 255, so that they are never the least.
    least_cost = (hand.cost | (hand.present.view(np.int8) - 1)).view(np.uint8).min(0).view(np.int8)
    return [
        mine.length < 2,
        ~theirs.taunt.any(0) & (total(only(mine.attack, ready)) >= b.opp_health),
        total((hand.cost <= 3) & hand.minion) > 1,
        total(((theirs.health <= 3) & theirs.present) > theirs.divineshield) > 2,
        ((card == 10) | (card == 20) | (card == 30)).any(0),
        (b.opp_class <= ROGUE) & (b.turn >= 4),
        total(deck.spell) < 3,
        total(deck.dragon) + total(hand.dragon) > 2,
        (dead.deathrattle & dead.minion).any(0),
        (theirs.attack.max(0) >= 5) | (total(theirs.attack) > b.my_health),
        least_cost > b.mana,
        mine.beast.any(0) & (hand.beast & (hand.cost < 5)).any(0),
        hand.pirate.any(0) > b.armed,
        (((theirs.attack > 2) & (theirs.health > 3)) > theirs.stealthed).any(0),
        b.has_target & (b.target_attack >= 4),
        5 * total((ready & mine.present) > mine.frozen),
        total(mine.health) - total(theirs.health),
        10 * (hand.length < 4).view(np.int8) - 2 * b.opp_hand,
        3 * total(theirs.murloc | theirs.mech) + only(mine.attack, mine.taunt).max(0),
        total(only(hand.cost, hand.minion)) / np.maximum(total(hand.minion), 1),
    ]


def sql_columns(boards: Boards, by_slot: bool) -> list[str]:
    """The twenty for DuckDB. In a term, `e.` stands for the entity."""

    def over(zone: str, term: str) -> list[str]:
        return [f"({term})".replace("e.", f"{zone}_{slot}_") for slot in range(boards.zones[zone].lengths.max())]

    def mapped(zone: str, term: str) -> str:
        return f"list_transform({zone}, lambda e: {term})"

    def has(zone: str, test: str) -> str:
        return f"({' OR '.join(over(zone, test))})" if by_slot else f"list_contains({mapped(zone, test)}, true)"

    def total(zone: str, term: str) -> str:
        if by_slot:
            return f"({' + '.join(over(zone, term))})"
        return f"coalesce(list_sum({mapped(zone, term)})::INTEGER, 0)"

    def count(zone: str, test: str) -> str:
        return total(zone, f"({test})::TINYINT") if by_slot else f"len(list_filter({zone}, lambda e: {test}))"

    def most(zone: str, term: str) -> str:
        return f"greatest({', '.join(over(zone, term))})" if by_slot else f"coalesce(list_max({mapped(zone, term)}), 0)"

    mine, theirs, hand, present = "my_minions", "opp_minions", "my_hand", " AND e.present" * by_slot
    has_dear_cards = f"my_hand_length > 0 AND NOT {has(hand, 'e.cost <= mana' + present)}"
    return [
        "my_minions_length < 2",
        f"NOT {has(theirs, 'e.taunt')} AND {total(mine, 'e.attack * (NOT e.tired)::TINYINT')} >= opp_health",
        f"{count(hand, 'e.cost <= 3 AND e.minion')} > 1",
        f"{count(theirs, 'e.health <= 3 AND NOT e.divineshield' + present)} > 2",
        has(hand, "e.cardid IN (10, 20, 30)"),
        f"opp_class <= {ROGUE} AND turn >= 4",
        f"{count('my_deck', 'e.spell')} < 3",
        f"{count('my_deck', 'e.dragon')} + {count(hand, 'e.dragon')} > 2",
        has("my_graveyard", "e.deathrattle AND e.minion"),
        f"{most(theirs, 'e.attack')} >= 5 OR {total(theirs, 'e.attack')} > my_health",
        has_dear_cards,
        f"{has(mine, 'e.beast')} AND {has(hand, 'e.beast AND e.cost < 5')}",
        f"{has(hand, 'e.pirate')} AND NOT armed",
        has(theirs, "e.attack > 2 AND e.health > 3 AND NOT e.stealthed"),
        "has_target AND target_attack >= 4",
        f"5 * {count(mine, 'NOT (e.tired OR e.frozen)' + present)}",
        f"{total(mine, 'e.health')} - {total(theirs, 'e.health')}",
        "10 * (my_hand_length < 4)::TINYINT - 2 * opp_hand",
        f"3 * {count(theirs, 'e.murloc OR e.mech')} + {most(mine, 'e.attack * e.taunt::TINYINT')}",
        f"{total(hand, 'e.cost * e.minion::TINYINT')} / greatest({count(hand, 'e.minion')}, 1)::DOUBLE",
    ]


def duckdb_job(boards: Boards, by_slot: bool) -> Job:
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    connection.register("given", peer_table(boards, by_slot))
    connection.execute("CREATE TABLE boards AS FROM given")
    columns = ", ".join(f"{text} AS c{index}" for index, text in enumerate(sql_columns(boards, by_slot)))
    return lambda: connection.sql(f"SELECT {columns} FROM boards").to_arrow_table().columns


Term = Callable[[Any], pl.Expr]


class Entity:
    """Gives each field's expression as an attribute."""

    def __init__(self, field: Callable[[str], pl.Expr]) -> None:
        self.field = field

    def __getattr__(self, name: str) -> pl.Expr:
        return self.field(name)


def polars_columns(boards: Boards, by_slot: bool) -> list[pl.Expr]:
    def over(zone: str, term: Term) -> list[pl.Expr]:
        prefixes = (f"{zone}_{slot}_" for slot in range(boards.zones[zone].lengths.max()))
        return [term(Entity(partial(lambda prefix, name: pl.col(prefix + name), prefix))) for prefix in prefixes]

    def mapped(zone: str, term: Term) -> Any:
        return pl.col(zone).list.eval(term(Entity(pl.element().struct.field))).list

    def has(zone: str, test: Term) -> Any:
        return pl.any_horizontal(over(zone, test)) if by_slot else mapped(zone, test).any()

    def total(zone: str, term: Term) -> Any:
        return reduce(add, (one.cast(pl.Int8) for one in over(zone, term))) if by_slot else mapped(zone, term).sum()

    def most(zone: str, term: Term) -> Any:
        return pl.max_horizontal(over(zone, term)) if by_slot else mapped(zone, term).max().fill_null(0)

    def real(test: Term) -> Term:
        """For a test that an empty slot would pass."""
        return (lambda e: test(e) & e.present) if by_slot else test

    b, mine, theirs, hand = Entity(pl.col), "my_minions", "opp_minions", "my_hand"
    if by_slot:
        has_dear_cards = (b.my_hand_length > 0) & ~has(hand, real(lambda e: e.cost <= b.mana))
    else:
        has_dear_cards = mapped(hand, lambda e: e.cost).min().fill_null(0) > b.mana
    return [
        b.my_minions_length < 2,
        ~has(theirs, lambda e: e.taunt) & (total(mine, lambda e: e.attack * ~e.tired) >= b.opp_health),
        total(hand, lambda e: (e.cost <= 3) & e.minion) > 1,
        total(theirs, real(lambda e: (e.health <= 3) & ~e.divineshield)) > 2,
        has(hand, lambda e: (e.cardid == 10) | (e.cardid == 20) | (e.cardid == 30)),
        (b.opp_class <= ROGUE) & (b.turn >= 4),
        total("my_deck", lambda e: e.spell) < 3,
        total("my_deck", lambda e: e.dragon) + total(hand, lambda e: e.dragon) > 2,
        has("my_graveyard", lambda e: e.deathrattle & e.minion),
        (most(theirs, lambda e: e.attack) >= 5) | (total(theirs, lambda e: e.attack) > b.my_health),
        has_dear_cards,
        has(mine, lambda e: e.beast) & has(hand, lambda e: e.beast & (e.cost < 5)),
        has(hand, lambda e: e.pirate) & ~b.armed,
        has(theirs, lambda e: (e.attack > 2) & (e.health > 3) & ~e.stealthed),
        b.has_target & (b.target_attack >= 4),
        5 * total(mine, real(lambda e: ~(e.tired | e.frozen))),
        total(mine, lambda e: e.health) - total(theirs, lambda e: e.health),
        10 * (b.my_hand_length < 4).cast(pl.Int8) - 2 * b.opp_hand,
        3 * total(theirs, lambda e: e.murloc | e.mech) + most(mine, lambda e: e.attack * e.taunt),
        total(hand, lambda e: e.cost * e.minion) / total(hand, lambda e: e.minion).clip(1).cast(pl.Float64),
    ]


def polars_job(boards: Boards, by_slot: bool) -> Job:
    columns = {f"c{index}": column for index, column in enumerate(polars_columns(boards, by_slot))}
    query = pl.DataFrame(peer_table(boards, by_slot)).lazy().select(**columns)
    return lambda: query.collect().get_columns()


def packmill_job(program: packmill.Program, boards: Any) -> Job:
    def run() -> list[Array]:
        results = program.evaluate(boards, threads=1)
        return [results[name].to_numpy() for name in results.names]

    return run


def measure(job: Callable[[], object], runs: int) -> list[float]:
    return timeit.repeat(job, number=1, repeat=runs)


def benchmarks(count: int, runs: int, folder: Path) -> Iterator[tuple[str, str, list[float]]]:
    """The work, the engine and the seconds of each run. packmill's own evaluation comes first."""
    boards, program = generate(count), packmill.compile(expressions())
    table = board_table(boards)
    pq.write_table(table, folder / "boards.parquet")
    expected = packmill_job(program, table)()
    jobs: list[tuple[str, str, Callable[[], Job]]] = [
        (EVALUATE, "packmill", lambda: packmill_job(program, packmill.Batch(table, program))),
        (EVALUATE, "numpy", lambda: numpy_job(boards)),
        (EVALUATE, "polars", lambda: polars_job(boards, by_slot=True)),
        (EVALUATE, "duckdb", lambda: duckdb_job(boards, by_slot=True)),
        (EVALUATE, "polars, lists", lambda: polars_job(boards, by_slot=False)),
        (EVALUATE, "duckdb, lists", lambda: duckdb_job(boards, by_slot=False)),
        (f"{EVALUATE}, from Arrow", "packmill", lambda: packmill_job(program, table)),
        (f"{EVALUATE}, from Parquet", "packmill", lambda: packmill_job(program, folder / "boards.parquet")),
    ]
    for work, engine, prepare in jobs:
        job = prepare()
        if not all(np.array_equal(found, wanted) for found, wanted in zip(job(), expected, strict=True)):
            raise SystemExit(f"{engine} gives other answers for {work}")
        yield work, engine, measure(job, runs)
    yield "load a batch from Arrow", "packmill", measure(lambda: packmill.Batch(table, program, threads=1), runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--json", action="store_true", help="print each measurement as a line of JSON")
    options, ours = parser.parse_args(), 0.0
    with tempfile.TemporaryDirectory() as folder:
        for work, engine, seconds in benchmarks(options.boards, options.runs, Path(folder)):
            best = min(seconds)
            ours = ours or best
            if options.json:
                line = json.dumps({"work": work, "engine": engine, "seconds": seconds, "items": options.boards})
            else:
                line = f"{work:30} {engine:14} {best / options.boards * 1e9:8.1f} ns a board {best / ours:7.1f}x"
            print(line, flush=True)


if __name__ == "__main__":
    main()
