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
from linreg_core.data.reading.files.aligned import SPACE_RUN, with_tabs
from linreg_core.data.reading.files.grid import Grid, check_quotes, split_cells
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.values.kinds import COMMENT, is_value, kinds_of

SAMPLE_BYTES = 2**18
SAMPLE_LINES = 300
SPACES, ONE_COLUMN = " ", "\x1f"
SEPARATORS = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)  # a tie goes to the earlier one


@dataclass(frozen=True)
class Trial:
    """How table-like the first lines are when split by one separator."""

    separator: str
    width: int
    regular: float  # the share of rows with that width
    values: float  # the share of their characters that are in numbers and dates
    has_header: bool
    value_columns: int

    def score(self) -> tuple[bool, float]:
        if self.separator == ONE_COLUMN:  # always regular, so only its values speak for it
            return self.values > 0.5, 1.5 * self.values + 0.5 * self.has_header - 0.01
        if self.width == 1:
            return False, -1
        is_wordy = self.separator == SPACES and self.values < 0.01
        return self.values > 0, self.regular + 0.5 * (self.values + self.has_header) - is_wordy


def read_grid(text: Text, separator: str | None) -> Grid:
    head = bytes(text.data[:SAMPLE_BYTES]).decode(errors="ignore")
    lines = _sample_lines(head, is_cut=len(text.data) > SAMPLE_BYTES)
    if not lines:
        raise InputError("The file is empty: it starts with nothing but blank lines.")
    if separator is None and (declared := re.match(r'"?sep=([\t -~])"?[,;\t]*[\r\n]', head)):
        separator = declared[1] if declared[1] != '"' else None
    trial = _best_trial(lines) if separator is None else _try(lines, separator)
    if trial.separator == SPACES:
        text, width, keeps_places = with_tabs(text, lines, trial.width)
        grid = split_cells(text, "\t", width)
        check_quotes(grid, text)
        return grid if keeps_places else replace(grid, separator=SPACES)
    mark = re.escape(trial.separator)
    if text.has_quotes and re.search(rf'{mark} +"[^"{mark}\r\n]', head):
        # Arrow takes a quotation mark as one only at the very start of a cell.
        text = Text.of(re.sub(rf'({mark}) +"(?=[^"{mark}\r\n])'.encode(), rb'\1"', bytes(text.data)))
    grid = split_cells(text, trial.separator, trial.width)
    check_quotes(grid, text)
    return grid


def _sample_lines(head: str, is_cut: bool) -> list[str]:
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
    # Lines such as "1,5" are numbers when whole and when split: the header tells which is meant.
    if best.width > 1 and best.values and (best.has_header or (best.regular > 0.7 and not single.has_header)):
        return best
    return max(best, single, key=Trial.score)


def _rules_out(spaces: Trial, rival: Trial, has_tab_runs: bool) -> bool:
    """Whether the spaces are within cells, as in "Room 101", although they too split the lines evenly."""
    if rival.width == 1 or not rival.values or rival.regular < spaces.regular - (0 if has_tab_runs else 0.3):
        return False
    # Unlike the other separators, commas may be decimal marks between the spaces.
    return rival.separator != "," or (not spaces.has_header and spaces.value_columns < 2)


def _try(lines: list[str], separator: str) -> Trial:
    if separator == SPACES:
        lines = [re.sub(SPACE_RUN, " ", line.strip()) + "\n" for line in lines]
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):  # an overlong cell ends the sample
        rows.extend(row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row)
    if not rows:
        return Trial(separator, 1, 0, 0, False, 0)
    widths = Counter(map(len, rows))
    # A few long rows of a table outweigh many short rows of titles; one long title outweighs nothing.
    width = max(widths, key=lambda w: (w > 1 and widths[w] > 1 and widths[w] * 10 > len(rows), w * widths[w]))
    if widths[width] == 1 and widths[1] > 2:
        width = 1
    usual = [row[:50] for row in rows if len(row) == width]
    cells = [cell for row in usual[:1] + usual[1:][-40:] for cell in row]
    valued = is_value(kinds_of(pa.array(cells, pa.string()))).reshape(-1, min(width, 50))
    lengths = np.reshape([len(cell.strip()) for cell in cells], valued.shape)
    has_header = len(valued) > 1 and bool(valued[0].sum() < np.median(valued[1:].sum(axis=1)))
    body = slice(1 if has_header else 0, None)
    values = (lengths * valued)[body].sum() / max(lengths[body].sum(), 1)
    if separator == ONE_COLUMN:
        # A title or a row of numbers is no header, while leading zeros say as much as one.
        is_name = not re.fullmatch(r"[^(\[]*\w \w[^(\[]*|[\d\W]*", cells[0][:200])
        has_zeros = any(re.match(r"\d+,0\d", cell) for cell in cells)
        has_header = (has_header and is_name) or has_zeros or all(cell[:2] == "0," for cell in cells[body])
    return Trial(
        separator, width, len(usual) / len(rows), values, has_header, int(valued[body].any(axis=0).sum())
    )
