"""The repository's corpora, and the command that the package installs."""

import json
import subprocess
import sys
from pathlib import Path

CORPORA = Path(__file__).resolve().parents[3] / "corpora"
EXAMPLE = CORPORA / "example"
CARDS = [CORPORA / "cards/defaults", CORPORA / "cards/pirates"]
BOARDS = CORPORA / "cards/boards.jsonl"
COMMAND = [sys.executable, "-m", "packmill"]


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def run(*args):
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", check=False)
