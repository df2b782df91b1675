"""``python -m packmill.logs Power.log``"""

from __future__ import annotations

import argparse
import json
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path

from . import HOOKS, LogError, LogWarning, read_boards


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m packmill.logs",
        description="Turns Hearthstone's Power.log into board lines for `packmill eval` and `packmill score`.",
    )
    parser.add_argument("log", type=Path, help="a Power.log; the game may still be writing it")
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="write here, not to standard output")
    parser.add_argument(
        "--hook", action="append", choices=HOOKS, metavar="HOOK", help=f"keep only these moments: {', '.join(HOOKS)}"
    )
    parser.add_argument(
        "--per-card", action="store_true", help="add boards for each card at a turn's end, and for a hero's weapon"
    )
    parser.add_argument("--first-game", type=int, default=1, metavar="N", help="number the games from N in board ids")
    options = parser.parse_args(arguments)
    if options.out and options.out.exists() and options.log.exists() and options.out.samefile(options.log):
        parser.error("--out is the log itself; name another file")
    return options


def _write(options: argparse.Namespace) -> int:
    """Writes the boards, and returns how many."""
    boards = read_boards(options.log, first_game=options.first_game, per_card=options.per_card)
    # A log that cannot be read fails here, before an earlier output is overwritten.
    first = list(islice(boards, 1))
    count = 0
    with options.out.open("w", encoding="utf-8", newline="\n") if options.out else nullcontext(sys.stdout) as out:
        for board in chain(first, boards):
            if not options.hook or board["_hook"] in options.hook:
                print(json.dumps(board, separators=(",", ":")), file=out)
                count += 1
        out.flush()
    return count


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    options = _parse(arguments)
    # hslog logs the quirks that it has already worked around.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", LogWarning)
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            count = _write(options)
    except BrokenPipeError:
        # Python would try to flush the closed pipe again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (ImportError, LogError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{count} board{'' if count == 1 else 's'}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
