"""A script that turns the sheets of a workbook into CSV text, one at a time.

It runs as a process of its own because calamine lays a sheet out as a full rectangle: one far-away cell or
a damaged record can ask for hundreds of gigabytes, and the failure ends the process that asked.

Standard input holds a pickled request. Standard output gets pickles: the sheets' names, then (name, is
visible, width, text) for each sheet wanted, or a word that names a failure.
"""

import contextlib
import csv
import datetime
import io
import pickle
import re
import sys
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

MEMORY_BYTES = 2 * 2**30
CPU_SECONDS = 180
LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Merge = tuple[int, int, int]  # the first and last row, and the column, from 0


def as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # As text, 1.234 could be taken for 1234 with a thousands point. 1.2340 cannot.
        return text + "0" if LOOKS_GROUPED.fullmatch(text) else text
    if isinstance(cell, datetime.timedelta):
        minutes, rest = divmod(abs(cell), datetime.timedelta(minutes=1))
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{rest.total_seconds():09.6f}".removesuffix(".000000")
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: CPU_SECONDS, resource.RLIMIT_AS: MEMORY_BYTES}
        for kind, limit in limits.items():
            with contextlib.suppress(ValueError, OSError):  # not every system lets each one be set
                resource.setrlimit(kind, (limit, limit))


def send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def ods_merges(data: bytes) -> dict[str, list[Merge]] | None:
    """By sheet, the merged cells of an ods workbook, which calamine does not give. None for other kinds."""
    if (
        not data.startswith(b"PK")
        or "content.xml" not in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist()
    ):
        return None
    merges: dict[str, list[Merge]] = {}
    if not re.search(rb'number-rows-spanned="(?!1")', content := archive.read("content.xml")):
        return merges
    from xml.etree.ElementTree import iterparse

    found: list[Merge] = []
    row = 0
    for _, element in iterparse(io.BytesIO(content)):
        if element.tag == ODS_TABLE + "table-row":
            column = 0
            for cell in element:
                if (height := int(cell.get(ODS_TABLE + "number-rows-spanned", 1))) > 1:
                    found.append((row, row + height - 1, column))
                column += int(cell.get(ODS_TABLE + "number-columns-repeated", 1))
            row += int(element.get(ODS_TABLE + "number-rows-repeated", 1))
            element.clear()
        elif element.tag == ODS_TABLE + "table":
            merges[element.get(ODS_TABLE + "name", "")], found, row = found, [], 0
    return merges


def filled_rows(sheet: Any, merges: list[Merge]) -> Iterator[list[Any]]:
    """The sheet's rows, with a cell that is merged down a column repeated in each of its rows."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for first, last, column in merges:
        # The rows come without the empty columns to the left of the table.
        if last > first and 0 <= column - sheet.start[1] < sheet.width:
            starting.setdefault(first, []).append((column - sheet.start[1], last))
    running: dict[int, tuple[int, Any]] = {}  # by column, a merged cell's last row and its value
    for position, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        if running:
            running = {column: merge for column, merge in running.items() if merge[0] >= position}
            for column, (_, value) in running.items():
                row[column] = value
        for column, last in starting.get(position, ()):
            running[column] = last, row[column]
        yield row


def send_sheets(
    data: bytes, wanted: str | int | None, max_rows: int | None, max_columns: int, max_bytes: int
) -> None:
    """With `max_rows`, a sheet that is too long or too wide is cut."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    send(tuple(sheet.name for sheet in sheets))
    chosen = [sheet for position, sheet in enumerate(sheets) if wanted in (None, position, sheet.name)]
    in_ods = ods_merges(data)
    for entry in sorted(chosen, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(entry.name, load_merged_cells=in_ods is None)
        if sheet.width > max_columns and not max_rows:
            return send("wide")
        if in_ods is None:
            merges = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
        else:
            merges = in_ods.get(entry.name, [])
        text = io.StringIO()
        writer = csv.writer(text)
        for row in islice(filled_rows(sheet, merges), max_rows) if sheet.height else []:
            writer.writerow([as_text(cell) for cell in row[:max_columns]] if row.count("") < len(row) else [])
            if text.tell() > max_bytes:  # one stored text can fill any number of cells
                return send("large")
        is_visible = entry.visible == SheetVisibleEnum.Visible
        send((entry.name, is_visible, min(sheet.width, max_columns), text.getvalue().encode()))
    return send("end")


if __name__ == "__main__":
    limit_resources()
    try:
        send_sheets(*pickle.load(sys.stdin.buffer))
    except PasswordError:
        send("locked")
    except MemoryError:
        send("large")
