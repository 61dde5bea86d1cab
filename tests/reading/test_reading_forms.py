"""One table, saved in many ways, always reads back the same."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core.data.reading import read_table
from linreg_core.data.reading.layout.shortcut import LARGE_BYTES

NUMBER_STYLES = {
    "plain": str,
    "exponent": "{:.8e}".format,
    "thousands commas": "{:,}".format,
    "dollars": "${:,.2f} ".format,
    "accounting": lambda value: f"({-value:,})" if value < 0 else f"{value:,}",
    "unit": "{} kg".format,
    "decimal comma": lambda value: str(value).replace(".", ","),
    "thousands points": lambda value: f"{value:,}".translate(str.maketrans(",.", ".,")),
    "euros": lambda value: f"{value:,} €".translate(str.maketrans(",.", "\xa0,")),
    "swiss": lambda value: f"{value:,}".replace(",", "'"),
}
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y/%m/%d 00:00"]
ABOVE = [
    [],
    [["Harvest report"]],
    [["Harvest, by farm, 2021"], []],
    [["# exported"], ["# by the farm office, on 2021-05-06"]],
    [["Report:", "Harvest"], ["Rows:", "12"], ["Created:", "2021-05-06"]],
    [["Site", "North"], ["Altitude", "120"], []],
]
BELOW = [[], [[], []], [["Source: the farm office"]], [[], ["Figures are provisional"], ["* estimated"]]]


def harvest(row_count=12, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "day": pd.date_range("2021-01-13", periods=row_count, freq="5D", unit="us"),
            "farm": pd.array(random.choice(["Åby", "San José", "Oak"], row_count), dtype="str"),
            "rain": random.integers(-80, 800, row_count) / 4 + 0.01,
            "plots": random.integers(1, 9, row_count).astype(float),
            "yield": random.integers(10**4, 10**8, row_count) / 100,
        }
    ).round({"rain": 2})


def as_text(rows, separator=",", line_end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(rows)
    return text.getvalue()


def as_workbook(sheets, engine="openpyxl"):
    file = io.BytesIO()
    if engine == "xlwt":
        book, date_style = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD")
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for position, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(position, column, cell, *[date_style] * isinstance(cell, pd.Timestamp))
        book.save(file)
    else:
        with pd.ExcelWriter(file, engine=engine) as writer:
            for name, rows in sheets.items():
                cells = pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)
                cells.to_excel(writer, sheet_name=name, header=False, index=False)
    return file.getvalue()


@st.composite
def saved_tables(draw):
    """A frame, and its rows as someone might have typed them."""
    frame = harvest(draw(st.sampled_from([5, 12, 60])), draw(st.integers(0, 50)))
    frame = frame[draw(st.permutations(list(frame)))[: draw(st.integers(2, 5))]]
    number, date = (
        NUMBER_STYLES[draw(st.sampled_from(list(NUMBER_STYLES)))],
        draw(st.sampled_from(DATE_STYLES)),
    )
    styles = {"day": lambda day: day.strftime(date), "farm": str, "plots": lambda plots: str(int(plots))}
    body = [
        [styles.get(name, number)(cell) for name, cell in row.items()] for row in frame.to_dict("records")
    ]
    if "rain" in frame and draw(st.booleans()):
        row = draw(st.integers(0, len(frame) - 1))
        body[row][list(frame).index("rain")] = draw(st.sampled_from(["", "NA", "-", "#DIV/0!", "broken"]))
        frame.loc[row, "rain"] = np.nan
    if "yield" in frame and frame.columns[0] in ("day", "farm") and draw(st.booleans()):
        sums = [number(round(float(frame[name].sum()), 2)) if name == "yield" else "" for name in frame]
        body.append(["Total", *sums[1:]])
    if draw(st.booleans()):
        body.insert(3, [])
    units = {"rain": "(mm)", "yield": "(kg)", "plots": "(count)", "day": "(date)"}
    header = [list(frame), *[[units.get(name, "") for name in frame]] * draw(st.booleans())]
    rows = draw(st.sampled_from(ABOVE)) + header + body + draw(st.sampled_from(BELOW))
    if draw(st.booleans()):  # as a spreadsheet saves it, with an empty column on each side
        rows = [["", *row, *[""] * (len(frame.columns) + 1 - len(row))] for row in rows]
    return frame, rows


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    saved_tables(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_every_form_of_text_gives_the_same_table(saved, separator, line_end, quoting, encoding):
    frame, rows = saved
    table = read_table(as_text(rows, separator, line_end, quoting).encode(encoding))
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)
    assert not table.questions


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(saved_tables())
def test_every_form_typed_into_a_workbook_gives_the_same_table(saved):
    frame, rows = saved
    pd.testing.assert_frame_equal(read_table(as_workbook({"Data": rows})).frame, frame, check_exact=True)


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlwt"])
def test_a_workbook_starts_on_the_first_sheet_with_a_table(engine):
    frame = harvest()
    rows = [[], [], *([None, *row] for row in [list(frame), *frame.to_numpy().tolist()])]
    sheets = {"Notes": [["About"], ["Made in", 2021]], "Data": rows, "More": [["a", "b"], [1, 2]]}
    data = as_workbook(sheets, engine)
    table = read_table(data, name="misnamed.csv")
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)
    assert (table.sheets, table.sheet) == (("Notes", "Data", "More"), "Data")
    assert table.source_rows.tolist() == list(range(4, 16))
    assert read_table(data, sheet="More").frame.to_dict("list") == {"a": [1], "b": [2]}


def test_a_stored_number_is_not_taken_for_one_with_a_thousands_point():
    rows = [["stored", "typed", "doubtful"], [1.234, "2,5", 1], [950, "3,75", 2], [2.125, "1.000,5", 3]]
    frame = read_table(as_workbook({"Data": rows})).frame
    assert frame["stored"].tolist() == [1.234, 950, 2.125]
    assert frame["typed"].tolist() == [2.5, 3.75, 1000.5]


def test_stored_numbers_do_not_settle_typed_ones():
    table = read_table(as_workbook({"Data": [["stored", "typed"], [1.5, "1,200"], [2.5, "3,400"]]}))
    assert list(table.questions) == ["typed"]


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("hole", ["NaN", ""])
def test_aligned_text_keeps_holes_and_names_of_two_words_in_their_columns(index, hole):
    frame = harvest()
    frame.loc[[0, 7], "rain"] = frame.loc[11, "yield"] = np.nan
    table = read_table(frame.to_string(index=index, na_rep=hole).encode())
    pd.testing.assert_frame_equal(table.frame.iloc[:, -5:], frame, check_exact=True)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=20))
def test_floats_round_trip_exactly(values):
    text = as_text([["n", "x"], *enumerate(values)])
    assert read_table(text.encode()).frame["x"].tolist() == values


def test_a_file_of_many_blocks_keeps_every_row_in_place():
    row_count = 120_000
    lines = [f"{n};{n % 97},25;{n % 28 + 1}/03/2021;a long label {n % 7}" for n in range(row_count)]
    lines[100_000] = "100000;broken;1/03/2021;x"
    table = read_table("\n".join(["Title", "", "n;x;day;label", *lines, "", "Source: us"]).encode())
    expected = np.arange(row_count) % 97 + 0.25
    expected[100_000] = np.nan
    np.testing.assert_array_equal(table.frame["x"], expected)
    np.testing.assert_array_equal(table.source_rows, table.frame["n"] + 4)
    assert (table.frame["day"].dt.month == 3).all()
    assert any("row 100004" in note and "broken" in note for note in table.notes)


def test_a_path_gives_a_frame_that_can_be_edited(tmp_path):
    path = tmp_path / "harvest.csv"
    harvest().to_csv(path, index=False)
    table = read_table(path)
    pd.testing.assert_frame_equal(table.frame, harvest(), check_exact=True)
    assert (table.notes, table.sheets, table.sheet, table.frame.attrs) == ([], (), None, {})
    table.frame.iloc[0] = table.frame.iloc[1]
    assert table.frame.duplicated().sum() == 1


@pytest.mark.parametrize(
    ("above", "within", "below"),
    [
        ("x,y,z\n", "", "\n\n"),
        ("", "", ""),
        ("Title\n\nx,y,z\n", "-999999,1,1\n-999999,1,1\n", ""),
        ("x,y,z\n", "\n", ""),
        ("x,y,z\n", "1,inf,1\n", ""),
        ("x,y,z\n", "1,,1\n", "Source: us"),
    ],
)
def test_the_shortcut_for_large_files_of_numbers_changes_nothing(above, within, below):
    rows = "".join(f"{n},{n / 7},{1 + n % 8 / 8}\n" for n in range(20_000))
    data = (above + rows + within + rows + below).encode()
    assert len(data) > LARGE_BYTES
    quick, usual = read_table(data), read_table(data, separator=",")
    pd.testing.assert_frame_equal(quick.frame, usual.frame, check_exact=True)
    np.testing.assert_array_equal(quick.source_rows, usual.source_rows)
    assert (quick.notes, quick.questions) == (usual.notes, usual.questions)
    quick.frame.iloc[0] = 0
    assert quick.frame.iloc[0, 2] == 0
