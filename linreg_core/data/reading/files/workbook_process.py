"""A script that turns the sheets of a workbook into CSV text, one at a time.

It runs as a process of its own because calamine lays a sheet out as a full rectangle: one far-away cell or
a damaged record can ask for hundreds of gigabytes, and the failure ends the process that asked.

Standard input holds a pickled request. Standard output gets pickles: the sheets' names, then (name, width,
text) for each sheet wanted, or a word that names a failure.
"""

import contextlib
import csv
import io
import pickle
import re
import sys
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

MEMORY_BYTES = 2 * 2**30
CPU_SECONDS = 180
LOOKS_GROUPED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # As text, 1.234 could be taken for 1234 with a thousands point. 1.2340 cannot.
        return text + "0" if LOOKS_GROUPED.fullmatch(text) else text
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


def send_sheets(data: bytes, wanted: str | int | None, max_columns: int, max_bytes: int) -> None:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    send(tuple(sheet.name for sheet in sheets))
    chosen = [sheet for position, sheet in enumerate(sheets) if wanted in (None, position, sheet.name)]
    for entry in sorted(chosen, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
        if sheet.width > max_columns:
            return send("wide")
        text = io.StringIO()
        writer = csv.writer(text)
        for row in sheet.iter_rows(preserve_errors=True) if sheet.height else []:
            writer.writerow([as_text(cell) for cell in row] if row.count("") < len(row) else [])
            if text.tell() > max_bytes:  # one stored text can fill any number of cells
                return send("large")
        send((entry.name, sheet.width, text.getvalue().encode()))
    return send("end")


if __name__ == "__main__":
    limit_resources()
    try:
        send_sheets(*pickle.load(sys.stdin.buffer))
    except PasswordError:
        send("locked")
    except MemoryError:
        send("large")
