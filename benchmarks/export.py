"""Exports beside the usual writers.

python -m benchmarks.export
"""

import csv
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import arff
import networkx
import numpy as np
import orjson
import polars

from analysis.table import Coded, Table
from crawler.names import artist_id

TOP = 50
ROUNDS = 3
Writer = Callable[[Table, Path], object]


def similar(artists: int) -> Table:
    """Generated neighbours, drawn evenly from all artists: the worst case for a cache."""
    chance = np.random.default_rng(0)
    names = [f"{'The Bând ' * (n % 3 == 0)}Artist {n}" for n in range(artists)]
    ids = [artist_id(name) for name in names]
    own = np.repeat(np.arange(artists, dtype=np.int32), TOP)
    steps = chance.integers(1, artists // TOP, (artists, TOP)).cumsum(axis=1).ravel()
    others = ((own + steps) % artists).astype(np.int32)
    columns = {
        "artist": Coded(own, names),
        "neighbour": Coded(others, names),
        "score": chance.random(len(own), np.float32),
        "rank": np.tile(np.arange(1, TOP + 1, dtype=np.int32), artists),
        "artist_id": Coded(own, ids),
        "neighbour_id": Coded(others, ids),
    }
    return Table("similar", columns)


def frame(table: Table) -> polars.LazyFrame:
    def expression(name: str, column: Any) -> polars.Expr:
        if not isinstance(column, Coded):
            return polars.col(name)
        return polars.lit(polars.Series(column.labels)).gather(polars.col(name)).alias(name)

    arrays = {n: c.codes if isinstance(c, Coded) else c for n, c in table.columns.items()}
    return polars.LazyFrame(arrays).select(expression(*item) for item in table.columns.items())


def by_csv_module(table: Table, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(zip(*table.to_dict().values(), strict=True))


def by_orjson(table: Table, path: Path) -> None:
    items: dict[str, Any] = {}
    for artist, name, score, rank, id_, other in zip(*table.to_dict().values(), strict=True):
        if id_ not in items:
            items[id_] = {"source": artist, "similar_items": {}}
        items[id_]["similar_items"][other] = {"name": name, "score": score, "rank": rank}
    path.write_bytes(orjson.dumps({"items": items}))


def by_networkx(table: Table, path: Path) -> None:
    graph = networkx.DiGraph()
    edges = zip(table["artist_id"], table["neighbour_id"], table["score"], strict=True)
    graph.add_weighted_edges_from(edges)
    networkx.write_gexf(graph, path)


def by_liac_arff(table: Table, path: Path) -> None:
    names = table.coded("artist").labels
    rows: list[dict[int, Any]] = [{0: name} for name in names]
    own, others = (table.coded(name).codes.tolist() for name in ("artist", "neighbour"))
    for row, column, score in zip(own, others, table["score"], strict=True):
        rows[row][column + 1] = score
    attributes = [("artist", "STRING"), *((name, "NUMERIC") for name in names)]
    with path.open("w", encoding="utf-8") as file:
        arff.dump({"relation": "similar", "attributes": attributes, "data": rows}, file)


CASES: list[tuple[str, int, str, Writer]] = [
    (".tsv", 285_000, "polars", lambda t, path: frame(t).collect().write_csv(path, separator="\t")),
    (".jsonl", 60_000, "polars", lambda t, path: frame(t).collect().write_ndjson(path)),
    (".csv", 20_000, "csv module", by_csv_module),
    (".json", 60_000, "dicts and orjson", by_orjson),
    (".gexf", 4_000, "networkx", by_networkx),
    (".arff", 20_000, "liac-arff", by_liac_arff),
]


def cpu_seconds(write: Writer, table: Table, path: Path) -> float:
    started = time.process_time()
    write(table, path)
    seconds = time.process_time() - started
    path.unlink()
    return seconds


def compare_writers(folder: Path) -> None:
    print(f"CPU seconds, the best of {ROUNDS}. The target is twice as fast as the peer.")
    for extension, artists, peer, theirs in CASES:
        table, path = similar(artists), folder / f"out{extension}"
        rounds = [
            [cpu_seconds(w, table, path) for w in (Table.save, theirs)] for _ in range(ROUNDS)
        ]
        own, other = np.min(rounds, axis=0)
        print(
            f"{extension:7}{len(table):>11,} rows  bandkin {own:5.2f}"
            f"  {peer:>16} {other:5.2f}  {other / own:4.1f}×"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_writers(Path(folder))


if __name__ == "__main__":
    main()
