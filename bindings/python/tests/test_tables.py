"""Tables as data-frame libraries make them."""

import ctypes
import json
import random

import duckdb
import packmill
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

BOARDS = [
    {
        "id": "a",
        "turn": 4,
        "my": {"minions": [{"attack": 2, "taunt": True, "race": "beast"}, {"attack": 300, "cardid": "x_1"}]},
        "opp": {"hand": 5},
        "self": "my.minions.1",
    },
    {"id": "b", "my": {"minions": []}},
    {"id": "c", "turn": 9, "opp": {"hand": 1, "hero": {"health": 7}}},
]
PROGRAM = packmill.compile(
    [
        "my_minions(sum(attack)) + my_minions(count(), taunt, beast)",
        "my_self(count(), cardid = X_1) > 0",
        "opp_hand(count()) * my_hero(turn())",
        "opp_hero(max(health))",
    ]
)
EXPECTED = [[303, 0, 0], [True, False, False], [20, 0, 9], [30, 30, 7]]
TABLE = pa.Table.from_pylist(BOARDS)


def answers(boards, program=PROGRAM):
    return list(program.evaluate(boards).to_dict().values())


def refusal(boards, expression="my_minions(sum(attack)) + my_hero(turn())"):
    with pytest.raises(packmill.Error) as caught:
        packmill.evaluate(expression, boards)
    return caught.value.diagnostic


def minions(**fields):
    """One board, whose minions have these columns."""
    entities = pa.StructArray.from_arrays(list(fields.values()), list(fields))
    zone = pa.LargeListArray.from_arrays([0, len(entities)], entities)
    return pa.table({"my": pa.StructArray.from_arrays([zone], ["minions"])})


@pytest.fixture
def lines(tmp_path):
    (tmp_path / "boards.jsonl").write_text("".join(json.dumps(board) + "\n" for board in BOARDS))
    return str(tmp_path / "boards.jsonl")


def test_each_library_reads_board_lines_into_the_schema(lines):
    for boards in (TABLE, TABLE.to_reader(1), pl.read_ndjson(lines), duckdb.read_json(lines), pd.DataFrame(BOARDS)):
        assert answers(boards) == EXPECTED


def test_slices_and_empty_tables():
    for sliced in (TABLE.slice(1), pl.DataFrame(TABLE).slice(1)):
        assert answers(sliced) == [column[1:] for column in EXPECTED]
    assert answers(TABLE.slice(0, 0)) == [[], [], [], []]


def write_ipc(path, open_writer, compression):
    with open_writer(path, TABLE.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(TABLE, max_chunksize=2)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: pq.write_table(TABLE, path, row_group_size=2),
        lambda path: write_ipc(path, pa.ipc.new_file, "lz4"),
        lambda path: write_ipc(path, pa.ipc.new_stream, "zstd"),
        lambda path: pl.DataFrame(TABLE).write_parquet(path),
        lambda path: pl.DataFrame(TABLE).write_ipc(path),
        lambda path: duckdb.from_arrow(TABLE).write_parquet(path),
        lambda path: pd.DataFrame(BOARDS).to_parquet(path),
    ],
)
def test_files_of_each_library(write, tmp_path):
    write(path := str(tmp_path / "boards"))
    assert answers(path) == EXPECTED
    assert packmill.evaluate("1", path, ids=True).ids == ["a", "b", "c"]
    assert answers(path, packmill.compile(["7", "my_minions(count())"])) == [[7, 7, 7], [2, 0, 0]]
    assert answers(path, packmill.compile("7")) == [[7, 7, 7]]


def test_each_library_reads_what_packmill_writes(tmp_path):
    for name, readers in {
        "b.parquet": (pq.read_table, pl.read_parquet, duckdb.read_parquet),
        "b.arrow": (pl.read_ipc,),
    }.items():
        assert packmill.write_boards(BOARDS, tmp_path / name) == 3
        assert all(answers(read(str(tmp_path / name))) == EXPECTED for read in readers)


def test_only_the_columns_in_use_are_read(tmp_path):
    path = tmp_path / "boards.parquet"
    pq.write_table(minions(attack=pa.array([1, 2]), health=pa.array([3, 4])), path)
    health, content = pq.read_metadata(path).row_group(0).column(1), bytearray(path.read_bytes())
    start = health.dictionary_page_offset
    content[start : start + health.total_compressed_size] = b"\xff" * health.total_compressed_size
    path.write_bytes(content)
    assert answers(path, packmill.compile("my_minions(sum(attack))")) == [[3]]
    assert refusal(path, "my_minions(sum(health))").code == "bad-table"


