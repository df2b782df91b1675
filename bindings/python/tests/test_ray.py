"""A real local cluster, which talks to nothing but loopback."""

import importlib
import os
import signal

import numpy as np
import packmill
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import CARDS, EXAMPLE

FILES, ROWS = 6, 500


@pytest.fixture(scope="module")
def ray(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the cloud providers' metadata addresses where it runs, even with reporting off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    # Ray reads the last as it is imported. On every platform it then keeps to loopback.
    settings = {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        ray = importlib.import_module("packmill.ray").ray
        assert ray.util.get_node_ip_address() in ("127.0.0.1", "::1")
        ray.init("local", num_cpus=3, resources={"TPU": 0}, object_store_memory=200 << 20, include_dashboard=False)
        try:
            yield ray
        finally:
            ray.shutdown()


@pytest.fixture(scope="module")
def boards(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("boards"), np.random.default_rng(1)
    for part in range(FILES):
        rows = [
            {
                "id": part * ROWS + row,
                "my": {"hand": [{"cardid": "CS2_106"}], "minions": [{"attack": 2, "race": "pirate"}] * rng.integers(4)},
                "opp": {"hero": {"health": rng.integers(1, 31)}},
                "self": "my.hand.0",
                "won": bool(row % 2),
            }
            for row in range(ROWS)
        ]
        pq.write_table(pa.Table.from_pylist(rows), folder / f"part-{part}.parquet")
    return folder


def killer(folder, fatal_call):
    """A function that kills the worker which makes that call to it, counted over all workers."""

    def count_call():
        for call in range(1, fatal_call + 1):
            try:
                (folder / f"call-{call}").touch(exist_ok=False)
            except FileExistsError:
                continue
            if call == fatal_call:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return

    return count_call


def test_scores_survive_a_killed_worker_and_each_worker_compiles_once(ray, boards, tmp_path):
    program, count_call = packmill.compile_cards(CARDS), killer(tmp_path, 3)

    class Doomed:
        def __init__(self):
            self.program = program

        def __setstate__(self, state):
            self.program = state["program"]
            with (tmp_path / f"compiled-{os.getpid()}").open("a") as log:
                log.write("x")

        def evaluate(self, boards, threads):
            (tmp_path / f"worked-{os.getpid()}").touch()
            count_call()
            return self.program.evaluate(boards, threads=threads)

    rows = packmill.ray.evaluate(Doomed(), boards, workers=2).take_all()
    assert rows == pa.table(program.evaluate(pq.read_table(boards), ids=True)).to_pylist()
    assert (tmp_path / "call-3").exists()
    workers = [path.name.removeprefix("worked-") for path in tmp_path.glob("worked-*")]
    assert len(workers) > 1
    assert all((tmp_path / f"compiled-{worker}").read_text() == "x" for worker in workers)


def test_a_data_set_keeps_the_columns_that_are_asked_for(ray, boards):
    program, table = packmill.compile_cards(CARDS, "BeforePlayCardBonus"), pq.read_table(boards)
    scored = packmill.ray.evaluate(program, ray.data.read_parquet(str(boards)), keep=["id", "won"], workers=1)
    expected = pa.table(program.evaluate(table, ids=True)).add_column(1, "won", table["won"])
    assert sorted(scored.take_all(), key=lambda row: row["id"]) == expected.to_pylist()


def test_packs_survive_a_killed_worker_and_a_bad_neighbour(ray, tmp_path):
    count_call, example = killer(tmp_path, 2), str(EXAMPLE)

    class DoomedPath:
        def __fspath__(self):
            count_call()
            return example

    outs = [tmp_path / f"out-{index}" for index in range(3)]
    reports = packmill.ray.build_packs([(DoomedPath(), out) for out in outs], pretty=True)
    assert (tmp_path / "call-2").exists()
    assert reports == [packmill.build(EXAMPLE, tmp_path / "alone", pretty=True)] * 3
    for file in (tmp_path / "alone/assets").rglob("*.json"):
        assert all((out / file.relative_to(tmp_path / "alone")).read_bytes() == file.read_bytes() for out in outs)

    troubled = packmill.Pack(EXAMPLE, mods=[EXAMPLE / "mods", EXAMPLE / "troubled-mods"])
    failure, report = packmill.ray.check_packs([tmp_path / "absent", troubled])
    assert (failure.diagnostic.code, report) == ("io", packmill.check(troubled))
