"""Builds packmill, installs its peers and finds or generates the data. Everything lands under target/bench."""

import itertools
import os
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from functools import cached_property
from pathlib import Path

from .timing import Command, output_of

ROOT = Path(__file__).resolve().parents[2]
HOME = ROOT / "target" / "bench"


def _show(command: Command, **environment: str) -> None:
    subprocess.run(
        [str(part) for part in command], cwd=ROOT, env=os.environ | environment, stdout=sys.stderr, check=True
    )


class Bench:
    """Each tool is built or installed when a suite first asks for it."""

    def __init__(self, corpora: Path | None, runs: int, profile: str) -> None:
        self.corpora, self.runs, self.profile = corpora, runs, profile
        self.scratch = HOME / "scratch"
        self._numbers = itertools.count()

    def fresh(self) -> Path:
        """A path that does not exist. Nothing is deleted between runs, since that slows the file system for a while."""
        self.scratch.mkdir(parents=True, exist_ok=True)
        return self.scratch / str(next(self._numbers))

    def clean(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        os.sync()

    @cached_property
    def packmill(self) -> Path:
        packages = ["-p", "packmill-cli", "-p", "packmill-benches", "--features", "packmill-benches/arrow"]
        _show(["cargo", "build", "-q", "--profile", self.profile, *packages])
        return ROOT / "target" / self.profile / "packmill"

    def tool(self, name: str) -> Path:
        return self.packmill.with_name(name)

    @cached_property
    def peers(self) -> Path:
        _show(["cargo", "build", "--quiet", "--release", "--manifest-path", "benches/peers/Cargo.toml"])
        return ROOT / "benches/peers/target/release/peers"

    def program(self, name: str, package: str) -> Path:
        """The newest from conda-forge if micromamba is there, since a system's own can be years old."""
        if not shutil.which("micromamba"):
            return Path(shutil.which(name) or sys.exit(f"Install {name}, or micromamba so that it can be fetched."))
        prefix = HOME / package
        if not prefix.exists():
            _show(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package])
        return next(path for path in (prefix / "bin" / name, prefix / "lib" / name / name) if path.exists())

    @cached_property
    def newtonsoft(self) -> Command:
        dotnet, built = self.program("dotnet", "dotnet-sdk"), HOME / "newtonsoft"
        os.environ.update(DOTNET_CLI_TELEMETRY_OPTOUT="1", DOTNET_NOLOGO="1", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1")
        _show([dotnet, "build", "benches/peers/newtonsoft", "-c", "Release", "-o", built, "--disable-build-servers"])
        return [dotnet, built / "NewtonsoftPeer.dll"]

    @cached_property
    def python(self) -> Path:
        python = HOME / "venv/bin/python"
        if not python.exists():
            _show([sys.executable, "-m", "venv", HOME / "venv"])
        packages = [".", "numpy", "pyarrow", "polars", "duckdb"]
        _show([python, "-m", "pip", "install", "-q", *packages], MATURIN_PEP517_ARGS=f"--profile {self.profile}")
        return python

    def generated(self, shape: str, scale: float = 1) -> Path:
        folder = HOME / "packs" / f"{shape}-{scale:g}"
        if not (folder / "packmill.ini").exists():
            shutil.rmtree(folder, ignore_errors=True)
            _show([self.tool("generate"), folder, "--shape", shape, "--scale", str(scale)])
        return folder

    def real(self, name: str) -> Path | None:
        return self.corpora / name if self.corpora else None

    @cached_property
    def modpack(self) -> Path:
        """A folder that holds `game` and `mods`."""
        return self.real("vintagestory") or self.generated("modpack")

    @cached_property
    def zipped_mods(self) -> Path:
        """The pack's mods as users have them. A code mod's zip must hold a program, so each gets an empty one."""
        zips = self.fresh()
        for mod in (self.modpack / "mods").iterdir():
            with zipfile.ZipFile(shutil.make_archive(str(zips / mod.name), "zip", mod), "a") as archive:
                if re.search(rb"(?i)type\W+code", (mod / "modinfo.json").read_bytes()):
                    archive.writestr("empty.dll", "")
        return zips


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    rust = " ".join(output_of(["rustc", "--version"]).split()[:2])
    model += " with AVX-512" if any("avx512_vbmi2" in line for line in lines) else ""
    return f"{model}, {os.cpu_count()} logical cores, {memory:.0f} GiB, {platform.system()}, {rust}"
