"""Other formats, encodings, workbooks' oddities, and the overrides and raw cells behind the page's panel."""

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from linreg_core.common import limits
from linreg_core.common.errors import InputError
from linreg_core.data.reading import raw_cells, read_table

CSV = b"x,y\n1,2.125\n3,4\n5,7\n"
XY = {"x": [1, 3, 5], "y": [2.125, 4, 7]}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), file := io.BytesIO(), **options)
    return file.getvalue()


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def saved(frame, method, **options):
    getattr(frame, method)(file := io.BytesIO(), **options)
    return file.getvalue()


RECORDS = pd.DataFrame(XY).to_dict("records")


@pytest.mark.parametrize(
    "data",
    [
        *(pd.DataFrame(XY).to_json(orient=orient).encode() for orient in ("records", "columns", "split")),
        pd.DataFrame(XY).to_json(orient="records", lines=True).encode(),
        json.dumps([{"page": 1}, RECORDS]).encode(),
        json.dumps({"units": {"x": "s"}, "hourly": XY}, indent=1).encode("utf-16"),
        json.dumps([["x", "y"], ["1", "2.125"], ["3", "4"], ["5", "7"]]).encode(),
        gzip.compress(json.dumps({"data": RECORDS}).encode()),
        zipped({"API.csv": CSV, "Metadata_API.csv": "a,b", "__MACOSX/._API.csv": "?", "README.txt": "Hi"}),
        zipped({"book.xlsx": workbook({"Data": [["x", "y"], *zip(*XY.values(), strict=True)]})}),
        *(saved(pd.DataFrame(XY), "to_stata", write_index=False, version=version) for version in (114, 118)),
    ],
    ids=lambda data: str(len(data)),
)
def test_each_format_gives_the_same_table(data):
    table = read_table(data)
    assert (table.frame.to_dict("list"), table.questions, table.header_row) == (XY, {}, 1)
    assert raw_cells(data, max_rows=3).cells[1].tolist() == ["x", "1", "3"]
    assert read_table(data, types={"x": "text"}).frame["x"].tolist() == ["1", "3", "5"]


def test_stored_types_are_kept():
    frame = pd.DataFrame(
        {
            "f": np.array([5.2, np.inf, np.nan], "float32"),
            "when": pd.date_range("2021-03-04 10:00", periods=3, tz="Europe/Oslo"),
            "took": pd.to_timedelta([83.5, 90_000, None], "s"),
            "kind": pd.Categorical(["a", "b", "a"]),
            "tags": [[1], [], [2]],
        }
    )
    table = read_table(saved(frame, "to_parquet"))
    assert table.frame.iloc[0].tolist() == [5.2, pd.Timestamp("2021-03-04 09:00"), pd.Timedelta("83.5s"), "a"]
    assert table.frame.count().tolist() == [1, 3, 2, 3] and "“tags”" in table.notes[0]


def test_stata_labels_replace_numbers_only_where_each_has_one():
    frame = pd.DataFrame({"sex": [0, 1, 0], "agree": [1, 2, 3]})
    labels = {"sex": {0: "male", 1: "female"}, "agree": {1: "not at all"}}
    read = read_table(saved(frame, "to_stata", write_index=False, value_labels=labels)).frame
    assert read.to_dict("list") == {"sex": ["male", "female", "male"], "agree": [1, 2, 3]}


