import base64
import hashlib
import json
import zlib
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.data.samples import SAMPLES
from linreg_core.experiment import links
from linreg_core.experiment.document import omissions, open_experiment, save_experiment
from linreg_core.experiment.experiment import Experiment, Racer, View
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Points, Upload, as_points, numbered_frame

STORED = Path(__file__).parents[1] / "stored"
SECRET = (
    b"title\nsalary,age,team,joined\n51234.5,30,red,2020-01-31\n61000,41,,2019-05-14\n,35,blue,\n"
    b"72000,55,blue,2001-12-25\n"
)
ELABORATE = Experiment(
    Selection(
        Recipe(70, -2.0, 1.0, 0.3, 5, 2.0, 2, 0.5, 0.05, 0.1, 0.2), "y", ("x2", "x1"), Preparation(2, 0.25, 9)
    ),
    lr.Settings("adam", 0.03, 40, 8, "standardize", True, 0.01, 0.02, "random", 11, 0.8, 0.7, 0.99, 0.5),
    (Racer("nesterov", 0.01, 4, "none"),),
    View(True, "squares", True, 2, 1, ("epochs",)),
)


def train(experiment):
    selection = experiment.selection
    return lr.train(selection.dataset(numbered_frame(selection.source)), experiment.settings)


def with_upload(content=SECRET):
    upload = Upload.read("payroll.csv", content, {})
    return Experiment(Selection(upload, "salary", ("age",)), lr.Settings(start=([123.0], 456.0), epochs=77))


def inside(query):
    return (
        zlib.decompressobj(zdict=links.DICTIONARY)
        .decompress(base64.urlsafe_b64decode(query["e"] + "=="))
        .decode()
    )


@pytest.mark.parametrize(
    "experiment",
    [
        ELABORATE,
        Experiment(Selection.of(Points((1.5, 2, 9), (3, 4, 0.1))), lr.Settings(start=([1.0], 2.0, [5.0]))),
        *(lesson.steps[0].experiment for lesson in LESSONS.values()),
    ],
)
def test_links_and_files_reproduce_the_experiment(experiment):
    assert links.from_query(links.to_query(experiment)) == experiment
    nothing_hidden = replace(experiment, view=replace(experiment.view, hidden=()))
    assert open_experiment(save_experiment(experiment)) == nothing_hidden


def test_a_link_states_even_the_default_settings():
    """A later setting may be left out, but only at the frozen value that its absence stands for."""
    frozen = {each.name: each.metadata["absent"] for each in fields(lr.Settings) if "absent" in each.metadata}
    assert frozen | json.loads(inside(links.to_query(Experiment())))["settings"] == vars(lr.Settings())


def test_version_1_links_still_give_the_same_runs():
    """Pins the generated data, the split, the start and the order of batches too."""
    for stored in json.loads((STORED / "links-v1.json").read_text()):
        run = train(links.from_query(stored["query"]))
        assert [run.loss[0], run.loss[1], run.loss[-1]] == pytest.approx(stored["losses"], rel=1e-9)
    assert links.from_query(json.loads((STORED / "links-v1.json").read_text())[0]["query"]) == ELABORATE


def test_a_version_1_file_still_opens_whole():
    experiment = open_experiment((STORED / "experiment-v1.json").read_bytes())
    pd.testing.assert_frame_equal(experiment.selection.source.frame(), with_upload().selection.source.frame())
    assert experiment.settings == with_upload().settings


def test_released_samples_never_change():
    for name, digest in json.loads((STORED / "samples-v1.json").read_text()).items():
        assert name in SAMPLES
        assert (
            hashlib.sha256(lr.load_sample(name).to_csv(lineterminator="\n").encode()).hexdigest()[:16]
            == digest
        )


def test_an_upload_stays_out_of_links_even_after_editing():
    uploaded = with_upload()
    edited = Experiment(Selection.of(as_points(uploaded.selection.source, train(uploaded).data)))
    for experiment in (uploaded, edited):
        query = links.to_query(experiment)
        assert not [
            word for word in ("payroll", "salary", '"age"', "51234", "123.0") if word in inside(query)
        ]
        assert isinstance(links.from_query(query).selection.source, Absent)
        with pytest.raises(lr.InputError, match="links leave out"):
            train(links.from_query(query))


def test_a_file_says_which_unsettled_column_it_leaves_out_and_never_lacks_a_chosen_one():
    experiment = with_upload(b"age\tsalary\tbonus\n30\t5\t1,200\n41\t7\t2,400\n55\t8\t3,100\n")
    [said] = omissions(experiment)
    assert '"bonus"' in said and open_experiment(
        save_experiment(experiment)
    ).selection.source.table.notes == [said]
    with pytest.raises(lr.InputError, match="two ways"):
        save_experiment(replace(experiment, selection=replace(experiment.selection, features=("bonus",))))


def test_on_request_a_small_upload_travels_without_its_unused_columns():
    query = links.to_query(with_upload(), include_private=True)
    np.testing.assert_array_equal(train(links.from_query(query)).loss, train(with_upload()).loss)
    assert "team" not in inside(query)
    large = with_upload(lr.generate(2_000).set_axis(["age", "salary"], axis=1).to_csv(index=False).encode())
    assert isinstance(links.from_query(links.to_query(large, include_private=True)).selection.source, Absent)


def test_the_opening_points_still_fit_in_a_link_once_edited():
    assert links.fits_in_link(Experiment(Selection.of(as_points(Recipe(), train(Experiment()).data))))


def test_every_truncation_and_edit_of_a_link_is_refused():
    text = links.to_query(ELABORATE)["e"]
    edits = [text[:at] + ("A" if letter != "A" else "B") + text[at + 1 :] for at, letter in enumerate(text)]
    for damaged in [*(text[:at] for at in range(len(text))), text + "x", text + " é", *edits]:
        try:
            assert links.from_query({"v": "1", "e": damaged}) == ELABORATE and len(damaged) == len(text)
        except lr.InputError as error:
            assert "cut short or has been edited" in str(error)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"v": "2", "e": "x"}, "newer"),
        ({"v": "1"}, "cut short"),
        ({"v": "1", "e": "A" * 6_001}, "6,000 characters"),
    ],
)
def test_bad_links_name_their_cause(query, cause):
    with pytest.raises(lr.InputError, match=cause):
        links.from_query(query)


@pytest.mark.parametrize(
    "experiment",
    [ELABORATE, with_upload(), replace(ELABORATE, selection=Selection.of(Points((1, 2), (3, 5))))],
)
def test_any_edit_to_a_file_opens_or_is_refused(experiment):
    def mutations(node):
        for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
            for value in [None, -1, 1e308, "x", [], [[]], {}, True, *mutations(node[key])]:
                changed = node.copy()
                changed[key] = value
                yield changed

    outcomes = set()
    for document in mutations(json.loads(save_experiment(experiment))):
        try:
            opened = open_experiment(json.dumps(document).encode())
            links.to_query(opened)
            train(opened)
            outcomes.add("opened")
        except lr.InputError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}
