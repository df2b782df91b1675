#!/usr/bin/env python3
"""Makes the Windows archive, unpacks it, and uses it under Wine on an installation laid out as a player has it.

The archive is left in target/dist. A script stands in for the browser.
"""

import getpass
import json
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import cross
from check_installs import expect
from common import ROOT, arguments
from release import build_windows_archive

EXAMPLE = ROOT / "corpora/example"
DRIVE = cross.WINE_PREFIX / "drive_c"
ROAMING = DRIVE / "users" / getpass.getuser() / "AppData/Roaming"
GAME = ROAMING / "Vintagestory"
MOVED_GAME = DRIVE / "My Spiele/Vintage Störy"
MODS = ROAMING / "VintagestoryData/Mods"
FIXES = MODS / "packmill-fixes.zip"
SHOWN = DRIVE / "shown.html"
ENV = {name: value for name, value in os.environ.items() if name != "CI" and not name.startswith("VINTAGE_STORY")}
ENV |= {**cross.WINE_ENV, "BROWSER": r"C:\browser.bat"}
PATIENCE_SECONDS = 120
# Wine's console draws with escape codes, also in place of spaces.
UNPRINTED = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\s")
ANY_KEY = ("Press any key to close", " ")


def on_windows(path: Path) -> str:
    return "C:\\" + "\\".join(path.relative_to(DRIVE).parts)


def install_game() -> None:
    """The example's game, and its mods and troubled mods as zips, where the game's installer puts them."""
    for folder in (GAME, MOVED_GAME.parent, MODS.parent):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(EXAMPLE / "game", GAME)
    for folder in [*(EXAMPLE / "mods").iterdir(), *(EXAMPLE / "troubled-mods").iterdir()]:
        shutil.make_archive(str(MODS / folder.name), "zip", folder)
    (DRIVE / "browser.bat").write_bytes(f"@copy /y %1 {on_windows(SHOWN)}\r\n".encode())


def check(program: Path) -> list[dict[str, object]]:
    command = ["wine", str(program), "check", "--format", "json"]
    done = subprocess.run(
        command, cwd=program.parent, env=ENV, capture_output=True, check=False, timeout=PATIENCE_SECONDS
    )
    expect(done.returncode in (0, 1), f"`check` can do its job, but it says {done.stdout!r} {done.stderr!r}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def wait_for(text: str, console: int) -> None:
    shown, end = b"", time.monotonic() + PATIENCE_SECONDS
    while UNPRINTED.sub("", text) not in UNPRINTED.sub("", shown.decode(errors="replace")):
        expect(time.monotonic() < end, f"the window says {text!r}, but it shows {shown!r}")
        if select.select([console], [], [], 1)[0]:
            shown += os.read(console, 4096)


def double_click(program: Path, *talk: tuple[str, str], dropped: Path | None = None) -> None:
    """Starts the program as Explorer does, in a console. `talk` is each text to wait for, and what to type then."""
    SHOWN.unlink(missing_ok=True)
    ours, its = pty.openpty()
    termios.tcsetwinsize(its, (200, 120))
    command = ["wine", str(program), *([on_windows(dropped)] if dropped else [])]
    running = subprocess.Popen(command, cwd=program.parent, env=ENV, stdin=its, stdout=its, stderr=its)
    try:
        for question, answer in talk:
            wait_for(question, ours)
            time.sleep(1)
            expect(running.poll() is None, f"the window stays open after {question!r}")
            os.write(ours, answer.encode())
        expect(running.wait(PATIENCE_SECONDS) in (0, 1), "the check can do its job")
    finally:
        running.kill()
        os.close(ours)
        os.close(its)
    end = time.monotonic() + PATIENCE_SECONDS
    while not (SHOWN.exists() and b"</html>" in SHOWN.read_bytes()):
        expect(time.monotonic() < end, "the browser is given the report")
        time.sleep(0.2)


def use(program: Path) -> None:
    install_game()
    before = check(program)
    judged = {row["mod"] for row in before if row["type"] == "verdict"}
    expect(judged >= {zipped.stem for zipped in MODS.iterdir()}, "a bare check finds the game and judges every mod")

    double_click(program, ("[y/N]", "\r"), ANY_KEY, dropped=MODS)
    expect(not FIXES.exists(), "a dropped Mods folder and a bare Enter write nothing")
    double_click(program, ANY_KEY, dropped=MODS / "orchard.zip")

    double_click(program, ("[y/N]", "y\r"), ANY_KEY)
    expect(FIXES.is_file(), "a double click and a yes write the fix mod")
    errors = [sum(row.get("severity") == "error" for row in rows) for rows in (before, check(program))]
    expect(errors[1] < errors[0], "the fix mod leaves fewer errors")

    # The fixes are written, so the only question is for the game.
    shutil.move(GAME, MOVED_GAME)
    double_click(program, ("press Enter:", f'"{on_windows(MOVED_GAME)}"\r'), ANY_KEY)


def main() -> None:
    archive = build_windows_archive(arguments(__doc__, "ship").parse_args().profile)
    with tempfile.TemporaryDirectory() as folder, cross.wine_server():
        shutil.unpack_archive(archive, folder)
        [program] = Path(folder).glob("*/packmill.exe")
        use(program)
    print("the Windows archive works under Wine")


if __name__ == "__main__":
    main()
