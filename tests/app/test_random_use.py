"""Seeded random use: no exception, and what is on screen belongs to the data and settings shown."""

import random

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.common.declared import declarations
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.data.samples import SAMPLES
from linreg_core.experiment.aside import Aside, Filter
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.links import from_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Upload, is_private, numbered_frame
from linreg_core.experiment.studies import Study
from linreg_core.formats import FORMATS
from linreg_core.ui.charts import player
from linreg_core.ui.server.navigation import ICONS
from linreg_core.ui.server.paths import PAGES

MESSY = b"id;when;kind;x;flat;y\n" + b"".join(
    f"{n};2020-01-{n:02};{'ab'[n % 2]};{n * 37 % 11},5;7;{'' if n == 4 else n * n}\n".encode()
    for n in range(1, 20)
)


def faults(app):
    return [(fault.value, *fault.stack_trace[-2:]) for fault in app.exception]


def assert_studies_show(app):
    asked = [("compare", {"question": name}) for name in ("kept", "degree", "penalty")]
    for page, change in [*asked, ("resample", {"samples": "shuffle"})]:
        app.session_state.Workspace.change_study(compared="models", folds="5", times=10, **change)
        app.switch_page(str(PAGES / f"{page}.py")).run()
        assert faults(app) == [], change


def act(app, choose):
    """Do one thing that a visitor could do now."""
    app.session_state.Screen.shows_settings = True
    for panel in ("generator", "reading.data", "race_editor"):
        app.session_state[panel] = True
    app.session_state.tools = choose.choice(["Transform", "Terms", "Weights", "Rows"])
    widgets = [
        *app.selectbox,
        *app.select_slider,
        *app.toggle,
        *app.number_input,
        *app.multiselect,
        *app.radio,
    ]
    widgets += [*[*app.segmented_control] * 4, *(button for button in app.button if not button.disabled)]
    if not widgets or choose.random() < 0.2:
        return app.switch_page(str(PAGES / f"{choose.choice([*ICONS, 'train', 'data'])}.py"))
    widget = choose.choice(widgets)
    space = app.session_state.Workspace
    match widget.type:
        case "button":
            return widget.click()
        case "toggle":
            return widget.set_value(not widget.value)
        case "number_input":
            return widget.set_value(type(widget.value)(choose.choice([1, 2, 7])))
        case "multiselect":
            return widget.set_value(
                choose.sample(widget.options, choose.randint(0, min(3, len(widget.options))))
            )
    owners = {owner.__name__: owner for owner in (lr.Settings, Recipe, Preparation, Study, View)} | {
        "racer": lr.Settings
    }
    owner, *_, name = [*widget.key.split("."), ""][: max(2, widget.key.count(".") + 1)]
    if owner in owners:
        declared = declarations(owners[owner])[name]
        values = list(declared.choices or (declared.kind(stop) for stop in declared.stops if stop <= 2_000))
        values = [
            each for each in values if not declared.choices or widget.format_func(each) in widget.options
        ]
    elif widget.key in ("subject", "shape", "partner", "sigma", "weights", "filtered", "across", "up"):
        values = widget.options
    elif widget.key == "format":
        values = [name for name, each in FORMATS.items() if each.label in widget.options]
    else:
        values = CHOICES.get(widget.key, lambda *_: [widget.value])(space)
    return widget.set_value(choose.choice(values))


CHOICES = {
    "source": lambda space: [
        "generate",
        "sample",
        "draw",
        "paste",
        *["file"] * bool(space.history.on_shelf("file")),
    ],
    "sample": lambda _: list(SAMPLES),
    "target": lambda space: list(space.experiment.selection.source.frame()),
    "override.data.header_row": lambda _: ["", 0, 2, 50],
    "override.data.separator": lambda _: ["", ",", ";"],
}


@pytest.mark.parametrize("seed", range(12))
def test_random_use(open_app, monkeypatch, seed):
    shown, show_run = [], player.show_run
    monkeypatch.setattr(player, "show_run", lambda watch: shown.append(watch.runs[0]) or show_run(watch))
    sources = [Recipe(), Upload.read("messy.csv", MESSY, {}), Points((1, 2, 4), (1, 3, 2))]
    app, choose, checked = open_app(), random.Random(seed), 0
    app.session_state.Workspace.bring(Selection.of(sources[seed % 3]))
    app.run()
    for _ in range(70):
        shown.clear()
        act(app, choose).run()
        assert faults(app) == []
        experiment = app.session_state.Workspace.experiment
        selection = experiment.selection
        if not is_private(selection.source):
            assert (
                from_query({key: np.ravel(value)[0] for key, value in app.query_params.items()}) == experiment
            )
        if shown:
            assert app.select_slider("Settings.learning_rate").value == experiment.settings.learning_rate
            expected = lr.train(selection.dataset(numbered_frame(selection.source)), experiment.settings)
            np.testing.assert_array_equal(shown[-1].loss, expected.loss[: len(shown[-1].loss)])
            checked += 1
    assert checked


