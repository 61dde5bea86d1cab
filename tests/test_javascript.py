"""Checks that the browser's code and Python agree. The browser code's own unit tests are in js/."""

import base64
import json
import math
import random
import shutil
import subprocess
import sys

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import linreg_core as lr
from linreg_core.common.words import number_text
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.data.reading.values.times import time_text
from linreg_core.experiment.experiment import Experiment, Racer, View
from linreg_core.experiment.lessons.collection import Collection
from linreg_core.experiment.links import to_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Sample
from linreg_core.experiment.studies import Study
from linreg_core.ui.server.app import SHELL
from linreg_core.ui.server.paths import PAGES, STATIC
from tests.support.pages import settled
from tests.support.server import ROOT

TESTS = ROOT / "tests"
DECLARATIONS = STATIC / "bridge/payloads.d.ts"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and (TESTS / "node_modules/typescript").is_dir()),
    reason="needs Node, and `npm install` in tests/",
)

CO2 = Selection(Sample("co2"), "CO₂ (ppm)", ("date",), Preparation(6, 0.2))
SPECIES = Selection(Sample("penguins"), "body_mass_g", ("species", "bill_length_mm"))

# Between them, these must fill every optional key in payloads.d.ts.
VISITS = [
    ("train", Experiment()),
    ("train", Experiment(CO2, lr.Settings("adam", l2=0.1), view=View(this_step=True))),
    ("train", Experiment(SPECIES, view=View(hidden=("landscape",)))),
    ("train", Experiment(settings=lr.Settings(intercept=False, learning_rate=5))),
    ("train", Experiment(Selection(target="log(y)", features=("x", "x^2"), sigma="y/10"))),
    ("train", Experiment(Selection(weights="y"))),
    ("train", Experiment(settings=lr.Settings(loss="huber", batch_size=50, epochs=3))),
    ("compare", Experiment()),
    ("compare", Experiment(race=(Racer(), Racer(loss="absolute")))),
    ("compare", Experiment(study=Study("models", "degree"))),
    ("compare", Experiment(study=Study("models", "penalty"))),
    ("export", Experiment()),
    ("resample", Experiment()),
    ("evaluate", Experiment()),
    ("data", Experiment()),
    ("data", Experiment(Selection(Sample("penguins"), "body_mass_g", ("species", "sex")))),
    ("data", Experiment(Selection.of(Points()))),
    ("data", Experiment(Selection.of(Points((1.0, 2.0, 4.0), (1.0, 3.0, 4.0))))),
]


