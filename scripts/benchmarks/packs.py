"""Builds and rebuilds, against the floors of the file system."""

import hashlib
import itertools
import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from .setup import Bench
from .table import Row
from .timing import Command, Runner, Samples, output_of, require_equal, side_by_side

# A build does not trust the stamp of a file that changed moments ago.
SETTLING_SECONDS = 0.2


def pack_options(pack: Path, mods: Path | None = None, loader: str = "game") -> Command:
    return ["--game", pack / "game", "--mods", mods or pack / "mods", "--loader", loader]


def first_build(bench: Bench, *options: str | Path) -> Runner:
    return lambda: [bench.packmill, "build", *options, "--out", bench.fresh()]


def find(pack: Path) -> Runner:
    return lambda: ["find", pack / "game", pack / "mods", "-type", "f"]


def _result(runner: Runner) -> str:
    """A digest of all that a build writes."""
    command, digest = runner(), hashlib.sha256()
    output_of(command)
    out = Path(command[-1])
    for file in sorted((out / "assets").rglob("*.json")):
        digest.update(bytes(file.relative_to(out)) + file.read_bytes())
    return digest.hexdigest()


def builds(bench: Bench) -> Iterator[Row]:
    pack, zips = bench.modpack, bench.zipped_mods
    runners = {
        f"`build`, {form}, {loader} loader": first_build(bench, *pack_options(pack, mods, loader))
        for loader in ("game", "patchwars")
        for form, mods in (("folders", None), ("zips", zips))
    }
    results = [_result(runner) for runner in runners.values()]
    require_equal("folders and zips", results[::2], results[1::2])

    manifest, trace, floor = bench.fresh(), bench.fresh(), bench.tool("floor")
    manifest.write_text(f"game = {pack / 'game'}\nmods = {pack / 'mods'}\nloader = game\n")
    output_of([floor, "record", manifest, bench.fresh(), trace])
    os.sync()
    timed = side_by_side(
        3 * bench.runs, find=find(pack), floor=lambda: [floor, "replay", trace, bench.fresh()], **runners
    )
    for work in runners:
        yield Row(work, timed[work], "`find`", timed["find"], at_most=1)
    yield Row("the build's I/O alone", timed["floor"], "`find`", timed["find"], is_cost=True)
    ours = Samples(timed[next(iter(runners))].cpu)
    yield Row("`build`, CPU time", ours, "its I/O alone", Samples(timed["floor"].cpu), at_most=1.5)


def busiest_file(bench: Bench, folder: str = "") -> str:
    """The output path of the game's file with the most edits."""
    plan = output_of([bench.packmill, "plan", *pack_options(bench.modpack), "--format", "json"])
    chains = [line for line in map(json.loads, plan.splitlines()) if line["type"] == "chain"]
    inside = (chain for chain in chains if chain["path"].startswith(f"assets/game/{folder}"))
    return str(max(inside, key=lambda chain: len(chain["edits"]))["path"])


def editor(bench: Bench, mod: Path) -> Callable[[], None]:
    """Makes a mod with one patch of an item type. Each call of the result gives that patch another value."""
    (mod / "assets/edited/patches").mkdir(parents=True)
    (mod / "modinfo.json").write_text('{"type": "content", "name": "edited"}')
    target, values = "game:" + busiest_file(bench, "itemtypes/").removeprefix("assets/game/"), itertools.count()

    def edit() -> None:
        patch = {"file": target, "op": "add", "path": "/edited", "value": next(values)}
        (mod / "assets/edited/patches/p.json").write_text(json.dumps([patch]))

    edit()
    return edit


def rebuilds(bench: Bench) -> Iterator[Row]:
    pack, mod, same, edited = bench.modpack, bench.fresh(), bench.fresh(), bench.fresh()
    edit = editor(bench, mod)

    def after_an_edit() -> Command:
        edit()
        return [bench.packmill, "build", *pack_options(pack), "--mods", mod, "--out", edited]

    def unchanged() -> Command:
        return [bench.packmill, "build", *pack_options(pack), "--out", same]

    for runner in (after_an_edit, unchanged):
        output_of(runner())
    time.sleep(SETTLING_SECONDS)
    require_equal(
        "files written", json.loads(output_of([*after_an_edit(), "--format=json"]).splitlines()[-1])["written"], 1
    )
    timed = side_by_side(3 * bench.runs, find=find(pack), same=unchanged, edited=after_an_edit)
    yield Row("`build` again, nothing changed", timed["same"], "`find`", timed["find"], at_most=0.35)
    yield Row("`build` again, one patch edited", timed["edited"], "`find`", timed["find"], at_most=0.4)


def _copy(bench: Bench, *folders: Path) -> Runner:
    def command() -> Command:
        (out := bench.fresh()).mkdir()
        return ["cp", "-r", *folders, out]

    return command


def whole_trees(bench: Bench) -> Iterator[Row]:
    def synced(runner: Runner) -> Runner:
        """Keeps the last run's 200 MB from being flushed during this one."""

        def command() -> Command:
            os.sync()
            return runner()

        return command

    pack = bench.modpack
    timed = side_by_side(
        bench.runs,
        copy=synced(_copy(bench, pack / "game", pack / "mods")),
        all=synced(first_build(bench, *pack_options(pack), "--all")),
        one=synced(first_build(bench, *pack_options(pack), "--all", "--threads=1")),
    )
    yield Row("`build --all`", timed["all"], "`cp -r`", timed["copy"], at_most=1.2)
    yield Row("`build --all`, all threads", timed["all"], "one thread", timed["one"], faster=1.7)

    real = bench.real("hungryanimals")
    trees = real or bench.generated("animals")
    options: Command = ["--default", trees / "default", "--custom", trees / ("select/easy-fast" if real else "custom")]
    os.sync()
    timed = side_by_side(3 * bench.runs, copy=_copy(bench, trees / "default"), build=first_build(bench, *options))
    yield Row("`build`, Hungry Animals' 529 files", timed["build"], "`cp -r`", timed["copy"], at_most=1.5)


def growth(bench: Bench) -> Iterator[Row]:
    shapes = {
        "modpack": (10, "700 mods"),
        "advanced": (1, "71 mods that use JPath and modifiers heavily"),
        "long-chain": (1, "one file with 100,000 edits"),
        "wide-object": (1, "one object with a million keys"),
        "wildcards": (1, "10,000 wildcard patches"),
        "modifiers": (1, "10,000 modifiers"),
    }
    for shape, (scale, work) in shapes.items():
        small, large = (first_build(bench, bench.generated(shape, size)) for size in (scale / 10, scale))
        os.sync()
        timed = side_by_side(bench.runs, small=small, large=large)
        tenth = f"a tenth of it ({timed['small'].peak_mb:.0f} MB)"
        yield Row(f"`build`, {work}", timed["large"], tenth, timed["small"], is_cost=True)
