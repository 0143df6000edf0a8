"""Apache Arrow, through which pandas, polars and DuckDB read a table; and Parquet."""

from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from analysis.formats.frame import Coded, Column, Frame, type_of

ROWS_PER_BATCH = 1 << 19
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


def batches(table: Frame) -> Any:
    """A `RecordBatchReader`. Unknown is null, and a coded column is spelled out batch by batch."""
    whole = pa.table({name: _array(column) for name, column in table.columns.items()})
    plain = pa.schema(
        field.with_type(pa.string()) if pa.types.is_dictionary(field.type) else field
        for field in whole.schema
    )
    parts = (batch.cast(plain) for batch in whole.to_batches(ROWS_PER_BATCH))
    return pa.RecordBatchReader.from_batches(plain, parts)


def write_parquet(table: Frame, file: BinaryIO) -> None:
    reader = batches(table)
    with parquet.ParquetWriter(file, reader.schema, compression="zstd") as writer:
        for batch in reader:
            writer.write_batch(batch)


def write_arrow(table: Frame, file: BinaryIO) -> None:
    reader = batches(table)
    with pa.ipc.new_file(file, reader.schema) as writer:
        for batch in reader:
            writer.write_batch(batch)


def _array(column: Column) -> Any:
    if isinstance(column, Coded):
        codes = pa.array(column.codes, mask=column.codes < 0)
        return pa.DictionaryArray.from_arrays(
            codes, pa.array(map(_text, column.labels), pa.string())
        )
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return pa.array(column, from_pandas=True)
    if (type_ := type_of(column)) in _TYPES:
        return pa.array(list(column), _TYPES[type_], from_pandas=True)
    if all(isinstance(value, list | tuple | None) for value in column) and any(column):
        return pa.array(
            [value and list(map(_text, value)) for value in column], pa.list_(pa.string())
        )
    return pa.array(map(_text, column), pa.string())


def _text(value: object) -> bytes | None:
    # A file's name may hold bytes that are not UTF-8.
    return None if value is None else str(value).encode(errors="replace")
