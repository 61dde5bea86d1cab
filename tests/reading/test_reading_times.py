"""Times in a model: seconds inside, and times wherever a person reads or types them."""

import datetime
import json

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.analysis.prediction import predict_table, with_dates
from linreg_core.analysis.readings import readings
from linreg_core.data.column import as_numbers, kind_of
from linreg_core.data.reading.values.times import as_times
from linreg_core.formats.shared.files import metadata

LAPS = lr.read_table(b"lap,time\n1,1:20.5\n2,1:22.0\n3,1:23.5\n4,1:25.0").frame
COOLING = lr.read_table(b"time,temp\n9:00,80\n9:05,77\n9:10,74\n9:15,71").frame


def fit(frame, target, feature):
    return lr.least_squares(lr.Dataset(frame, target, [feature]))


def test_a_time_target_is_predicted_in_seconds_and_written_as_a_time():
    model = lr.load_model(lr.export(fit(LAPS, "time", "lap"), "json"))
    target, new = model.basis.target, pd.DataFrame({"lap": [5, np.nan]})
    assert target.kind == "time" and "seconds" in model.basis.notes[0]
    np.testing.assert_allclose(model.predict(new), [86.5, np.nan])
    assert with_dates(predict_table(model, new), target)["prediction"].fillna("").tolist() == ["1:26.5", ""]
    assert readings(model, [0, 1])[1] == "One unit more of lap goes with time being 1.5 seconds more."
    assert "a time is seconds" in json.loads(metadata(model))["encoding"]


@pytest.mark.parametrize(
    "typed", ["9:20", "09:20:00", "9:20 am", datetime.time(9, 20), pd.Timedelta("9h20min"), 33_600]
)
def test_a_time_feature_is_typed_in_any_usual_way(typed):
    assert fit(COOLING, "temp", "time").predict(pd.DataFrame({"time": [typed]})) == pytest.approx([68])


def test_a_short_time_is_read_like_the_training_rows():
    model = fit(LAPS, "lap", "time")
    assert model.predict(pd.DataFrame({"time": ["1:23.5", "1:28"]})) == pytest.approx([3, 6])
    assert model.predict(lr.read_table(b"time,n\n1:28,1\n1:22,2").frame) == pytest.approx([6, 2])
    with pytest.raises(lr.InputError, match=r"must hold times.*soon"):
        model.predict(pd.DataFrame({"time": ["soon"]}))
    with pytest.raises(lr.InputError, match="must hold numbers: it holds times"):
        fit(LAPS, "time", "lap").predict(pd.DataFrame({"lap": LAPS["time"]}))


def test_seconds_and_times_are_inverses():
    seconds = np.array([-1.5, 0, 83.123456, 1e6, np.nan])
    times = pd.Series(as_times(seconds))
    np.testing.assert_array_equal(as_numbers(times, kind_of(times)), seconds)
    assert fit(COOLING, "temp", "time").basis.columns[0].times(seconds[[0, 3, 4]]) == [
        "-0:00:01.5",
        "277:46:40",
        None,
    ]


@pytest.mark.parametrize(
    ("frame", "target", "feature", "cell", "result"),
    [(LAPS, "time", "lap", 5, 86.5 / 86_400), (COOLING, "temp", "time", 33_600 / 86_400, 68)],
)
def test_the_formula_counts_times_in_days_as_a_sheet_does(frame, target, feature, cell, result):
    formula = lr.export(fit(frame, target, feature), "formula").decode()
    total = formula.removeprefix("=IF(COUNT(A2)=1,").removesuffix(",NA())")
    assert eval(total, {"A2": cell}) == pytest.approx(result)
