"""Corrections to a reading, and how they and times pass through links and experiment files."""

import gzip
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from linreg_core.common.errors import InputError
from linreg_core.common.stored import is_ours
from linreg_core.common.words import short_names
from linreg_core.data.column import with_times_as_text
from linreg_core.data.reading import READINGS
from linreg_core.experiment.corrections import (
    Refused,
    can_be_corrected,
    choices,
    corrected,
    read_what_applies,
    typed_code,
)
from linreg_core.experiment.document import open_experiment, save_experiment
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import to_query
from linreg_core.experiment.outline import in_outline, match
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Upload, as_points

TIMES = b"start,lap,speed\n9:00:00,1:20.5,3\n9:30:00,1:22.25,4\n11:15:10,,5\n12:00:00,1:19,9\n"


def reader(content):
    return partial(Upload.read, "file.csv", content)


def test_each_choice_is_listed_and_taking_them_all_back_leaves_only_those_for_the_file():
    overrides = corrected({}, "decimal", ",")
    for column in "abcde":
        overrides = corrected(overrides, "decimal", ".", column)
    overrides = corrected(corrected(overrides, "missing", [], "a"), "missing", [-999.0, "absent"], "b")
    assert [choice.text for choice in choices(overrides)] == [
        "“a”, “b”, “c” and 2 more: the decimal mark is a point.",
        "“a”: every value is real.",
        "“b”: -999 or absent means missing.",
    ]
    while choices(overrides):
        overrides = choices(overrides)[-1].without
    assert overrides == {"decimal": ","}


def test_every_reading_is_said_in_a_sentence():
    for reading in (each for group in READINGS for each in group):
        assert choices({"readings": {"a": [reading]}})[0].text.count(" ") >= 3, reading


def test_another_header_row_keeps_what_was_said_of_the_columns_that_remain():
    read = reader(b"a,b\na,c\n1,2\n2,4\n3,7\n")
    upload = read_what_applies(read, {"header_row": 2, "types": {"a": "text", "b": "text"}})
    assert upload.overrides == {"header_row": 2, "types": {"a": "text"}}
    with pytest.raises(InputError, match="would be named"):
        read_what_applies(read, {"header_row": 2, "names": {"a": "c"}})


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_refused_file_is_offered_for_correction_unless_its_format_is_not_read(pack):
    def refused(content):
        return Refused("file", pack(content), {}, pasted=False, cause="")

    assert can_be_corrected(refused(b'a,b\n1,"2\n' * 1000))
    assert not can_be_corrected(refused(b"%PDF-1.7\n\x00\x01"))


def test_another_sheet_forgets_rows_and_columns():
    overrides = {"header_row": 3, "keep_rows": [9], "types": {"a": "text"}}
    assert corrected(overrides, "sheet", "Run 2") == {"sheet": "Run 2"}


def test_a_typed_code_finds_each_spelling_of_its_number_but_an_id_only_itself():
    content = b"a;b\n007;-999,00\n7;2,5\nx;-999\n"
    frame = reader(content)(
        {"missing": [typed_code("-999"), typed_code("007")], "types": {"a": "text"}}
    ).frame()
    assert frame.isna().to_numpy().tolist() == [[True, True], [False, False], [False, True]]


def test_a_renamed_column_stays_chosen_even_when_two_trade_names():
    read = reader(b"a,b,c\n1,2,5\n2,4,3\n3,7,4\n")
    again = Selection(read({}), "a", ("b",)).read_again(read({"names": {"a": "b", "b": "mass"}}))
    assert (again.target, again.features) == ("b", ("mass",))


def test_a_link_repeats_a_corrected_reading_without_its_names():
    read = reader(b"when,12:30,13:10,14:55\nheight,3,5,9\n")
    overrides = {"transpose": True, "readings": {"when": ["m:ss"]}, "names": {"height": "secret"}}
    selection = Selection(read(overrides), "secret", ("when",))
    absent = in_outline(selection)
    assert "secret" not in repr(absent) and to_query(Experiment(selection))
    upload, columns, is_same = match(absent, read)
    assert is_same and columns == ["height", "when"]
    assert upload.frame()["when"].dt.total_seconds().tolist() == [750, 790, 895]


def test_times_come_back_from_an_experiment_file():
    upload = reader(TIMES)({})
    content = save_experiment(Experiment(Selection(upload, "lap", ("start",))))
    pd.testing.assert_frame_equal(open_experiment(content).selection.source.frame(), upload.frame())
    assert is_ours(content) and not is_ours(b'[{"format": "A4", "width": 210}]')


def test_the_stored_experiment_with_times_opens_with_its_seconds():
    stored = Path(__file__).parents[1] / "stored/experiment-v1-times.json"
    frame = open_experiment(stored.read_bytes()).selection.source.frame()
    assert frame.start.dt.total_seconds().tolist() == [32_400, 34_200, 40_510, 43_200]
    assert frame.lap.dt.total_seconds().fillna(-1).tolist() == [80.5, 82.25, -1, 79]


def test_times_can_be_edited_as_points_and_saved():
    selection = Selection(reader(TIMES)({}), "speed", ("start",))
    points = as_points(selection.source, selection.dataset(selection.source.frame()))
    table = with_times_as_text(points.frame())
    assert table.start.tolist() == ["9:00:00", "9:30:00", "11:15:10", "12:00:00"]
    table.loc[0, "start"] = "8:45"
    edited = points.with_table(table, private=True)
    assert edited.x[0] == 8.75 * 3600
    saved = save_experiment(Experiment(replace(selection, source=edited)))
    assert open_experiment(saved).selection.source == edited
    with pytest.raises(InputError, match="must hold times"):
        points.with_table(table.assign(start="noon"), private=True)


@pytest.mark.parametrize("space", [" ", ""])
def test_short_names_all_differ_and_leave_short_ones_alone(space):
    rng, words = random.Random(0), ["how", "much", "do", "you", "enjoy", "maths", "[art]", "(hours)"]
    for _ in range(200):
        start = rng.choices(words, k=rng.randint(0, 20))
        names = {space.join(start + rng.choices(words, k=rng.randint(1, 12))) for _ in range(6)}
        short = short_names(list(names))
        assert len(set(short.values())) == len(names)
        assert all(short[name] == name for name in names if len(name) <= 40)


def test_a_long_name_keeps_its_unit():
    name = "Mean daily maximum temperature at the airport weather station (°C)"
    assert short_names([name, "year"])[name] == "Mean daily maximum temperature at … (°C)"
