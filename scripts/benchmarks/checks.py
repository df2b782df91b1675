"""`check`, and the commands that build on it."""

import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from .packs import SETTLING_SECONDS, busiest_file, editor, find
from .setup import Bench
from .table import Row
from .timing import Command, Runner, Samples, run_once, side_by_side


def _sources(bench: Bench) -> Command:
    return ["--game", bench.modpack / "game", "--mods", bench.modpack / "mods"]


def checks(bench: Bench) -> Iterator[Row]:
    pack, packmill, sources = bench.modpack, bench.packmill, _sources(bench)
    older, busiest = pack / ("game-1.18.5" if bench.corpora else "game"), busiest_file(bench)
    timed = side_by_side(
        2 * bench.runs,
        find=find(pack),
        check=lambda: [packmill, "check", *sources],
        zips=lambda: [packmill, "check", *sources[:3], bench.zipped_mods],
        one=lambda: [packmill, "check", *sources, "--threads=1"],
        registry=lambda: [packmill, "registry", *sources],
        fix=lambda: [packmill, "fix", *sources, "--out", f"{bench.fresh()}.zip"],
        diff=lambda: [packmill, "diff", "--game", older, *sources[2:], "--to-game", pack / "game"],
        explain=lambda: [packmill, "explain", busiest, *sources],
    )
    check = timed["check"]
    yield Row("`check`", check, "`find`", timed["find"], at_most=9, at_most_mb=200, at_most_cpu_seconds=1)
    yield Row("`check`, zips", timed["zips"], "folders", check, at_most=1)
    yield Row("`check`, all threads", check, "one thread", timed["one"], faster=1.7)
    for command in ("registry", "fix", "diff", "explain"):
        yield Row(f"`{command}`", timed[command], "`find`", timed["find"], is_cost=True)


def _cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _seconds_of_next_check(lines: Iterable[str]) -> float:
    """As its closing line gives them. This returns once the program waits again."""
    seconds = 0.0
    for line in lines:
        if found := re.search(r"skipped in ([\d.]+) (m?)s$", line):
            seconds = float(found[1]) / (1000 if found[2] else 1)
        if line.startswith("Watching"):
            return seconds
    raise RuntimeError("`check --watch` has stopped")


def watch(bench: Bench) -> Iterator[Row]:
    mod, again, whole = bench.fresh(), Samples(), Samples()
    edit = editor(bench, mod)
    command = [str(word) for word in [bench.packmill, "check", *_sources(bench), "--mods", mod]]
    time.sleep(SETTLING_SECONDS)
    watching = subprocess.Popen([*command, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        lines: Iterable[str] = watching.stdout or []
        _seconds_of_next_check(lines)
        for _ in range(2 * bench.runs):
            before = _cpu_seconds(watching.pid)
            edit()
            again.wall.append(_seconds_of_next_check(lines))
            again.cpu.append(_cpu_seconds(watching.pid) - before)
            run_once(command, whole)
    finally:
        watching.kill()
    yield Row("`check --watch`, one patch edited", again, "a whole `check`", whole, at_most=0.2)


def tenfold(bench: Bench) -> Iterator[Row]:
    def runner(scale: float, command: str, output: str) -> Runner:
        pack, extension = bench.generated("modpack", scale), "html" if output == "--report" else "zip"
        return lambda: [bench.packmill, command, pack, *([output, f"{bench.fresh()}.{extension}"] if output else [])]

    for command, output in (("check", ""), ("check", "--report"), ("bake", "--out"), ("fix", "--out")):
        small, large = (runner(scale, command, output) for scale in (1, 10))
        # The generated mods collide far more than real ones, so `fix` takes minutes on 710 of them.
        timed = side_by_side(1 if command == "fix" else min(bench.runs, 3), small=small, large=large)
        tenth = f"a tenth of it ({timed['small'].peak_mb:.0f} MB)"
        yield Row(f"`{command} {output}`, 710 mods", timed["large"], tenth, timed["small"], at_most=12)
