"""The blocks, items and entities of a modpack."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from packmill import _native
from packmill._diagnostics import Diagnostic, read_diagnostics
from packmill._packs import Pack, as_pack
from packmill._types import StrPath


@dataclass(frozen=True)
class RegisteredCode:
    """One block, item or entity. `asset` is its type's file, and is `None` if it is built into the game."""

    kind: Literal["block", "item", "entity"]
    code: str
    asset: str | None
    mod: str
    value: dict[str, Any] | None = field(repr=False)
    """Its finished document, if that was asked for."""


@dataclass(frozen=True)
class Registry:
    """Codes in the order in which the game registers them. A diagnostic says why some may be missing."""

    codes: tuple[RegisteredCode, ...] = field(repr=False)
    diagnostics: tuple[Diagnostic, ...]


def registry(
    pack: Pack | StrPath, pattern: str = "*", *, resolved: bool = False, threads: int | None = None
) -> Registry:
    """Lists the codes that match a pattern such as `game:bread-*`, as `packmill registry` does."""
    rows, diagnostics = _native.list_codes(as_pack(pack)._settings(), pattern, resolved, threads)
    codes = tuple(
        RegisteredCode(kind, code, asset, mod, None if value is None else json.loads(value))
        for kind, code, asset, mod, value in rows
    )
    return Registry(codes, read_diagnostics(json.loads(diagnostics)))
