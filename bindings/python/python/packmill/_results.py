"""A program's answers."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from packmill import _native

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Column:
    """One answer for each board: booleans, floats, or the indexes of a hook's matching rules.

    `numpy.asarray` reads it in place, and `pyarrow.array` and `polars.Series` take it too. Where no rule matched, a
    list has `None`, Arrow has null and NumPy has -1.
    """

    def __init__(self, native: _native.Results, outputs: list[str], output: int | None) -> None:
        self._native, self._outputs, self._output = native, outputs, output

    def to_list(self) -> list[Any]:
        return self._native.to_list(self._output)

    def to_numpy(self) -> NDArray[Any]:
        """A read-only array that shares this column's memory."""
        import numpy

        return numpy.asarray(self)

    @cached_property
    def _items(self) -> list[Any]:
        return self.to_list()

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, board: int) -> Any:
        return self._items[board]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __repr__(self) -> str:
        return f"<packmill.Column of {len(self)} boards>"

    @property
    def __array_interface__(self) -> dict[str, Any]:
        # NumPy keeps this object alive as the array's base, and with it the memory.
        address, kind = self._native.memory(self._output)
        order = "<" if sys.byteorder == "little" else ">"
        return {"version": 3, "shape": (len(self),), "typestr": order + kind, "data": (address, True)}

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._native.to_array(self._outputs, self._output)


class Results:
    """The answers for some boards, in their order. Its length is the number of boards.

    Index it by a column's name or position. It is also an Arrow stream, so `pyarrow.table` and `polars.DataFrame` take
    it, and DuckDB can query it.
    """

    def __init__(self, native: _native.Results, outputs: list[str], has_rules: bool) -> None:
        self._native, self._outputs = native, outputs
        self.names = (*outputs, "rule") if has_rules else tuple(outputs)
        """The names of the columns."""

    @cached_property
    def ids(self) -> list[int | str] | None:
        """Each board's id, if `ids=True` was given. As an Arrow table the results then start with an `id` column."""
        return self._native.ids()

    def to_dict(self) -> dict[str, list[Any]]:
        """Each column as a list, by name."""
        return {name: self[position].to_list() for position, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, column: str | int) -> Column:
        if isinstance(column, str) and column not in self.names:
            raise KeyError(f"{column!r} is not among the columns {self.names}")
        position = self.names.index(column) if isinstance(column, str) else range(len(self.names))[column]
        return Column(self._native, self._outputs, position if position < len(self._outputs) else None)

    def __repr__(self) -> str:
        return f"<packmill.Results of {len(self)} boards: {', '.join(self.names)}>"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.to_table(self._outputs).__arrow_c_stream__()
