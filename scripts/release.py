#!/usr/bin/env python3
"""Builds the release archive for this platform in target/dist, with its SHA-256 sum, and prints its path."""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

from common import EXE, ROOT, TARGET, WINDOWS, arguments, artifacts, run

COMPLETIONS = {
    "bash": "packmill.bash",
    "elvish": "packmill.elv",
    "fish": "packmill.fish",
    "powershell": "packmill.ps1",
    "zsh": "_packmill",
}
C_LIBRARIES = {
    "win32": ["packmill_c.dll", "packmill_c.dll.lib", "packmill_c.lib"],
    "darwin": ["libpackmill_c.dylib", "libpackmill_c.a"],
}.get(sys.platform, ["libpackmill_c.so", "libpackmill_c.a"])
# They keep their paths, so that the commands and links in the docs work in the archive too.
SOURCES = [
    ":(glob)*.md",
    "LICENSE",
    "docs",
    "corpora/example",
    "corpora/cards",
    "bindings/c/include",
    "bindings/c/examples",
]


def copy(source: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, to)


def stage(built: Path, folder: Path) -> None:
    binary = folder / f"packmill{EXE}"
    copy(built / binary.name, binary)
    for library in C_LIBRARIES:
        copy(built / library, folder / "lib" / library)
    for path in filter(None, run("git", "ls-files", "-z", "--", *SOURCES, capture=True).split("\0")):
        copy(ROOT / path, folder / path)
    run(binary, "manual", "--quiet", "--out", folder / "man/man1")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(run(binary, "completions", shell, capture=True).encode())


def build_archive(profile: str) -> Path:
    run("cargo", "build", "--locked", "--profile", profile, "--package", "packmill-cli")
    # On its own, so that it does not get the command's features.
    run("cargo", "build", "--locked", "--profile", profile, "--package", "packmill-c")
    version = run(artifacts(profile) / f"packmill{EXE}", "--version", capture=True).split()[-1]
    name = f"packmill-{version}-{run('rustc', '--print', 'host-tuple', capture=True).strip()}"
    with tempfile.TemporaryDirectory() as scratch:
        stage(artifacts(profile), Path(scratch, name))
        archive = Path(shutil.make_archive(str(TARGET / "dist" / name), "zip" if WINDOWS else "gztar", scratch, name))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    return archive


if __name__ == "__main__":
    print(build_archive(arguments(__doc__, "release").parse_args().profile))
