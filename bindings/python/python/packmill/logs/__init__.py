"""Boards from Hearthstone's own Power.log. Needs the extra: ``pip install "packmill[logs]"``."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

__all__ = ["HOOKS", "LogError", "LogWarning", "read_boards"]

HOOKS = (
    "BeforePlayCardBonus",
    "BeforeBattlecryTargetBonus",
    "BeforeUseHeroPowerBonus",
    "BeforePhysicalAttackBonus",
    "BeforeEndTurnBonus",
    "OnDiscoverCardBonus",
    "OnAdaptCardBonus",
)
"""The moments at which boards are taken: the values of their ``_hook``."""


class LogError(ValueError):
    """The file holds no game."""


class LogWarning(UserWarning):
    """Part of a log is missing or could not be read. The rest still gives boards."""


def read_boards(
    path: str | os.PathLike[str], *, first_game: int = 1, per_card: bool = False
) -> Iterator[dict[str, Any]]:
    """Yields a board for each decision of each game in a log, as the dicts that board lines hold.

    Games are numbered from ``first_game`` in the boards' ids. With ``per_card``, the end of a turn gives one board for
    each card that is held or in play, with that card as ``self``, and a hero's attack gives one more for its weapon.

    Raises ``ImportError`` without the extra, ``OSError`` if the file cannot be read, and `LogError` if it has no game.
    """
    if missing := [name for name in ("hearthstone", "hearthstone_data", "hslog") if find_spec(name) is None]:
        raise ImportError(f'reading game logs needs {", ".join(missing)}: run pip install "packmill[logs]"')
    from ._reading import read_games
    from ._replay import replay

    number = first_game
    for game in read_games(Path(path)):
        for index, board in enumerate(replay(game, per_card), 1):
            yield {"id": f"g{number:03}-{index:03}", **board}
        for problem in game.problems:
            warnings.warn(f"{path}:{problem}", LogWarning, stacklevel=2)
        number += 1
    if number == first_game:
        raise LogError(f"{path} holds no game: give the Power.log in the game's Logs folder, after playing a game")
