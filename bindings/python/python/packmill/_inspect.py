"""Why a program gives its answers, and what it reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Explanation:
    """The working for one board. Its parts have the keys that `packmill score --explain --format json` prints."""

    id: int | str
    values: list[float]
    """One for each output, with true as 1."""
    rule: int | None
    """For a hook, the index of the rule that matched."""
    expressions: list[dict[str, Any]]
    """For plain expressions, each one's result and terms."""
    lists: list[dict[str, Any]]
    """The rules tried: the acting card's, or those of each weight that depends on the board."""
    entities: list[dict[str, Any]]
    """For the board value, what each entity adds."""


@dataclass(frozen=True)
class RuleCoverage:
    """How often one rule was tried, and how often it then matched."""

    card: str
    key: str
    rule: int
    tried: int
    matched: int
    condition: str
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Reads:
    """What a program reads of a board. Nothing else can change its answers."""

    zones: Mapping[str, list[str]]
    """The fields that are read in each zone, such as `my.hand`. A zone without fields is only counted."""
    tags: Mapping[str, list[int]]
    """The GameTags behind those fields, by number."""
    turn: bool
    bonus: bool


def read_explanations(text: str) -> list[Explanation]:
    return [Explanation(**row) for row in json.loads(text)]


def read_coverage(text: str) -> list[RuleCoverage]:
    return [RuleCoverage(**row) for row in json.loads(text)]
