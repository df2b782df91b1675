"""Times commands side by side."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]
# Gives the command for a run, and prepares it; that is not timed.
Runner = Callable[[], Command]


@dataclass
class Samples:
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak_mb: float | None = None


class DisagreementError(Exception):
    """Two engines gave different answers, so their times mean nothing."""


def require_equal(what: str, *answers: object) -> None:
    if any(answer != answers[0] for answer in answers):
        raise DisagreementError(f"{what}: {[str(answer)[:200] for answer in answers]}")


def output_of(command: Command, *, ok: Iterable[int] = (0,)) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, check=False)
    if done.returncode not in ok:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr.decode(errors='replace')[-600:]}")
    return done.stdout.decode(errors="replace")


def run_once(command: Command, into: Samples) -> None:
    words = [str(part) for part in command]
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ, file_actions=silence), 0)
    into.wall.append(time.perf_counter() - start)
    into.cpu.append(usage.ru_utime + usage.ru_stime)
    # 1 is an answer, such as "check found errors".
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError(f"{words[:8]} failed")


def peak_mb(command: Command) -> float:
    """Through `time`, because a direct child's peak would include this script's own memory."""
    if not (program := shutil.which("time")):
        sys.exit("Install GNU time (the package `time`), which measures peak memory.")
    flags = ["-l"] if sys.platform == "darwin" else ["-f", "%M maximum resident"]
    words = [program, *flags, *map(str, command)]
    said = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False).stderr
    size = next(int(line.split()[0]) for line in reversed(said.splitlines()) if b"maximum resident" in line)
    return size / 1e6 if sys.platform == "darwin" else size * 1024 / 1e6


def side_by_side(runs: int, **runners: Runner) -> dict[str, Samples]:
    """The commands take turns, so that a change in the machine's speed hits all alike.

    A first round warms the caches and measures peak memory.
    """
    samples = {name: Samples(peak_mb=peak_mb(runner())) for name, runner in runners.items()}
    for _ in range(runs):
        for name, runner in runners.items():
            run_once(runner(), samples[name])
    return samples


def reported(command: Command) -> dict[str, dict[str, Samples]]:
    """Runs a benchmark that times itself. Gives seconds for each item, by work and engine."""
    found: dict[str, dict[str, Samples]] = {}
    for line in map(json.loads, output_of(command).splitlines()):
        seconds = [run / line.get("items", 1) for run in line["seconds"]]
        found.setdefault(line["work"], {})[line["engine"]] = Samples(wall=seconds)
    return found
