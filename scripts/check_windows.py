#!/usr/bin/env python3
"""Makes the Windows archive, unpacks it, and uses it under Wine on an installation laid out as a player has it.

The archive is left in target/dist.
"""

import getpass
import json
import os
import pty
import shutil
import subprocess
import tempfile
from pathlib import Path

import cross
from check_installs import expect
from common import ROOT, arguments
from release import build_windows_archive

EXAMPLE = ROOT / "corpora/example"
ROAMING = cross.WINE_PREFIX / "drive_c/users" / getpass.getuser() / "AppData/Roaming"
ENV = {name: value for name, value in {**os.environ, **cross.WINE_ENV}.items() if name != "CI"}


def install_game() -> Path:
    """The example's game and troubled mods, as zips, where the game's installer puts them. Returns the Mods folder."""
    game, mods = ROAMING / "Vintagestory", ROAMING / "VintagestoryData/Mods"
    for folder in (game, mods.parent):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(EXAMPLE / "game", game)
    for folder in [*(EXAMPLE / "mods").iterdir(), *(EXAMPLE / "troubled-mods").iterdir()]:
        shutil.make_archive(str(mods / folder.name), "zip", folder)
    return mods


def rows(program: Path, *words: str) -> list[dict[str, object]]:
    command = ["wine", str(program), *words, "--format", "json"]
    done = subprocess.run(command, cwd=program.parent, env=ENV, capture_output=True, check=False)
    expect(done.returncode in (0, 1), f"`{words[0]}` can do its job, but it says {done.stdout!r} {done.stderr!r}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def double_click(program: Path, answers: dict[bytes, bytes]) -> None:
    """Starts the program in a console with no arguments, and answers each question as it comes."""
    ours, its = pty.openpty()
    with subprocess.Popen(["wine", program], cwd=program.parent, env=ENV, stdin=its, stdout=its, stderr=its) as running:
        os.close(its)
        for question, answer in answers.items():
            shown = b""
            while question not in shown:
                shown += os.read(ours, 4096)
            os.write(ours, answer)
        running.wait(timeout=120)


def main() -> None:
    archive = build_windows_archive(arguments(__doc__, "ship").parse_args().profile)
    mods = install_game()
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        [program] = Path(folder).glob("*/packmill.exe")
        before = rows(program, "check")
        judged = {row["mod"] for row in before if row["type"] == "verdict"}
        expect(judged >= {zipped.stem for zipped in mods.iterdir()}, "a bare check finds the game and judges every mod")
        double_click(program, {b"[y/N]": b"y\r", b"close.": b" "})
        expect((mods / "packmill-fixes.zip").is_file(), "a double click and a yes write the fix mod")
        errors = [sum(row.get("severity") == "error" for row in found) for found in (before, rows(program, "check"))]
        expect(errors[1] < errors[0], "the fix mod leaves fewer errors")
    print("the Windows archive works under Wine")


if __name__ == "__main__":
    main()
