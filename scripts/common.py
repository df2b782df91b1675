"""What the scripts in this folder share. They all use the standard library alone."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"
EXE = ".exe" if WINDOWS else ""
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
VENV = ROOT / ".venv"


def arguments(description: str | None, default_profile: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--profile", default=default_profile, help="the Cargo profile (default: %(default)s)")
    return parser


def artifacts(profile: str) -> Path:
    """Where Cargo puts what it builds in a profile."""
    return TARGET / ("debug" if profile == "dev" else profile)


def in_venv(venv: Path, program: str) -> Path:
    return venv / ("Scripts" if WINDOWS else "bin") / f"{program}{EXE}"


def run(*command: str | Path, cwd: Path = ROOT, env: Mapping[str, str] | None = None, capture: bool = False) -> str:
    """Runs a command with `env` added to the environment, and ends the script if it fails.

    With `capture`, returns its standard output.
    """
    words = [str(word) for word in command]
    print(f"$ {shlex.join(words)}", file=sys.stderr, flush=True)
    if not shutil.which(words[0]):
        sys.exit(f"error: cannot find {words[0]}; install it and put it on PATH")
    stdout = subprocess.PIPE if capture else None
    done = subprocess.run(
        words, cwd=cwd, env={**os.environ, **(env or {})}, stdout=stdout, encoding="utf-8", check=False
    )
    if done.returncode:
        sys.exit(f"{done.stdout or ''}error: {Path(words[0]).name} ended with status {done.returncode}")
    return done.stdout or ""


def make_venv(venv: Path) -> Path:
    """Makes a virtual environment unless a whole one is there, and returns its Python."""
    if not in_venv(venv, "pip").exists():
        run(sys.executable, "-m", "venv", "--clear", venv)
    return in_venv(venv, "python")


def pip(python: Path, verb: str, *words: str | Path, profile: str, cwd: Path = ROOT) -> None:
    """Runs pip, so that any build of the extension uses `profile` and the checkout's target folder."""
    env = {
        "CARGO_TARGET_DIR": str(TARGET),
        "MATURIN_PEP517_ARGS": f"--profile {profile}",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    run(python, "-m", "pip", verb, "--quiet", *words, cwd=cwd, env=env)
