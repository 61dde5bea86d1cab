"""xlsx, xls and ods workbooks to one `Grid` a sheet."""

import contextlib
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from linreg_core.data.reading.files.archives import check_workbook
from linreg_core.data.reading.files.grid import Grid, split_cells, swapped_grid, text_rows
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.files.workbook_process import MEMORY_BYTES
from linreg_core.data.reading.wording import listed, quoted, too_many_columns

SCRIPT = Path(__file__).with_name("workbook_process.py")
_WATCH_SECONDS = 0.02
_TOO_LARGE: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()  # the processes ended for that
FAILURES = {
    "broken": (  # calamine reports an oversized ods sheet as it does a damaged file
        "The workbook is damaged or incomplete, or a sheet spans too many cells. "
        "Open it in a spreadsheet program and save the table again."
    ),
    "locked": "The workbook is protected by a password. Save a copy without one.",
    "large": f"The workbook is larger than {MAX_UNPACKED_BYTES // 2**20} MB unpacked, which is the limit.",
    "spread": (
        f"A sheet spans too many cells (the limits are {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns). "
        "Delete any cell that lies far from the table, or save the sheet as CSV."
    ),
}


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    is_visible: bool
    grid: Grid


def read_sheets(
    data: memoryview,
    wanted: str | int | None,
    transpose: bool = False,
    max_rows: int | None = None,
    names_found: list[str] | None = None,
) -> Generator[Sheet]:
    """The sheet wanted, or else each one with hidden sheets last. Empty sheets are left out.

    With `max_rows`, each sheet is cut to that many rows and to the limit on columns. `names_found` is
    filled with the sheets' names, which a caller could not otherwise learn if the sheet wanted is empty.
    """
    shape = (MAX_COLUMNS, max_rows or MAX_ROWS) if transpose else (max_rows, MAX_COLUMNS)
    request = (bytes(data), wanted, shape[0] if max_rows else None, shape[1], MAX_UNPACKED_BYTES)
    if bytes(data[:2]) == b"PK":
        check_workbook(data)
    pipe = subprocess.PIPE
    # -P keeps this folder off the import path, so that no file here can hide a module the script needs.
    with subprocess.Popen(
        [sys.executable, "-P", "-B", SCRIPT], stdin=pipe, stdout=pipe, stderr=pipe
    ) as child:
        threading.Thread(target=_end_if_too_large, args=(child,), daemon=True).start()
        try:
            assert child.stdin
            with contextlib.suppress(OSError), child.stdin:  # if it has died, `_receive` reports why
                pickle.dump(request, child.stdin)
            names = _receive(child)
            if names_found is not None:
                names_found += names
            if wanted not in (None, *names, *range(len(names))):
                raise InputError(
                    f"There is no sheet {wanted!r}. The sheets are {listed(map(quoted, names))}."
                )
            while (message := _receive(child)) != "end":
                name, is_visible, width, text = message
                if text and transpose:
                    yield Sheet(name, names, is_visible, swapped_grid(text_rows(Text.of(text), ","), None))
                elif text:
                    grid = split_cells(Text.of(text), ",", width)
                    yield Sheet(name, names, is_visible, replace(grid, separator=None))
        finally:
            child.kill()


def _end_if_too_large(child: subprocess.Popen[bytes]) -> None:
    """Linux refuses the memory at once, by the limit that the script sets. Windows and macOS do not."""
    with contextlib.suppress(psutil.Error):
        launcher = psutil.Process(child.pid)
        while child.poll() is None:
            time.sleep(_WATCH_SECONDS)
            # On Windows, a virtual environment's python.exe starts the real one as its own child.
            family = [launcher, *(launcher.children() if psutil.WINDOWS else [])]
            if sum(each.memory_info().rss for each in family) > MEMORY_BYTES:
                _TOO_LARGE.add(child)
                child.kill()


def _receive(child: subprocess.Popen[bytes]) -> Any:
    """The script's next message. A failure, or its death, is raised as an `InputError`."""
    assert child.stdout and child.stderr
    try:
        message = pickle.load(child.stdout)
    except (EOFError, pickle.UnpicklingError):
        complaint = child.stderr.read().lower()
        is_spread = child in _TOO_LARGE or any(
            sign in complaint for sign in (b"memory allocation", b"cell limit", b"capacity overflow")
        )
        message = "spread" if is_spread else "broken"
    if message == "wide":
        raise too_many_columns()
    # An empty tuple is a workbook with no sheets, and any word but "end" names a failure.
    if message == () or (isinstance(message, str) and message != "end"):
        raise InputError(FAILURES[message or "broken"])
    return message