def one_text_in_many_cells():
    return parquet({"t": pa.DictionaryArray.from_arrays(np.zeros(10**5, "int32"), ["x" * 10**4])})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: gzip.compress(bytes(limits.MAX_FILE_BYTES + 1), 1), "100 MB unpacked"),
        (lambda: zipped({"a.csv": bytes(limits.MAX_FILE_BYTES + 1)}), "100 MB unpacked"),
        (lambda: zipped({"a.csv": CSV, "b.csv": CSV}), "several tables: “a.csv” and “b.csv”"),
        (lambda: zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({"a.zip": zipped({"a.csv": CSV})}), "archive within an archive"),
        (lambda: zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "text document"),
        (lambda: gzip.compress(CSV)[:-9], "damaged"),
        (lambda: parquet({"x": np.zeros(limits.MAX_ROWS + 1)}), "2,000,000 rows"),
        (lambda: parquet({f"c{n}": [1] for n in range(1001)}), "1,000 columns"),
        (one_text_in_many_cells, "500 MB unpacked"),
        (lambda: parquet(XY)[:-20], "Parquet file is damaged"),
        (lambda: saved(pd.DataFrame(XY), "to_stata", version=118)[:300], "Stata file is damaged"),
        (lambda: json.dumps([{f"c{n}": 1} for n in range(1001)]).encode(), "1,000 columns"),
        (lambda: b'[{"x": 1},\n{"x": ', "JSON is damaged.*line 2"),
        (lambda: b"[" * 10**5, "nested too deeply"),
        (lambda: b'{"format": "Linreg Lab model"}', "Linreg Lab model file"),
        (lambda: b"$FL2@(#) IBM SPSS STATISTICS" + bytes(200), "an SPSS file"),
        (lambda: gzip.compress(b"X\n\0\0\0\3" + bytes(20)), "an R data file"),
        (lambda: saved(pd.DataFrame(XY), "to_feather"), "a Feather file"),
    ],
)
def test_a_refusal_names_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_table(make())


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("Höhe", "Température (°C)", "año", "Miete €", "Åby")),
        *(("Δt 気温 😀", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        ("気温", "cp932"),
        ("收盘价", "gb18030"),
        ("масса", "cp1251"),
    ],
)
def test_one_word_among_many_numbers_shows_the_encoding(word, encoding):
    rows = "".join(f"a,{n / 7}\n" for n in range(30_000))
    table = read_table(f"{word},y\n{rows}".encode(encoding))
    assert (table.read_names, table.encoding) == ((word, "y"), encoding)
    assert read_table(f"x,y\n{rows}{word},1".encode(encoding)).frame["x"].iloc[-1] == word


@pytest.mark.parametrize("row_count", [3, 100_000])
def test_giving_the_encoding_changes_nothing_else(row_count):
    data = ("\ufeffTitle\nΔt,y\n" + "".join(f"{n},{n / 7}\n" for n in range(row_count))).encode()
    detected, given = read_table(data), read_table(data, encoding="utf-8")
    pd.testing.assert_frame_equal(detected.frame, given.frame)
    assert (detected.notes, detected.skipped) == (given.notes, {1: "above the table"})


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_cells_merged_down_apply_to_each_row(engine):
    frame = pd.DataFrame({"dose": [10, 10, 20, 20], "pot": [1, 2, 1, 2], "y": [2, 3, 5, 7]})
    data = saved(frame.set_index(["dose", "pot"]), "to_excel", engine=engine, startcol=2, startrow=1)
    assert read_table(data).frame.to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize(
    "front",
    [
        {"Contents": [["Table", "Title", "Page"], *([n, "Rain", 2 * n] for n in range(1, 9))]},
        {"Sheet1": [["Sheet", "Rows"], ["Data", 3], ["Old", 40], ["Older", 50]]},
        {"Sheet1": [["Published", 2021], ["Version", 2], ["Tables", 4], ["Contact", "us"]]},
        {"Sheet1": [["No", "Title"], *([n, "Rain by month and by farm in 2021"] for n in range(1, 9))]},
    ],
)
def test_front_matter_is_passed_over(front):
    data = workbook(front | {"Data": [["x", "y"], *zip(*XY.values(), strict=True)], "Empty": []})
    assert read_table(data).sheet == "Data"
    assert raw_cells(data).cells.loc[1].tolist() == ["x", "y"]
    cells, sheets = raw_cells(data, sheet="Empty")
    assert cells.empty and sheets == (*front, "Data", "Empty")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Run 1,,Run 2,\nt,x,t,x", ["Run 1 t", "Run 1 x", "Run 2 t", "Run 2 x"]),
        ("Run 1,Run 1,Run 2,Run 2\nt,x,t,x", ["Run 1 t", "Run 1 x", "Run 2 t", "Run 2 x"]),
        ("ID,Age?,Rate,\n,Response,Food,Price", ["ID", "Age? Response", "Rate Food", "Rate Price"]),
    ],
)
def test_two_rows_of_header_are_joined(header, names):
    table = read_table(f"{header}\n1,2.5,3,4\n2,3.5,5,7\n3,1.5,2,2".encode())
    assert (list(table.frame), len(table.frame), table.skipped) == (names, 3, {})


def test_a_survey_tools_extra_header_rows_are_skipped():
    text = "ResponseId,Q1,Q2\nResponse ID,Your age?,Your height?\n{id},{QID1},{QID2}\n"
    text += "R_a,20,170\nR_b,31,165\nR_c,25,181"
    table = read_table(text.encode())
    assert (table.frame["Q1"].tolist(), list(table.skipped)) == ([20, 31, 25], [2, 3])


