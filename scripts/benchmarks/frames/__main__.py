"""Checks that all engines give the same answers, times them in turns, and prints a line of JSON for each."""

import argparse
import json
import os
import re
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import packmill
import pyarrow.parquet as pq

from ..setup import ROOT
from .boards import Array, Job, board_table, generate
from .with_duckdb import duckdb_job
from .with_numpy import numpy_job
from .with_polars import polars_job

EVALUATE = "20 expressions"


def expressions() -> list[str]:
    source = (ROOT / "benches/src/boards.rs").read_text(encoding="utf-8")
    return re.findall(r'"(.+)",', source.split("TWENTY: [&str; 20] = [")[1].split("];")[0])


def packmill_job(program: packmill.Program, boards: Any) -> Job:
    def run() -> list[Array]:
        results = program.evaluate(boards, threads=1)
        return [results[name].to_numpy() for name in results.names]

    return run


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def reading_job(size: int) -> Callable[[], object]:
    """The floor that memory sets: one pass over that many bytes."""
    words = np.ones(size // 8, np.int64)
    return lambda: np.bitwise_or.reduce(words)


def checked_jobs(count: int, folder: Path) -> dict[tuple[str, str], Callable[[], object]]:
    """By work and engine."""
    boards, program = generate(count), packmill.compile(expressions())
    table = board_table(boards)
    before = resident_bytes()
    batch = packmill.Batch(table, program, threads=1)
    batch_size = resident_bytes() - before
    pq.write_table(table, folder / "boards.parquet")
    jobs = {
        (EVALUATE, "packmill"): packmill_job(program, batch),
        (EVALUATE, "NumPy"): numpy_job(boards),
        (EVALUATE, "Polars"): polars_job(boards, by_slot=True),
        (EVALUATE, "DuckDB"): duckdb_job(boards, by_slot=True),
        (EVALUATE, "Polars, lists"): polars_job(boards, by_slot=False),
        (EVALUATE, "DuckDB, lists"): duckdb_job(boards, by_slot=False),
        (f"{EVALUATE}, from Arrow", "packmill"): packmill_job(program, table),
        (f"{EVALUATE}, from Parquet", "packmill"): packmill_job(program, folder / "boards.parquet"),
    }
    expected = jobs[EVALUATE, "packmill"]()
    for (work, engine), job in jobs.items():
        if not all(np.array_equal(found, wanted) for found, wanted in zip(job(), expected, strict=True)):
            raise SystemExit(f"{engine} gives other answers for {work}")
    return {
        **jobs,
        (EVALUATE, f"reading its {batch_size // count} bytes a board"): reading_job(batch_size),
        ("load a batch from Arrow", "packmill"): lambda: packmill.Batch(table, program, threads=1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs = checked_jobs(options.boards, Path(folder))
        rounds = [[timeit.timeit(job, number=1) for job in jobs.values()] for _ in range(options.runs)]
    for (work, engine), *seconds in zip(jobs, *rounds, strict=True):
        print(json.dumps({"work": work, "engine": engine, "seconds": seconds, "items": options.boards}))


main()
