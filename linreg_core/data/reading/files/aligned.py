"""Text with spaces between its columns, rewritten with tabs.

Splitting at spaces shifts a row that has an empty cell or a name of two words. Where the columns line up,
the cells of such a row are placed by their position in the line.
"""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.common.limits import MAX_COLUMNS
from linreg_core.data.reading.arrays import as_mask, replaced
from linreg_core.data.reading.files.grid import MAX_LINES
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.values.notation import PLAIN_NUMBER
from linreg_core.data.reading.wording import too_many_columns, too_many_rows

SPACE_RUN = r"[ \t]+"
WIDE_GAP = r"[ \t]{2,}|\t"
WORD = r'"[^"]*"|[^ \t]+'
Span = tuple[int, int]  # where a column starts and ends in a line


def with_tabs(text: Text, sample: list[str], width: int) -> tuple[Text, int, bool]:
    """The text with tabs, its number of columns, and whether short rows have their cells in place."""
    if text.line_count > MAX_LINES:
        raise too_many_rows()
    if width > MAX_COLUMNS:
        raise too_many_columns()
    unix_text = bytes(text.data).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = pa.array([unix_text], pa.binary()).cast(pa.string())
    lines = pc.split_pattern(lines, "\n").flatten()
    sample = [line.rstrip() for line in sample]
    spans = _column_spans(sample)
    widths_at_wide_gaps = Counter(len(re.split(WIDE_GAP, line.strip())) for line in sample)
    wide_width, wide_count = widths_at_wide_gaps.most_common(1)[0]
    bare = pc.replace_substring_regex(pc.ascii_trim_whitespace(lines), r"^#[ \t]+", "#")
    word_counts = Counter(len(re.findall(WORD, line)) for line in sample)
    if not spans and wide_width > 1 and wide_count > word_counts[width]:
        # Splitting only at wide gaps gives more even rows, so single spaces belong within cells.
        tabbed, width = pc.replace_substring_regex(bare, WIDE_GAP, "\t"), wide_width
    elif text.has_quotes:
        # No cell of aligned text spans two lines, so an unpaired mark quotes nothing. It may mean inches.
        unpaired = np.asarray(pc.count_substring(bare, '"')) % 2 == 1
        bare = pc.if_else(unpaired, pc.replace_substring(bare, '"', "″"), bare)
        tabbed = pc.ascii_rtrim(pc.replace_substring_regex(bare, rf"({WORD})[ \t]*", "\\1\t"), "\t")
    else:
        tabbed = pc.binary_join(pc.ascii_split_whitespace(bare), "\t")
    if spans:
        # Placing words is slow, so do it only for lines with another number of cells or an empty column.
        width = len(spans)
        irregular = np.asarray(pc.count_substring(tabbed, "\t")) != width - 1
        for start, end in spans:
            irregular |= as_mask(pc.utf8_is_space(pc.utf8_slice_codeunits(lines, start, end)))
        irregular &= ~as_mask(pc.starts_with(bare, "#"))
        titles = _title_positions(lines[: 2 * len(sample)].to_pylist(), spans)
        irregular[titles] = True
        placed = [
            line.strip() if position in titles else _place(line, spans)
            for position, line in zip(
                np.flatnonzero(irregular), lines.filter(irregular).to_pylist(), strict=True
            )
        ]
        tabbed = replaced(tabbed, irregular, pa.array(placed, pa.string()))
        if any(
            line.count("\t") == width and not _is_number(line.split()[-1]) for line in placed if line.strip()
        ):  # remarks to the right get a column
            is_full = pc.equal(pc.count_substring(tabbed, "\t"), width - 1)
            tabbed, width = (
                pc.if_else(is_full, pc.binary_join_element_wise(tabbed, "", "\t"), tabbed),
                width + 1,
            )
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(tabbed)], tabbed), "\n")
    return Text.of(whole.cast(pa.binary())[0].as_py()), width, bool(spans)


def _is_number(word: str) -> bool:
    return bool(
        re.fullmatch(PLAIN_NUMBER, word.strip("$€£%").rstrip("*#").replace(",", "").replace("−", "-"))
    )


