"""A link without its data fits the same model to the same file, and knows another file when it sees one."""

import io
import re

import openpyxl
import pytest

import linreg_core as lr
from linreg_core.experiment import links
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.outline import match
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Upload
from tests.library.test_sharing import inside

ROWS = [
    ("dose", "ward", "pulse", "cost"),
    *((f"{n}", f"{n % 3 + 701}", f"{n * n + 60}", f"{n},{n}17") for n in range(1, 9)),
]
CHOICES = {"types": {"ward": "text"}, "decimal": {"cost": ","}}
COLUMNS = ["pulse", "ward", "cost"]


def text(rows=ROWS, order=(0, 1, 2, 3)):
    return "".join("\t".join(row[at] for at in order) + "\n" for row in rows).encode()


def through_a_link(made_with, overrides, columns, added):
    upload = Upload.read("trial.csv", made_with, overrides)
    query = links.to_query(Experiment(Selection(upload, columns[0], tuple(columns[1:]))))
    assert not re.search("trial|dose|ward|pulse|cost|South|-999", inside(query))
    found = match(links.from_query(query).selection.source, lambda chosen: Upload.read("new", added, chosen))
    if found.is_same:
        assert found.upload.frame()[found.columns].equals(upload.frame()[columns])
    return found


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 0, 1)])
def test_the_reading_and_columns_come_back_in_any_order(order):
    found = through_a_link(text(), CHOICES, COLUMNS, text(order=order))
    assert found.is_same and found.columns == COLUMNS


def test_the_sheet_comes_back():
    book = openpyxl.Workbook()
    for name, slope in (("North", 2), ("South", 5)):
        sheet = book.create_sheet(name)
        for row in [["dose", "pulse"], *([x, slope * x] for x in (3, 5, 9, 10))]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    found = through_a_link(content.getvalue(), {"sheet": "South"}, ["pulse", "dose"], content.getvalue())
    assert found.is_same and found.upload.table.sheet == "South"


@pytest.mark.parametrize("codes", [[-999], []])
def test_the_answer_on_missing_codes_comes_back_without_the_codes(codes):
    content = text([*ROWS, ("9", "701", "-999", "1,5"), ("10", "702", "-999", "2,5")])
    found = through_a_link(content, {"missing": {"pulse": codes}}, ["pulse", "dose"], content)
    assert found.is_same and "pulse" not in found.upload.table.questions


@pytest.mark.parametrize(
    ("added", "columns"),
    [
        (text([*ROWS[:-1], ("8", "703", "125", "8,817")], (3, 2, 0, 1)), COLUMNS),
        (text([("a", "b", "c", "d"), *ROWS[1:]]), ["c", "b", "d"]),
        (text(order=(0, 2)), []),
    ],
    ids=["one value", "the names", "the columns"],
)
def test_a_file_that_differs_is_known_to(added, columns):
    found = through_a_link(text(), CHOICES, COLUMNS, added)
    assert not found.is_same and found.columns == columns


def test_a_link_of_the_first_release_finds_its_columns_but_cannot_vouch_for_the_file():
    found = match(Absent((2, 0), 4), lambda chosen: Upload.read("new", text(), chosen))
    assert found.columns == ["pulse", "dose"] and not found.is_same


def test_a_link_says_that_it_left_out_a_start_set_by_hand():
    upload = Upload.read("trial.csv", text(), {})
    for start, is_left_out in (("zeros", False), (([1.0], 2.0), True)):
        experiment = Experiment(Selection(upload, "pulse", ("dose",)), lr.Settings(start=start))
        assert links.from_query(links.to_query(experiment)).selection.source.start_left_out == is_left_out
