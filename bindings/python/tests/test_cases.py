"""The recorded card cases, through each way of handing over boards."""

import duckdb
import packmill
import polars as pl
import pyarrow as pa
import pytest
from support import CORPORA, json_lines

CASES = json_lines((CORPORA / "cases/cards.jsonl").read_text(encoding="utf-8"))


def forms(boards, folder):
    table = pa.table(packmill.to_arrow(boards))
    packmill.write_boards(boards, folder / "boards.parquet")
    yield from (boards, table, folder / "boards.parquet")
    try:
        inferred = pa.Table.from_struct_array(pa.array(boards))
    except (pa.ArrowException, TypeError):
        return  # A key holds a count on one board and a list on another.
    if inferred.num_columns and "null" not in str(inferred.schema):
        yield inferred


def compile_case(case):
    return packmill.compile(case["expr"]) if "expr" in case else packmill.compile_cards(case["cards"], case["hook"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, tmp_path):
    if case.get("error"):
        with pytest.raises(packmill.Error):
            compile_case(case).evaluate(case["boards"])
        return
    program = compile_case(case)
    for boards in forms(case["boards"], tmp_path):
        results = program.evaluate(boards)
        found = results[0].to_list()
        assert found == pytest.approx(case["expect"], rel=1e-9, abs=1e-9)
        assert [isinstance(one, bool) for one in found] == [isinstance(one, bool) for one in case["expect"]]
        assert results.to_dict().get("rule") == case.get("rules")


def test_polars_and_duckdb_hand_the_boards_back_unchanged():
    cases = [case for case in CASES if not case.get("error")]
    boards = [board for case in cases for board in case["boards"]]
    program = packmill.compile({case["name"]: case["expr"] for case in cases if "expr" in case})
    table, expected = pa.table(packmill.to_arrow(boards)), program.evaluate(boards).to_dict()
    assert program.evaluate(pl.DataFrame(table)).to_dict() == expected
    assert program.evaluate(duckdb.from_arrow(table)).to_dict() == expected
