"""Recent work: nothing that a visitor brought or made is overwritten."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.experiment import history, kept
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import MAX_WORKS
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.desk import Desk
from linreg_core.experiment.links import to_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Points, Sample, Upload
from linreg_core.ui.state.workspace import Workspace

CELLS = b"x,y\n1,2\n2,5\n4,6\n"


def bring_file(space, name, content=CELLS, **overrides):
    space.bring(Selection.of(Upload.read(name, content, overrides), space.own_experiment.selection))
    return space.work


def open_lesson(space, key):
    space.borrow(LESSONS[key].steps[0].experiment, key)


def snapshot_of(works, draft=""):
    return kept.snapshot(works, draft, {}, kept.desk_snapshot(Desk()))


def restore(index):
    return kept.restore(index, lambda work: work.experiment)


def titles(space):
    return [work.title for work in space.history.works]


def test_each_piece_of_work_keeps_its_own_settings_through_lessons():
    space = Workspace()
    mine = bring_file(space, "mine.csv")
    space.change(optimizer="adam")
    open_lesson(space, "why-scale")
    space.open(space.history.on_shelf("file"))
    open_lesson(space, "momentum")
    assert space.history.own is mine and mine.experiment.settings == lr.Settings("adam")


def test_a_lessons_settings_stay_with_the_lessons_data():
    space = Workspace()
    space.change(epochs=30)
    open_lesson(space, "overfitting")
    mine = bring_file(space, "mine.csv")
    assert mine.experiment == Experiment(Selection(mine.source), lr.Settings(epochs=30)) and not mine.lesson


def test_browsing_samples_and_lessons_does_not_fill_the_list():
    space = Workspace()
    for name in ("nine", "engel", "co2"):
        space.vary(Selection.of(Sample(name)))
        if name == "nine":
            space.change(epochs=3)
    for key in LESSONS:
        open_lesson(space, key)
    assert titles(space)[1:] == ["Mauna Loa CO₂", "Nine points", "500 generated points"]


def test_the_list_is_bounded_lets_go_of_own_data_last_and_says_so(monkeypatch):
    space = Workspace()
    for number in range(MAX_WORKS):
        bring_file(space, f"{number}.csv")
    assert len(titles(space)) == MAX_WORKS and not space.dropped
    bring_file(space, "one more.csv")
    assert space.dropped == ["0.csv"]
    monkeypatch.setattr(history, "_MAX_BYTES", 2 * space.work.source.size)
    space.bring(Selection.of(Points((1, 2), (3, 5))))
    assert titles(space) == ["2 drawn points", "one more.csv", f"{MAX_WORKS - 1}.csv"]


def filled():
    space = Workspace()
    bring_file(space, "codes.csv", b"x;kind;y\n1;1;2,5\n2;2;5\n4;1;6\n", types={"kind": "text"})
    space.change(start=([2.0], 1.0))
    space.bring(Selection.of(Points((1, 2), (3, 5), private=True)))
    open_lesson(space, "anscombe")
    return space


def assert_is_whole(index, contents):
    (lesson, drawing, file, _), draft = restore(index).works, restore(index).draft
    expected = filled().history.works
    for work in expected:  # the opening race is a default, and has changed since the frozen example
        work.experiment = replace(work.experiment, race=drawing.experiment.race)
    assert (lesson.lesson, drawing.experiment, draft) == ("anscombe", expected[1].experiment, "a b")
    read = Upload.read(file.unread.name, kept.unpack(contents[file.unread.digest]), file.unread.overrides)
    assert read.frame().equals(expected[2].source.frame()) and file.title == "codes.csv"
    selection = replace(file.experiment.selection, source=expected[2].source)
    assert replace(file.experiment, selection=selection) == expected[2].experiment


def test_what_a_tab_keeps_opens_whole():
    snapshot = snapshot_of(filled().history.works, "a b")
    assert_is_whole(snapshot.index, snapshot.contents)


def test_what_a_version_1_tab_kept_still_opens():
    assert_is_whole(**json.loads((Path(__file__).parents[1] / "stored/tab-v1.json").read_text()))


def test_an_unread_upload_keeps_its_names_and_start_out_of_the_address():
    works = filled().history.works
    restored = restore(snapshot_of(works).index).works
    assert restored[2].experiment.selection.target == "y"
    assert to_query(restored[2].experiment, include_private=True) == to_query(works[2].experiment)


def test_the_newest_uploads_get_the_room_and_the_rest_are_named():
    space, draw = Workspace(), np.random.default_rng(0)
    old, new = (
        bring_file(space, name, lr.generate(60_000, seed=draw.integers(99)).to_csv().encode())
        for name in "ab"
    )
    snapshot = snapshot_of(space.history.works)
    assert snapshot.too_large == [old] and sum(map(len, snapshot.contents.values())) <= kept.MAX_CHARACTERS
    first, second, _ = restore(snapshot.index).works
    assert kept.unpack(snapshot.contents[first.unread.digest]) == new.source.content
    assert isinstance(second.source, Absent) and not second.unread.digest


@pytest.mark.parametrize("index", ["", "{}", '{"format": "Linreg Lab tab", "version": 2}'])
def test_damaged_storage_is_refused_by_name(index):
    with pytest.raises(lr.InputError, match="earlier work"):
        restore(index)


def test_drafts_and_answers_that_a_version_1_tab_kept_still_open():
    desk = restore(
        json.loads((Path(__file__).parents[1] / "stored/tab-v1-lessons.json").read_text())["index"]
    ).desk
    assert (desk.draft.title, desk.attempt.name, desk.attempt.at) == ("Rates <b>", "Student A", 2)
    assert (
        desk.attempt.progress[1].left.settings.learning_rate == 0.3
        and desk.attempt.progress[2].answer == "That"
    )
