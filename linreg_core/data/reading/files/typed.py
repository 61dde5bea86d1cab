"""Parquet and Stata files, whose columns come with names and types, as `Records`."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from linreg_core.data.reading.arrays import Cells, contiguous, number_texts
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.values.times import time_text
from linreg_core.data.reading.wording import (
    listed,
    quoted,
    too_large_unpacked,
    too_many_columns,
    too_many_rows,
)

CELL_BYTES = 8


@dataclass(frozen=True)
class Records:
    """A table that needs no finding. Each column holds finite floats and nulls, or text."""

    names: list[str]
    columns: list[Cells]

    def grid(self) -> Grid:
        """The table as text, with the names in row 1."""
        texts = (
            cells if cells.type == pa.string() else number_texts(cells).fill_null("")
            for cells in self.columns
        )
        columns = [
            pa.chunked_array([[name], contiguous(cells)])
            for name, cells in zip(self.names, texts, strict=True)
        ]
        return Grid(columns, np.full(len(columns[0]), len(columns)), len(columns), None)


def check_shape(row_count: int, column_count: int, text_bytes: int = 0) -> None:
    if row_count > MAX_ROWS:
        raise too_many_rows()
    if column_count > MAX_COLUMNS:
        raise too_many_columns()
    if max(CELL_BYTES * row_count * column_count, text_bytes) > MAX_UNPACKED_BYTES:
        raise too_large_unpacked("table", MAX_UNPACKED_BYTES)
    if not column_count:
        raise InputError("The table has no columns of numbers, dates or text.")


def read_parquet(data: memoryview, notes: list[str], max_rows: int | None = None) -> Records:
    from pyarrow import parquet

    with _damage_refused("Parquet"):
        file = parquet.ParquetFile(pa.BufferReader(pa.py_buffer(data)))
        schema, metadata = file.schema_arrow, file.metadata
        names = [field.name for field in schema if _is_readable(field.type)][
            : MAX_COLUMNS if max_rows else None
        ]
        row_count = min(metadata.num_rows, max_rows or metadata.num_rows)
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)][: 1 if max_rows else None]
        check_shape(row_count, len(names), sum(group.total_byte_size for group in groups))
        # One stored text can fill any number of cells, so texts stay encoded until their size is known.
        file = parquet.ParquetFile(pa.BufferReader(pa.py_buffer(data)), read_dictionary=names)
        if max_rows and row_count:
            table = pa.Table.from_batches([next(file.iter_batches(row_count, columns=names))])
        else:
            table = file.read(names)
        check_shape(len(table), len(names), sum(map(_text_bytes, table.columns)))
        if left_out := [quoted(field.name) for field in schema if not _is_readable(field.type)]:
            notes.append(f"Skipped {listed(left_out)}: lists, records or binary data.")
        return Records(table.column_names, list(map(as_cells, table.columns)))


def read_stata(data: memoryview, max_rows: int | None = None) -> Records:
    """A column whose values all have labels is read as those labels. Any other keeps its numbers."""

    def read(**options: bool) -> pd.DataFrame:
        with pd.read_stata(io.BytesIO(data), iterator=True, **options) as reader:
            check_shape(0, 1 if max_rows else len(reader.variable_labels()))
            return reader.read(max_rows or MAX_ROWS + 1).iloc[:, :MAX_COLUMNS]

    with _damage_refused("Stata"), warnings.catch_warnings(action="ignore"):
        try:
            frame = read(convert_categoricals=False)
        except StopIteration:
            raise InputError("There are no rows of data.") from None
        check_shape(*frame.shape)
        try:
            labelled = read(convert_categoricals=True).select_dtypes("category")
        except ValueError:  # two values share a label
            labelled = pd.DataFrame()
        for name, column in labelled.items():
            if column.cat.categories.inferred_type == "string":
                frame[name] = column
        columns = [pa.chunked_array([pa.array(column, from_pandas=True)]) for _, column in frame.items()]
        check_shape(len(frame), len(columns), sum(map(_text_bytes, columns)))
        return Records(list(frame), list(map(as_cells, columns)))


def as_cells(column: Cells) -> Cells:
    """Numbers as finite floats, and anything else as the text that a workbook would give."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        column = column.cast(pa.string())  # so that a stored 5.2 does not become 5.199999809
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        numbers = column.cast(pa.float64(), safe=False)
        return pc.if_else(pc.is_finite(numbers), numbers, None)
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us"), safe=False)
    elif pa.types.is_duration(kind):
        ticks = contiguous(column.cast(pa.duration("us"), safe=False).cast(pa.int64())).dictionary_encode()
        texts = [time_text(tick / 1e6) for tick in ticks.dictionary.to_pylist()]
        column = pa.array(texts, pa.string()).take(ticks.indices)
    elif pa.types.is_boolean(kind):
        column = pc.if_else(column, "TRUE", "FALSE")
    column = column.cast(pa.string()).fill_null("")
    column.validate(full=True)  # a damaged file may hold text that is not UTF-8
    return column


def _is_readable(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _text_bytes(column: pa.ChunkedArray) -> int:
    if not (pa.types.is_dictionary(column.type) and "string" in str(column.type.value_type)):
        return column.nbytes
    sizes = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(each).as_py() or 0 for each in sizes)


@contextmanager
def _damage_refused(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # these readers raise nearly any kind of error for a damaged file
        raise InputError(f"The {kind} file is damaged or incomplete. Save or download it again.") from error
