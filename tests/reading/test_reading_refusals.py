"""Limits, files that are not tables and bad overrides are refused by name."""

import bz2
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from linreg_core.common import limits
from linreg_core.common.errors import InputError
from linreg_core.data.reading import read_table


def workbook(*far_cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["x", "y"], [1, 2], [3, 4]):
        book.active.append(row)
    for cell in far_cells:
        book.active[cell] = 1
    book.save(file)
    return file.getvalue()


def zipped(name, megabytes):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as member,
    ):
        for _ in range(megabytes):
            member.write(bytes(2**20))
    return file.getvalue()


def ods_with_a_row_repeated_a_million_times_by_a_thousand_columns():
    file, repacked = io.BytesIO(), io.BytesIO()
    pd.DataFrame({"x": [1]}).to_excel(file, engine="odf", index=False)
    row = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
        b'office:value="1" table:number-columns-repeated="1000"/></table:table-row></table:table>'
    )
    with zipfile.ZipFile(file) as whole, zipfile.ZipFile(repacked, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name).replace(b"</table:table>", row))
    return repacked.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b" \n,,\n", "empty"),
        (lambda: b"x,y\n", "no rows of data"),
        (lambda: b"%PDF-1.7\n1 0 obj", "a PDF"),
        (lambda: b"<!DOCTYPE html><table>", "web page"),
        (lambda: b'{"x": 1, "y": 2}', "JSON holds no table"),
        (lambda: bz2.compress(b"x,y\n1,2"), "bzip2"),
        (lambda: bytes(range(256)), "not a workbook, nor text"),
        (lambda: zipped("word/document.xml", 1), "not a workbook"),
        (lambda: workbook()[:-200], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (lambda: bytes(limits.MAX_FILE_BYTES + 1), "100 MB"),
        (lambda: zipped("xl/worksheets/sheet1.xml", 501), "500 MB unpacked"),
        (lambda: b"x\n" + b"1\n" * (limits.MAX_ROWS + 1), "2,000,000 rows"),
        (lambda: b"1\n" * (3 * limits.MAX_ROWS), "2,000,000 rows"),
        (lambda: (b"1," * limits.MAX_COLUMNS + b"1\n") * 3, "1,000 columns"),
        (lambda: workbook("XFD1"), "1,000 columns"),
        (lambda: workbook("XFD1048576"), "far from the table"),
        (ods_with_a_row_repeated_a_million_times_by_a_thousand_columns, "too many cells"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_by_name(make, cause):
    with pytest.raises(InputError, match=rf"upload\.csv.*{cause}"):
        read_table(make(), name="upload.csv")


def test_a_table_at_the_row_limit_is_read():
    assert len(read_table(b"x\n" + b"1\n" * limits.MAX_ROWS).frame) == limits.MAX_ROWS


def test_a_source_that_is_no_file_is_refused(tmp_path):
    for source, cause in [
        (tmp_path / "absent.csv", "no such file"),
        (tmp_path, "no such file"),
        (7, "not from int"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_table(source)


def test_an_unknown_sheet_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"no sheet 'Data'.*“Sheet”"):
        read_table(workbook(), sheet="Data")


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"sheet": "Data"}, "no sheets"),
        ({"separator": ";;"}, "separator must be"),
        ({"decimal": {"x": ";"}}, "decimal must be"),
        ({"header_row": -1}, "header_row must be"),
        ({"header_row": 9}, "past the end"),
        ({"encoding": "nonsense"}, "encoding 'nonsense'"),
        ({"day_first": "yes"}, "day_first must be"),
        ({"missing": -200}, "missing must be a list"),
        ({"types": {"x": "float"}}, "types must be"),
        ({"readings": ["h:mm", "m:ss"]}, "readings must be"),
        ({"names": "z"}, "names must be a dict"),
        ({"keep_rows": [0]}, "keep_rows must be"),
        ({"transpose": 1}, "transpose must be"),
        ({"types": {"z": "text"}}, "'z', which is not in the table"),
        ({"types": {"y": "number"}}, "“y” cannot be read as numbers"),
    ],
)
def test_a_bad_override_is_refused(overrides, cause):
    with pytest.raises(InputError, match=cause):
        read_table(b"x,y\n1,a\n2,b", **overrides)


def test_a_workbook_is_stopped_where_the_system_has_no_limit_of_its_own(monkeypatch):
    content = workbook("CV50000")  # within Linux's limit, so only the watch can stop it
    monkeypatch.setattr("linreg_core.data.reading.files.workbook.MEMORY_BYTES", 60 * 2**20)
    with pytest.raises(InputError, match="far from the table"):
        read_table(content, name="upload.xlsx")
    monkeypatch.undo()
    assert len(read_table(content, name="upload.xlsx").frame)
