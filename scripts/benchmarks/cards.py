"""The card engine, against plain Rust, an interpreter and data-frame libraries."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from .setup import ROOT, Bench
from .table import Row
from .timing import Command, Runner, output_of, reported, side_by_side

# How many times faster than a rival each work should be, by work and rival.
FASTER = {
    ("a child, 20 expressions", "plain Rust"): 1,
    ("a child, 300 expressions", "plain Rust"): 5,
    ("columns in memory, 20 expressions", "an interpreter"): 30,
    ("columns in cache, 20 expressions", "an interpreter"): 45,
    ("batches of 256 from structs, 20 expressions", "an interpreter"): 6,
    ("batches of 256 from structs, 300 expressions", "an interpreter"): 30,
    ("one board, 20 expressions", "an interpreter"): 2,
    ("one board, 300 expressions", "an interpreter"): 7,
}
# How many times the time of its floor each work may take.
AT_MOST = {"`Board::clone_from`": 2, "`boards` of 4, 20 expressions": 1}
AT_MOST_NS = {
    "a child, board value, rules for 60 common cards": 197,
    "a child, board value, all folders": 197,
    "`append` of columns, then 20 expressions": 342,
    "loading from Arrow, then 20 expressions": 328,
}
PYTHON_TARGETS = {"NumPy": 3, "Polars": 12, "DuckDB": 50}
LOADS = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def kernels(bench: Bench) -> Iterator[Row]:
    real = bench.real("hearthstone")
    corpus: Command = ["--corpus", real] if real else []
    for work, engines in reported([bench.tool("cards"), "--json", "--runs", str(bench.runs), *corpus]).items():
        ours = engines.pop("packmill")
        for name, peer in engines.items():
            faster, at_most = FASTER.get((work, name)), AT_MOST.get(work)
            yield Row(work, ours, name, peer, faster=faster, at_most=at_most, at_most_ns=AT_MOST_NS.get(work))


def score(bench: Bench) -> Iterator[Row]:
    if real := bench.real("hearthstone"):
        boards, configs = real / "boards.jsonl", real / "cards/yalfoosh-GeneralCardSettings"
    else:
        boards, configs = bench.fresh(), ROOT / "corpora/cards/defaults"
        output_of([bench.tool("cards"), "--boards", "7000", "--write-lines", boards])
    tenfold = bench.fresh()
    tenfold.write_bytes(boards.read_bytes() * 10)

    def scoring(file: Path, *more: str) -> Runner:
        return lambda: [bench.packmill, "score", "--cards", configs, "--boards", file, "--format", "json", *more]

    timed = side_by_side(
        bench.runs,
        ours=scoring(boards),
        loads=lambda: [sys.executable, "-c", LOADS, boards],
        tenfold=scoring(tenfold),
        one=scoring(tenfold, "--threads=1"),
    )
    yield Row("`score` on the board file", timed["ours"], "Python's `json.loads`", timed["loads"], faster=6)
    yield Row("`score`, ten times the boards", timed["tenfold"], "the board file", timed["ours"], is_cost=True)
    yield Row("`score`, all threads", timed["tenfold"], "one thread", timed["one"], faster=1.7)


def python(bench: Bench) -> Iterator[Row]:
    os.environ["PYTHONPATH"] = str(ROOT / "scripts")
    for work, engines in reported([bench.python, "-m", "benchmarks.frames", "--runs", str(bench.runs)]).items():
        peers = [name for name in engines if name != "packmill"]
        if not peers:
            yield Row(f"Python, {work}", engines["packmill"])
        for name in peers:
            target, is_floor = PYTHON_TARGETS.get(name), name.startswith("reading")
            yield Row(f"Python, {work}", engines["packmill"], name, engines[name], target, is_cost=is_floor)
