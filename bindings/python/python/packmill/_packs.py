"""Building, checking and querying modpacks."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from packmill import _native
from packmill._diagnostics import Diagnostic, known_fields, read_diagnostics
from packmill._types import StrPath


@dataclass(frozen=True)
class Pack:
    """A manifest, a data folder, a folder of mods or one mod, with settings laid over it.

    They mean what the command's pack options do. With no source at all, it is the installed game and its mods.
    """

    manifest: StrPath | None = None
    _: KW_ONLY
    game: StrPath | None = None
    data: StrPath | None = None
    world: StrPath | None = None
    mods: StrPath | Sequence[StrPath] | None = None
    disable: str | Sequence[str] | None = None
    default: StrPath | None = None
    custom: StrPath | None = None
    loader: Literal["auto", "game", "patchwars"] | None = None
    side: Literal["server", "client"] | None = None
    game_version: str | None = None
    world_config: Mapping[str, str | bool | float] = field(default_factory=dict)
    rules: StrPath | None = None
    defines: Mapping[str, str] = field(default_factory=dict)
    difficulty: str | None = None
    tempo: str | None = None
    modifiers: StrPath | Sequence[StrPath] | None = None

    def _settings(self) -> dict[str, Any]:
        world = {
            key: (value, False) if isinstance(value, str) else (json.dumps(value), True)
            for key, value in self.world_config.items()
        }
        defines = [f"{key}={value}" for key, value in self.defines.items()]
        lists = {"mods": _listed(self.mods), "disable": _listed(self.disable), "modifiers": _listed(self.modifiers)}
        return {**vars(self), **lists, "world_config": world, "defines": defines}


def _listed(items: Any) -> Any:
    return [items] if isinstance(items, str | os.PathLike) else items


def as_pack(pack: Pack | StrPath) -> Pack:
    return pack if isinstance(pack, Pack) else Pack(pack)


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """How one mod fares in a check."""

    mod: str
    verdict: Literal["left-out", "broken", "minor", "ok"]
    advice: str
    problems: int


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a build or a check found. Patches that fail are diagnostics here, not exceptions."""

    diagnostics: tuple[Diagnostic, ...] = field(repr=False)
    applied: int
    failed: int
    skipped: int
    written: int
    unchanged: int
    removed: int
    loader: Literal["game", "patchwars"]
    side: Literal["server", "client"]
    mods: tuple[str, ...]
    """In load order, the built-in ones too."""
    accepted: int = 0
    """Findings of a check that the manifest's `[accept]` section left out."""
    verdicts: tuple[Verdict, ...] = field(default=(), repr=False)
    """From a check: one for each mod, the worst first."""

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        """The diagnostics that are errors."""
        return tuple(found for found in self.diagnostics if found.severity == "error")


def _report(
    diagnostics: list[dict[str, Any]],
    summary: dict[str, Any],
    accepted: int = 0,
    verdicts: Sequence[dict[str, Any]] = (),
) -> Report:
    judged = tuple(Verdict(**known_fields(Verdict, verdict)) for verdict in verdicts)
    extra = {"diagnostics": read_diagnostics(diagnostics), "mods": tuple(summary["mods"]), "accepted": accepted}
    return Report(**known_fields(Report, summary | extra), verdicts=judged)


def build(
    pack: Pack | StrPath,
    out: StrPath | None = None,
    *,
    all: bool = False,
    pretty: bool = False,
    force: bool = False,
    threads: int | None = None,
) -> Report:
    """Builds a pack into a folder or a `.zip`, as `packmill build` does. `out` defaults to the manifest's."""
    options = {"all": all, "pretty": pretty, "force": force}
    return _report(*json.loads(_native.build(as_pack(pack)._settings(), out, options, threads)))


def check(
    pack: Pack | StrPath, *, mod: str | None = None, all_assets: bool = False, threads: int | None = None
) -> Report:
    """Finds what is wrong with a pack and writes nothing, as `packmill check` does."""
    return _report(*json.loads(_native.check(as_pack(pack)._settings(), mod, all_assets, threads)))


@dataclass(frozen=True)
class Match:
    """One value that a query selects, and where it is."""

    file: str
    pointer: str
    value: Any


@dataclass(frozen=True)
class Search:
    """What a query found. An error among the diagnostics names a file that could not be searched."""

    matches: tuple[Match, ...]
    diagnostics: tuple[Diagnostic, ...]


def query(
    jpath: str,
    place: Pack | StrPath,
    *,
    include: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    threads: int | None = None,
) -> Search:
    """Runs a JPath over a file, a folder, a zip, or a `Pack` as it would be built. The globs limit it to some files."""
    target = place._settings() if isinstance(place, Pack) else os.fspath(place)
    found, diagnostics = _native.query(jpath, target, (_listed(include), _listed(exclude)), threads)
    matches = tuple(Match(file, pointer, json.loads(value)) for file, pointer, value in found)
    return Search(matches, read_diagnostics(json.loads(diagnostics)))
