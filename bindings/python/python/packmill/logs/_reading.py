"""Splits a log into games, and parses each with hslog."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hslog import LogParser

_GAME_START = "GameState.DebugPrintPower() - CREATE_GAME"
# The client repeats everything under other names as it animates it. Options are most of a log, and are not needed.
_WANTED = ("GameState.DebugPrintPower()", "GameState.DebugPrintGame()", "GameState.DebugPrintEntit")
# A finished log may end with this and no line end.
_GAME_END = "tag=STATE value=COMPLETE"
_LONGEST_LINE = 1 << 16
_LONGEST_QUOTE = 100


@dataclass
class Game:
    """One game's packets."""

    line: int
    packets: list[Any]
    format: str | None
    problems: list[str]
    """Each starts with a line number and a colon."""


class _GameParser:
    """Each game has a parser of its own, so that neither its players' names nor its faults reach the next."""

    def __init__(self, line: int) -> None:
        self._line = line
        self._parser = LogParser()
        self._skipped = 0
        self._first_skipped = (0, "")

    def read(self, number: int, line: str) -> None:
        try:
            self._parser.read_line(line)
        except Exception:  # noqa: BLE001 - hslog fails in many ways, assertions among them.
            if not self._skipped:
                self._first_skipped = (number, line.partition(" - ")[2].strip()[:_LONGEST_QUOTE])
            self._skipped += 1

    def finish(self) -> Game:
        problems = []
        if self._skipped:
            number, text = self._first_skipped
            problems.append(
                f"{number}: cannot read {text!r}; {self._skipped} of this game's lines were skipped, so its boards may"
                " be wrong. After a game update, run pip install --upgrade hslog hearthstone hearthstone-data"
            )
        name = getattr(self._parser.game_meta.get("FormatType"), "name", "FT_UNKNOWN").removeprefix("FT_").lower()
        packets = [packet for tree in self._parser.games for packet in tree]
        return Game(self._line, packets, None if name == "unknown" else name, problems)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines that matter. One with no line end is still being written, or was cut, and is left out."""
    with path.open("rb") as file:
        is_utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with io.TextIOWrapper(file, encoding="utf-16" if is_utf16 else "utf-8-sig", errors="replace") as text:
            number = 0
            while line := text.readline(_LONGEST_LINE):
                if line.endswith("\n") or line.rstrip().endswith(_GAME_END):
                    number += 1
                    if any(wanted in line for wanted in _WANTED):
                        yield number, line.strip("\0\ufeff \t\n")


def read_games(path: Path) -> Iterator[Game]:
    """The games of a log, one in memory at a time."""
    parser = None
    for number, line in _lines(path):
        if line.endswith(_GAME_START):
            if parser:
                yield parser.finish()
            parser = _GameParser(number)
        if parser:
            parser.read(number, line)
    if parser:
        yield parser.finish()
