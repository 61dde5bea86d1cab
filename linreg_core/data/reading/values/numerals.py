"""Text cells as numbers: either decimal mark, thousands marks, currency, percent signs and units."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contiguous, matches, replaced, try_cast, without
from linreg_core.data.reading.questions import Answer, Question
from linreg_core.data.reading.wording import quoted

EXPONENT = r"(?:[eE][+-]?\d+)?"
PLAIN_NUMBER = rf"[+-]?(?:\d+(?:\.\d*)?|\.\d+){EXPONENT}"
GAPS = " \xa0\u2009\u202f'’"  # spaces and apostrophes that group thousands, as in 1 234 and 1'234
SPACED = rf"[1-9]\d{{0,2}}(?:[{GAPS}]\d{{3}})+"
# A number if the decimal mark is a point, a number if it is a comma, and a different number in each case.
WITH_POINT = rf"{PLAIN_NUMBER}|[+-]?(?:[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}}|{SPACED})(?:\.\d*)?"
WITH_COMMA = rf"[+-]?(?:(?:\d+|\d*,\d+){EXPONENT}|(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|{SPACED})(?:,\d+)?)"
EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"

# Currency signs and letters are listed as ranges: Arrow compiles a pattern on every call, and Unicode
# classes such as \p{L} make that slow.
SIGNS, LETTERS = "$¢-¥฿₠-₿", "A-Za-zµÀ-žΑ-ωА-я円元원"
CURRENCY = rf"(?:[A-Z]{{0,2}}[{SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹")  # written with a decimal point, so $1,200 is 1200
UNIT = rf"(?:[%‰]|[{LETTERS}{SIGNS}°℃℉][{LETTERS}{SIGNS}°/²³·]*(?:\^?[23])?\.?)"
DECORATED = (
    rf"(?P<open>\(?)(?P<sign>[-+−–]?)[{GAPS}]*(?P<currency>{CURRENCY}?)[{GAPS}]*(?P<late_sign>[-−–(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,{GAPS}]*[\d.])?(?:[eE][-+−]?\d+)?)"
    rf"[{GAPS}]*(?P<unit>{UNIT}?)(?P<close>[-)]?)"
)
ANY_NUMBER = (
    rf"\(?[-+−–]?[{GAPS}]*{CURRENCY}?[{GAPS}]*[-−–(]?(?:{WITH_POINT}|{WITH_COMMA})[{GAPS}]*{UNIT}?[-)]?"
)
POINT_SEARCH_CELLS = 200  # how many of a column's first cells are searched for a sure decimal point


@dataclass
class Numbers:
    """The numbers in a column, before the choice of decimal mark for cells such as 1,200."""

    valid: np.ndarray  # the cells that hold a number
    ambiguous: np.ndarray  # the cells whose value depends on the choice
    votes: set[str]  # the choices that the other cells imply
    digits: Cells  # each number's text, without its currency or unit
    plain: np.ndarray | None = None  # the values, if the cells needed no cleaning
    needs_comma: np.ndarray | None = None  # the cells that are numbers only with a decimal comma
    percent: np.ndarray | None = None  # the cells that had a percent sign
    remarks: list[str] = field(default_factory=list)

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
        if self.percent is not None:  # shifting the point in the text is exact; dividing by 100 is not
            text = pc.binary_join_element_wise(text, pc.if_else(self.percent, "e-2", ""), "")
        return _floats(text.cast(pa.float64()))

    def likely_choice(self, separator: str | None) -> str | None:
        """The decimal point, unless something hints that 1.234 means 1234."""
        doubtful = self.digits.filter(self.ambiguous)
        if separator == ";" or not matches(doubtful, r".*\..*").all():
            return None
        # A program that pads 1.2 to 1.200 would write 950 as 950.000. So beside a bare 950, 1.200 may
        # well mean 1200.
        is_padded = matches(doubtful, ".*0").any() and matches(self.digits, r"[+-]?[1-9]\d*").any()
        return None if is_padded and separator != "," else "."

    def describe(self, decimal: str) -> str:
        return f"a decimal {'comma' if decimal == ',' else 'point'}"

    def question(self, name: str, position: int, where: str) -> Question:
        digits = self.digits[position].as_py()
        mark, other = (",", ".") if "," in digits else (".", ",")
        whole, fraction = digits.replace(mark, ""), f"{float(digits.replace(mark, '.')):g}"
        return Question(
            f"In column {quoted(name)}, {where} could be {whole} (a thousands mark) "
            f"or {fraction} ({self.describe(mark)}).",
            (
                Answer(f"{digits} is {whole}", {"decimal": {name: other}}),
                Answer(f"{digits} is {fraction}", {"decimal": {name: mark}}),
            ),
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


def parse_numbers(cells: Cells) -> Numbers:
    """The numbers among trimmed cells, however they are written."""
    point, comma = matches(cells, WITH_POINT), matches(cells, WITH_COMMA)
    # A decorated cell has more than digits: a currency, a unit, a percent sign or brackets.
    decorated = ~(point | comma) & as_mask(cells.is_valid())
    percent, remarks, is_point_currency = None, [], False
    if decorated.any():
        digits, labels = _undecorate(cells.filter(decorated))
        usual = _usual_label(labels, int((point | comma).sum()))
        is_percent = as_mask(pc.equal(labels, "%")) & ~matches(digits, ".*[eE].*")
        fits = is_percent | (as_mask(pc.is_in(labels, pa.array(["", usual]))))
        digits = without(digits, ~fits)
        cells = replaced(cells, decorated, digits)
        point[decorated], comma[decorated] = matches(digits, WITH_POINT), matches(digits, WITH_COMMA)
        if is_percent.any():
            percent = np.zeros(len(cells), bool)
            percent[decorated] = is_percent
            # 12% becomes 0.12, so a bare 15 in the same column would be on another scale. Whichever of the
            # two kinds is rarer is made missing.
            bare = ~percent & matches(cells, r"[+-]?(?:[2-9]|[1-9]\d+)(?:[.,].*)?")
            rarer = min(bare, percent, key=np.count_nonzero)
            point[rarer] = comma[rarer] = False
            remarks += ["Read percentages as fractions (50% is 0.5)"] * (rarer is bare)
        if usual:
            remarks.append(f"Left out {quoted(usual)} beside the numbers")
            is_point_currency = usual in POINT_CURRENCIES
    ambiguous = point & comma
    ambiguous[ambiguous] = matches(cells.filter(ambiguous), EITHER_WAY)
    votes = {","} if (comma & ~point).any() else set()
    if (point & ~comma & ~as_mask(pc.ends_with(cells, "."))).any():  # "3." may be a rank
        votes.add(".")
    if len(votes) == 2:
        remarks.append("Read both decimal points and decimal commas")
    elif is_point_currency and not votes and _has_any(cells, ","):
        votes.add(".")
    valid = point | comma
    return Numbers(valid, ambiguous, votes, without(cells, ~valid), None, comma & ~point, percent, remarks)


def _undecorate(cells: Cells) -> tuple[Cells, Cells]:
    """Each cell's signed digits, and the currency or unit beside them. Null if it holds no number."""
    # Turn full-width digits into ASCII. Other cells are left alone, or a footnote's ¹ would become a 1.
    wide = matches(cells, "[！-～]+")
    if wide.any():
        cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
    parts = pc.extract_regex(without(cells, ~matches(cells, ANY_NUMBER)), f"^{DECORATED}$")

    def join(*names: str) -> Cells:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    signs = join("open", "sign", "late_sign", "close")
    negative = matches(signs, r"[-−–]|\(\)")  # accountants write a loss in brackets
    digits = pc.binary_join_element_wise(pc.if_else(negative, "-", ""), join("digits"), "")
    unreadable = ~(negative | matches(signs, r"\+?"))
    return without(digits, unreadable), join("currency", "unit")


def _usual_label(labels: Cells, bare_count: int) -> str:
    """The currency or unit of the column. A unit on only a few cells, as in 5k, may change their value."""
    counts = pc.value_counts(labels.filter(~matches(labels, "%?")).drop_null())
    if not len(counts):
        return ""
    usual = counts[int(np.argmax(counts.field("counts")))].as_py()
    is_currency = matches(pa.array([usual["values"]]), CURRENCY)[0]
    is_magnitude = usual["values"] in ("k", "K", "M", "B", "bn", "mn")
    is_usual = bare_count == 0 if is_magnitude else usual["counts"] > bare_count
    return usual["values"] if is_currency or is_usual else ""


def _has_any(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _floats(numbers: Cells) -> np.ndarray:
    """A writable array that shares Arrow's memory, which `to_numpy` would hand out read-only."""
    numbers = numbers.fill_null(np.nan) if numbers.null_count else numbers
    array = contiguous(numbers)
    return np.frombuffer(array.buffers()[1], float, len(array), array.type.byte_width * array.offset)
