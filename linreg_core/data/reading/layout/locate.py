"""Where the table is in a grid: its rows of data, and its columns with their names.

No cells are moved until the end. The search narrows down rising arrays of row positions in the grid, of
which `body` is the one that holds the rows of data.
"""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS
from linreg_core.common.words import count
from linreg_core.data.reading.arrays import Cells, as_mask, pick, trimmed
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.layout.header import Header, find_header, header_at
from linreg_core.data.reading.layout.totals import SUMMARY
from linreg_core.data.reading.layout.window import Profile, Window, follows_gap
from linreg_core.data.reading.values.kinds import BLANK, TEXT, is_value
from linreg_core.data.reading.wording import listed, name_rows, quoted, too_many_columns, too_many_rows

HEAD_ROW_COUNT = 400  # the first rows, which are searched for the header
TAIL_ROW_COUNT = 100  # the last rows, which are searched for a footer
LONG_FOOTER_ROW_COUNT = 10_000  # only a table with fewer rows than this is searched for a longer footer
MIN_TABLE_ROW_COUNT = 3  # a sheet with fewer rows of data may be just a cover page
MAX_ROW_NUMBER = 2**31  # beyond any grid, yet small enough for NumPy's integers
SHIFTED_ONE_IN = 100  # the file is refused if more than one row in this many has its cells out of place
COMMENTED_DATA_SHARE = 0.5  # lines that start with "#" are data if more of them than this hold values
MAX_BLANK_BYTES = 3  # the length in UTF-8 of an invisible character that Arrow does not count as a space
BLANK_CHECK_CELLS = 100  # a column that is not empty nearly always shows it within these first cells

# Telling apart several tables, one below another.
MAX_GAPS = 100  # how many gaps between rows are examined
OPENING_ROW_COUNT = 12  # how far below a gap, or the top of the file, a table's header may be
LOOKAHEAD_ROW_COUNT = 2  # how far below a header its first values may be: a row of units can come between

FOOTNOTE = (
    r"(?i:(?:sources?|notes?|quelle|generated|exported|downloaded|copyright)\b.*|.*:(?: .*)?|[*©(\[].*)"
)
SENTENCE = r"(?:\S+ +){5}.*"  # six words or more
ID_NAME = r"(?i)(.*[\W_])?(id|index|no|nr|n|row|obs|name)\.?"


@dataclass(frozen=True)
class Layout:
    cells: dict[str, Cells]
    row_positions: np.ndarray  # where each row of `cells` is in the grid
    notes: list[str]
    looks_like_table: bool  # it has several columns, several rows and some values


def find_table(grid: Grid, header_row: int | None) -> Layout:
    """Find the table. `header_row` is a row number from 1, 0 for no header, or None to look for one."""
    notes: list[str] = []
    filled = _filled_positions(grid)
    if not len(filled):
        raise InputError("The file is empty: none of its cells holds anything.")
    if header_row:
        from_header = filled[np.searchsorted(filled, min(header_row, MAX_ROW_NUMBER) - 1) :]
        if header_row - 1 not in from_header[:1]:
            raise InputError(f"header_row is {header_row}, but that row is empty or past the end.")
        block = _main_block(grid, from_header, header_row)
    else:
        block = _past_long_comments(grid, _main_block(grid, filled, header_row))

    # Split the block into header, body and footer.
    head = Window(grid, block[:HEAD_ROW_COUNT])
    profile = Profile.of(head)
    if header_row:
        header = header_at(head, profile, 0)
    else:
        header = find_header(head, profile, follows_gap(head.row_positions))
        if header_row == 0 and header.at is not None:
            header = Header(None, header.at)
    names = [] if header.at is None else _header_cells(head, header.at, profile, bool(header_row))
    top = block[header.data_start if header.at is None else header.at :][:1]  # the table's first row
    body = block[header.data_start :]
    body = body[: len(body) - _footer_length(grid, body, profile)]
    if not len(body):
        raise InputError("There are no rows of data: the table ends after its header.")

    # Say what that leaves out.
    _note_skipped(notes, filled[: np.searchsorted(filled, top[0])], "above the table")
    if header.at is not None:
        _note_skipped(notes, block[header.at + 1 : header.data_start], "below the header: not data")
        if not header_row and any(name.isdecimal() for name in names):
            notes.append(f"Took {name_rows(top)} as the header, although some of its names are numbers.")
    elif header_row is None:
        notes.append(f"Found no header. If {name_rows(top)} names the columns, give it as the header row.")
    _note_skipped(notes, filled[np.searchsorted(filled, body[-1]) + 1 :], "below the table")
    filled_count = np.searchsorted(block, body[-1]) - np.searchsorted(block, top[0])
    if empty_count := int(body[-1] - top[0] - filled_count):
        notes.append(f"Skipped {count(empty_count, 'empty row')} within the table.")

    # Drop the rows within the body that are not data, and name the columns.
    body = _without_comments(grid, body, profile, notes)
    if any(re.search(r"[^\W\d]", name) for name in names):  # names without letters could recur as data
        body = _without_repeats(grid, body, top[0], notes)
    if len(body) > MAX_ROWS:
        raise too_many_rows()
    if header.at is not None:
        names = _lined_up(names, head.widths[header.at], grid, body, notes)
    width = max([grid.usual_width, *(position + 1 for position, name in enumerate(names) if name)])
    body = _without_ragged_rows(grid, body, width, notes)
    cells = _named_columns([pick(column, body) for column in grid.columns[:width]], names, notes)
    looks_like_table = len(cells) > 1 and len(body) >= MIN_TABLE_ROW_COUNT and bool(profile.typed.any())
    return Layout(cells, body, notes, looks_like_table)


