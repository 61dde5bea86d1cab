"""The columns' names, from one or two rows of header."""

import re
import unicodedata
from collections import Counter

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS
from linreg_core.common.words import count
from linreg_core.data.reading.arrays import Cells, is_blank
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.layout.header import Header, is_units
from linreg_core.data.reading.layout.window import Profile, Window
from linreg_core.data.reading.values.kinds import BLANK, TEXT
from linreg_core.data.reading.wording import listed, quoted, too_many_columns

ROW_NAME_SAMPLE_COUNT = 400
BLANK_CHECK_CELLS = 100  # a column that is not empty nearly always shows it within these first cells
ID_NAME = r"(?i)(.*[\W_])?(id|index|no|nr|n|row|obs|name)\.?"


def header_names(
    head: Window, header: Header, profile: Profile, is_given: bool
) -> tuple[list[str], list[int]]:
    """The names, and the rows of the window that they come from."""
    if (at := header.at) is None:
        return [], []
    names, used = head.cells(at), [at]
    if head.marked_as_comment[at] and head.label_columns[at] == 0:
        # Drop the comment mark, unless it is part of the name, as in "#" or "# of rooms".
        names[0] = re.sub(r"^(?:#+|//|% )\s*(?!\s|of\b|$)", "", names[0])
    has_row_above = at > 0 and head.row_positions[at - 1] == head.row_positions[at] - 1
    if has_row_above and not is_given and head.filled[at - 1] > 1:
        above = head.cells(at - 1)
        # The upper row is part of the header if it starts further left, or if this row has only units.
        is_part = head.label_columns[at - 1] < head.label_columns[at] and head.filled[at - 1] > 2
        is_part = is_part or (is_units(head, at) and head.filled[at - 1] >= profile.typed.sum())
        if (_repeats(names) or is_part) and head.widths[at - 1] <= head.widths[at]:
            # Names that repeat are told apart by the group above them: "Run 1 time" and "Run 2 time".
            names, used = _joined(above, names, profile), [at - 1, at]
        elif head.widths[at - 1] == head.widths[at]:  # a name merged over two rows is stored in the upper one
            names = [
                name or upper * bool(use) for name, upper, use in zip(names, above, profile.used, strict=True)
            ]
    if len(used) == 1 and at + 1 < header.data_start:
        below = head.cells(at + 1)
        has_gaps = any(lower and not name for name, lower in zip(names, below, strict=True))
        if _repeats(names) or (has_gaps and not is_units(head, at + 1)):
            names, used = _joined(names, below, profile), [at, at + 1]
    return [unicodedata.normalize("NFC", name) for name in names], used


def _repeats(names: list[str]) -> bool:
    return any(name and times > 1 for name, times in Counter(names).items())


def _joined(upper: list[str], lower: list[str], profile: Profile) -> list[str]:
    """Two rows of header as one. An upper name reaches over the empty cells to its right."""
    groups: list[str] = []
    for name in upper:
        groups.append(name if name or not groups else groups[-1])
    return [
        " ".join(dict.fromkeys(filter(None, (group, name)))) if name else own * bool(is_used)
        for group, own, name, is_used in zip(groups, upper, lower, profile.used, strict=True)
    ]


def lined_up(
    names: list[str], header_width: int, grid: Grid, body: np.ndarray, notes: list[str]
) -> list[str]:
    """The names, each over its own column, when the header has another number of cells than the rows."""
    if header_width == grid.usual_width - 1 and _has_row_names(grid, body, names):
        notes.append("The header is one name short, so the first column is taken to hold row names.")
        return ["", *names[:-1]]
    if header_width <= grid.usual_width or grid.keeps_places or grid.widths[body].max() >= header_width:
        return names
    if header_width == grid.usual_width + 1 and names[0].endswith(":"):  # as in "Columns: x y"
        return [*names[1:], ""]
    notes.append("The header has more words than the table has columns, so the columns are numbered.")
    return []


def _has_row_names(grid: Grid, body: np.ndarray, names: list[str]) -> bool:
    """Whether the unnamed column is the first, as R writes it, rather than the last."""
    sample = Window(grid, body[:ROW_NAME_SAMPLE_COUNT])
    labels = sample.column(0)
    if re.fullmatch(ID_NAME, names[0]) or (sample.kinds[:, grid.usual_width - 1] == BLANK).all():
        return False
    if all(re.fullmatch(r"[0-9]{1,9}", label) for label in labels):
        return int(labels[0]) <= 1 and bool((np.diff([int(label) for label in labels]) > 0).all())
    return len(set(labels)) == len(labels) and bool((sample.kinds[:, 0] == TEXT).all())


def named_columns(columns: list[Cells], header: list[str], notes: list[str]) -> dict[str, Cells]:
    """Leave out empty columns without a name, and give each other column a name of its own."""
    names = header or [""] * len(columns)
    kept = [
        (name, cells)
        for name, cells in zip(names, columns, strict=False)
        if name or not (is_blank(cells[:BLANK_CHECK_CELLS]).all() and is_blank(cells).all())
    ]
    if len(kept) > MAX_COLUMNS:
        raise too_many_columns()
    if not kept:
        raise InputError("There are no rows of data.")
    if dropped := len(columns) - len(kept):
        notes.append(f"Skipped {count(dropped, 'empty column')}.")
    named: dict[str, Cells] = {}
    given, invented = set(names), []
    for position, (name, cells) in enumerate(kept, 1):
        unique = base = name or f"Column {position}"
        copy = 1
        while unique in named or (unique != name and unique in given):
            copy += 1
            unique = f"{base} ({copy})"
        named[unique] = cells
        if header and unique != name:
            invented.append(quoted(unique))
    if invented:
        notes.append(f"Where names were missing or repeated, used {listed(invented)}.")
    return named