def _column_spans(sample: list[str]) -> list[Span]:
    """Where the columns lie in the complete rows of data, or nothing if they do not line up."""
    number_counts = [sum(map(_is_number, re.findall(WORD, line))) for line in sample]
    tally = Counter(count for count in number_counts if count)
    usual_count = max(tally, key=lambda count: count * tally[count], default=1)
    rows = [line for line, count in zip(sample, number_counts, strict=True) if count >= usual_count]
    # A title may hold numbers too, but it has no wide gaps and is not as long as a row from the middle.
    rows = [line for line in rows if re.search(WIDE_GAP, line) or len(line) == len(rows[len(rows) // 2])]
    if len(rows) < 2 or any("\t" in line for line in rows) or not any("  " in line for line in sample):
        return []
    spans = _occupied_spans(rows)
    is_aligned = all(_is_one_column(rows, span) for span in spans) and len(spans) >= max(usual_count, 2)
    return spans if is_aligned else []


def _occupied_spans(rows: list[str]) -> list[Span]:
    """The stretches of a line in which any of the rows has a word."""
    occupied = np.zeros(max(map(len, rows)) + 2, np.int8)  # a 0 at each end gives every stretch two edges
    for line in rows:
        for word in re.finditer(WORD, line):
            occupied[word.start() + 1 : word.end() + 1] = 1
    spans: list[Span] = []
    for start, end in np.flatnonzero(np.diff(occupied)).reshape(-1, 2).tolist():
        if spans and start == spans[-1][1] + 1 and _continues(rows, spans[-1], (start, end)):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _is_one_column(rows: list[str], span: Span) -> bool:
    """Whether the span is a column, and not a few stray numbers or two columns that overlap."""
    start, end = span
    cells = [cell for line in rows if (cell := line[start:end].strip())]
    if 2 * len(cells) < len(rows) and any(map(_is_number, cells)):
        return False
    for line in rows:
        words = re.findall(WORD, line[start:end])
        if len(words) > 1 and (all(map(_is_number, words)) or re.search(WIDE_GAP, line[start:end].strip())):
            return False
    return True


def _continues(rows: list[str], left: Span, right: Span) -> bool:
    """Whether a gap of one space is just where the names in a column happen to break, as in "New York"."""
    pairs = [(line[slice(*left)], line[slice(*right)]) for line in rows]
    both = [(before, after) for before, after in pairs if before.strip() and after.strip()]
    return len(both) < len(pairs) and all(
        before[-1] != " " != after[0] and re.search(r"[^\W\d]", before) for before, after in both
    )


def _title_positions(lines: list[str], spans: list[Span]) -> list[int]:
    """The lines of running text above a header that is spaced out like the columns."""
    titles: list[int] = []
    for position, line in enumerate(lines):
        words = re.findall(WORD, line)
        is_spaced_out = 2 * len(re.split(WIDE_GAP, line.strip())) > max(len(words), len(spans))
        if is_spaced_out and any(map(_is_number, words)):  # the data starts, and there was no such header
            return [at for at in titles if _is_sentence(lines[at], len(spans))]
        if is_spaced_out:
            return titles
        if words and not line.lstrip().startswith("#") and 2 * sum(map(_is_number, words)) < len(words):
            titles.append(position)
    return []


def _is_sentence(line: str, column_count: int) -> bool:
    word_count = len(line.split())
    return word_count > column_count and (line.rstrip().endswith((".", ":")) or word_count > 2 * column_count)


def _place(line: str, spans: list[Span]) -> str:
    """Put each word of the line in the nearest column."""
    words = list(re.finditer(WORD, line))
    phrases = re.split(WIDE_GAP, line.strip())
    if not any(_is_number(word[0]) for word in words) and not line.startswith(" " * spans[0][1]):
        for names in (phrases, [word[0] for word in words]):  # a header need not line up with its columns
            if len(names) == len(spans):
                return "\t".join(names)
    cells: list[list[str]] = [[] for _ in spans]
    previous_end, column, remark = -2, 0, []
    remark_start = len(line.rstrip()) - len(phrases[-1])
    if len(phrases) > 1 and remark_start > spans[-1][1] and not re.search(r"\d", phrases[-1]):
        before = [word for word in words if word.start() < remark_start]
        if any(_is_number(word[0]) for word in before) and before[-1].end() > spans[-1][0]:
            words, remark = before, phrases[-1:]
    for word in words:
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in spans]
        if sum(overlap > 0 for overlap in overlaps) > 1 and len(phrases) == 1:
            # Words that straddle columns are a title, or a header with no name for the first column.
            is_short_header = len(words) == len(spans) - 1
            return "\t".join(word[0] for word in words) if is_short_header else line.strip()
        # A word that lies between columns, one space after another word, stays in that word's cell.
        if max(overlaps) > 0 or word.start() > previous_end + 1 or _is_number(word[0]):
            column = overlaps.index(max(overlaps))
        cells[column].append(word[0])
        previous_end = word.end()
    if any(len(cell) > 1 and all(map(_is_number, cell)) for cell in cells):
        return "\t".join(word[0] for word in words)  # a wide value has pushed the row out of line
    return "\t".join([*map(" ".join, cells), *remark])
