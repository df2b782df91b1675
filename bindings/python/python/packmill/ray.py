"""packmill on a Ray cluster. It needs the extra `ray`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
    import ray
    import ray.data
except ModuleNotFoundError as missing:
    missing.msg = f"packmill.ray needs {missing.name}: install packmill with its extra `ray`"
    raise

import packmill
from packmill._types import StrPath

__all__ = ["build_packs", "check_packs", "evaluate"]


def evaluate(
    program: packmill.Program,
    boards: ray.data.Dataset | StrPath | Iterable[StrPath],
    *,
    keep: Sequence[str] | None = None,
    workers: int | None = None,
) -> ray.data.Dataset:
    """A lazy data set of each board's `keep` columns and its answers. Each worker compiles the program once.

    `boards` is a data set, or Parquet files and folders of them that every worker can read. Of files only the columns
    in use are read, and the rows keep their order. `keep` defaults to `id`, if there is one. Without `workers`, their
    number grows with the work.
    """
    if isinstance(boards, ray.data.Dataset):
        data, worker, batch_size = boards, _TableWorker, None
    else:
        files = _parquet_files([boards] if isinstance(boards, str | os.PathLike) else boards)
        data = ray.data.from_items([{"file": file} for file in files], override_num_blocks=len(files))
        data.context.execution_options.preserve_order = True
        worker, batch_size = _FileWorker, 1
    return data.map_batches(
        worker,
        fn_constructor_args=(program, keep),
        batch_format="pyarrow",
        batch_size=batch_size,
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1,
    )


def _parquet_files(paths: Iterable[StrPath]) -> list[str]:
    files: list[Path] = []
    for path in (Path(path).resolve(strict=True) for path in paths):
        files += sorted(filter(Path.is_file, path.rglob("[!._]*.parquet"))) if path.is_dir() else [path]
    if not files:
        raise FileNotFoundError("there are no .parquet files among these paths")
    return list(map(str, files))


class _TableWorker:
    def __init__(self, program: packmill.Program, keep: Sequence[str] | None) -> None:
        self.program, self.keep = program, keep

    def __call__(self, table: pa.Table) -> Iterator[pa.Table]:
        yield self.answer(table, table.select(self.kept(table.column_names)))

    def kept(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "id"] if self.keep is None else list(self.keep)

    def answer(self, boards: pa.Table | str, kept: pa.Table) -> pa.Table:
        # Ray gives each worker one core.
        answers = pa.table(self.program.evaluate(boards, threads=1))
        return pa.table(kept.columns + answers.columns, names=kept.column_names + answers.column_names)


class _FileWorker(_TableWorker):
    def __call__(self, table: pa.Table) -> Iterator[pa.Table]:
        for path in table["file"].to_pylist():
            with pq.ParquetFile(path) as file:
                names = self.kept(file.schema_arrow.names)
                # Reading passes over a name that the file lacks; selecting does not.
                kept = file.read(columns=names).select(names)
            yield self.answer(path, kept)


def build_packs(
    jobs: Iterable[tuple[packmill.Pack | StrPath, StrPath | None]], **options: Any
) -> list[packmill.Report | packmill.Error]:
    """Builds each pack into its output as a Ray task. `options` are those of `packmill.build`.

    A pack that cannot be built gives its error in place of a report, and does not stop the others.
    """
    return _run_tasks(packmill.build, jobs, options)


def check_packs(packs: Iterable[packmill.Pack | StrPath], **options: Any) -> list[packmill.Report | packmill.Error]:
    """Checks each pack as a Ray task, as `build_packs` builds it. `options` are those of `packmill.check`."""
    return _run_tasks(packmill.check, ((pack,) for pack in packs), options)


def _run_tasks(
    job: Callable[..., packmill.Report], arguments: Iterable[tuple[Any, ...]], options: dict[str, Any]
) -> list[packmill.Report | packmill.Error]:
    threads = options.get("threads") or 1
    task = ray.remote(num_cpus=threads)(_attempt)
    return list(ray.get([task.remote(job, each, options | {"threads": threads}) for each in arguments]))


def _attempt(
    job: Callable[..., packmill.Report], arguments: tuple[Any, ...], options: dict[str, Any]
) -> packmill.Report | packmill.Error:
    try:
        return job(*arguments, **options)
    except packmill.Error as error:
        return error
