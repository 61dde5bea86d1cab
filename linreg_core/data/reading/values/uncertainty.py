"""Cells such as 5.2 ± 0.1, which hold two columns."""

import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contains, matches, spread_sample, trimmed
from linreg_core.data.reading.values.notation import ANY_NUMBER, EXPONENT, PLUS_MINUS
from linreg_core.data.reading.wording import quoted

PARTS = rf"^\(?(?P<value>.*?\d.*?) ?{PLUS_MINUS} ?(?P<error>[\d.,]*\d{EXPONENT})\)?(?P<unit>.*)$"


def with_uncertainties(cells: dict[str, Cells], notes: list[str]) -> dict[str, Cells]:
    """The columns, with the uncertainties of "y" in a new column "y ±" after it."""
    columns = {}
    for name, column in cells.items():
        columns[name] = column
        if _has_uncertainties(column):
            new_name = f"{name} ±"
            while new_name in cells or new_name in columns:
                new_name += "±"
            columns[name], columns[new_name] = _split(trimmed(column))
            notes.append(f"Moved the uncertainties in {quoted(name)} to the column {quoted(new_name)}.")
    return columns


def _has_uncertainties(cells: Cells) -> bool:
    if cells.type != pa.string():
        return False
    sample = trimmed(spread_sample(cells))
    marked = sample.filter(contains(sample, PLUS_MINUS))
    return len(marked) > 0 and 2 * matches(marked, ANY_NUMBER).sum() > len(marked)


def _split(cells: Cells) -> tuple[Cells, Cells]:
    parts = pc.extract_regex(cells, PARTS)
    value, error, unit = (pc.struct_field(parts, name) for name in ("value", "error", "unit"))
    # A unit at the end belongs to both numbers, except that "± 2%" may be a share of the value.
    is_shared = matches(value, r".*\d") & ~contains(unit, "%")
    value = pc.binary_join_element_wise(value, pc.if_else(is_shared, unit, ""), "")
    is_split = as_mask(parts.is_valid())
    return pc.if_else(is_split, value, cells), pc.binary_join_element_wise(error, unit, "").fill_null("")