def _note_skipped(notes: list[str], positions: np.ndarray, where: str) -> None:
    if len(positions):
        notes.append(f"Skipped {name_rows(positions)} {where}.")


def _is_blank(cells: Cells) -> np.ndarray:
    # Trimming a whole column is slow, so first rule out the cells that cannot be blank.
    blank = as_mask(pc.or_(pc.less_equal(pc.binary_length(cells), MAX_BLANK_BYTES), pc.utf8_is_space(cells)))
    blank[blank] = as_mask(pc.equal(trimmed(cells.filter(blank)), ""))
    return blank


def _filled_positions(grid: Grid) -> np.ndarray:
    """The positions of the rows that are not empty."""
    positions = blank = np.arange(len(grid.widths))
    for column in grid.columns:
        blank = blank[_is_blank(pick(column, blank))]
        if not len(blank):
            return positions
    return np.delete(positions, blank)


def _main_block(grid: Grid, positions: np.ndarray, header_row: int | None) -> np.ndarray:
    """Of several tables, each with a header after an empty row, the largest or the one at `header_row`."""
    # `gaps`, `examined` and `starts` are indices into `positions`.
    gaps = np.flatnonzero(follows_gap(positions))[:MAX_GAPS]
    if not len(gaps):
        return positions
    openings = np.add.outer([0, *gaps], np.arange(OPENING_ROW_COUNT))
    examined = np.unique(np.minimum(openings, len(positions) - 1))
    window = Window(grid, positions[examined])
    valued = is_value(window.kinds)
    # A new table starts at a gap that has data before it, and after it a header not seen before.
    starts, seen, has_data, gap = [0], set(), False, None
    for at, index in enumerate(examined[:-1]):
        gap = index if index in gaps else gap
        if valued[at].any():
            has_data, gap = True, None
            continue
        has_values_below = valued[at + 1 : at + 1 + LOOKAHEAD_ROW_COUNT].any(axis=0)
        name_count = np.sum((window.kinds[at] == TEXT) & has_values_below)
        is_new = (cells := tuple(window.cells(at))) not in seen
        seen.add(cells)
        # A single word above numbers may be a slip in a row of data. It counts as a header only near the
        # top, where the rows before it are more likely facts about the file than a table.
        is_near_top = index <= OPENING_ROW_COUNT and len(positions) > 2 * index
        is_header = name_count > 1 or (name_count == 1 and is_near_top)
        if is_new and has_data and gap is not None and is_header and window.filled[at] > 1:
            starts.append(gap)
            has_data = False
    ends = [*starts[1:], len(positions)]
    widths = [
        window.filled[(examined >= start) & (examined < end)].max()
        for start, end in zip(starts, ends, strict=True)
    ]
    chosen = 0 if header_row else int(np.argmax(np.subtract(ends, starts) * widths))
    return positions[starts[chosen] : ends[chosen]]


def _past_long_comments(grid: Grid, positions: np.ndarray) -> np.ndarray:
    """Skip opening comments that would fill most of the rows searched for the header.

    The last comment line is kept, because it may be the header.
    """
    halfway = HEAD_ROW_COUNT // 2
    if len(positions) <= HEAD_ROW_COUNT or not grid.columns[0][positions[halfway]].as_py().startswith("#"):
        return positions
    length = int(np.argmin(as_mask(pc.starts_with(pick(grid.columns[0], positions), "#"))))
    is_data = is_value(Window(grid, positions[:halfway]).kinds).any(axis=1).mean() > COMMENTED_DATA_SHARE
    return positions if is_data or not length else positions[length - 1 :]


def _header_cells(head: Window, at: int, profile: Profile, is_given: bool) -> list[str]:
    names = head.cells(at)
    if head.marked_as_comment[at] and head.label_columns[at] == 0:
        # Drop the comment mark, unless it is part of the name, as in "#" or "# of rooms".
        names[0] = re.sub(r"^(?:#+|//|% )\s*(?!\s|of\b|$)", "", names[0])
    has_row_above = at > 0 and head.row_positions[at - 1] == head.row_positions[at] - 1
    if has_row_above and not is_given and head.filled[at - 1] > 1:
        # A name merged over two rows of header is stored in the upper one.
        above = np.where(profile.used & (head.widths[at - 1] == head.widths[at]), head.cells(at - 1), "")
        names = [name or str(upper) for name, upper in zip(names, above, strict=True)]
    return [unicodedata.normalize("NFC", name) for name in names]


