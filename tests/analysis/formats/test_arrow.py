"""Tables reach pandas, polars and DuckDB whole, in memory and through files."""

import duckdb
import numpy as np
import pandas
import polars
import pytest

import bandkin
from analysis.table import Coded, Table
from tests.support.exports import HOSTILE, scenes

AWKWARD = Table(
    "t",
    {
        "namesakes": Coded(np.array([0, 1, -1]), ["Eden", "Eden"]),
        "score": np.array([0.5, np.nan, 2], np.float32),
        "cluster": [1, None, np.int64(3)],
        "sure": [True, None, False],
        "nothing": [None] * 3,
        "tags": [["a", "b"], [], None],
    },
)


def test_unknown_is_null_and_types_stay():
    assert AWKWARD.to_arrow().to_pydict() == AWKWARD.to_dict()
    assert AWKWARD.to_polars().to_dict(as_series=False) == AWKWARD.to_dict()
    assert AWKWARD.to_pandas()["namesakes"].tolist()[:2] == ["Eden", "Eden"]
    assert AWKWARD.head(0).to_arrow().column_names == list(AWKWARD.columns)
    assert Table("t", {"file": ["caf\udce9"]}).to_arrow()["file"].to_pylist() == ["caf?"]


@pytest.mark.parametrize("what", ["artists", "playlists", "similar", "genres", "clusters"])
def test_every_tool_reads_a_result(stock, what):
    stock(**scenes(5, HOSTILE))
    result = bandkin.export(what, "t.parquet")
    result.save("t.arrow")
    assert polars.DataFrame(result)["artist"].to_list() == result["artist"]
    assert polars.read_ipc("t.arrow").equals(polars.read_parquet("t.parquet"))
    assert pandas.read_parquet("t.parquet").equals(result.to_pandas())
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        db.register("result", result)
        assert db.sql("SELECT artist FROM result").fetchall() == [*zip(result["artist"])]
