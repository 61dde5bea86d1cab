"""What stands beside a number: a currency, a unit, a percent sign, K or M, a flag or a footnote mark."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contains, is_among, matches, without
from linreg_core.data.reading.questions import Doubt, reading_choice
from linreg_core.data.reading.values.notation import (
    ANY_NUMBER,
    CURRENCY,
    FIRST_NUMBER,
    FOOTNOTE,
    GAPS,
    RAISED,
    SIGNS,
    UNIT,
)
from linreg_core.data.reading.wording import listed, quoted

DECORATED = (
    rf"(?P<open>\(?)(?P<sign>[-+–]?)[{GAPS}]*(?P<currency>{CURRENCY}?)[{GAPS}]*(?P<late_sign>[-–(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,{GAPS}]*[\d.])?(?:[eE][-+]?\d+)?)"
    rf"(?P<gap>[{GAPS}]*)(?P<suffix>{UNIT}?)(?P<close>[-)]?)"
)
POWERS_OF_TEN = {
    3: "k K thousand",
    6: "M m mn Mio Mio. million",
    9: "B b bn Bn Mrd Mrd. billion",
    12: "T tn trillion",
}
MAGNITUDES = {suffix: power for power, suffixes in POWERS_OF_TEN.items() for suffix in suffixes.split()}
MOSTLY_UNITS = {"m", "b", "T"}  # magnitudes only beside another magnitude or a currency
ALSO_UNITS = {"K", "M", "B"}  # kelvin, molar and bytes, if every cell has the same one
# Statistics offices flag a value as a break, estimated, provisional, revised or unreliable.
SURE_FLAG, ANY_FLAG = r"[bdu]?[bepru]|bep|[EPR]", r"[bcdefnprsuvz]{1,3}|[EPR]"
COMPARED_CELLS = 200


@dataclass
class Undecorated:
    digits: Cells  # each cell's signed digits; null if it holds no number, or one in another unit
    powers: np.ndarray  # the power of ten that each is to be multiplied by
    label: str = ""  # the column's currency or unit
    remarks: list[str] = field(default_factory=list)
    doubt: Doubt | None = None


def undecorate(cells: Cells, bare: Cells, readings: Collection[str]) -> Undecorated:
    """Take apart the cells that have more than digits. `bare` are the column's numbers that do not."""
    remarks: list[str] = []
    parts = pc.extract_regex(_tidied(cells, remarks), f"^{DECORATED}$")

    def join(*names: str) -> Cells:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    signs = join("open", "sign", "late_sign", "close")
    negative = matches(signs, r"[-–]|\(\)")  # accountants write a loss in brackets
    digits = pc.binary_join_element_wise(pc.if_else(negative, "-", ""), join("digits"), "")
    digits = without(digits, ~(negative | matches(signs, r"\+?")))
    currency, suffix = join("currency"), join("suffix")
    has_currency = bool(contains(currency, ".").any())
    result = Undecorated(digits, np.zeros(len(cells), int), remarks=remarks)

    is_dropped = np.zeros(len(cells), bool)  # the suffixes that are no part of the column's unit
    if not has_currency:
        is_dropped = _flags(suffix, contains(join("gap"), "."), len(bare) > 0)
    if is_dropped.any():
        flags = sorted(suffix.filter(is_dropped).unique().to_pylist())
        remarks.append(f"Left out the flags {listed(map(quoted, flags))} after numbers")
    else:
        is_dropped = _apply_magnitudes(result, suffix, bare, has_currency, readings)
    is_percent = is_among(suffix, ["%"]) & ~contains(digits, "[eE]")
    result.powers[is_percent] = -2

    labels = pc.binary_join_element_wise(currency, pc.if_else(is_dropped, "", suffix), "")
    result.label = _usual_label(labels, len(bare))
    if result.label:
        remarks.append(f"Left out {quoted(result.label)} beside the numbers")
    result.digits = without(
        digits, ~(is_among(labels, ["", result.label, "%"]) & (is_percent | ~is_among(labels, ["%"])))
    )
    return result


