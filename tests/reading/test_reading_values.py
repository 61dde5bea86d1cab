"""Numbers, dates and missing values, and the questions asked when the file does not settle them."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from linreg_core.common.errors import InputError
from linreg_core.data.reading import merge_overrides, read_table, require_settled

nan = np.nan


def read_column(cells, separator=";", name="v", **overrides):
    lines = [f"n{separator}{name}", *(f'{row}{separator}"{cell}"' for row, cell in enumerate(cells))]
    return read_table("\n".join(lines).encode(), **overrides)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "1,200"], [0.435, 1.2]),
        (["1,200", "1,200,000"], [1200, 1_200_000]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["1.200", "3,5"], [1200, 3.5]),
        (["12,34,567", "1 234", "1'234.5"], [1_234_567, 1234, 1234.5]),
        (["-.18", "3504.", "+2", "−3", "1E3", "１２"], [-0.18, 3504, 2, -3, 1000, 12]),
        (["$1,200", "-$4", "($2)", "$-1", "3"], [1200, -4, -2, -1, 3]),
        (["1.200,50 €", "3 €"], [1200.5, 3]),
        (["12%", "7.1 %", "0.5"], [0.12, 0.071, 0.5]),
        (["2 kg", "3kg", "4 kg", "5"], [2, 3, 4, 5]),
        (["1", "NA", "n/a", "?", "-", "***", "#DIV/0!", "#N/A", "null", "None", "inf"], [1, *[nan] * 10]),
    ],
)
def test_numbers_in_their_usual_spellings(cells, expected):
    table = read_column(cells)
    np.testing.assert_array_equal(table.frame["v"], expected)
    assert not table.questions


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["03/04/2021", "13/04/2021"], "2021-04-03"),
        (["3/4/21 1:05 PM", "3/14/21 12:05 AM"], "2021-03-04 13:05"),
        (["01.01.2021", "02.02.2021"], "2021-01-01"),
        (["2021-03-04T10:00:00+02:00", "2021-03-05T10:00:00Z"], "2021-03-04 08:00"),
        (["Thu, 4th March 2021", "5. März 2021"], "2021-03-04"),
        (["Jul 31, 2017", "Sept 1, 2017"], "2017-07-31"),
        (["2021-03", "2021-04"], "2021-03-01"),
        (["2021 Q2", "2021 Q3"], "2021-04-01"),
        (["20210304", "20210305"], "2021-03-04"),
        (["44197", "44198"], "2021-01-01"),
    ],
)
def test_dates_in_their_usual_spellings(cells, first):
    dates = read_column(cells, name="Date").frame["Date"]
    assert dates[0] == pd.Timestamp(first)
    assert dates.notna().all()


def test_a_stray_word_is_missing_and_its_row_is_named():
    table = read_table(b"x,day\n1,2021-02-27\nbroken,2021-02-28\n3,lost\n4,2021-03-01")
    assert table.frame.isna().to_numpy().nonzero()[0].tolist() == [1, 2]
    assert "row 3" in table.notes[0] and "broken" in table.notes[0] and "row 4" in table.notes[1]


def test_text_keeps_its_words():
    cells = [" None", "NA", "e\u0301", "é", "Oslo", "OSLO"]
    table = read_column(cells)
    assert table.frame["v"].fillna("").tolist() == ["None", "", "é", "é", "Oslo", "Oslo"]
    assert "“Oslo” and “OSLO”" in table.notes[-1]
    assert read_column(cells, readings=["match case"]).frame["v"].tolist()[-2:] == ["Oslo", "OSLO"]


def test_the_decimal_override_decides_only_cells_that_could_have_either_mark():
    assert read_column(["1.5", "1.234", "2,5"], decimal=",").frame["v"].tolist() == [1.5, 1234, 2.5]


def test_types_override_what_the_cells_suggest():
    assert read_column(["01", "2"], types={"v": "text"}).frame["v"].tolist() == ["01", "2"]
    assert read_column(["a", "b", "2"], types={"v": "number"}).frame["v"].count() == 1
    assert read_column(["44197"], types={"v": "date"}).frame["v"][0] == pd.Timestamp("2021-01-01")


def test_other_columns_settle_a_doubtful_one():
    table = read_table(b"a;b;c;d\n1,200;0,5;03/04/2021;13/04/2021\n2,500;1;05/06/2021;01/01/2021")
    assert table.frame.loc[0, ["a", "c"]].tolist() == [1.2, pd.Timestamp("2021-04-03")]
    assert not table.questions


DOUBTFUL = [
    (["1,200", "950"], ["1200", "1.2"], [1200, 1.2]),
    (["1.200", "2.345"], ["1200", "1.2"], [1200, 1.2]),
    (
        ["03/04/2021", "05/06/2021"],
        ["3 April 2021", "4 March 2021"],
        pd.to_datetime(["20210403", "20210304"]),
    ),
    (["-200", "3", "-200", "5", "8"], ["missing", "real"], [nan, -200]),
    (["-999", "-3", "4", "5"], ["missing", "real"], [nan, -999]),
    (["999", "31", "45", "999", "-99", "-99", "62"], ["missing", "real"], [nan, 999]),
]


@pytest.mark.parametrize(("cells", "readings", "values"), DOUBTFUL)
def test_a_doubtful_column_blocks_only_itself_until_it_is_answered(cells, readings, values):
    table = read_column(cells)
    question = table.questions["v"]
    require_settled(table.frame, ["n"])
    with pytest.raises(InputError) as refusal:
        require_settled(table.frame[::-1].copy(), ["n", "v"])
    assert all(part in question.text for part in ["“v”", cells[0], *readings])
    assert question.text in str(refusal.value)
    for answer, value in zip(question.answers, values, strict=True):
        assert f"{next(iter(answer.overrides))}=" in str(refusal.value)
        settled = read_column(cells, **json.loads(json.dumps(answer.overrides)))
        assert not settled.questions
        np.testing.assert_equal(settled.frame["v"][0], value)


@pytest.mark.parametrize(
    "cells",
    [
        [1.234, 2.345, 3],
        [0, 1, 1, 0],
        [-1, 1, 1, -1],
        [0, 0, 0, 0, 5000, 5001, 5002, 5003, 5004],
        [-100, 0, 100, -100, 0, 100],
        [199, 299, 499, 999, 999],
        [0.01, 0.1, 1, 10, 100, 1000] * 2,
        [1, 2, 3, 4, 9999],
        [0.99, 1.99, 2.99, 9.99, 9.99],
        [97, 98, 99, 99, 95],
    ],
)
def test_ordinary_columns_raise_no_question(cells):
    table = read_column(cells, separator=",")
    assert table.frame["v"].tolist() == cells
    assert not table.questions


def test_a_code_repeated_in_one_column_is_doubted_once_in_another():
    assert list(read_table(b"a,b\n-200,1\n-200,2\n3,-200\n4,3\n6,5").questions) == ["a", "b"]


def test_answers_add_up_and_settle_one_column_each():
    data = b"a;b;c\n1,200;3,400;-999\n2,500;5,600;-200\n3;4;-999\n4;5;7\n5;6;8"
    overrides = {"missing": [-200]}
    for left in (["a", "b", "c"], ["b", "c"], ["c"]):
        questions = read_table(data, **overrides).questions
        assert list(questions) == left
        overrides = merge_overrides(overrides, questions[left[0]].answers[left[0] != "a"].overrides)
    frame = read_table(data, **overrides).frame
    np.testing.assert_array_equal(frame[:2], [[1200, 3.4, -999], [2500, 5.6, nan]])


def test_a_frame_is_settled_once_its_doubtful_values_are_gone():
    frame = read_table(b'a,b\n"1,200",-999\n950,3\n800,-999\n700,5').frame
    assert pa.Table.from_pandas(frame).to_pandas().attrs == json.loads(json.dumps(frame.attrs)) != {}
    require_settled(frame[frame["b"] > 0], ["a", "b"])
    require_settled(frame.assign(a=frame["a"].str.replace(",", "").astype(float)), ["a", "absent"])
    require_settled(pd.DataFrame({"a": ["1,200"], "b": [-999]}), ["a", "b"])
    with pytest.raises(InputError, match="-999"):
        require_settled(frame[1:], ["a", "b"])
