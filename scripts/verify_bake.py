#!/usr/bin/env python3
"""Checks that a baked mod gives an unchanged game exactly what its pack gives.

It bakes the pack. Then, on each side, it builds the whole pack, and the mods plus the baked mod as
the game would load them, and compares every asset other than patch files. Exits with 1 if any
differs.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SIDES = ("server", "client")
PATCH_FILE = re.compile(r"[^/]+/(compatibility/[^/]+/)?(pre|post)?patches/")
SERVER_ONLY = re.compile(r"[^/]+/(blocktypes|itemtypes|entities|recipes|worldgen)/")
CLIENT_ONLY = re.compile(r"[^/]+/(dialog|music|shaders|shaderincludes)/")
NAMES_SHOWN = 10


def run(binary: str, *args: str | Path) -> None:
    done = subprocess.run([binary, *args], capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.decode(errors="replace"))


def assets(build: Path, side: str) -> dict[str, Path]:
    root = build / "assets"
    files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    unseen = (PATCH_FILE, CLIENT_ONLY if side == "server" else SERVER_ONLY)
    return {name: path for name, path in files.items() if not any(u.match(name) for u in unseen)}


def value(content: bytes) -> object:
    """Key order and the kind of each number count; spelling does not."""
    try:
        return json.dumps(json.loads(content))
    except ValueError:
        return content


def differences(wanted: dict[str, Path], actual: dict[str, Path]) -> Iterator[str]:
    for name in sorted(wanted.keys() | actual.keys()):
        if name not in actual or name not in wanted:
            yield f"{name} is {'missing' if name in wanted else 'surplus'}"
            continue
        ours, theirs = wanted[name].read_bytes(), actual[name].read_bytes()
        if ours != theirs and value(ours) != value(theirs):
            yield f"{name} differs"


def verify(binary: str, game: list[str], own: list[str], later: list[str], work: Path) -> int:
    """Returns the number of differences. The bake is not told of the settings in `later`."""
    baked, total = work / "baked.zip", 0
    run(binary, "bake", *game, *own, "--out", baked)
    for side in SIDES:
        build = ["build", "--all", "--side", side, *game, *later]
        run(binary, *build, *own, "--out", work / "wanted")
        run(binary, *build, "--mods", baked, "--out", work / "actual")
        wanted = assets(work / "wanted", side)
        found = list(differences(wanted, assets(work / "actual", side)))
        print(f"{side}: {len(wanted)} assets, {len(found)} differences")
        for line in found[:NAMES_SHOWN]:
            print(f"  {line}")
        total += len(found)
    return total


def world_flags(file: Path | None) -> Iterator[str]:
    settings = json.loads(file.read_bytes()) if file else {}
    for key, setting in settings.items():
        spelled = f"={setting}" if isinstance(setting, str) else f":={json.dumps(setting)}"
        yield f"--world-config={key}{spelled}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="the folder that holds the game's assets")
    parser.add_argument("mods", help="a folder of mods, with no baked mod in it")
    parser.add_argument("--world-config", type=Path, help="a JSON object of world settings")
    parser.add_argument("--later", type=Path, help="more settings, which the bake is not given")
    parser.add_argument("--custom", help="the pack's custom tree")
    parser.add_argument("--modifiers", help="a list of modifiers")
    parser.add_argument("--bin", default="packmill", help="the packmill to run")
    args = parser.parse_args()
    game = ["--game", args.game, "--mods", args.mods, *world_flags(args.world_config)]
    own = [f"--{name}={path}" for name in ("custom", "modifiers") if (path := getattr(args, name))]
    with tempfile.TemporaryDirectory() as work:
        total = verify(args.bin, game, own, list(world_flags(args.later)), Path(work))
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
