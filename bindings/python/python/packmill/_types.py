"""What the package accepts."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


class ArrowStream(Protocol):
    """A table or stream of pyarrow, Polars, DuckDB, pandas, or anything else with Arrow's C interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Boards: TypeAlias = StrPath | ArrowStream | Iterable[Mapping[str, Any]]
"""A file of board lines, a Parquet or Arrow file, an Arrow table or stream, or one dict for each board."""

CardFolder: TypeAlias = StrPath | Mapping[str, str | bytes]
"""A folder of card configs, or its files' contents by name."""
