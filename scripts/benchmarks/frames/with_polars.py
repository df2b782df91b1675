"""The twenty expressions in Polars."""

from collections.abc import Callable
from functools import partial, reduce
from operator import add
from typing import Any

import polars as pl

from .boards import ROGUE, Boards, Job, peer_table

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
