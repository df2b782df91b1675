"""The twenty expressions in NumPy."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from .boards import ROGUE, Array, Boards, Job, slots

# Boards in a block, whose temporary arrays then stay in cache.
NUMPY_BLOCK = 32 << 10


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
