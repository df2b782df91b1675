#!/usr/bin/env python3
"""Builds the release archive for this platform, or on Debian for Windows, in target/dist, and prints its path."""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

import cross
from common import EXE, ROOT, TARGET, arguments, artifacts, run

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
MINGW_LIBRARIES = ["packmill_c.dll", "libpackmill_c.dll.a", "libpackmill_c.a"]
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


def stage(binary: Path, libraries: list[Path], native: Path, folder: Path) -> None:
    """`native` is a build that runs here, to write the manual pages and completions."""
    copy(binary, folder / binary.name)
    for library in libraries:
        copy(library, folder / "lib" / library.name)
    for path in filter(None, run("git", "ls-files", "-z", "--", *SOURCES, capture=True).split("\0")):
        copy(ROOT / path, folder / path)
    run(native, "manual", "--quiet", "--out", folder / "man/man1")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(run(native, "completions", shell, capture=True).encode())


def build_native(profile: str, package: str) -> Path:
    """Builds one package at a time, so that the C library does not get the command's features."""
    run("cargo", "build", "--locked", "--profile", profile, "--package", package)
    return artifacts(profile)


def pack(binary: Path, libraries: list[Path], native: Path, triple: str) -> Path:
    """Writes the archive, and its SHA-256 sum beside it."""
    name = f"packmill-{run(native, '--version', capture=True).split()[-1]}-{triple}"
    with tempfile.TemporaryDirectory() as scratch:
        stage(binary, libraries, native, Path(scratch, name))
        kind = "zip" if "windows" in triple else "gztar"
        archive = Path(shutil.make_archive(str(TARGET / "dist" / name), kind, scratch, name))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    return archive


def build_archive(profile: str) -> Path:
    binary = build_native(profile, "packmill-cli") / f"packmill{EXE}"
    libraries = build_native(profile, "packmill-c")
    triple = run("rustc", "--print", "host-tuple", capture=True).strip()
    return pack(binary, [libraries / name for name in C_LIBRARIES], binary, triple)


def build_windows_archive(profile: str) -> Path:
    native = build_native("dev", "packmill-cli") / "packmill"
    binary = cross.build(cross.WINDOWS, profile, "packmill-cli") / "packmill.exe"
    libraries = cross.build(cross.WINDOWS, profile, "packmill-c")
    return pack(binary, [libraries / name for name in MINGW_LIBRARIES], native, cross.WINDOWS.triple)


if __name__ == "__main__":
    parser = arguments(__doc__, "ship")
    parser.add_argument("--windows", action="store_true", help="build for Windows, on Debian")
    options = parser.parse_args()
    print((build_windows_archive if options.windows else build_archive)(options.profile))
