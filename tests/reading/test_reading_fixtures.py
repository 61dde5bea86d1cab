"""Each small file in forms/ gives the fit, the question or the first choice that expected.json states."""

import json
from pathlib import Path

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.data.overview import suggest_columns
from linreg_core.data.reading import merge_overrides, raw_cells

FOLDER = Path(__file__).with_name("forms")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def fits(table, expected):
    data = lr.Dataset(table.frame, expected["target"], expected["features"])
    model = lr.least_squares(data)
    return (
        len(data.train) == expected["rows"]
        and len(model.coefficients) == len(expected["coefficients"])
        and np.allclose(model.coefficients, expected["coefficients"], rtol=1e-6, atol=0)
        and np.isclose(model.intercept, expected.get("intercept", model.intercept), rtol=1e-6)
    )


@pytest.mark.parametrize("file", EXPECTED)
def test_the_file_is_read_as_expected(file):
    expected, options = EXPECTED[file], EXPECTED[file].get("options", {})
    table = lr.read_table(FOLDER / file, **options)
    if expected["must"] == "one column":
        assert table.frame.shape == (4, 1)
        return
    if expected["must"] == "suggest":
        assert suggest_columns(table.frame) == (expected["target"], *expected["features"])
    asked = [
        table.questions[name]
        for name in (expected["target"], *expected["features"])
        if name in table.questions
    ]
    if not asked:
        assert expected["must"] != "ask" and fits(table, expected)
        return
    assert "ask" in expected["must"]
    with pytest.raises(lr.InputError, match="Read the file again"):
        fits(table, expected)
    answered = [
        lr.read_table(FOLDER / file, **merge_overrides(options, a.overrides)) for a in asked[0].answers
    ]
    assert not any(each.questions for each in answered)
    if file != "heights.csv":  # no answer converts feet and metres: the file has to be corrected
        assert any(fits(each, expected) for each in answered)


@pytest.mark.parametrize("file", EXPECTED)
def test_raw_cells_are_numbered_like_the_table(file):
    options = EXPECTED[file].get("options", {})
    table, (cells, sheets) = lr.read_table(FOLDER / file, **options), raw_cells(FOLDER / file, **options)
    assert cells.loc[table.header_row, 1] == table.read_names[0]
    assert (cells.index[-1], sheets) == (table.source_rows[-1], table.sheets)
