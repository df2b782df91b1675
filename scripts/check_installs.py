#!/usr/bin/env python3
"""Installs packmill in each documented way into an empty folder outside the checkout, and uses it there.

The installs from git take the last commit. The archive and the wheel are left in target/dist.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from common import EXE, ROOT, TARGET, arguments, in_venv, make_venv, pip, run
from release import COMPLETIONS, build_archive


def expect(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"error: expected that {claim}")


def use(packmill: Path, folder: Path) -> None:
    """Builds the example pack, and evaluates the example boards."""
    for name in ("corpora/example", "corpora/cards"):
        if not (folder / name).exists():
            shutil.copytree(ROOT / name, folder / name)
    run(packmill, "build", "corpora/example", "--out", "out", "--strict", cwd=folder)
    porridge = json.loads((folder / "out/assets/game/recipes/cooking/porridge.json").read_bytes())
    expect(porridge["satiety"] == 200, "the build patches the porridge")
    command = ["eval", "my_hand(count())", "--boards", "corpora/cards/boards.jsonl", "--format", "json"]
    expect(run(packmill, *command, cwd=folder, capture=True).split() == ["3", "3", "1", "1"], "eval counts the hands")


def use_venv(venv: Path, folder: Path) -> None:
    use(in_venv(venv, "packmill"), folder)
    run(in_venv(venv, "python"), "-m", "packmill.logs", "--help", cwd=folder, capture=True)
    where = run(in_venv(venv, "python"), "-c", "import packmill; print(packmill.__file__)", cwd=folder, capture=True)
    expect(Path(where.strip()).resolve().is_relative_to(venv), "the installed package is the one imported")


def from_archive(folder: Path, profile: str) -> None:
    shutil.unpack_archive(build_archive(profile), folder)
    [unpacked] = folder.iterdir()
    completions = [f"completions/{name}" for name in COMPLETIONS.values()]
    for name in ["LICENSE", "man/man1/packmill.1", "corpora/example/packmill.ini", *completions]:
        expect((unpacked / name).is_file(), f"the archive holds {name}")
    use(unpacked / f"packmill{EXE}", unpacked)


def from_wheel(folder: Path, profile: str) -> None:
    python = make_venv(folder / "venv")
    pip(python, "wheel", "--no-deps", "--wheel-dir", folder, ROOT, profile=profile)
    [wheel] = folder.glob("*.whl")
    pip(python, "install", "--no-index", wheel, profile=profile, cwd=folder)
    use_venv(folder / "venv", folder)
    (TARGET / "dist").mkdir(exist_ok=True)
    shutil.copy2(wheel, TARGET / "dist")


def with_cargo(folder: Path, profile: str) -> None:
    options = ["--root", str(folder), "--profile", profile, "--target-dir", str(TARGET)]
    run("cargo", "install", "--locked", "--git", ROOT.as_uri(), "packmill-cli", *options, cwd=folder)
    use(folder / f"bin/packmill{EXE}", folder)


def with_pip(folder: Path, profile: str) -> None:
    pip(make_venv(folder / "venv"), "install", f"git+{ROOT.as_uri()}", profile=profile, cwd=folder)
    use_venv(folder / "venv", folder)


@contextmanager
def own_crates_afresh(profile: str) -> Iterator[None]:
    """Cargo takes a clone's crates and the checkout's for the same, so neither may find the other's in the target."""
    clean = ["cargo", "clean", "--profile", profile, "-p", "packmill", "-p", "packmill-cli", "-p", "packmill-python"]
    run(*clean)
    try:
        yield
    finally:
        run(*clean)


# The archive is last, so that its binary is the one left in the target folder.
WAYS = {"cargo": with_cargo, "pip": with_pip, "wheel": from_wheel, "archive": from_archive}


def main() -> None:
    parser = arguments(__doc__, "ship")
    parser.add_argument("--git-profile", help="another profile for the two installs from git, such as the quicker dev")
    parser.add_argument("--only", action="append", choices=list(WAYS), help="try only these ways")
    options = parser.parse_args()
    for way in options.only or WAYS:
        is_from_git = way in ("cargo", "pip")
        profile = options.git_profile if is_from_git and options.git_profile else options.profile
        with (
            own_crates_afresh(profile) if is_from_git else nullcontext(),
            tempfile.TemporaryDirectory(prefix=f"packmill-{way}-") as folder,
        ):
            WAYS[way](Path(folder).resolve(), profile)
        print(f"{way}: installed and used", flush=True)


if __name__ == "__main__":
    main()
