"""Where the table is in a grid: its rows of data, and its columns with their names."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS
from linreg_core.data.reading.arrays import Cells, as_mask, pick, trimmed
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.layout.header import Header, find_header, header_at
from linreg_core.data.reading.layout.totals import SUMMARY, follows_gap
from linreg_core.data.reading.layout.window import Profile, Window
from linreg_core.data.reading.values.kinds import BLANK, TEXT, is_value
from linreg_core.data.reading.wording import listed, name_rows, quoted, too_many_columns, too_many_rows

HEAD_ROWS, TAIL_ROWS = 400, 100
FOOTNOTE = (
    r"(?i:(?:sources?|notes?|quelle|generated|exported|downloaded|copyright)\b.*|.*:(?: .*)?|[*©(\[].*)"
)
SENTENCE = r"(?:\S+ +){5}.*"
ID_NAME = r"(?i)(.*[\W_])?(id|index|no|nr|n|row|obs|name)\.?"


@dataclass(frozen=True)
class Layout:
    cells: dict[str, Cells]
    rows: np.ndarray  # positions in the grid
    notes: list[str]
    looks_like_table: bool


def find_table(grid: Grid, header_row: int | None) -> Layout:
    notes: list[str] = []
    all_rows = _filled_rows(grid)
    if not len(all_rows):
        raise InputError("The file is empty: none of its cells holds anything.")
    if (
        header_row
        and header_row - 1 not in all_rows[np.searchsorted(all_rows, min(header_row, 2**31) - 1) :][:1]
    ):
        raise InputError(f"header_row is {header_row}, but that row is empty or past the end.")
    rows = _main_block(grid, all_rows[all_rows >= header_row - 1] if header_row else all_rows, header_row)
    if not header_row:
        rows = _past_long_comments(grid, rows)
    head = Window(grid, rows[:HEAD_ROWS])
    profile = Profile.of(head)
    if header_row:
        header = header_at(head, profile, 0)
    else:
        header = find_header(head, profile, follows_gap(head.rows))
        if header_row == 0 and header.at is not None:
            header = Header(None, header.at)
    names = [] if header.at is None else _header_cells(head, header.at, profile, bool(header_row))
    top = rows[header.data_start if header.at is None else header.at :][:1]
    body = rows[header.data_start :]
    body = body[: len(body) - _footer_length(grid, body, profile)]
    if not len(body):
        raise InputError("There are no rows of data: the table ends after its header.")

    _note_skipped(notes, all_rows[: np.searchsorted(all_rows, top[0])], "above the table")
    if header.at is not None:
        _note_skipped(notes, rows[header.at + 1 : header.data_start], "below the header: not data")
        if not header_row and any(name.isdecimal() for name in names):
            notes.append(f"Took {name_rows(top)} as the header, although some of its names are numbers.")
    elif header_row is None:
        notes.append(f"Found no header. If {name_rows(top)} names the columns, give it as the header row.")
    _note_skipped(notes, all_rows[np.searchsorted(all_rows, body[-1]) + 1 :], "below the table")
    if empty_count := body[-1] - top[0] - np.searchsorted(rows, body[-1]) + np.searchsorted(rows, top[0]):
        notes.append(f"Skipped {empty_count:,} empty row{'s' * int(empty_count > 1)} within the table.")
    body = _without_comments(grid, body, profile, notes)
    if any(re.search(r"[^\W\d]", name) for name in names):
        body = _without_repeats(grid, body, top[0], notes)
    if len(body) > MAX_ROWS:
        raise too_many_rows()
    if header.at is not None:
        names = _lined_up(names, head.widths[header.at], grid, body, notes)
    width = max([grid.usual_width, *(position + 1 for position, name in enumerate(names) if name)])
    body = _without_ragged_rows(grid, body, width, notes)
    cells = _named_columns([pick(column, body) for column in grid.columns[:width]], names, notes)
    return Layout(cells, body, notes, len(cells) > 1 and len(body) > 2 and bool(profile.typed.any()))


def _note_skipped(notes: list[str], rows: np.ndarray, where: str) -> None:
    if len(rows):
        notes.append(f"Skipped {name_rows(rows)} {where}.")


def _is_blank(cells: Cells) -> np.ndarray:
    # Trimming a whole column is slow, so first rule out the cells that cannot be blank.
    blank = as_mask(pc.or_(pc.less_equal(pc.binary_length(cells), 3), pc.utf8_is_space(cells)))
    blank[blank] = as_mask(pc.equal(trimmed(cells.filter(blank)), ""))
    return blank


def _filled_rows(grid: Grid) -> np.ndarray:
    rows = blank = np.arange(len(grid.widths))
    for column in grid.columns:
        blank = blank[_is_blank(pick(column, blank))]
        if not len(blank):
            return rows
    return np.delete(rows, blank)


def _main_block(grid: Grid, rows: np.ndarray, header_row: int | None) -> np.ndarray:
    """Of several tables, each with a header after an empty row, the largest or the one at `header_row`."""
    gaps = np.flatnonzero(follows_gap(rows))[:100]
    if not len(gaps):
        return rows
    near = np.unique(np.minimum(np.add.outer([0, *gaps], np.arange(12)), len(rows) - 1))
    window = Window(grid, rows[near])
    valued = is_value(window.kinds)
    starts, seen, has_data, gap = [0], set(), False, None
    for at, position in enumerate(near[:-1]):
        gap = position if position in gaps else gap
        if valued[at].any():
            has_data, gap = True, None
            continue
        named_values = np.sum((window.kinds[at] == TEXT) & valued[at + 1 : at + 3].any(axis=0))
        is_new = (cells := tuple(window.cells(at))) not in seen
        seen.add(cells)
        # One word above numbers may be a stray in a row of data, unless only a few details precede it.
        is_header = named_values > 1 or (named_values == 1 and position <= 12 and len(rows) > 2 * position)
        if is_new and has_data and gap is not None and is_header and window.filled[at] > 1:
            starts.append(gap)
            has_data = False
    ends = [*starts[1:], len(rows)]
    headers = [
        window.filled[(near >= start) & (near < end)].max() for start, end in zip(starts, ends, strict=True)
    ]
    chosen = 0 if header_row else int(np.argmax(np.subtract(ends, starts) * headers))
    return rows[starts[chosen] : ends[chosen]]


def _past_long_comments(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """The rows from the last line of an opening comment that would crowd the table out of its head."""
    if len(rows) <= HEAD_ROWS or not grid.columns[0][rows[HEAD_ROWS // 2]].as_py().startswith("#"):
        return rows
    length = int(np.argmin(as_mask(pc.starts_with(pick(grid.columns[0], rows), "#"))))
    is_data = is_value(Window(grid, rows[: HEAD_ROWS // 2]).kinds).any(axis=1).mean() > 0.5
    return rows if is_data or not length else rows[length - 1 :]


def _header_cells(head: Window, at: int, profile: Profile, is_given: bool) -> list[str]:
    names = head.cells(at)
    if head.marked_as_comment[at] and head.label_columns[at] == 0:
        names[0] = re.sub(r"^(?:#+|//|% )\s*(?!\s|of\b|$)", "", names[0])
    if at and not is_given and head.rows[at - 1] == head.rows[at] - 1 and head.filled[at - 1] > 1:
        # A name merged over two rows of header is stored in the upper one.
        above = np.where(profile.used & (head.widths[at - 1] == head.widths[at]), head.cells(at - 1), "")
        names = [name or str(upper) for name, upper in zip(names, above, strict=True)]
    return [unicodedata.normalize("NFC", name) for name in names]


def _footer_length(grid: Grid, body: np.ndarray, profile: Profile) -> int:
    """How many of the last rows are sources, footnotes or summaries."""
    if len(body) < 2:
        return 0
    tail = Window(grid, body[1:][-TAIL_ROWS:])
    values, misfits = profile.values(tail), profile.misfits(tail)
    is_comment = profile.comments(tail)
    after_gap = follows_gap(body[-len(tail.rows) - 1 :])[1:]
    last_typical = np.flatnonzero(np.r_[True, profile.typical(tail)])[-1]
    after_gap[:last_typical] = False
    is_detached = np.cumsum(after_gap) > 0
    is_sparse = 2 * tail.filled <= profile.filled
    is_ragged = tail.widths != grid.usual_width
    is_footnote, has_label = tail.labelled(FOOTNOTE), tail.labelled(".*")
    label_misfits = misfits[np.arange(len(values)), tail.label_columns]
    is_footer = is_detached & has_label & (is_sparse | (values == 0))
    is_footer |= label_misfits & (is_footnote | is_detached | is_sparse | tail.labelled(SUMMARY))
    if profile.typed.any():
        is_prose = is_footnote | tail.labelled(SENTENCE) | is_ragged
        is_footer |= is_comment | (has_label & (values == 0) & is_prose & (is_sparse | misfits.any(axis=1)))
        is_footer |= tail.labelled(r"(?i:sources?|notes?): .*") | (is_footnote & is_sparse & is_ragged)
    length = int(np.argmin(np.r_[is_footer[::-1], False]))
    if length == TAIL_ROWS and not values.any() and len(body) < 100 * TAIL_ROWS:
        length += _footer_length(grid, body[:-length], profile)
    return length


def _without_comments(grid: Grid, body: np.ndarray, profile: Profile, notes: list[str]) -> np.ndarray:
    suspects = np.flatnonzero(as_mask(pc.starts_with(pick(grid.columns[0], body), "#")))
    if not (0 < len(suspects) < len(body) / 2 and profile.typed.any()):
        return body
    comments = suspects[profile.comments(Window(grid, body[suspects]))]
    _note_skipped(notes, body[comments], "within the table: comments")
    return np.delete(body, comments)


def _without_repeats(grid: Grid, body: np.ndarray, header: int, notes: list[str]) -> np.ndarray:
    """The rows without those that repeat the header, as joined files and printed pages do."""
    repeats = body
    for column in grid.columns:
        repeats = repeats[as_mask(pc.equal(pick(column, repeats), column[header]))]
        if not len(repeats):
            return body
    if len(repeats) == len(body):
        return body
    _note_skipped(notes, repeats, "within the table: the header again")
    return np.setdiff1d(body, repeats, assume_unique=True)


def _lined_up(names: list[str], count: int, grid: Grid, body: np.ndarray, notes: list[str]) -> list[str]:
    """The names, each over its own column, when the header has another number of cells than the rows."""
    if count == grid.usual_width - 1 and _has_row_names(grid, body, names):
        notes.append("The header is one name short, so the first column is taken to hold row names.")
        return ["", *names[:-1]]
    if count <= grid.usual_width or grid.separator != " " or grid.widths[body].max() >= count:
        return names
    if count == grid.usual_width + 1 and names[0].endswith(":"):
        return [*names[1:], ""]
    notes.append("The header has more words than the table has columns, so the columns are numbered.")
    return []


def _has_row_names(grid: Grid, body: np.ndarray, names: list[str]) -> bool:
    """Whether the unnamed column is the first, as R writes it, rather than the last."""
    sample = Window(grid, body[:HEAD_ROWS])
    labels = sample.column(0)
    if re.fullmatch(ID_NAME, names[0]) or (sample.kinds[:, grid.usual_width - 1] == BLANK).all():
        return False
    if all(re.fullmatch(r"[0-9]{1,9}", label) for label in labels):
        return int(labels[0]) <= 1 and bool((np.diff([int(label) for label in labels]) > 0).all())
    return len(set(labels)) == len(labels) and bool((sample.kinds[:, 0] == TEXT).all())


def _without_ragged_rows(grid: Grid, body: np.ndarray, width: int, notes: list[str]) -> np.ndarray:
    """Deal with rows that have too many or too few cells to tell which belongs to which column."""
    odd = np.flatnonzero(grid.widths != grid.usual_width)
    odd = odd[np.isin(odd, body)]
    if not len(odd):
        return body
    is_short = grid.widths[odd] < grid.usual_width
    is_shifted = is_short & (grid.separator == " ")
    for column in grid.columns[width:]:
        is_shifted |= ~_is_blank(pick(column, odd))
    shifted, short = odd[is_shifted], odd[is_short & ~is_shifted]
    problem = f"another number of cells than the table's {width}, so the values may be in the wrong columns"
    if len(shifted) > len(body) / 100:
        raise InputError(
            f"The table is uneven in {name_rows(shifted)}: {problem}. Put quotation marks around cells that "
            "contain the separator, fill in empty cells, or give the separator."
        )
    _note_skipped(notes, shifted, f"with {problem}")
    if len(short):
        notes.append(
            f"Found too few cells in {name_rows(short)}, and took the last columns as missing there."
        )
    return np.setdiff1d(body, shifted, assume_unique=True)


def _named_columns(columns: list[Cells], header: list[str], notes: list[str]) -> dict[str, Cells]:
    """Leave out empty columns without a name, and give each other column a name of its own."""
    names = header or [""] * len(columns)
    kept = [
        (name, cells)
        for name, cells in zip(names, columns, strict=False)
        if name or not (_is_blank(cells[:100]).all() and _is_blank(cells).all())
    ]
    if len(kept) > MAX_COLUMNS:
        raise too_many_columns()
    if not kept:
        raise InputError("There are no rows of data.")
    if dropped := len(columns) - len(kept):
        notes.append(f"Skipped {dropped:,} empty column{'s' * (dropped > 1)}.")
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
