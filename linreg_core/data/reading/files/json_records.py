"""The table in a JSON document, or in one JSON record a line."""

import json
import re
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any

import pyarrow as pa

from linreg_core.common.errors import InputError
from linreg_core.data.reading.arrays import Cells, number_texts
from linreg_core.data.reading.files.signatures import SIGNATURE_BYTES
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.files.typed import Records, as_cells, check_shape

OPENING = rb'\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:|\s*\[\s*\[|\s*(?:\[\s*\]|\{\s*\})\s*$'
MAX_DEPTH = 3  # how far down a table is looked for, and how far records within records are opened
MAX_BRANCHES = 50  # how many members of each wrapper are searched
OWN_FORMAT = "Linreg Lab"
Found = tuple[int, list[dict[str, Any]] | dict[str, list[Any]]]  # a row count, and the rows or the columns


def is_json(text: Text) -> bool:
    return bool(re.match(OPENING, bytes(text.data[:SIGNATURE_BYTES])))


def read_json(text: Text, max_rows: int | None = None) -> Records:
    """The longest table. Web services wrap theirs in facts about the request, so it is searched for."""
    document = _parse(str(text.data, "utf-8"))
    if isinstance(document, dict) and str(document.get("format")).startswith(OWN_FORMAT):
        raise InputError(f"This is a {document['format']} file, not a table.")
    row_count, table = max(_tables(document, MAX_DEPTH), key=lambda found: found[0], default=(0, {}))
    if not row_count:
        raise InputError('The JSON holds no table. It needs a list of records, such as [{"x": 1, "y": 2}].')
    check_shape(min(row_count, max_rows or row_count), 1)
    if isinstance(table, list):
        table = _columns_of(table[:max_rows], MAX_DEPTH)
    check_shape(min(row_count, max_rows or row_count), len(table))
    try:
        return Records(
            [name.encode().decode() for name in table], [_as_cells(v[:max_rows]) for v in table.values()]
        )
    except UnicodeError as error:
        raise InputError("The JSON is damaged: it holds half of a Unicode character.") from error


def _parse(content: str) -> Any:
    try:
        try:
            return json.loads(content, parse_int=float)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            lines = [line for line in content.split("\n") if line.strip()]
            return json.loads("[" + ",\n".join(lines) + "]", parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is damaged or incomplete at line {error.lineno}: {error.msg}.") from error
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a table.") from None


def _tables(value: Any, depth: int) -> Iterator[Found]:
    if not isinstance(value, list | dict) or not value:
        return
    members = list(value.values()) if isinstance(value, dict) else value
    kinds = set(map(type, members))
    if isinstance(value, list) and kinds == {dict}:
        yield len(value), value
        return
    if isinstance(value, list) and kinds == {list}:
        has_names = all(isinstance(cell, str) for cell in value[0])
        yield _from_rows(value[0] if has_names else [], value[has_names:])
        return
    if isinstance(value, dict):
        names, rows = value.get("columns"), value.get("data")
        if isinstance(names, list) and isinstance(rows, list) and set(map(type, rows)) == {list}:
            yield _from_rows(names, rows)
        elif kinds == {list} and len(set(map(len, members))) == 1 and _are_plain(chain(*members)):
            yield len(members[0]), value
        elif kinds == {dict} and _are_plain(chain.from_iterable(member.values() for member in members)):
            if all(key.isdecimal() for key in members[0]):  # a dict a column, by row label, as pandas writes
                labels = dict.fromkeys(chain(*members))
                check_shape(len(labels), len(members))
                yield len(labels), {name: list(map(cells.get, labels)) for name, cells in value.items()}
            else:
                yield len(value), [{"": label} | record for label, record in value.items()]
    for member in members[: MAX_BRANCHES if depth else 0]:
        yield from _tables(member, depth - 1)


def _are_plain(values: Iterator[Any]) -> bool:
    return not {list, dict} & set(map(type, values))


def _from_rows(names: list[Any], rows: list[list[Any]]) -> Found:
    check_shape(len(rows), max(1, max(map(len, rows), default=0)))
    columns: dict[str, list[Any]] = {}
    for at, cells in enumerate(zip_longest(*rows)):
        name = str(names[at]).removesuffix(".0") if at < len(names) else f"Column {at + 1}"
        columns[f"{name} ({at + 1})" if name in columns else name] = list(cells)
    return len(rows), columns


def _columns_of(records: list[dict[str, Any]], depth: int) -> dict[str, list[Any]]:
    """A column for each key. The keys of a record within a record become "outer.inner"."""
    names = dict.fromkeys(chain.from_iterable(records))
    check_shape(len(records), max(1, len(names)))
    columns: dict[str, list[Any]] = {}
    for name in names:
        values = [record.get(name) for record in records]
        if depth and set(map(type, values)) - {type(None)} == {dict}:
            inner = _columns_of([value or {} for value in values], depth - 1)
            columns |= {f"{name}.{key}": cells for key, cells in inner.items()}
        else:
            columns[name] = values
        check_shape(len(records), max(1, len(columns)))
    return columns


def _as_cells(values: list[Any]) -> Cells:
    numbers = [value if isinstance(value, float) else None for value in values]
    if numbers.count(None) == values.count(None):
        return as_cells(pa.array(numbers, pa.float64()))
    texts = number_texts(pa.array(numbers, pa.float64())).to_pylist()
    return pa.array([text or _as_text(value) for text, value in zip(texts, values, strict=True)], pa.string())


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
