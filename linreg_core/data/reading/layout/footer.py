"""Sources, footnotes and summaries below a table."""

import numpy as np

from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.layout.totals import SUMMARY
from linreg_core.data.reading.layout.window import Profile, Window, follows_gap

TAIL_ROW_COUNT = 100  # the last rows, which are searched for a footer
LONG_FOOTER_ROW_COUNT = 10_000  # only a table with fewer rows than this is searched for a longer footer
FOOTNOTE = (
    r"(?i:(?:sources?|notes?|quelle|generated|exported|downloaded|copyright)\b.*|.*:(?: .*)?|[*©(\[].*)"
)
SENTENCE = r"(?:\S+ +){5}.*"  # six words or more


def footer_length(grid: Grid, body: np.ndarray, profile: Profile) -> int:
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
        length += footer_length(grid, body[:-length], profile)
    return length


def _is_detached(body: np.ndarray, is_typical: np.ndarray) -> np.ndarray:
    """Which of the last rows, those that `is_typical` covers, an empty row parts from all typical data."""
    after_gap = follows_gap(body[-len(is_typical) - 1 :])[1:]
    data_end = np.flatnonzero(np.r_[True, is_typical])[-1]
    after_gap[:data_end] = False
    return np.cumsum(after_gap) > 0
