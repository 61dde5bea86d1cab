"""Files as their owners saved them give the fits computed after reading each with options chosen for it."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg_core.common.errors import InputError
from linreg_core.data.reading import read_table, require_settled

REFERENCE = os.environ.get("LINREG_REFERENCE_DATA")
FOLDER = Path(REFERENCE or "", "real")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8")) if REFERENCE else {}
pytestmark = pytest.mark.skipif(not REFERENCE, reason="LINREG_REFERENCE_DATA is not set")


def as_numbers(column):
    return (column - pd.Timestamp(0)) / pd.Timedelta(days=1) if column.dtype.kind == "M" else column


@pytest.mark.parametrize("file", EXPECTED)
def test_the_fit_is_the_expected_one(file):
    expected = EXPECTED[file]
    frame = read_table(FOLDER / file, **expected.get("options", {})).frame
    assert frame.shape == (expected["rows"], expected["columns"])
    used = [expected["target"], *expected["features"]]
    used = [frame.columns[column] if isinstance(column, int) else column for column in used]
    require_settled(frame, used)
    values = frame[used].dropna().apply(as_numbers).to_numpy()
    assert len(values) == expected["rows_used"]
    means = values.mean(axis=0)
    centred = values - means
    coefficients = np.linalg.lstsq(centred[:, 1:], centred[:, 0])[0]
    np.testing.assert_allclose(coefficients, expected["coefficients"], rtol=1e-6)
    assert means[0] - means[1:] @ coefficients == pytest.approx(expected["intercept"], rel=1e-6)


def test_a_missing_code_is_not_guessed():
    table = read_table(FOLDER / "AirQualityUCI.csv")
    assert list(table.questions) == list(table.frame.select_dtypes(float))
    with pytest.raises(InputError, match="-200"):
        require_settled(table.frame, ["C6H6(GT)"])
