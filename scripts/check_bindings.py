#!/usr/bin/env python3
"""Checks that the C header is current, and runs the C example against both libraries and the C# example.

Needs a C compiler (on Windows `cl`, from a developer prompt), the .NET SDK 8 or later, and on Linux valgrind.
"""

import os
import sys
import tempfile
from pathlib import Path

from common import EXE, ROOT, WINDOWS, arguments, artifacts, run

BINDINGS = ROOT / "bindings/c"
CONFIGS = ROOT / "corpora/cards/pirates"
# The table of card ids lives as long as the process and is held by a pointer into its middle, which valgrind would
# call "possibly lost".
LEAKS = "definite,indirect"
VALGRIND = [
    "valgrind",
    "--error-exitcode=1",
    "--leak-check=full",
    f"--errors-for-leak-kinds={LEAKS}",
    f"--show-leak-kinds={LEAKS}",
]


def link_flags(libraries: Path) -> dict[str, list[str]]:
    """How to link with each of the two libraries."""
    if WINDOWS:
        system = ["advapi32.lib", "bcrypt.lib", "dbghelp.lib", "ntdll.lib", "userenv.lib", "ws2_32.lib"]
        return {"shared": [f"{libraries}/packmill_c.dll.lib"], "static": [f"{libraries}/packmill_c.lib", *system]}
    system = ["-liconv"] if sys.platform == "darwin" else ["-lpthread", "-ldl"]
    return {
        "shared": [f"-L{libraries}", "-lpackmill_c", f"-Wl,-rpath,{libraries}", "-lm"],
        "static": [f"{libraries}/libpackmill_c.a", *system, "-lm"],
    }


def check_c(libraries: Path, scratch: Path) -> None:
    source, include = BINDINGS / "examples/example.c", BINDINGS / "include"
    for kind, flags in link_flags(libraries).items():
        example = scratch / f"example-{kind}{EXE}"
        if WINDOWS:
            run("cl", "/nologo", "/std:c11", "/MD", "/W3", f"/I{include}", source, f"/Fe{example}", *flags, cwd=scratch)
            run(example, CONFIGS, env={"PATH": f"{libraries}{os.pathsep}{os.environ['PATH']}"})
        else:
            strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
            run(os.environ.get("CC", "cc"), *strict, "-g", f"-I{include}", source, "-o", example, *flags)
            run(*(VALGRIND if sys.platform == "linux" else []), example, CONFIGS)


def check_csharp(libraries: Path, scratch: Path) -> None:
    env = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_NOLOGO": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    }
    for target, is_standard in (("current", "false"), ("netstandard", "true")):
        built = scratch / target
        options = ["--disable-build-servers", "--artifacts-path", str(built), "--output", str(built / "out")]
        properties = [f"-p:PackmillFolder={libraries}", f"-p:NetStandard={is_standard}"]
        run("dotnet", "build", BINDINGS / "examples/csharp", *options, *properties, env=env)
        run("dotnet", built / "out/Example.dll", CONFIGS, env=env)


def main() -> None:
    parser = arguments(__doc__, "dev")
    parser.add_argument("--only", choices=["c", "csharp"], help="run one of the examples")
    options = parser.parse_args()
    run("cargo", "test", "--locked", "--package", "packmill-c", "--lib", "generated")
    run("cargo", "build", "--locked", "--package", "packmill-c", "--profile", options.profile)
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "csharp":
            check_c(artifacts(options.profile), Path(scratch))
        if options.only != "c":
            check_csharp(artifacts(options.profile), Path(scratch))


if __name__ == "__main__":
    main()
