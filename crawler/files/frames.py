"""Tables that are not text: data frames, rows in memory and Parquet files."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import orjson

from crawler.errors import UsageError
from crawler.files.inputs import Input

PARQUET_SUFFIX = ".parquet"
_ROWS_AT_ONCE = 10_000


def rows_in_memory(data: Any) -> Iterable[Mapping[str, Any]] | None:
    """The rows of a data frame, a Table, a mapping of columns or a list of dicts. Else None."""
    if isinstance(data, Mapping):
        columns = list(data.values())
        if not all(hasattr(c, "__len__") and not isinstance(c, str | Mapping) for c in columns):
            raise UsageError("A mapping must hold columns, as in {'artist': ['Low', 'Can']}.")
        if len(set(map(len, columns))) > 1:
            raise UsageError("The columns are not all of one length.")
        return (dict(zip(data, row, strict=True)) for row in zip(*columns, strict=True))
    if isinstance(data, list | tuple):
        rows = data and all(isinstance(r, Mapping) or hasattr(r, "_asdict") for r in data)
        return (r if isinstance(r, Mapping) else r._asdict() for r in data) if rows else None
    if not (hasattr(type(data), "columns") or "columns" in getattr(data, "__dict__", ())):
        return None
    import narwhals

    if narwhals.dependencies.is_pandas_like_dataframe(data) and any(data.index.names):
        data = data.reset_index(allow_duplicates=True)
    frame = narwhals.from_native(data, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.DataFrame):
        return frame.iter_rows(named=True)
    return rows_in_memory({name: data[name] for name in data.columns})


def json_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    for row in rows:
        try:
            yield orjson.dumps(dict(row), _as_json, options)
        except orjson.JSONEncodeError as error:
            raise UsageError(f"A row cannot be read ({error}): {str(row)[:80]!a}") from None


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return None if str(value) in ("<NA>", "NaT") else str(value)


def parquet_rows(source: Input) -> Iterator[dict[str, Any]]:
    import pyarrow
    from pyarrow import parquet

    try:
        with source.open_packed() as file:
            batches = parquet.ParquetFile(file).iter_batches(_ROWS_AT_ONCE)
            yield from chain.from_iterable(batch.to_pylist() for batch in batches)
    except pyarrow.ArrowException as error:
        raise source.error(f"not a readable Parquet file ({error}).") from None
    source.task.done += source.size
