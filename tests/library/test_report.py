"""The HTML report."""

import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.common.progress import finished
from linreg_core.experiment.aside import Aside, Filter
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.replay import replay
from linreg_core.experiment.reporting import write_report
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample, Upload
from linreg_core.figures.ticks import ticks_of

HOSTILE = '<img src=x onerror="a()">&$'


def text_of(report):
    return unescape(re.sub(r"<style.*?</style>|<[^>]+>", " ", report.decode(), flags=re.DOTALL))


def figures_of(report):
    return [ElementTree.fromstring(each) for each in re.findall(r"<figure.*?</figure>", report.decode())]


def test_a_weighted_calibration_has_its_known_values():
    y, sd = [0, 12.36, 24.83, 35.91, 48.79, 60.42], [0.02, 0.02, 0.07, 0.13, 0.22, 0.33]
    run = lr.train(lr.Dataset(pd.DataFrame({"x": np.arange(6) / 10, "y": y, "sd": sd}), "y", "x", sigma="sd"))
    text = text_of(lr.export(run, "report"))
    for expected in ("122.6 ± 0.9", "122.64 ± 0.20", "86.09", run.outcome.message, lr.evaluate(run).summary):
        assert expected in text


def test_points_on_a_line_are_drawn_on_it():
    frame = pd.DataFrame({"x": [1.0, 2, 4, 9], "y": [3.0, 5, 9, 19]})
    fit = figures_of(lr.export(lr.train(lr.Dataset(frame, "y", "x")), "report"))[0].find("svg/g/svg")
    points = np.array([[float(each.get("cx")), float(each.get("cy"))] for each in fit.iter("circle")])
    x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", fit.find("path").get("d")))
    assert len(points) == 4 and np.interp(points[:, 0], [x0, x1], [y0, y1]) == pytest.approx(
        points[:, 1], abs=0.2
    )


def test_it_names_rows_left_out_and_kept_models_and_keeps_users_text_as_text():
    frame = lr.generate(30).rename(columns={"x": HOSTILE}).assign(kind=["a", "</svg>"] * 15)
    frame.loc[4, "y"] = np.nan
    upload = Upload.read("<b>.csv", frame.to_csv(index=False).encode(), {})
    aside = Aside((3, 9), (Filter("y", high=1.1),))
    first = Experiment(Selection(upload, "y", (HOSTILE,), aside=aside))
    experiment = Experiment(Selection(upload, "y", (HOSTILE, "kind"), aside=aside), kept=(first.as_kept(),))
    report = write_report(experiment, finished(replay(experiment)), "<script>mine</script>")
    assert not re.search(rb"<img|<script|<b>|https?:", report) and len(figures_of(report)) == 6
    text = text_of(report)
    for expected in (
        HOSTILE,
        "<script>mine",
        "rows 3",
        "1 dropped",
        "y is at most 1.1",
        "against A: F =",
        "uploaded or typed data, from <b>.csv",
    ):
        assert expected in text


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (lambda: lr.Dataset(lr.generate(200_000), "y", "x", test_share=0.2), lr.Settings(epochs=10_000)),
        (
            lambda: lr.Dataset(lr.generate(5_000, features=20), "y", [f"x{n + 1}" for n in range(20)]),
            lr.Settings(),
        ),
        (
            lambda: Selection.of(Sample("co2")).dataset(lr.load_sample("co2")),
            lr.Settings(loss="huber", l2=0.1),
        ),
        (lambda: lr.Dataset(lr.generate(20) * [1e90, 1e-90], "y", "x"), lr.Settings(learning_rate=10)),
        (lambda: lr.Dataset(lr.generate(20) + 1e9, "log(y)", "x"), lr.Settings(epochs=1, intercept=False)),
        (lambda: lr.Dataset(pd.DataFrame({"x": [1, 2], "y": [5, 6]}), "y", "x"), lr.Settings(start="zeros")),
        (
            lambda: lr.Dataset(
                pd.DataFrame(
                    {"x": pd.to_timedelta([0, 90, 4e3], "s"), "y": pd.to_datetime(["2020", "2021", "2023"])}
                ),
                "y",
                "x",
            ),
            lr.Settings(),
        ),
    ],
    ids=["large", "wide", "dates", "diverged", "far from 0", "exact", "times"],
)
def test_any_run_gives_a_small_report_with_sound_charts(data, settings):
    report = lr.export(lr.train(data(), settings), "report")
    assert len(report) < 1_000_000 and figures_of(report) and not re.search(rb"\b(nan|inf)\b|[ML]nan", report)


@pytest.mark.parametrize(
    ("axis", "labels"),
    [
        ({"range": [-0.03, 0.62]}, ["0", "0.2", "0.4", "0.6"]),
        ({"range": [-2.2, 0.1], "log": True}, ["0.01", "0.02", "0.05", "0.1", "0.2", "0.5", "1"]),
        ({"range": [-200, 11_000], "date": True}, ["1970", "1980", "1990", "2000"]),
        ({"range": [-5, 250], "time": True}, ["0:00", "1:00", "2:00", "3:00", "4:00"]),
    ],
)
def test_ticks_are_round(axis, labels):
    assert list(ticks_of(axis, 5).values()) == labels