def _footer_length(grid: Grid, body: np.ndarray, profile: Profile) -> int:
    """How many of the last rows are sources, footnotes or summaries."""
    if len(body) < 2:
        return 0
    tail = Window(grid, body[1:][-TAIL_ROW_COUNT:])
    value_counts, misfits = profile.value_counts(tail), profile.misfits(tail)

    # The ways in which a row can differ from data.
    is_detached = _is_detached(body, profile.typical(tail))
    is_sparse = 2 * tail.filled <= profile.filled
    is_ragged = tail.widths != grid.usual_width
    has_no_values = value_counts == 0
    is_footnote, has_label = tail.labelled(FOOTNOTE), tail.labelled(".*")
    is_label_misplaced = misfits[np.arange(len(value_counts)), tail.label_columns]  # in place of a value

    # Each of those also occurs in data, so it takes several together.
    is_detached_remark = is_detached & has_label & (is_sparse | has_no_values)
    is_misplaced_remark = is_label_misplaced & (
        is_footnote | is_detached | is_sparse | tail.labelled(SUMMARY)
    )
    is_footer = is_detached_remark | is_misplaced_remark
    if profile.typed.any():  # in a table of text alone, prose may well be data
        reads_as_prose = is_footnote | tail.labelled(SENTENCE) | is_ragged
        is_prose = has_label & has_no_values & reads_as_prose & (is_sparse | misfits.any(axis=1))
        is_source = tail.labelled(r"(?i:sources?|notes?): .*") | (is_footnote & is_sparse & is_ragged)
        is_footer |= profile.comments(tail) | is_prose | is_source

    length = int(np.argmin(np.r_[is_footer[::-1], False]))  # the unbroken run at the very end
    if length == TAIL_ROW_COUNT and not value_counts.any() and len(body) < LONG_FOOTER_ROW_COUNT:
        length += _footer_length(grid, body[:-length], profile)
    return length


def _is_detached(body: np.ndarray, is_typical: np.ndarray) -> np.ndarray:
    """Which of the last rows, those that `is_typical` covers, an empty row parts from all typical data."""
    after_gap = follows_gap(body[-len(is_typical) - 1 :])[1:]
    data_end = np.flatnonzero(np.r_[True, is_typical])[-1]
    after_gap[:data_end] = False
    return np.cumsum(after_gap) > 0


def _without_comments(grid: Grid, body: np.ndarray, profile: Profile, notes: list[str]) -> np.ndarray:
    suspects = np.flatnonzero(as_mask(pc.starts_with(pick(grid.columns[0], body), "#")))
    if not (0 < len(suspects) < len(body) / 2 and profile.typed.any()):
        return body
    comments = suspects[profile.comments(Window(grid, body[suspects]))]
    _note_skipped(notes, body[comments], "within the table: comments")
    return np.delete(body, comments)


def _without_repeats(grid: Grid, body: np.ndarray, header_position: int, notes: list[str]) -> np.ndarray:
    """The rows without those that repeat the header, as joined files and printed pages do."""
    repeats = body
    for column in grid.columns:
        repeats = repeats[as_mask(pc.equal(pick(column, repeats), column[header_position]))]
        if not len(repeats):
            return body
    if len(repeats) == len(body):
        return body
    _note_skipped(notes, repeats, "within the table: the header again")
    return np.setdiff1d(body, repeats, assume_unique=True)


def _lined_up(
    names: list[str], header_width: int, grid: Grid, body: np.ndarray, notes: list[str]
) -> list[str]:
    """The names, each over its own column, when the header has another number of cells than the rows."""
    if header_width == grid.usual_width - 1 and _has_row_names(grid, body, names):
        notes.append("The header is one name short, so the first column is taken to hold row names.")
        return ["", *names[:-1]]
    if header_width <= grid.usual_width or grid.separator != " " or grid.widths[body].max() >= header_width:
        return names
    if header_width == grid.usual_width + 1 and names[0].endswith(":"):  # as in "Columns: x y"
        return [*names[1:], ""]
    notes.append("The header has more words than the table has columns, so the columns are numbered.")
    return []


def _has_row_names(grid: Grid, body: np.ndarray, names: list[str]) -> bool:
    """Whether the unnamed column is the first, as R writes it, rather than the last."""
    sample = Window(grid, body[:HEAD_ROW_COUNT])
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
    # Between spaces, a short row does not show which cell it lacks. A long row is out of place unless its
    # extra cells are blank.
    is_shifted = is_short & (grid.separator == " ")
    for column in grid.columns[width:]:
        is_shifted |= ~_is_blank(pick(column, odd))
    shifted, short = odd[is_shifted], odd[is_short & ~is_shifted]
    reason = f"another number of cells than the table's {width}, so the values may be in the wrong columns"
    if len(shifted) > len(body) / SHIFTED_ONE_IN:
        raise InputError(
            f"The table is uneven in {name_rows(shifted)}: {reason}. Put quotation marks around cells that "
            "contain the separator, fill in empty cells, or give the separator."
        )
    _note_skipped(notes, shifted, f"with {reason}")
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
        if name or not (_is_blank(cells[:BLANK_CHECK_CELLS]).all() and _is_blank(cells).all())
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
