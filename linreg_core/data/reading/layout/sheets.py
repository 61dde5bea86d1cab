"""Which sheet of a workbook holds the data, and which are a cover, contents or notes."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from linreg_core.common.errors import InputError
from linreg_core.data.reading.arrays import is_among, matches, spread_sample, trimmed
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.files.workbook import Sheet
from linreg_core.data.reading.layout.footer import SENTENCE
from linreg_core.data.reading.layout.locate import Layout
from linreg_core.data.reading.values.kinds import TEXT, is_value, kinds_of

FRONT_MATTER = (
    r"(?i)[\W\d_]*((table of )?contents?|toc|cover|title|front|index|notes?|read ?me|about|info(rmation)?"
    r"|intro(duction)?|instructions|metadata|codebook|definitions|structure|inhalt\w*|titel\w*|deckblatt"
    r"|sommaire|[ií]ndice)([\W_]*(sheet|page))?[\W\d_]*"
)
MIN_TABLE_ROW_COUNT = 3  # a sheet with fewer rows of data may be just a cover page
MAX_FRONT_ROW_COUNT = 200  # and one with more is not
VALUE_COLUMN_SHARE = 0.75
EXAMINED_COLUMN_COUNT = 20


class Candidate(NamedTuple):
    sheet: Sheet
    layout: Layout
    merit: tuple[int, ...]  # higher is better
    is_sure: bool  # nothing suggests that it is front matter


def choose_sheet(sheets: Iterable[Sheet], find: Callable[[Grid], Layout]) -> tuple[Sheet, Layout] | None:
    """The best of the sheets up to the first that surely holds data. None if all are empty."""
    candidates: list[Candidate] = []
    errors: list[InputError] = []
    for sheet in sheets:
        try:
            candidates.append(_judge(sheet, find(sheet.grid)))
        except InputError as error:
            errors.append(error)
            continue
        if candidates[-1].is_sure:
            break
    if not candidates and errors:
        raise errors[0]
    return max(candidates, key=lambda candidate: candidate.merit)[:2] if candidates else None


def _judge(sheet: Sheet, layout: Layout) -> Candidate:
    row_count, column_count = len(layout.row_positions), len(layout.cells)
    others = [name for name in sheet.all_names if name != sheet.name and not name.isdecimal()]
    value_column_count, is_wordy, lists_sheets = 0, False, False
    for column in list(layout.cells.values())[:EXAMINED_COLUMN_COUNT]:
        cells = trimmed(spread_sample(column))
        kinds = kinds_of(cells)
        filled_count = np.count_nonzero(kinds >= TEXT)
        counts_rows = cells.equals(pa.array(np.arange(1, len(cells) + 1)).cast(pa.string()))
        value_column_count += is_value(kinds).sum() > VALUE_COLUMN_SHARE * filled_count and not counts_rows
        is_wordy |= bool(2 * matches(cells, SENTENCE).sum() > len(cells))
        lists_sheets |= bool(is_among(cells, others).any())
    is_named_as_front = bool(re.fullmatch(FRONT_MATTER, sheet.name))
    is_table = column_count > 1 and row_count >= MIN_TABLE_ROW_COUNT and value_column_count > 0
    is_front = row_count <= MAX_FRONT_ROW_COUNT and (is_named_as_front or lists_sheets)
    is_doubtful = row_count <= MAX_FRONT_ROW_COUNT and (is_wordy or not layout.header_row)
    merit = (
        is_table and not is_front and sheet.is_visible,
        not is_front,
        column_count > 1,
        row_count * value_column_count,
        row_count * column_count,
    )
    return Candidate(sheet, layout, merit, is_table and not is_front and not is_doubtful)
