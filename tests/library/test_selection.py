"""A model that was built on the page: its one-click changes, and how it is stored and shared."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.experiment.anonymous import recognised
from linreg_core.experiment.aside import Aside, Filter
from linreg_core.experiment.document import open_experiment, save_experiment, to_document
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.links import from_query, to_query
from linreg_core.experiment.outline import match
from linreg_core.experiment.reshaping import feature_shapes, with_product, with_shape
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Upload, numbered_frame

STORED = Path(__file__).parents[1] / "stored"
CONTENT = b"dose (mg),ward,pulse,spread,age\n" + b"".join(
    f"{n},{['Oak', 'Elm', 'Yew'][n % 3]},{60 + n * n % 17}.5,{1 + n % 4},{7001 + n}\n".encode()
    for n in range(1, 31)
)
UPLOAD = Upload.read("trial.csv", CONTENT, {})
NAMES = list(UPLOAD.table.frame)
BUILT = Selection(
    UPLOAD,
    "log(pulse)",
    ("log(`dose (mg)`)", "ward", "log(`dose (mg)`)*ward"),
    baselines=(("ward", "Yew"),),
    sigma="spread",
    aside=Aside((9,), (Filter("age", 7003.5, 7029), Filter("ward", levels=("Oak", "Yew"))), (2,)),
)


def fit(selection):
    return lr.least_squares(selection.dataset(numbered_frame(selection.source))).coefficients.to_dict()


def test_links_and_files_keep_the_whole_model():
    experiment = Experiment(BUILT, view=View(transformed=True, confidence=0.9))
    for opened in (from_query(to_query(experiment, True)), open_experiment(save_experiment(experiment))):
        assert replace(opened.selection, source=UPLOAD) == BUILT and opened.view == experiment.view
        assert fit(opened.selection) == fit(BUILT)


def test_the_frozen_examples_open_with_their_numbers():
    selection = open_experiment((STORED / "experiment-v1-terms.json").read_bytes()).selection
    model = lr.load_model(STORED / "model-v1-terms.json")
    assert fit(selection) == pytest.approx(model.coefficients.to_dict(), rel=1e-9)
    assert model.predict(UPLOAD.table.frame[:1])[0] == pytest.approx(4.119037174812473, rel=1e-12)
    assert model.basis.measured_target.name == "pulse"


def test_a_link_without_the_data_names_nothing_and_finds_the_model_again():
    bare = from_query(to_query(Experiment(BUILT)))
    stored = json.dumps(to_document(bare))
    assert not any(
        secret in stored for secret in ("dose", "ward", "pulse", "spread", "Yew", "Oak", "7003", "7029")
    )
    absent = bare.selection.source

    def opened(content):
        upload, columns, is_same = match(absent, lambda overrides: Upload.read("t.csv", content, overrides))
        return recognised(absent.outline.model, bare.selection, upload, columns, is_same)

    assert fit(opened(CONTENT)) == fit(BUILT)
    other = opened(CONTENT.replace(b"Elm", b"Ash"))
    assert (other.features, other.sigma, other.aside) == (BUILT.features, "spread", Aside())


def test_a_renamed_column_keeps_its_place_and_another_file_keeps_no_rows_aside():
    names = {"dose (mg)": "d", "ward": "w", "age": "years"}
    again = BUILT.read_again(Upload.read("trial.csv", CONTENT, {"names": names}))
    assert again.features == ("log(d)", "w", "log(d)*w") and [*fit(again).values()] == [*fit(BUILT).values()]
    assert Selection.of(Upload.read("other.csv", CONTENT, {}), BUILT).aside == Aside()


def test_the_pages_sigma_is_carried_through_the_targets_function():
    rows = BUILT.dataset(frame := numbered_frame(UPLOAD)).train
    np.testing.assert_allclose(rows.weights, (frame.pulse / frame.spread).iloc[rows.positions] ** 2)


def test_a_click_overrides_a_filter_and_a_second_click_undoes_the_first():
    frame, filtered = numbered_frame(UPLOAD), Aside().with_filter(Filter("dose (mg)", high=27))
    assert list(filtered.labels(frame)) == [29, 30, 31]
    clicked = filtered.with_row(30, False, frame).with_row(4, True, frame)
    assert list(clicked.labels(frame)) == [4, 29, 31]
    assert clicked.with_row(30, True, frame).with_row(4, False, frame) == filtered


def test_a_drawn_point_stays_aside_when_an_earlier_one_is_removed():
    drawn = replace(Selection.of(Points((1, 2, 3, 4), (1, 2, 9, 4))), aside=Aside((3,)))
    assert drawn.with_source(Points((2, 3, 4), (2, 9, 4))).aside == Aside((2,))


def test_a_shape_follows_its_column_into_products_and_back():
    plain = with_product(Selection(UPLOAD, "pulse", ("age", "age^2")), "age", "ward", NAMES)
    assert (
        plain.features == ("age", "age^2", "ward", "age*ward")
        and with_product(plain, "ward", "age", NAMES) == plain
    )
    logged = with_shape(plain, "age", "log", NAMES)
    assert logged.features == ("log(age)", "log(age)^2", "ward", "log(age)*ward")
    assert (
        feature_shapes(logged, NAMES)["age"] == "log"
        and with_shape(logged, "age", "As it is", NAMES) == plain
    )
    assert with_shape(plain, "pulse", "1/x", NAMES).target == "1/pulse"
    assert plain.with_target("age", NAMES).features == ("ward",)
