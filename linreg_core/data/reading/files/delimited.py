"""Text to a `Grid`: which separator it uses, and how many cells its usual row has."""

import contextlib
import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS
from linreg_core.data.reading.files.aligned import SPACE_RUN, with_tabs
from linreg_core.data.reading.files.grid import Grid, check_quotes, split_cells, swapped_grid, text_rows
from linreg_core.data.reading.files.one_column import is_one_column
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.values.kinds import COMMENT, is_value, kinds_of

SAMPLE_BYTES = 2**18
SAMPLE_LINES = 300
SPACES = " "
ONE_COLUMN = "\x1f"  # a control character that text does not use, so lines stay unsplit
SEPARATORS = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)  # a tie goes to the earlier one
STAMP = r"^\d\d:\d\d:\d\d\.\d{3} -> "

# How much of the sample is examined cell by cell.
EXAMINED_COLUMN_COUNT, EXAMINED_ROW_COUNT, EXAMINED_NAME_LENGTH = 50, 40, 200
RARE_WIDTH_ONE_IN = 10  # a width that at most one row in this many has is unlikely to be the table's

# In a separator's score, even rows count for up to 1, and values and a header for this much each.
EVIDENCE_WEIGHT = 0.5
# Unsplit lines are always even, which proves nothing, so their values count in place of evenness too.
UNSPLIT_VALUE_WEIGHT = 1 + EVIDENCE_WEIGHT
UNSPLIT_HANDICAP = 0.01  # so that a real separator wins a tie
UNSPLIT_VALUE_SHARE = 0.5  # with more than this in values, unsplit lines are a column of data
PROSE_VALUE_SHARE = 0.01  # with less than this in values, lines split at spaces are just sentences
CONVINCING_EVEN_SHARE = 0.7  # rows this even are taken as a table although they have no header
SPACES_EVENNESS_MARGIN = 0.3  # another separator may be this much less even than spaces and still win


@dataclass(frozen=True)
class Trial:
    """How table-like the first lines are when split by one separator. A value is a number or a date."""

    separator: str
    width: int  # the usual number of cells in a row
    even_share: float  # the share of rows with that width
    value_share: float  # the share of their characters that are in values
    has_header: bool
    value_column_count: int

    def score(self) -> tuple[bool, float]:
        """Higher is better: first whether the split yields values, then how much it looks like a table."""
        if self.separator == ONE_COLUMN:
            merit = UNSPLIT_VALUE_WEIGHT * self.value_share + EVIDENCE_WEIGHT * self.has_header
            return self.value_share > UNSPLIT_VALUE_SHARE, merit - UNSPLIT_HANDICAP
        if self.width == 1:
            return False, -1
        is_prose = self.separator == SPACES and self.value_share < PROSE_VALUE_SHARE
        merit = self.even_share + EVIDENCE_WEIGHT * (self.value_share + self.has_header)
        return self.value_share > 0, merit - is_prose


def read_grid(text: Text, separator: str | None, transpose: bool = False) -> Grid:
    text, head, lines, trial = _examine(text, separator)
    if transpose:
        rows = text_rows(text, trial.separator)
        if trial.separator == SPACES:
            rows = text_rows(with_tabs(text, lines, min(trial.width, MAX_COLUMNS))[0], "\t")
        return swapped_grid(rows, trial.separator)
    if trial.separator == SPACES:
        text, width, keeps_places = with_tabs(text, lines, trial.width)
        grid = split_cells(text, "\t", width)
        check_quotes(grid, text)
        return replace(grid, separator=SPACES, keeps_places=keeps_places)
    mark = re.escape(trial.separator)
    if text.has_quotes and re.search(rf'{mark} +"[^"{mark}\r\n]', head):
        # Arrow sees a quoted cell only if the mark is its first character, so drop the spaces before it.
        text = Text.of(re.sub(rf'({mark}) +"(?=[^"{mark}\r\n])'.encode(), rb'\1"', bytes(text.data)))
    grid = split_cells(text, trial.separator, trial.width)
    check_quotes(grid, text)
    return grid


def first_rows(text: Text, separator: str | None, row_count: int) -> list[list[str]]:
    """The first rows as `read_grid` splits them, without its checks."""
    text, _, lines, trial = _examine(text, separator)
    mark = trial.separator
    if mark == SPACES:
        ends = list(islice(re.finditer(rb"\r\n?|\n", text.data), row_count))
        start = Text.of(text.data[: ends[-1].end()]) if len(ends) == row_count else text
        row_count = min(row_count, start.line_count - (bytes(start.data[-1:]) in b"\r\n"))
        text, mark = with_tabs(start, lines, min(trial.width, MAX_COLUMNS))[0], "\t"
    for has_quoting in (True, False):  # an unclosed quotation mark makes one endless cell
        with contextlib.suppress(csv.Error):
            return list(islice(text_rows(text, mark, has_quoting), row_count))
    return [[line[:EXAMINED_NAME_LENGTH]] for line in lines[:1]]