@pytest.mark.parametrize(
    "changes",
    [
        {"target": "log(y)", "features": ("when", "when*kind"), "sigma": "x"},
        {"target": "1/y", "features": ("1/(x - 5)",), "weights": "id", "aside": Aside((2, 3))},
        {
            "target": "sqrt(y)",
            "features": ("sin(x)", "kind"),
            "aside": Aside((), (Filter("kind", levels=("a",)),)),
        },
        {"target": "y/x", "features": ("x*id", "flat*x"), "aside": Aside((), (Filter("when", 18_265),))},
        {"target": "y^2", "features": ("kind",), "sigma": "x - 0.5", "aside": Aside((12,))},
        {
            "target": "when",
            "features": ("log(y)", "kind"),
            "preparation": Preparation(3, 0.3),
            "aside": Aside((5, 6)),
        },
        {"target": "exp(y)", "features": ("x",)},
        {"features": ("x",), "aside": Aside((), (Filter("x", 99),))},
        {"features": ("log(", "gone"), "aside": Aside((), (Filter("lost", 1), Filter("kind", 1)))},
    ],
)
@pytest.mark.parametrize("transformed", [False, True])
def test_any_model_shows_on_every_page(open_app, changes, transformed):
    selection = Selection(Upload.read("messy.csv", MESSY, {}), **changes)
    app = open_app(Experiment(selection, view=View(transformed=transformed)))
    app.session_state.direction = "x from a measured y" if transformed else "y from x"
    for page, tool in [
        *((page, "Transform") for page in ICONS),
        ("data", "Terms"),
        ("data", "Weights"),
        ("data", "Rows"),
    ]:
        app.session_state.tools = tool
        app.switch_page(str(PAGES / f"{page}.py")).run()
        assert faults(app) == [], page
    assert_studies_show(app)


@pytest.mark.parametrize(
    ("frame", "degree", "settings"),
    [
        (pd.DataFrame({"x": [1.0, 2], "y": [1.0, 3]}), 5, lr.Settings()),
        (pd.DataFrame({"x": [1.0, 1, 1], "y": [1.0, 3, 4]}), 1, lr.Settings(l1=1)),
        (pd.DataFrame({"x": ["a", "a", "a"], "y": [1.0, 3, 4]}), 1, lr.Settings()),
        (pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 6]}), 1, lr.Settings(start=([2], 0), scaling="none")),
        (pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, -4, 2]}), 1, lr.Settings(start="zeros", intercept=False)),
        (lr.generate(20) * [1e9, 1], 10, lr.Settings(scaling="none")),
        (lr.generate(20) * [1e9, 1], 10, lr.Settings(scaling="none", start="zeros", l1=1)),
        (lr.generate(20) * [1e90, 1e90], 10, lr.Settings(learning_rate=10)),
        (lr.generate(20) * [1e-90, 1e-90], 10, lr.Settings()),
        (lr.generate(20) + 1e9, 3, lr.Settings(intercept=False)),
        (lr.generate(20), 1, lr.Settings(loss="absolute", intercept=False, batch_size=3)),
        (lr.generate(20) * [1e9, 1], 10, lr.Settings(loss="huber", scaling="none", l1=1)),
        (pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 6]}), 1, lr.Settings(loss="quantile", start=([2], 0))),
        (pd.DataFrame({"x": [1.0, 2, 4], "y": pd.to_datetime(["2020", "2021", "2022"])}), 1, lr.Settings()),
    ],
)
def test_degenerate_data_shows_on_every_page(open_app, frame, degree, settings):
    upload = Upload.read("odd.csv", frame.to_csv(index=False).encode(), {"decimal": "."})
    app = open_app(
        Experiment(Selection(upload, "y", ("x",), Preparation(degree)), settings, view=View(this_step=True))
    )
    for page in ICONS:
        app.switch_page(str(PAGES / f"{page}.py")).run()
        assert faults(app) == [], page
    assert_studies_show(app)
