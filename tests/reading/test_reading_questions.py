"""Measurements never become categories or vanish unasked, and every answer is an override."""

import json

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.data.reading import merge_overrides, read_table, require_settled

nan = np.nan


def read_column(cells, name="v", **overrides):
    lines = [f"n;{name}", *(f'{row};"{cell}"' for row, cell in enumerate(cells))]
    return read_table("\n".join(lines).encode(), **overrides)


def values_of(column):
    if column.dtype.kind == "m":
        return column.dt.total_seconds().tolist()
    return column.astype("str").fillna("").tolist() if column.dtype.kind in "MO" else column.tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["200K", "1.4M", "2B", "950"], [2e5, 1.4e6, 2e9, 950]),
        (["950", "1.1K", "870"], [950, 1100, 870]),
        (["$1.2M", "$3M"], [1.2e6, 3e6]),
        (["1,2 Mio. €", "1,1 Mrd. €"], [1.2e6, 1.1e9]),
        (["300 K", "310 K"], [300, 310]),
        (["5 m", "7 m"], [5, 7]),
        (["8.4", "11.2*", "9.1†", "7[2]", "12¹", "3 (p)"], [8.4, 11.2, 9.1, 7, 12, 3]),
        (["310", "335 b", "330 ep", "4 d", ": c", "[x]"], [310, 335, 330, 4, nan, nan]),
        (["32.500 €", "9.000 €"], [32_500, 9000]),
        (["−2.4", "1e−3"], [-2.4, 0.001]),
        (["1:23.5", "58.25", "1:02.0"], [83.5, 58.25, 62]),
        (["9:30 AM", "12:05 am", "1 pm", "4:00 PM"], [34_200, 300, 46_800, 57_600]),
        (["09:00", "09:07", "10:31"], [32_400, 32_820, 37_860]),
        (["25:10", "34:00"], [1510, 2040]),
        (["18.00.00", "19.30.00"], [64_800, 70_200]),
        (["1h 20min", "45 min", "9h30", "1 day, 2:00:00"], [4800, 2700, 34_200, 93_600]),
        (["lundi 1er février 2021", "5 października 2021"], ["2021-02-01", "2021-10-05"]),
        (["3 de março de 2021", "1 января 2021 г."], ["2021-03-03", "2021-01-01"]),
        (["20 Dec", "27 Dec", "3 Jan", "10 Jan"], ["2001-12-20", "2001-12-27", "2002-01-03", "2002-01-10"]),
        (["5 Mar", "12 Mar"], ["2001-03-05", "2001-03-12"]),
        (["Feb 21", "Mrz 21"], ["2021-02-01", "2021-03-01"]),
        (["Mar 5", "Mar 12"], ["2001-03-05", "2001-03-12"]),
        (["Dec-99", "Jan-00"], ["1999-12-01", "2000-01-01"]),
        (["Yes", "yes.", "ＹＥＳ", "no", "No", "no"], ["Yes", "Yes", "Yes", "No", "No", "No"]),
        (["YES", "NO", "NA", "NO"], ["YES", "NO", "", "NO"]),
    ],
)
def test_cells_that_are_read_without_help(cells, expected):
    table = read_column(cells)
    np.testing.assert_equal(values_of(table.frame["v"]), expected)
    assert not table.questions


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        (["2 kg", "3 kg", "5 lb"], [[2, 3, nan], [2, 3, 5], ["2 kg", "3 kg", "5 lb"]]),
        (["12", "15", "18%"], [[12, 15, nan], [12, 15, 18], ["12", "15", "18%"]]),
        (["12", "15", "10³"], [[12, 15, nan], [12, 15, 10], ["12", "15", "10³"]]),
        (["3", "4", "five"], [[3, 4, nan], ["3", "4", "five"]]),
        (["2021-02-27", "2021-02-30", "2021-03-01"], [["2021-02-27", "", "2021-03-01"], None]),
        (["Room 7", "Room 9", "Room 7"], [[7, 9, 7], None]),
        (["Set 1", "Set 2", "Set 1"], [[1, 2, 1], None]),
        (["Set 70", "Set 80"], [["1970-09-01", "1980-09-01"], [70, 80], None]),
        (["Ann", "Bob", "Cy"], [None]),
        (["1", "ill", "ill", "ill", "2"], [[1, nan, nan, nan, 2], None]),
        (["310", "320", "300 K"], [[310, 320, 3e5], [310, 320, 300]]),
        (["1.659 €", "1.729 €"], [[1659, 1729], [1.659, 1.729]]),
        (["1:23", "2:41"], [[4980, 9660], [83, 161], None]),
        (["23:50:00", "0:10:00"], [[85_800, 87_000], [85_800, 600]]),
        (["Mar-05", "Mar-12"], [["2001-03-05", "2001-03-12"], ["2005-03-01", "2012-03-01"]]),
        (["14/03/66", "30/01/78"], [["1966-03-14", "1978-01-30"], ["2066-03-14", "1978-01-30"]]),
        (["2021-04-01", "1/13/2021"], [["2021-04-01", "2021-01-13"], ["2021-01-04", "2021-01-13"]]),
        (["AA", "Aa", "AA", "aa", "aa"], [None, ["AA"] * 5]),
        (["EU", "NA", "EU", "NA"], [None, ["EU", "", "EU", ""]]),
    ],
)
def test_a_doubt_blocks_its_column_and_each_answer_settles_it(cells, answers):
    """None stands for the cells as they were typed."""
    renamed = {"names": {"v": "w"}}
    table = read_column(cells, **renamed)
    require_settled(table.frame, ["n"])
    with pytest.raises(lr.InputError, match="“w”"):
        lr.Dataset(table.frame, "n", ["w"])
    for answer, expected in zip(table.questions["w"].answers, answers, strict=True):
        settled = read_column(cells, **json.loads(json.dumps(merge_overrides(renamed, answer.overrides))))
        assert not settled.questions
        np.testing.assert_equal(values_of(settled.frame["w"]), expected or cells)