def test_a_serial_monitors_time_is_a_column():
    frame = read_table(b"12:34:50.789 -> 1,2.5\n12:34:51.789 -> 3,4.5\n").frame
    assert frame.iloc[0].tolist() == [pd.Timedelta("12:34:50.789"), 1, 2.5]


def test_late_remarks_beside_aligned_text_get_a_column():
    rows = [f"  {1000 + n}   {n % 9}.5{'#  Provisional' * (n > 495)}" for n in range(500)]
    table = read_table(
        "\n".join(["Readings with a # are from the new sensor.", "  yyyy   sun", *rows]).encode()
    )
    assert (table.read_names[:2], table.frame.count().tolist()) == (("yyyy", "sun"), [500, 500, 4])


@pytest.mark.parametrize(
    "text",
    [
        "Body weight\n70,5\n65,25\n80,1",
        "Annual salary\n52 300\n61 250\n48 900",
        "Date\nMarch 3, 2021\nMarch 4, 2021\nMarch 5, 2021",
        "Start time\n9:00 AM\n9:30 AM\n1:00 PM",
        "Full name\nAnn Lee\nBob Ray\nCy Young",
        "Home town\nOslo, Norway\nLima, Peru\nPune, India",
        "Your height\n170 cm\n1,8 m\nabout 160 cm\n165\n5 ft 4",
    ],
)
def test_one_column_is_not_split(text):
    name, *rows = text.splitlines()
    frame = read_table(text.encode()).frame
    assert (list(frame), len(frame)) == ([name], len(rows))


def test_each_skipped_row_can_be_kept():
    data = b"Title\nfirm,y\nA,10\n# pause\nB,20\nC,40\nTotal,70\n\nSource: us"
    table = read_table(data)
    assert table.skipped == {
        1: "above the table",
        4: "a comment",
        7: "a total or average",
        9: "below the table",
    }
    for row in table.skipped:
        kept = read_table(data, keep_rows=[row])
        assert row in kept.source_rows and row not in kept.skipped and {3, 5, 6} < {*kept.source_rows}
    with pytest.raises(InputError, match="rows to keep include rows 2 and 8"):
        read_table(data, keep_rows=[2, 8])
    assert len(read_table(b"# remark\n" * 1000 + CSV).skipped) == 100


def test_renaming_keeps_the_other_overrides_on_the_names_as_read():
    table = read_table(CSV, names={"x": "y", "y": "x"}, types={"x": "text"})
    assert (table.frame["y"].tolist(), table.read_names) == (["1", "3", "5"], ("x", "y"))
    with pytest.raises(InputError, match="2 columns would be named “y”"):
        read_table(CSV, names={"x": "y"})


@pytest.mark.parametrize(
    "save", [lambda rows: "\n".join(map(";".join, rows)).encode(), lambda rows: workbook({"S": rows})]
)
def test_swapping_reads_rows_longer_than_the_limit_on_columns(save):
    data = save([["t", *map(str, range(1500))], ["x", *map(str, range(1, 3000, 2))]])
    with pytest.raises(InputError, match="1,000 columns"):
        read_table(data)
    frame = read_table(data, transpose=True).frame
    assert len(frame) == 1500 and (frame["x"] == 2 * frame["t"] + 1).all()
    assert raw_cells(data).cells.shape == (2, 1000)
    assert raw_cells(data, transpose=True, max_rows=2).cells.to_numpy().tolist() == [["t", "x"], ["0", "1"]]


@pytest.mark.parametrize(
    ("make", "options", "second_row"),
    [
        (lambda: b"a,b\n1,2\n1,200,3\n4,5", {}, ["1", "2", ""]),
        (lambda: b'a,b\n1,2\n2,"x\n' + b"3,y\n" * 10**5, {}, ["1", "2"]),
        (lambda: b"a,b\n" + b"1,2\n" * 27_000_000, {}, ["1", "2"]),
        (lambda: b"a,b\n\xe9,2", {"encoding": "utf-8"}, ["�", "2"]),
        (lambda: b"a b c\n1 2 3\n4 5\n7 8 9\n10 11 12", {}, ["1", "2", "3"]),
    ],
)
def test_a_refused_file_still_shows_its_cells(make, options, second_row):
    with pytest.raises(InputError):
        read_table(data := make(), **options)
    assert raw_cells(data, **options).cells.loc[2].tolist() == second_row
