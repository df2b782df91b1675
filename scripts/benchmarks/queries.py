"""The parser, JPath and `query`, against other parsers and query tools."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .setup import Bench
from .table import Row
from .timing import Command, Runner, output_of, reported, require_equal, side_by_side

PARSER_TARGETS = {"simd-json": 2, "sonic-rs": 1.3, "serde_json": 5, "jsonc-parser": 6}
# Each JPath with the filter that does the same in jq.
QUERIES = {
    "$.code": 'objects | select(has("code")) | .code',
    "$..code": '.. | objects | select(has("code")) | .code',
}


def _assets(bench: Bench) -> Path:
    """A folder with the pack and nothing else."""
    folder = bench.fresh()
    for part in ("game", "mods"):
        shutil.copytree(bench.modpack / part, folder / part)
    return folder


def parsers(bench: Bench) -> Iterator[Row]:
    for work, engines in reported([bench.peers, "parse", _assets(bench), str(bench.runs)]).items():
        files = "strict files" if work == "parse-strict" else "all files"
        for name, target in PARSER_TARGETS.items():
            if name in engines:
                yield Row(f"parse, {files}, one core", engines["packmill"], name, engines[name], faster=target)


def jpath(bench: Bench) -> Iterator[Row]:
    for work, engines in reported([bench.peers, "jpath", _assets(bench), "2", *bench.newtonsoft]).items():
        name = f"JPath ({work.removeprefix('jpath-')}) with parse, one core"
        yield Row(name, engines["packmill"], "Newtonsoft", engines["newtonsoft"], faster=10)


def _is_strict(file: Path) -> bool:
    try:
        json.loads(file.read_bytes().decode())
    except ValueError:
        return False
    return True


def _canonical(values: Iterator[object]) -> Counter[str]:
    return Counter(json.dumps(json.loads(json.dumps(value), parse_int=float)) for value in values)


def _fixed(*command: str | Path) -> Runner:
    return lambda: command


def query(bench: Bench) -> Iterator[Row]:
    strict, files = bench.fresh(), list[Path]()
    strict.mkdir()
    for number, file in enumerate(filter(_is_strict, sorted(_assets(bench).rglob("*.json")))):
        # jq reads its files as one stream, so each must end in white space.
        files.append(strict / f"{number}.json")
        files[-1].write_bytes(file.read_bytes() + b"\n")
    # Flushing the copies would take a core from the first rows.
    os.sync()
    tools = {name: bench.program(name, name) for name in ("jq", "jaq")}
    for path, program in QUERIES.items():
        ours: Command = [bench.packmill, "query", path, strict, "--format", "json"]
        theirs = {name: _fixed(tool, "-c", program, *files) for name, tool in tools.items()}
        answers = [_canonical(map(json.loads, output_of(runner()).split("\n")[:-1])) for runner in theirs.values()]
        require_equal(
            path, _canonical(json.loads(line)["value"] for line in output_of(ours).split("\n")[:-1]), *answers
        )
        timed = side_by_side(min(bench.runs, 3), ours=_fixed(*ours), **theirs)
        for name, tool in tools.items():
            version = output_of([tool, "--version"]).strip().replace("-", " ")
            target = 20 if name == "jq" else None
            yield Row(f"`query '{path}'`, the strict files", timed["ours"], version, timed[name], faster=target)

    folders = _fixed(bench.packmill, "query", "$..code", strict)
    timed = side_by_side(2 * bench.runs, all=folders, one=_fixed(*folders(), "--threads=1"))
    yield Row("`query`, all threads", timed["all"], "one thread", timed["one"], faster=1.7)
