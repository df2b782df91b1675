#!/usr/bin/env python3
"""Builds, lints and tests for other platforms on Debian, and installs what that needs.

  cross.py clippy                lint for Windows and macOS
  cross.py build windows|arm     build the command
  cross.py test windows          run the end-to-end tests under Wine
  cross.py test arm              run the tests of the NEON kernels under qemu

Words after the platform go to the tests: `cross.py test windows -- bake:: --skip random`.
It builds each standard library from source, so it works where rustup can add no target.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from common import ROOT, TARGET, arguments, run

HOME = TARGET / "cross"
TOOLCHAIN = HOME / "toolchain"
WINE_PREFIX = HOME / "wine"
MINGW = "x86_64-w64-mingw32-gcc"
MACOS = "aarch64-apple-darwin"


@dataclass(frozen=True)
class Platform:
    triple: str
    linker: str
    runner: str
    debian_packages: str
    tests: str
    test_filter: str


WINDOWS = Platform(
    "x86_64-pc-windows-gnu",
    MINGW,
    "wine",
    "gcc-mingw-w64-x86-64-win32 wine wine64",
    "--package packmill-cli --no-default-features --test end_to_end",
    "",
)
ARM = Platform(
    "aarch64-unknown-linux-gnu",
    "aarch64-linux-gnu-gcc",
    "qemu-aarch64 -L /usr/aarch64-linux-gnu",
    "gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user",
    "--package packmill --lib",
    "json::tests::properties::vectors cards::tests::paths cards::tests::forks",
)
PLATFORMS = {"windows": WINDOWS, "arm": ARM}

WINE_ENV = {
    "WINEPREFIX": str(WINE_PREFIX),
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
    "WINEDEBUG": "-all",
    "LANG": "C.UTF-8",
}

# Wine 8 lacks this library, and no Rust program starts without it.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, (ULONG)size); }
"""

# Clippy links nothing, so the C libraries need only seem to be built.
IDLE_C_TOOL = """#!/bin/sh
while [ $# -gt 1 ]; do case $1 in -o | cq | cqD | crs | crsD) : >"$2" ;; esac; shift; done
"""


@cache
def toolchain() -> Path:
    """A copy of the installed toolchain, with the standard library's source beside it."""
    if not (TOOLCHAIN / "lib/rustlib/src").is_dir():
        installed = Path(run("rustc", "--print", "sysroot", capture=True).strip())
        for folder in ("bin", "lib"):
            shutil.copytree(installed / folder, TOOLCHAIN / folder, dirs_exist_ok=True)
    if not (TOOLCHAIN / "lib/rustlib/src").is_dir():
        package = f"rust-src={run('rustc', '--version', capture=True).split()[1]}"
        source = HOME / "rust-src"
        run("micromamba", "create", "-qy", "--prefix", source, "--channel", "conda-forge", "--no-deps", package)
        shutil.copytree(source / "lib/rustlib/src", TOOLCHAIN / "lib/rustlib/src")
    return TOOLCHAIN


def cargo(verb: str, triple: str, *words: str, env: dict[str, str]) -> None:
    programs = toolchain() / "bin"
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    env = {**env, "RUSTC_BOOTSTRAP": "1", "PATH": path, "RUSTC": str(programs / "rustc")}
    run(programs / "cargo", verb, "--quiet", "--locked", "-Zbuild-std", "--target", triple, *words, env=env)


def install(platform: Platform) -> None:
    if not all(shutil.which(program) for program in (platform.linker, platform.runner.split()[0])):
        run("apt-get", "update", "-qq")
        packages = platform.debian_packages.split()
        run(
            "apt-get",
            "install",
            "-qqy",
            "--no-install-recommends",
            *packages,
            env={"DEBIAN_FRONTEND": "noninteractive"},
        )