def node(*arguments, given):
    """What Node prints when it reads `given` as JSON."""
    done = subprocess.run(
        ["node", *arguments], input=json.dumps(given), capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_javascript(function, cases):
    """The result of a JavaScript `function` for each list of arguments. It may use the imports below."""
    program = f"""
    import {{ json }} from "node:stream/consumers";
    import {{ unpack }} from "{STATIC.as_uri()}/bridge/unpack.js";
    import {{ equationText }} from "{STATIC.as_uri()}/text/equation.js";
    import {{ numberText }} from "{STATIC.as_uri()}/text/numbers.js";
    import {{ timeText }} from "{STATIC.as_uri()}/text/times.js";
    const cases = await json(process.stdin);
    console.log(JSON.stringify(cases.map((each) => ({function})(...each))));"""
    return json.loads(node("--input-type=module", "--eval", program, given=cases))


def mounts_on(page, experiment, press=None, choose=None, hand_ins=()):
    """The data that a page gives each of its components, and the events that it listens for."""
    mounts, register = [], st.components.v2.component

    def register_and_record(*arguments, **options):
        component = register(*arguments, **options)

        def mount(*, data, **rest):
            events = [name[3:].removesuffix("_change") for name in rest if name.startswith("on_")]
            mounts.append({"data": base64.b64encode(data).decode(), "events": events})
            return component(data=data, **rest)

        return mount

    app = AppTest.from_file(SHELL, default_timeout=60)
    app.query_params.update(to_query(experiment, include_private=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(st.components.v2, "component", register_and_record)
        app.run()
        if hand_ins:
            app.session_state.Workspace.collection = Collection().with_files(hand_ins)
            app.session_state.Screen.lessons_view = "collect"
        if page != "train":
            mounts.clear()
            settled(app.switch_page(str(PAGES / f"{page}.py")).run())
        if choose:
            app.selectbox(choose[0]).set_value(choose[1]).run()
        if press:
            next(button for button in app.button if button.label == press).click().run()
    assert mounts and not app.exception
    return mounts


@pytest.fixture(scope="module")
def mounts():
    shown = [mount for page, experiment in VISITS for mount in mounts_on(page, experiment)]
    picked = mounts_on("resample", Experiment(), choose=("picked", 2))
    return (
        shown
        + picked
        + mounts_on(
            "lessons", Experiment(), hand_ins=[("one.html", (TESTS / "stored/hand-in-v1.html").read_bytes())]
        )
        + mounts_on("train", Experiment(), press="Share")
        + mounts_on("train", Experiment(), press="Download model")
    )


def disagreements(mounts, declarations=DECLARATIONS):
    return node(TESTS / "js/check-payloads.js", declarations, given=mounts)


def test_the_pages_send_and_listen_for_what_is_declared(mounts):
    assert disagreements(mounts) == ""


@pytest.mark.parametrize(
    ("declared", "instead", "named"),
    [
        ("lastEpoch: number;", "finalEpoch: number;", "lastEpoch"),
        ("needsLog: boolean;", "needsLog: boolean; unit: string;", "unit"),
        ("explains?: boolean;", "", "explains"),
        ("isLine: boolean;", "isLine: boolean; isCurve?: boolean;", "Scene.isCurve"),
        ("numbers: Vector[];", "numbers: Vector;", "Float64Array"),
        ("resume: true;", "proceed: true;", "resume"),
    ],
    ids=["renamed", "missing", "undeclared", "never sent", "wrong shape", "renamed event"],
)
def test_a_false_declaration_is_noticed(mounts, tmp_path, declared, instead, named):
    text = DECLARATIONS.read_text(encoding="utf-8")
    assert declared in text
    (tmp_path / DECLARATIONS.name).write_text(text.replace(declared, instead), encoding="utf-8")
    assert named in disagreements(mounts, tmp_path / DECLARATIONS.name)


def awkward_numbers(digits, choose):
    """Finite values that are hard to round to `digits` digits, or lie where the notation changes."""
    values = [0.0, 12345.0, 5e-324, 1.5e-320, sys.float_info.min, 1e308]
    for power in range(-20, 23):
        values += [float(f"1e{power}"), float(f"{'9' * digits}5e{power - digits - 1}")]
    for _ in range(60):
        # Ties at the last digit shown, and at the twelfth, where both sides round first.
        for length in (digits, 12):
            tie = 10 * choose.randrange(10 ** (length - 1), 10**length) + 5
            values += [float(tie), tie / 10, float(f"{tie}e{choose.randint(-25, 10)}")]
        values.append(float(f"{choose.randrange(10 ** (digits - 1), 10**digits)}4".ljust(12, "9") + "5"))
        values.append(choose.randrange(1, 2**20) / 2 ** choose.randint(1, 30))
        values += [choose.random() * 10.0 ** choose.randint(-span, span) for span in (18, 307)]
    beside = [math.nextafter(value, towards) for value in values for towards in (0, math.inf)]
    return [choose.choice([-1, 1]) * value for value in values + beside]


def test_both_sides_write_times_alike():
    choose = random.Random(0)
    times = [0, 59.9996, 3599.9999, -0.0001, *(choose.uniform(-1, 9) * 10 ** (at % 6) for at in range(600))]
    cases = [
        (seconds, decimals, hours) for seconds in times for decimals in (0, 3) for hours in (True, False)
    ]
    assert in_javascript("timeText", cases) == [time_text(*case) for case in cases]


def test_both_sides_write_numbers_alike():
    choose = random.Random(0)
    cases = [(value, digits) for digits in range(1, 16) for value in awkward_numbers(digits, choose)]
    written = zip(cases, in_javascript("numberText", cases), strict=True)
    different = [(*case, number_text(*case), text) for case, text in written if text != number_text(*case)]
    assert not different, f"{len(different)} of {len(cases)} differ"


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(CO2),
        Experiment(Selection.of(Sample("longley")), lr.Settings("adam")),
        Experiment(Selection.of(Sample("nine")), lr.Settings(intercept=False)),
        Experiment(SPECIES, lr.Settings("proximal_sgd", l1=0.3)),
        Experiment(Selection(Recipe(slope=-3e-7, intercept=2e6, noise=1e-8))),
        Experiment(settings=lr.Settings(learning_rate=5)),
        Experiment(Selection(target="1/y", features=("exp(x) - 1", "x^2*cos(x)"))),
    ],
    ids=["dates", "many features", "no intercept", "exact zeros", "tiny slope", "diverging", "derived"],
)
def test_both_sides_write_every_epochs_equation_alike(experiment):
    write = """(data) => {
      const { epochs, writing, model } = unpack(Buffer.from(data, "base64"));
      return model.numbers.map((numbers, frame) => [epochs[frame], equationText(writing, numbers)]);
    }"""
    [written] = in_javascript(write, [[mounts_on("train", experiment)[1]["data"]]])
    selection = experiment.selection
    run = lr.train(selection.dataset(selection.source.frame()), experiment.settings)
    assert written == [[epoch, run.model_at(epoch).equation()] for epoch in range(run.epochs + 1)]
    assert written[-1][1] == run.model.equation()
