"""Runs the suites and prints their table."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from . import cards, checks, packs, queries
from .setup import Bench, hardware
from .table import Row, markdown

SUITES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "builds": packs.builds,
    "rebuilds": packs.rebuilds,
    "checks": checks.checks,
    "watch": checks.watch,
    "trees": packs.whole_trees,
    "parsers": queries.parsers,
    "jpath": queries.jpath,
    "query": queries.query,
    "kernels": cards.kernels,
    "score": cards.score,
    "python": cards.python,
    "growth": packs.growth,
    "tenfold": checks.tenfold,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures packmill against its peers, side by side.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--corpora", type=Path, help="a folder of real data (default: generated data)")
    parser.add_argument("--runs", type=int, default=5, help="rounds of a slow job; quick ones get more")
    parser.add_argument("--profile", default="ship", help="the cargo profile to measure")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")

    bench, rows = Bench(args.corpora and args.corpora.resolve(), args.runs, args.profile), list[Row]()
    bench.clean()
    try:
        for name in args.suites or SUITES:
            print(f"Measuring {name}", file=sys.stderr)
            rows += SUITES[name](bench)
    finally:
        bench.clean()
        print(f"{hardware()}; {'real' if args.corpora else 'generated'} data.\n\n{markdown(rows)}")