def _examine(text: Text, separator: str | None) -> tuple[Text, str, list[str], Trial]:
    """The text to split, its start, the lines in that, and how they split."""
    head = bytes(text.data[:SAMPLE_BYTES]).decode(errors="ignore")
    lines = _sample_lines(head, is_cut=len(text.data) > SAMPLE_BYTES)
    if not lines:
        raise InputError("The file is empty: it starts with nothing but blank lines.")
    # Excel lets a file name its separator on a first line such as "sep=;".
    if separator is None and (declared := re.match(r'"?sep=([\t -~])"?[,;\t]*[\r\n]', head)):
        separator = declared[1] if declared[1] != '"' else None
    if all(re.match(STAMP, line) for line in lines):
        # A serial monitor puts its own time and an arrow before whatever the device prints.
        mark = separator or _best_trial([re.sub(STAMP, "", line) for line in lines]).separator
        if separator != ONE_COLUMN:
            mark = "\t" if mark == ONE_COLUMN else mark
            text = Text.of(bytes(text.data).replace(b" -> ", mark.encode()))
            lines, separator = [line.replace(" -> ", mark) for line in lines], mark
    return text, head, lines, _best_trial(lines) if separator is None else _try(lines, separator)


def _sample_lines(head: str, is_cut: bool) -> list[str]:
    """The first whole lines that are not blank, without comments unless there is little else."""
    lines = [line for line in io.StringIO(head, newline=None) if line.strip()] if head.strip() else []
    if is_cut and len(lines) > 1:
        lines.pop()
    plain = list(islice((line for line in lines if not re.match(COMMENT, line)), SAMPLE_LINES))
    return plain if len(plain) > 1 else lines[:SAMPLE_LINES]


def _best_trial(lines: list[str]) -> Trial:
    sample = "".join(lines)
    trials = {mark: _try(lines, mark) for mark in SEPARATORS if mark in sample or mark == ONE_COLUMN}
    if "\t" in sample and SPACES not in trials:
        trials[SPACES] = _try(lines, SPACES)
    spaces = trials.get(SPACES)
    if spaces and any(
        _rules_out(spaces, trials[mark], "\t\t" in sample) for mark in "\t;|," if mark in trials
    ):
        del trials[SPACES]
    single = trials.pop(ONE_COLUMN)
    best = max(trials.values(), key=Trial.score, default=single)
    if best.separator in (",", SPACES) and is_one_column(lines, best.separator):
        return single
    # Lines such as "1,5" are numbers when whole and when split: the header tells which is meant.
    is_convincing = best.has_header or (best.even_share > CONVINCING_EVEN_SHARE and not single.has_header)
    if best.width > 1 and best.value_share and is_convincing:
        return best
    return max(best, single, key=Trial.score)


def _rules_out(spaces: Trial, rival: Trial, has_tab_runs: bool) -> bool:
    """Whether the spaces are within cells, as in "Room 101", although they too split the lines evenly."""
    margin = 0 if has_tab_runs else SPACES_EVENNESS_MARGIN  # runs of tabs may be padding, like spaces
    if rival.width == 1 or not rival.value_share or rival.even_share < spaces.even_share - margin:
        return False
    # Unlike the other separators, commas may be decimal marks between the spaces.
    return rival.separator != "," or (not spaces.has_header and spaces.value_column_count < 2)


def _try(lines: list[str], separator: str) -> Trial:
    if separator == SPACES:
        lines = [re.sub(SPACE_RUN, " ", line.strip()) + "\n" for line in lines]
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):  # an overlong cell ends the sample
        rows.extend(row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row)
    if not rows:
        return Trial(separator, 1, 0, 0, False, 0)
    width = _usual_width(rows)
    even_rows = [row[:EXAMINED_COLUMN_COUNT] for row in rows if len(row) == width]
    # The first row may be the header, and the last ones are the likeliest to be data.
    cells = [cell for row in even_rows[:1] + even_rows[1:][-EXAMINED_ROW_COUNT:] for cell in row]
    valued = is_value(kinds_of(pa.array(cells, pa.string()))).reshape(-1, min(width, EXAMINED_COLUMN_COUNT))
    lengths = np.reshape([len(cell.strip()) for cell in cells], valued.shape)
    has_header = len(valued) > 1 and bool(valued[0].sum() < np.median(valued[1:].sum(axis=1)))
    body = slice(1 if has_header else 0, None)
    value_share = (lengths * valued)[body].sum() / max(lengths[body].sum(), 1)
    if separator == ONE_COLUMN:
        # A first line of several words, or of digits alone, is a title or data and not a column's name.
        is_name = not re.fullmatch(r"[^(\[]*\w \w[^(\[]*|[\d\W]*", cells[0][:EXAMINED_NAME_LENGTH])
        # In "1,05", or with "0," on every line, the comma is a decimal mark. That speaks for a single
        # column as strongly as a header does.
        has_zeros = any(re.match(r"\d+,0\d", cell) for cell in cells)
        has_header = (has_header and is_name) or has_zeros or all(cell[:2] == "0," for cell in cells[body])
    value_column_count = int(valued[body].any(axis=0).sum())
    return Trial(separator, width, len(even_rows) / len(rows), value_share, has_header, value_column_count)


def _usual_width(rows: list[list[str]]) -> int:
    """The width that holds most cells: a few rows of a table outweigh many short titles above it."""
    row_counts = Counter(map(len, rows))

    def rank(width: int) -> tuple[bool, int]:
        is_common = row_counts[width] > 1 and row_counts[width] * RARE_WIDTH_ONE_IN > len(rows)
        return width > 1 and is_common, width * row_counts[width]

    width = max(row_counts, key=rank)
    is_title_over_one_column = row_counts[width] == 1 and row_counts[1] > 2
    return 1 if is_title_over_one_column else width
