"""Whatever the bytes, the reader returns a well-formed table or raises InputError."""

import io
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core.common.errors import InputError
from linreg_core.data.reading import READINGS, merge_overrides, raw_cells, read_table

CELLS = [
    *[
        "",
        " ",
        "1",
        "2",
        "0",
        "-999",
        "2.5",
        "1,200",
        "1.200",
        "0,5",
        "1e400",
        "1 000",
        "5%",
        "$3",
        "(4)",
        "１",
    ],
    *[
        "2020",
        "2021",
        "03/04/2021",
        "31/02/2021",
        "13/01/21",
        "2021-03-04",
        "0000-01-01",
        "Jan 2020",
        "20210304",
    ],
    *[
        "x",
        "y",
        "date",
        "Total",
        "Mean",
        "NA",
        "inf",
        "#",
        "# c",
        "#N/A",
        '"',
        '"a b"',
        "é",
        "\0",
        "kg",
        "---",
    ],
    *["1:23", "23:59:00", "0:01:00", "5K", "2M", "3 p", "4*", "5 ± 1", "Mar-05", "5-Mar", "AA", "aa", "1 h"],
]
tables = st.builds(
    lambda rows, separator, end: end.join(map(separator.join, rows)).encode(),
    st.integers(1, 4).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from(CELLS), min_size=width - 1, max_size=width), max_size=9
        )
    ),
    st.sampled_from([",", ";", "\t", " ", "   ", "|", ", "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
OVERRIDES = {
    "separator": st.sampled_from([",", " ", "\t", "x", "\\", "]"]),
    "header_row": st.sampled_from([0, 1, 2, 5, 10**30]),
    "decimal": st.sampled_from(".,"),
    "day_first": st.booleans(),
    "encoding": st.sampled_from(["utf-16", "latin-1", "hex", "nonsense"]),
    "missing": st.sampled_from([[], [1, "x"], [-999]]),
    "types": st.sampled_from(["number", "date", "time", "text"]),
    "transpose": st.booleans(),
    "keep_rows": st.sampled_from([[1], [2, 3], [10**30]]),
    "readings": st.sampled_from(READINGS).flatmap(st.sampled_from).map(lambda reading: [reading]),
}
overrides = st.lists(st.sampled_from(list(OVERRIDES)), max_size=2).flatmap(
    lambda keys: st.fixed_dictionaries({key: OVERRIDES[key] for key in keys})
)


def check_reading(data, **given):
    with suppress(InputError):
        raw_cells(data, **{key: given[key] for key in ("separator", "encoding", "transpose") if key in given})
    try:
        table = read_table(data, **given)
    except InputError as error:
        assert str(error)
        return
    frame = table.frame
    assert len(frame) == len(table.source_rows) > 0 and (np.diff(table.source_rows) > 0).all()
    assert isinstance(frame.index, pd.RangeIndex) and frame.columns.is_unique and all(frame.columns)
    assert {str(kind) for kind in frame.dtypes} <= {"float64", "datetime64[us]", "timedelta64[us]", "str"}
    assert not np.isinf(frame.select_dtypes(float).to_numpy(float)).any()
    for name, question in table.questions.items():
        for answer in question.answers:
            assert (
                read_table(data, **merge_overrides(given, answer.overrides)).questions.get(name) != question
            )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(tables, overrides)
def test_jumbled_cells(data, given):
    check_reading(data, **given)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.binary(max_size=60) | st.text(max_size=60).map(str.encode))
def test_arbitrary_bytes(data):
    check_reading(data)


def damaged(data, random):
    damage = np.frombuffer(data, np.uint8).copy()
    damage[random.integers(4, len(data), 3)] = random.integers(48, 122, 3)
    return damage.tobytes()


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_damaged_zipped_workbooks(engine):
    random, file = np.random.default_rng(0), io.BytesIO()
    pd.DataFrame(random.normal(size=(9, 3))).to_excel(file, engine=engine)
    with zipfile.ZipFile(file) as whole:
        for _ in range(5):
            check_reading(damaged(file.getvalue(), random))
            with zipfile.ZipFile(repacked := io.BytesIO(), "w") as archive:
                for name in whole.namelist():
                    is_sheet = name.endswith(("sheet1.xml", "content.xml"))
                    archive.writestr(
                        name, damaged(whole.read(name), random) if is_sheet else whole.read(name)
                    )
            check_reading(repacked.getvalue())


@pytest.mark.parametrize("method", ["to_parquet", "to_stata", "to_json"])
def test_damaged_records(method):
    random, file = np.random.default_rng(0), io.BytesIO()
    getattr(pd.DataFrame({"x": random.normal(size=9), "kind": list("abcabcabc")}), method)(file)
    for _ in range(30):
        check_reading(damaged(file.getvalue(), random))


def test_damaged_xls_workbooks():
    random, file, book = np.random.default_rng(0), io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for (row, column), value in np.ndenumerate(random.normal(size=(200, 3))):
        sheet.write(row, column, value)
    book.save(file)
    for _ in range(10):
        check_reading(damaged(file.getvalue(), random))