@pytest.mark.parametrize("kind", [pa.int8(), pa.uint8(), pa.int16(), pa.uint64(), pa.float64(), pa.decimal128(38, 0)])
def test_any_type_of_number(kind):
    boards = minions(attack=pa.array([3, None, 4], kind), taunt=pa.array([1, 1, 0], kind))
    assert answers(boards, packmill.compile("my_minions(sum(attack), taunt)")) == [[3]]


@pytest.mark.parametrize("kind", [pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())])
def test_any_type_of_text(kind):
    races = pa.array([["mech", None], None, ["Beast", "MECHANICAL"]], pa.list_(kind))
    boards = minions(cardid=pa.array(["a", None, "A"], kind), race=races)
    assert answers(boards, packmill.compile("my_minions(count(), cardid = a, mech)")) == [[2]]


def test_a_frame_may_carry_columns_of_its_own():
    assert answers(TABLE.append_column("y", pa.array([0.5, 1, 2])).append_column("_turns", pa.nulls(3))) == EXPECTED


@pytest.mark.parametrize(
    ("boards", "code", "words"),
    [
        (pa.table({"price": [1]}), "bad-schema", "no column of this table describes a board"),
        (pa.table({"turns": [1]}), "bad-schema", "did you mean `turn`?"),
        (pa.table({"id": [1], "my_minions": [1]}), "bad-schema", "fields of the struct column `my`"),
        (pa.table({"my": ["x"]}), "bad-schema", "`my` has the type string"),
        (pa.table([[1], [2]], names=["turn", "turn"]), "bad-schema", "`turn` appears twice"),
        (TABLE.replace_schema_metadata({"packmill.version": "2"}), "bad-schema", "update packmill"),
        (minions(atack=pa.array([1])), "bad-schema", "did you mean `attack`?"),
        (minions(attack=pa.array(["1"])), "bad-schema", "`my.minions.attack` has the type string"),
        (minions(mana=pa.array([1])), "bad-schema", "belongs to the whole side"),
        (minions(attack=pa.nulls(1)), "bad-schema", "`my.minions.attack` is read, but has the type null"),
        (pl.DataFrame({"turn": [None]}), "bad-schema", "`turn` is read, but has the type null"),
        (minions(attack=pa.array([1, 2**31])), "bad-board", "row 1, `my.minions.attack`: 2147483648 cannot"),
        (minions(attack=pa.array([float("nan")])), "bad-board", "NaN cannot"),
        (pa.table({"turn": [1, 1.5]}), "bad-board", "row 2, `turn`: 1.5 cannot"),
        (pa.table({"my": [{"minions": 1001}]}), "bad-board", "a count from 0 to 1000"),
        (pa.table({"my": [{"minions": [{"attack": 1}, None]}]}), "bad-board", "`my.minions`: null cannot"),
        (pa.chunked_array([[1]]), "bad-table", "not an Arrow table"),
    ],
)
def test_a_bad_table_is_explained(boards, code, words):
    problem = refusal(boards)
    assert problem.code == code
    assert words in str(problem)


class Exporter:
    def __init__(self, capsule):
        self.capsule = capsule

    def __arrow_c_stream__(self, requested_schema=None):
        return self.capsule


def test_a_stream_that_is_spent_or_null_or_no_stream_is_refused():
    once = Exporter(TABLE.__arrow_c_stream__())
    assert answers(once) == EXPECTED
    assert "already released" in refusal(once).message

    null_callbacks, name = ctypes.create_string_buffer(64), b"arrow_array_stream"
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    capsule = prototype(("PyCapsule_New", ctypes.pythonapi))(ctypes.addressof(null_callbacks), name, None)
    assert refusal(Exporter(capsule)).code == "bad-table"

    for wrong, error in ((None, TypeError), (TABLE.schema.__arrow_c_schema__(), ValueError)):
        with pytest.raises(error):
            answers(Exporter(wrong))


def test_a_stream_that_fails_says_why():
    def batches():
        yield from TABLE.to_batches()
        raise OSError("the disk is gone")

    assert "the disk is gone" in refusal(pa.RecordBatchReader.from_batches(TABLE.schema, batches())).message


def test_a_damaged_parquet_file_gives_answers_or_an_error(tmp_path):
    pq.write_table(TABLE, path := tmp_path / "boards.parquet", compression="none", store_schema=False)
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(300):
        content = bytearray(whole)
        content[rng.randrange(len(content))] = rng.randrange(256)
        path.write_bytes(content)
        try:
            answers(path)
        except packmill.Error:
            refused += 1
    assert refused > 30
