"""Problems, and the exception that carries them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Related:
    """Another place or mod that has a part in a diagnostic."""

    message: str
    mod: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """A problem: what it is, where it is and what to do next. Its texts may quote users' files."""

    severity: Literal["error", "warning", "note"]
    code: str
    """A stable name for this kind of problem, such as `missing-target`."""
    message: str
    help: str | None = None
    mod: str | None = None
    """The mod that ships the file at fault."""
    file: str | None = None
    line: int | None = None
    """From 1. For a board, its line, its row, or its place in a list."""
    column: int | None = None
    target: str | None = None
    """The file that an edit was aimed at."""
    cause: str | None = None
    """A phrase that all diagnostics with one root cause share."""
    accept: str | None = None
    """From `check`: the line of a manifest's `[accept]` section that covers it."""
    absent_mod: str | None = None
    """The mod whose absence is all that is wrong."""
    other_mod: str | None = None
    """The other mod in a conflict."""
    correction: str | None = None
    """What the text at fault should probably say."""
    assumed_setting: str | None = None
    """The unknown world setting that it would take for this to happen."""
    codes: tuple[str, ...] = ()
    """The blocks, items or entities that it is about."""
    harmless: bool = False
    side: Literal["server", "client"] | None = None
    """From `check`: the one side that it is on, where that matters."""
    related: tuple[Related, ...] = ()

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        text = f"{place}{place and ': '}{self.severity}[{self.code}]: {self.message}"
        return f"{text} (help: {self.help})" if self.help else text


def known_fields(cls: type[Any], members: Mapping[str, Any]) -> dict[str, Any]:
    """The members of a JSON object that are fields of a data class."""
    return {field.name: members[field.name] for field in fields(cls) if field.name in members}


def read_diagnostics(items: Iterable[Mapping[str, Any]]) -> tuple[Diagnostic, ...]:
    def read(item: Mapping[str, Any]) -> Diagnostic:
        related = tuple(Related(**known_fields(Related, other)) for other in item["related"])
        codes = tuple(item.get("codes", ()))
        return Diagnostic(**known_fields(Diagnostic, {**item, "related": related, "codes": codes}))

    return tuple(map(read, items))


class Error(Exception):
    """A job could not be done."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        """Every problem that was found, warnings included."""

    @property
    def diagnostic(self) -> Diagnostic:
        """The first problem that is an error."""
        return next(found for found in self.diagnostics if found.severity == "error")

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    @classmethod
    def _from_json(cls, text: str) -> Error:
        return cls(read_diagnostics(json.loads(text)))
