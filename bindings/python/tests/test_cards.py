"""Programs, batches and results."""

import gc
import multiprocessing
import pickle
import shutil
import sys
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import duckdb
import numpy as np
import packmill
import polars as pl
import pyarrow as pa
import pytest
from support import BOARDS, CARDS, json_lines, run

HOOK = "BeforePlayCardBonus"
HANDS = [{"my": {"hand": count}} for count in range(3)]


def test_scores_equal_the_commands():
    options = [option for folder in CARDS for option in ("--cards", folder)]
    printed = json_lines(run("score", *options, "--hook", HOOK, "--boards", BOARDS, "--format", "json").stdout)
    assert pa.table(packmill.score(CARDS, BOARDS, HOOK, ids=True)).to_pylist() == printed
    assert any(row["bonus"] for row in printed)


def test_columns_are_named_by_key_by_text_or_result():
    assert packmill.evaluate("2", [{}]).to_dict() == {"result": [2]}
    assert packmill.evaluate(["2", "coin"], [{}]).to_dict() == {"2": [2], "coin": [False]}
    results = packmill.evaluate({"two": "2"}, [{}])
    assert (results.names, results[-1][0], len(results), results.ids) == (("two",), 2, 1, None)
    with pytest.raises(KeyError, match="two"):
        results["three"]


def test_results_serve_numpy_and_arrow():
    results = packmill.evaluate({"size": "my_hand(count())", "any": "my_hand(count()) > 0"}, HANDS)
    expected = {"size": [0.0, 1.0, 2.0], "any": [False, True, True]}
    assert pl.DataFrame(results).to_dict(as_series=False) == pa.table(results).to_pydict() == expected
    assert duckdb.sql("SELECT sum(size) FROM results").fetchall() == [(3,)]
    for name, kind in (("size", np.float64), ("any", np.bool_)):
        array = np.asarray(results[name])
        assert (array.dtype, array.flags.writeable) == (kind, False)
        assert (
            array.tolist()
            == pa.array(results[name]).to_pylist()
            == pl.Series(results[name]).to_list()
            == expected[name]
        )


def test_no_match_is_none_or_null_or_minus_one():
    rules = packmill.score(CARDS, [{}, *json_lines(BOARDS.read_text())], HOOK, ids=True)["rule"]
    assert rules[0] is None and rules[1] is not None
    assert pa.array(rules).to_pylist() == list(rules)
    assert rules.to_numpy().tolist() == [-1 if rule is None else rule for rule in rules]


def test_an_array_outlives_its_results_and_later_runs():
    program = packmill.compile("my_hand(count())")
    kept = program.evaluate(packmill.Batch(HANDS, program))[0].to_numpy()
    gc.collect()
    for _ in range(3):
        assert list(program.evaluate(packmill.Batch(HANDS[::-1], program))[0]) == [2, 1, 0]
    assert kept.tolist() == [0, 1, 2]


def test_a_batch_serves_the_programs_that_it_was_made_for_on_any_threads():
    turns = np.arange(40_000) % 200
    double, value = packmill.compile("2 * my_hero(turn())"), packmill.compile_cards({})
    batch = packmill.Batch(pa.table({"turn": turns}), [double, value])
    with ThreadPoolExecutor() as pool:
        for results in pool.map(lambda threads: double.evaluate(batch, threads=threads), [1, 2, None, 1]):
            assert np.array_equal(results[0], 2 * turns)
    assert value.evaluate(batch)["value"][0] == pytest.approx(9.9)
    with pytest.raises(packmill.Error, match="batch-mismatch"):
        packmill.compile("opp_played(count())").evaluate(batch)


def test_other_threads_run_while_a_job_does():
    table, job = pa.table({"turn": [1]}), []

    def batches():
        # Pulled by one of packmill's threads, which could never take the GIL if the caller kept it.
        job.append(threading.get_ident())
        yield from table.to_batches()

    assert len(packmill.evaluate("1", pa.RecordBatchReader.from_batches(table.schema, batches()))) == 1
    assert job != [threading.get_ident()]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_gets_threads_of_its_own():
    assert len(packmill.evaluate("1", HANDS)) == 3
    child = multiprocessing.get_context("fork").Process(target=packmill.evaluate, args=("1", HANDS), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_pickled_program_needs_none_of_its_files(tmp_path):
    program = packmill.compile_cards(shutil.copytree(CARDS[1], tmp_path / "cards"), HOOK)
    shutil.rmtree(tmp_path / "cards")
    for original in (program, packmill.compile(["1", "coin"])):
        assert pickle.loads(pickle.dumps(original)).evaluate(BOARDS).to_dict() == original.evaluate(BOARDS).to_dict()


def test_dicts_may_hold_numpy_values_tuples_mappings_and_notes():
    minion = types.MappingProxyType({"attack": np.int8(3), "taunt": np.True_, "race": np.array(["beast"])})
    boards = ({"id": 2**63, "my": {"minions": (minion,), "hand": None}, "_game": object()} for _ in range(2))
    results = packmill.evaluate("my_minions(sum(attack), taunt, beast)", boards, ids=True)
    assert (list(results[0]), results.ids) == ([3, 3], [2**63, 2**63])


def test_errors_carry_their_diagnostics():
    with pytest.raises(packmill.Error) as caught:
        packmill.compile("1 + opp_minion(count())")
    problem = pickle.loads(pickle.dumps(caught.value)).diagnostic
    assert (problem.severity, problem.column) == ("error", 5)
    assert "opp_minions" in problem.help and str(caught.value) == str(problem)
    assert packmill.compile("my_hero(count(), health) < 13").warnings[0].severity == "warning"


def circular():
    board = {}
    board["my"] = board
    return board


@pytest.mark.parametrize(
    ("boards", "error", "words"),
    [
        ([{}, {"trun": 1}], packmill.Error, r"<boards>:2:.*did you mean `turn`"),
        ([{"turn": 10**30}], packmill.Error, "`turn`"),
        ([{"bonus": float("nan")}], packmill.Error, "`bonus`.*NaN"),
        ([None], packmill.Error, "write a board"),
        ("absent.jsonl", packmill.Error, "cannot read absent.jsonl"),
        ([{}, {"turn": {1}}], TypeError, "board 2 holds a set"),
        ([{1: 2}], TypeError, "not a str"),
        ([circular()], ValueError, "nested"),
        ({"turn": 1}, TypeError, "in a list"),
        (None, TypeError, "not iterable"),
    ],
)
def test_bad_boards_are_explained(boards, error, words):
    with pytest.raises(error, match=words):
        packmill.evaluate("1", boards)