@pytest.mark.parametrize(("name", "seconds"), [("lap time", 83), ("bedtime", 4980), ("time (hh:mm)", 4980)])
def test_a_name_settles_hours_or_minutes(name, seconds):
    assert values_of(read_column(["1:23", "2:41"], name).frame[name])[0] == seconds


def test_a_date_order_that_does_not_fit_every_cell_is_questioned():
    assert "14/03/2021" in read_column(["03/15/2021", "14/03/2021"], day_first=False).questions["v"].text


def test_readings_add_up_and_replace_their_opposites():
    old = {"readings": {"v": ["h:mm", "same day"]}}
    assert merge_overrides(old, {"readings": {"v": ["m:ss"]}}) == {"readings": {"v": ["m:ss", "same day"]}}
    assert old == {"readings": {"v": ["h:mm", "same day"]}}


def test_a_frame_from_elsewhere_is_not_questioned():
    frame = pd.DataFrame({"v": ["1:23", "2:41", "3:07"], "y": [1.0, 2, 4]})
    assert len(lr.Dataset(frame, "y", ["v"]).basis.terms) == 2


def test_a_model_knows_the_categories_of_a_prediction_file_in_any_spelling():
    frame = read_table(b"kind,y\nOak,1\nElm,2\nAsh,4\nOak,1\nElm,2\nAsh,4").frame
    model = lr.least_squares(lr.Dataset(frame, "y", ["kind"]))
    table = read_table(b"kind,n\nOAK,1\nelm.,2\nAsh,3")
    assert "kind" in table.questions
    np.testing.assert_allclose(model.predict(table.frame), [1, 2, 4])


def test_an_uncertainty_becomes_a_column():
    table = read_column(["(5.2 ± 0.1) cm", "6.1+/-0.2 cm", "7.4 cm"], names={"v ±": "error"})
    np.testing.assert_equal(table.frame[["v", "error"]].to_numpy(), [[5.2, 0.1], [6.1, 0.2], [7.4, nan]])
    assert table.read_names == ("n", "v", "v ±")