def set_up(platform: Platform) -> dict[str, str]:
    """Installs the platform's tools, and returns the environment that tells Cargo of them."""
    install(platform)
    prefix = f"CARGO_TARGET_{platform.triple.upper().replace('-', '_')}"
    env = {f"{prefix}_LINKER": platform.linker, f"{prefix}_RUNNER": platform.runner}
    if platform is WINDOWS:
        build_startup_objects()
        set_up_wine()
        # Under Wine the snapshot tests cannot ask Cargo where they are.
        env |= {**WINE_ENV, "INSTA_WORKSPACE_ROOT": f"Z:{ROOT}"}
    return env


def build_startup_objects() -> None:
    """Cargo builds the rest of the standard library, but not these."""
    libraries = toolchain() / "lib/rustlib" / WINDOWS.triple / "lib"
    libraries.mkdir(parents=True, exist_ok=True)
    for name in ("rsbegin", "rsend"):
        source = toolchain() / f"lib/rustlib/src/rust/library/rtstartup/{name}.rs"
        if not (libraries / f"{name}.o").exists():
            options = ["--target", WINDOWS.triple, "--emit=obj", "-o", str(libraries / f"{name}.o")]
            run(toolchain() / "bin/rustc", *options, source, env={"RUSTC_BOOTSTRAP": "1"})


def set_up_wine() -> None:
    library = WINE_PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.parent.exists():
        run("wine", "wineboot", "--init", env=WINE_ENV)
    if not library.exists():
        source = HOME / "process_prng.c"
        source.write_text(PROCESS_PRNG)
        run(MINGW, "-shared", "-o", library, source, "-ladvapi32")


@contextmanager
def wine_server() -> Iterator[None]:
    """Keeps Wine's own processes between programs, since they take seconds to start, and ends them afterwards."""
    env = {**os.environ, **WINE_ENV}
    subprocess.run(["wineserver", "--kill"], env=env, check=False)
    run("wineserver", "--persistent", env=WINE_ENV)
    try:
        run("wine", "wineboot", env=WINE_ENV)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=env, check=False)


def test(platform: Platform, profile: str, words: list[str]) -> None:
    env = set_up(platform)
    options = ["--profile", profile, *platform.tests.split(), "--", *(words or platform.test_filter.split())]
    with wine_server() if platform is WINDOWS else nullcontext():
        cargo("test", platform.triple, *options, env=env)


def build(platform: Platform, profile: str, package: str) -> Path:
    """Returns the folder that holds what was built."""
    cargo("build", platform.triple, "--profile", profile, "--package", package, env=set_up(platform))
    return TARGET / platform.triple / ("debug" if profile == "dev" else profile)


def clippy() -> None:
    # Windows' standard library needs MinGW's dlltool even to be checked.
    install(WINDOWS)
    HOME.mkdir(parents=True, exist_ok=True)
    tool = HOME / "idle-c-tool"
    tool.write_text(IDLE_C_TOOL)
    tool.chmod(0o755)
    env = {"TARGET_CC": str(tool), "TARGET_AR": str(tool), "SDKROOT": str(ROOT)}
    # A folder of its own keeps the empty libraries out of real builds.
    options = ["--target", MACOS, "--target-dir", str(HOME / "clippy"), "--all-targets", "--no-default-features"]
    packages = ["--package", "packmill", "--package", "packmill-cli"]
    # For MinGW, Clippy asks for `const` in a thread-local that has it.
    lints = ["-D", "warnings", "-A", "clippy::missing_const_for_thread_local"]
    cargo("clippy", WINDOWS.triple, *options, *packages, "--", *lints, env=env)


def main() -> None:
    parser = arguments(__doc__, "dev")
    parser.add_argument("job", choices=["clippy", "build", "test"])
    parser.add_argument("platform", nargs="?", choices=list(PLATFORMS), default="windows")
    parser.add_argument("words", nargs="*", help="which tests to run")
    options = parser.parse_args()
    platform = PLATFORMS[options.platform]
    if options.job == "clippy":
        clippy()
    elif options.job == "build":
        print(build(platform, options.profile, "packmill-cli"))
    else:
        test(platform, options.profile, options.words)


if __name__ == "__main__":
    main()