def first_numbers(cells: Cells) -> Cells:
    """The first number in each cell, as text. Null if there is none."""
    return pc.struct_field(pc.extract_regex(cells, FIRST_NUMBER), "number")


def _tidied(cells: Cells, remarks: list[str]) -> Cells:
    """The cells that are numbers, in ASCII digits and signs, without footnote marks."""
    # Only wholly full-width cells are normalised, or a footnote's ¹ would become a 1.
    if (wide := matches(cells, "[！-～]+")).any():
        cells = pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
    is_power = contains(cells, rf"^[-−+]?10{RAISED}")  # 10³ has no footnote
    cells = pc.replace_substring(without(cells, is_power | ~matches(cells, ANY_NUMBER)), "−", "-")
    if contains(cells, mark := rf"(?:(\d){RAISED}|{FOOTNOTE})$").any():
        remarks.append("Left out footnote marks after numbers")
        cells = pc.replace_substring_regex(cells, mark, r"\1")
    if contains(cells, late_currency := rf"^(.*\d ?(?:{'|'.join(MAGNITUDES)})) ?([{SIGNS}])$").any():
        cells = pc.replace_substring_regex(cells, late_currency, r"\2\1")  # 5 k€ becomes €5 k
    return cells


def _flags(suffix: Cells, is_spaced: np.ndarray, has_bare: bool) -> np.ndarray:
    """Which suffixes are flags. None is in a column with a unit, or with only letters that may be units."""
    is_flag = matches(suffix, ANY_FLAG) & (is_spaced | (has_bare & matches(suffix, "(?i:[epr])")))
    has_unit = (contains(suffix, ".") & ~is_flag).any()
    return is_flag & (not has_unit and matches(suffix.filter(is_flag), SURE_FLAG).any())


def _apply_magnitudes(
    result: Undecorated, suffix: Cells, bare: Cells, has_currency: bool, readings: Collection[str]
) -> np.ndarray:
    """Set the powers of cells such as 1.4M. Returns which suffixes that accounts for."""
    found = set(suffix.unique().to_pylist()) & MAGNITUDES.keys()
    has_suffix = is_among(suffix, found)
    if not found or "units" in readings:
        return has_suffix
    is_sure = "magnitudes" in readings or has_currency or len({MAGNITUDES[each] for each in found}) > 1
    if not is_sure and (found <= MOSTLY_UNITS or (found <= ALSO_UNITS and not len(bare))):
        return np.zeros_like(has_suffix)
    if not is_sure and len(bare):
        # Beside 950, 1.2K is a thousand times 1.2. Beside 310, 300 K may well be a temperature.
        marked, letters = result.digits.filter(has_suffix).drop_null(), min(found)
        if len(marked) and _size(bare) - _size(marked) < MAGNITUDES[letters] / 2:
            digits, word = marked[0].as_py(), POWERS_OF_TEN[MAGNITUDES[letters]].split()[-1]
            result.doubt = Doubt(
                f"{quoted(digits + letters)} could be {digits} {word}, or {digits} with a unit.",
                [
                    reading_choice(f"{letters} means {word}", "magnitudes"),
                    reading_choice(f"{letters} is a unit", "units"),
                ],
            )
    for each in found:
        result.powers[is_among(suffix, [each])] = MAGNITUDES[each]
    result.remarks.append(f"Multiplied out {listed(map(quoted, sorted(found)))} (2k is 2000)")
    return has_suffix


def _size(numbers: Cells) -> float:
    """The usual number of digits before the decimal mark."""
    whole = pc.replace_substring_regex(numbers[:COMPARED_CELLS], r"[.,]\d\d?$|\D", "")
    return float(np.median(pc.utf8_length(whole)))


def _usual_label(labels: Cells, bare_count: int) -> str:
    """The currency or unit of the column. A unit on only a few cells may not be that of the others."""
    counts = pc.value_counts(labels.filter(as_mask(labels.is_valid()) & ~is_among(labels, ["", "%"])))
    if not len(counts):
        return ""
    usual = counts[int(np.argmax(counts.field("counts")))].as_py()
    is_currency = matches(pa.array([usual["values"]]), CURRENCY)[0]
    return usual["values"] if is_currency or usual["counts"] > bare_count else ""
