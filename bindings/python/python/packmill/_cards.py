"""Card conditions, evaluated over many boards."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from packmill import _native
from packmill._diagnostics import Diagnostic, read_diagnostics
from packmill._forks import Forks
from packmill._inspect import Explanation, Reads, RuleCoverage, read_coverage, read_explanations
from packmill._results import Results
from packmill._types import ArrowStream, Boards, CardFolder, StrPath


class Program:
    """Compiled rules, from `compile` or `compile_cards`.

    Threads may share one. A pickled one carries its source, so the process that loads it needs none of its files.
    """

    def __init__(self, native: _native.Program, outputs: list[str], source: _Source, *, has_rules: bool) -> None:
        self._native, self._outputs, self._source, self._has_rules = native, outputs, source, has_rules

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What is valid in its source but probably a mistake."""
        return read_diagnostics(json.loads(self._native.warnings()))

    def evaluate(self, boards: Boards | Batch | Forks, *, ids: bool = False, threads: int | None = None) -> Results:
        """The answers for each board, or each child of some forks, computed without the GIL.

        With `ids`, the results also hold each board's id. `threads` defaults to one for each core.
        """
        if not isinstance(boards, Batch | Forks):
            native = self._native.evaluate(boards, ids, threads)
        elif ids:
            raise ValueError("a batch keeps no ids" if isinstance(boards, Batch) else "forks keep no ids")
        elif isinstance(boards, Forks):
            native = self._native.evaluate_forks(boards._native)
        else:
            native = self._native.evaluate_batch(boards._native, threads)
        return Results(native, self._outputs, self._has_rules)

    def explain(self, boards: Boards | Forks, *, threads: int | None = None) -> list[Explanation]:
        """For each board, the rules that were tried and what each of their terms came to."""
        return read_explanations(_native.explain(self._native, _whole(boards), threads))

    def coverage(self, boards: Boards | Forks, *, threads: int | None = None) -> list[RuleCoverage]:
        """How often each rule is tried and matches on these boards."""
        return read_coverage(_native.coverage(self._native, _whole(boards), threads))

    @property
    def reads(self) -> Reads:
        """The zones and fields that it reads. A board needs no others."""
        return Reads(**json.loads(_native.reads(self._native)))

    def __reduce__(self) -> _Source:
        return self._source

    def __repr__(self) -> str:
        return f"<packmill.Program: {', '.join(self._outputs)}>"


def _whole(boards: Boards | Batch | Forks) -> Boards:
    if isinstance(boards, Batch):
        raise TypeError("a batch keeps only parts of its boards: give the boards themselves")
    return map(boards.child, range(len(boards))) if isinstance(boards, Forks) else boards


# A function that compiles, and its arguments.
_Source = tuple[Callable[..., Program], tuple[Any, ...]]


class Batch:
    """Boards in the engine's own layout: load them once, and evaluate them many times at full speed.

    It keeps only what `programs` read, and serves any program that reads no more than that.
    """

    def __init__(self, boards: Boards, programs: Program | Iterable[Program], *, threads: int | None = None) -> None:
        natives = [program._native for program in ([programs] if isinstance(programs, Program) else programs)]
        self._native = _native.Batch(boards, natives, threads)

    def __len__(self) -> int:
        return len(self._native)

    def __repr__(self) -> str:
        return f"<packmill.Batch of {len(self)} boards>"


def compile(expressions: str | Iterable[str] | Mapping[str, str]) -> Program:
    """Compiles expressions together, so that what they have in common is computed once.

    Each gives a column: `result` for a lone one, else named by its key or by its own text.
    """
    if isinstance(expressions, str):
        expressions = {"result": expressions}
    if isinstance(expressions, Mapping):
        return _compile(list(expressions), list(expressions.values()))
    texts = list(expressions)
    return _compile(texts, texts)


def _compile(names: list[str], texts: list[str]) -> Program:
    return Program(_native.Program.of_expressions(texts), names, (_compile, (names, texts)), has_rules=False)


def compile_cards(cards: CardFolder | Iterable[CardFolder], hook: str | None = None) -> Program:
    """Compiles a folder of card configs, or several, of which a later one replaces cards of an earlier one.

    With a hook, such as `BeforePlayCardBonus`, the columns are `bonus` and `rule`. Without, the one column is `value`.
    """
    folders = [cards] if isinstance(cards, str | os.PathLike | Mapping) else list(cards)
    layers = [_encoded(folder) if isinstance(folder, Mapping) else Path(folder) for folder in folders]
    native = _native.Program.of_cards(layers, hook)
    files = [layer if isinstance(layer, dict) else _files_in(layer) for layer in layers]
    outputs = ["value" if hook is None else "bonus"]
    return Program(native, outputs, (compile_cards, (files, hook)), has_rules=hook is not None)


def _encoded(files: Mapping[str, str | bytes]) -> dict[str, bytes]:
    return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}


def _files_in(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.glob("*.[jJ][sS][oO][nN]") if file.is_file()}


def evaluate(
    expressions: str | Iterable[str] | Mapping[str, str],
    boards: Boards,
    *,
    ids: bool = False,
    threads: int | None = None,
) -> Results:
    """`compile` and `Program.evaluate` in one step."""
    return compile(expressions).evaluate(boards, ids=ids, threads=threads)


def score(
    cards: CardFolder | Iterable[CardFolder],
    boards: Boards,
    hook: str | None = None,
    *,
    ids: bool = False,
    threads: int | None = None,
) -> Results:
    """`compile_cards` and `Program.evaluate` in one step."""
    return compile_cards(cards, hook).evaluate(boards, ids=ids, threads=threads)


def to_arrow(boards: Boards, *, threads: int | None = None) -> ArrowStream:
    """Boards as a table with every column of the schema, for `pyarrow.table` or `polars.DataFrame`."""
    return _native.to_table(boards, threads)


def write_boards(boards: Boards, path: StrPath, *, threads: int | None = None) -> int:
    """Writes boards to a file that ends in `.parquet` or `.arrow`, and returns how many there were."""
    return _native.write_table(boards, path, threads)
