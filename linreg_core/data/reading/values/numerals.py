"""Text cells as numbers: either decimal mark, thousands marks, currency, percent signs and units."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contiguous, matches, replaced, try_cast, without
from linreg_core.data.reading.questions import Choice, Doubt
from linreg_core.data.reading.values.decorations import undecorate
from linreg_core.data.reading.values.notation import CURRENCY, EITHER_WAY, GAPS, WITH_COMMA, WITH_POINT

POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹")  # written with a decimal point, so $1,200 is 1200
POINT_SEARCH_CELLS = 200  # how many of a column's first cells are searched for a sure decimal point
PERCENT_POWER = -2


@dataclass
class Numbers:
    """The numbers in a column, before the choice of decimal mark for cells such as 1,200."""

    valid: np.ndarray  # the cells that hold a number
    ambiguous: np.ndarray  # the cells whose value depends on the choice
    votes: set[str]  # the choices that the other cells imply
    digits: Cells  # each number's text, without its currency or unit
    plain: np.ndarray | None = None  # the values, if the cells needed no cleaning
    needs_comma: np.ndarray | None = None  # the cells that are numbers only with a decimal comma
    powers: np.ndarray | None = None  # of ten: -2 for a cell with a percent sign, 3 for one with K
    remarks: list[str] = field(default_factory=list)
    doubt: Doubt | None = None
    is_money: bool = False

    def values(self, decimal: str | None) -> np.ndarray:
        if self.plain is not None:
            return self.plain
        assert self.needs_comma is not None
        comma = self.needs_comma | self.ambiguous if decimal == "," else self.needs_comma
        text = pc.replace_substring(self.digits, ",", "")
        if comma.any():
            swapped = pc.replace_substring(pc.replace_substring(self.digits, ".", ""), ",", ".")
            text = pc.if_else(comma, swapped, text)
        if _has_any(text, f"[{GAPS}]"):
            text = pc.replace_substring_regex(text, f"[{GAPS}]", "")
        if self.powers is not None:  # shifting the point in the text is exact; dividing by 100 is not
            shifted = pc.binary_join_element_wise(text, pa.array(self.powers).cast(pa.string()), "e")
            text = pc.if_else(self.powers != 0, shifted, text)
        return _floats(text.cast(pa.float64()))

    def likely_choice(self, separator: str | None) -> str | None:
        """The decimal point, unless something hints that 1.234 means 1234."""
        doubtful = self.digits.filter(self.ambiguous)
        if separator == ";" or self.is_money or not matches(doubtful, r".*\..*").all():
            return None
        # A program that pads 1.2 to 1.200 would write 950 as 950.000. So beside a bare 950, 1.200 may
        # well mean 1200.
        is_padded = matches(doubtful, ".*0").any() and matches(self.digits, r"[+-]?[1-9]\d*").any()
        return None if is_padded and separator != "," else "."

    def describe(self, decimal: str) -> str:
        return f"a decimal {'comma' if decimal == ',' else 'point'}"

    def doubt_at(self, position: int, where: str) -> Doubt:
        digits = self.digits[position].as_py()
        mark, other = (",", ".") if "," in digits else (".", ",")
        whole, fraction = digits.replace(mark, ""), f"{float(digits.replace(mark, '.')):g}"
        return Doubt(
            f"{where} could be {whole} (a thousands mark) or {fraction} ({self.describe(mark)}).",
            [
                Choice(f"{digits} is {whole}", "decimal", other),
                Choice(f"{digits} is {fraction}", "decimal", mark),
            ],
            doubtful=r"\d[.,]\d{3}",
        )


def plain_numbers(cells: Cells, separator: str | None) -> Numbers | None:
    """The fast way, for a column in which every cell is a number as a program writes it, or null."""
    cast = try_cast(cells, pa.float64())
    if cast is None:
        return None
    has_point = cells.type != pa.string()  # the shortcut for large files has already parsed its cells
    if not has_point:
        doubtful = matches(cells[:POINT_SEARCH_CELLS], EITHER_WAY)
        has_point = (matches(cells[:POINT_SEARCH_CELLS], r".*\.\d.*") & ~doubtful).any()
        if not has_point and (doubtful.any() or (separator != "," and _has_any(cells, r"\."))):
            return None  # the points may be thousands marks, which `parse_numbers` looks into
    values = _floats(cast)
    # A sheet, which has no separator, gets no vote: its stored numbers always arrive with a point, whatever
    # mark its author types in text cells.
    votes = {"."} if has_point and separator else set()
    return Numbers(np.isfinite(values), np.zeros(len(values), bool), votes, cells, plain=values)


def parse_numbers(cells: Cells, readings: Collection[str] = ()) -> Numbers:
    """The numbers among trimmed cells, however they are written."""
    point, comma = matches(cells, WITH_POINT), matches(cells, WITH_COMMA)
    # A decorated cell has more than digits: a currency, a unit, a percent sign or brackets.
    decorated = ~(point | comma) & as_mask(cells.is_valid())
    decorated[decorated] = matches(cells.filter(decorated), r".*[\d０-９].*")
    powers, remarks, label, doubt = None, [], "", None
    if decorated.any():
        found = undecorate(cells.filter(decorated), cells.filter(point | comma), readings)
        remarks, label, doubt = found.remarks, found.label, found.doubt
        cells = replaced(cells, decorated, found.digits)
        point[decorated], comma[decorated] = (
            matches(found.digits, WITH_POINT),
            matches(found.digits, WITH_COMMA),
        )
        if found.powers.any():
            powers = np.zeros(len(cells), int)
            powers[decorated] = found.powers
            unread = (powers != 0) & matches(cells, ".*[eE].*")
            if (percent := powers == PERCENT_POWER).any():
                # 12% becomes 0.12, so a bare 15 in the same column would be on another scale. Whichever of
                # the two kinds is rarer is left unread.
                bare = ~percent & matches(cells, r"[+-]?(?:[2-9]|[1-9]\d+)(?:[.,].*)?")
                unread |= (rarer := min(bare, percent, key=np.count_nonzero))
                remarks += ["Read percentages as fractions (50% is 0.5)"] * (rarer is bare)
            point[unread] = comma[unread] = False
    ambiguous = point & comma
    ambiguous[ambiguous] = matches(cells.filter(ambiguous), EITHER_WAY)
    votes = {","} if (comma & ~point).any() else set()
    if (point & ~comma & ~as_mask(pc.ends_with(cells, "."))).any():  # "3." may be a rank
        votes.add(".")
    valid = point | comma
    is_money = bool(label) and powers is None and bool(matches(pa.array([label]), CURRENCY)[0])
    if len(votes) == 2:
        remarks.append("Read both decimal points and decimal commas")
    elif label in POINT_CURRENCIES:
        votes, is_money = votes or ({"."} if _has_any(cells, ",") else set()), False
    elif is_money and not votes:
        votes = _money_votes(cells.filter(ambiguous), cells.filter(valid))
    digits = without(cells, ~valid)
    return Numbers(valid, ambiguous, votes, digits, None, comma & ~point, powers, remarks, doubt, is_money)


def _money_votes(ambiguous: Cells, numbers: Cells) -> set[str]:
    """Money has no third decimal, so 32.500 € is 32500. Only small prices do, such as 1.659 € for fuel."""
    if not matches(numbers, r"[+-]?\d\d.*").any():
        return set()
    return {decimal for decimal, thousands in (".,", ",.") if _has_any(ambiguous, f"[{thousands}]")}


def _has_any(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _floats(numbers: Cells) -> np.ndarray:
    """A writable array that shares Arrow's memory, which `to_numpy` would hand out read-only."""
    numbers = numbers.fill_null(np.nan) if numbers.null_count else numbers
    array = contiguous(numbers)
    return np.frombuffer(array.buffers()[1], float, len(array), array.type.byte_width * array.offset)
