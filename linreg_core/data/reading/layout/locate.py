"""Where the table is in a grid: its rows of data, and its columns with their names.

No cells are moved until the end. The search narrows down rising arrays of row positions in the grid, of
which `body` is the one that holds the rows of data.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_ROWS
from linreg_core.common.words import count
from linreg_core.data.reading.arrays import Cells, as_mask, is_blank, pick
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.layout.footer import footer_length
from linreg_core.data.reading.layout.header import Header, find_header, header_at
from linreg_core.data.reading.layout.names import header_names, lined_up, named_columns
from linreg_core.data.reading.layout.skipped import MAX_ROW_NUMBER, Skipped
from linreg_core.data.reading.layout.window import Profile, Window, follows_gap
from linreg_core.data.reading.values.kinds import TEXT, is_value
from linreg_core.data.reading.wording import name_rows, too_many_rows

HEAD_ROW_COUNT = 400  # the first rows, which are searched for the header
SHIFTED_ONE_IN = 100  # the file is refused if more than one row in this many has its cells out of place
COMMENTED_DATA_SHARE = 0.5  # lines that start with "#" are data if more of them than this hold values

# Telling apart several tables, one below another.
MAX_GAPS = 100  # how many gaps between rows are examined
OPENING_ROW_COUNT = 12  # how far below a gap, or the top of the file, a table's header may be
LOOKAHEAD_ROW_COUNT = 2  # how far below a header its first values may be: a row of units can come between


@dataclass(frozen=True)
class Layout:
    cells: dict[str, Cells]
    row_positions: np.ndarray  # where each row of `cells` is in the grid
    notes: list[str]
    header_row: int  # its number from 1, or 0 if there is none
    skipped: Skipped


def find_table(grid: Grid, header_row: int | None = None, keep_rows: Sequence[int] = ()) -> Layout:
    """Find the table. `header_row` is a row number from 1, 0 for no header, or None to look for one."""
    notes: list[str] = []
    filled, skipped = _filled_positions(grid), Skipped(keep_rows)
    if not len(filled):
        raise InputError("The file is empty: none of its cells holds anything.")
    if header_row:
        from_header = filled[np.searchsorted(filled, min(header_row, MAX_ROW_NUMBER) - 1) :]
        if header_row - 1 not in from_header[:1]:
            raise InputError(f"The header row is set to {header_row}, which is empty or past the end.")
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
    names, used = header_names(head, header, profile, bool(header_row))
    header_positions = block[used]
    top = block[used[0] if used else header.data_start :][:1]  # the table's first row
    body = block[header.data_start :]
    body = body[: len(body) - footer_length(grid, body, profile)]
    kept = _rows_to_keep(skipped, filled, header_positions)
    if not len(body := body if len(body) else kept):
        raise InputError("There are no rows of data: the table ends after its header. Check the header row.")

    # Say what that leaves out.
    skipped.add(filled[: np.searchsorted(filled, top[0] if len(top) else body[0])], "above the table", notes)
    if header.at is not None:
        skipped.add(
            block[used[-1] + 1 : header.data_start], "below the header", notes, " below the header: not data"
        )
        if len(used) > 1:
            notes.append(f"Joined {name_rows(header_positions)} into the names of the columns.")
        if not header_row and any(name.isdecimal() for name in names):
            notes.append(f"Took {name_rows(top)} as the header, although some of its names are numbers.")
    elif header_row is None:
        notes.append(
            f"Found no header. If {name_rows(body[:1])} names the columns, set it as the header row."
        )
    skipped.add(filled[np.searchsorted(filled, body[-1]) + 1 :], "below the table", notes)
    first = top[0] if len(top) else body[0]
    filled_count = np.searchsorted(filled, body[-1]) - np.searchsorted(filled, first)
    if (empty_count := int(body[-1] - first - filled_count)) > 0:
        notes.append(f"Skipped {count(empty_count, 'empty row')} within the table.")

    # Drop the rows within the body that are not data, and name the columns.
    body = _without_comments(grid, body, profile, skipped, notes)
    if any(re.search(r"[^\W\d]", name) for name in names):  # names without letters could recur as data
        for position in header_positions:
            body = _without_repeats(grid, body, position, skipped, notes)
    if header.at is not None:
        names = lined_up(names, head.widths[header.at], grid, body, notes)
    width = max([grid.usual_width, *(position + 1 for position, name in enumerate(names) if name)])
    body = _without_ragged_rows(grid, body, width, skipped, notes)
    if len(kept):
        body = np.union1d(body, kept)
    if len(body) > MAX_ROWS:
        raise too_many_rows()
    cells = named_columns([pick(column, body) for column in grid.columns[:width]], names, notes)
    return Layout(cells, body, notes, 0 if header.at is None else int(block[header.at]) + 1, skipped)


def _rows_to_keep(skipped: Skipped, filled: np.ndarray, header_positions: np.ndarray) -> np.ndarray:
    kept = skipped.kept_positions
    if len(kept) and len(wrong := kept[~np.isin(kept, filled) | np.isin(kept, header_positions)]):
        raise InputError(f"The rows to keep include {name_rows(wrong)}: the header, empty or past the end.")
    return kept


def _filled_positions(grid: Grid) -> np.ndarray:
    """The positions of the rows that are not empty."""
    positions = blank = np.arange(len(grid.widths))
    for column in grid.columns:
        blank = blank[is_blank(pick(column, blank))]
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


def _without_comments(
    grid: Grid, body: np.ndarray, profile: Profile, skipped: Skipped, notes: list[str]
) -> np.ndarray:
    suspects = np.flatnonzero(as_mask(pc.starts_with(pick(grid.columns[0], body), "#")))
    if not (0 < len(suspects) < len(body) / 2 and profile.typed.any()):
        return body
    comments = suspects[profile.comments(Window(grid, body[suspects]))]
    skipped.add(body[comments], "a comment", notes, " within the table: comments")
    return np.delete(body, comments)


def _without_repeats(
    grid: Grid, body: np.ndarray, header_position: int, skipped: Skipped, notes: list[str]
) -> np.ndarray:
    """The rows without those that repeat the header, as joined files and printed pages do."""
    repeats = body
    for column in grid.columns:
        repeats = repeats[as_mask(pc.equal(pick(column, repeats), column[header_position]))]
        if not len(repeats):
            return body
    if len(repeats) == len(body):
        return body
    skipped.add(repeats, "the header again", notes, " within the table: the header again")
    return np.setdiff1d(body, repeats, assume_unique=True)


def _without_ragged_rows(
    grid: Grid, body: np.ndarray, width: int, skipped: Skipped, notes: list[str]
) -> np.ndarray:
    """Deal with rows that have too many or too few cells to tell which belongs to which column."""
    odd = np.flatnonzero(grid.widths != grid.usual_width)
    odd = odd[np.isin(odd, body) & ~skipped.is_kept(odd)]
    if not len(odd):
        return body
    is_short = grid.widths[odd] < grid.usual_width
    # Between spaces, a short row does not show which cell it lacks. A long row is out of place unless its
    # extra cells are blank.
    is_shifted = is_short & (not grid.keeps_places)
    for column in grid.columns[width:]:
        is_shifted |= ~is_blank(pick(column, odd))
    shifted, short = odd[is_shifted], odd[is_short & ~is_shifted]
    reason = f"another number of cells than the table's {width}, so the values may be in the wrong columns"
    if len(shifted) > len(body) / SHIFTED_ONE_IN:
        raise InputError(
            f"The table is uneven in {name_rows(shifted)}: {reason}. Put quotation marks around cells that "
            "contain the separator, fill in empty cells, or set the separator or the header row."
        )
    skipped.add(shifted, "another number of cells", notes, f" with {reason}")
    if len(short):
        notes.append(
            f"Found too few cells in {name_rows(short)}, and took the last columns as missing there."
        )
    return np.setdiff1d(body, shifted, assume_unique=True)
