"""Every claim that a lesson makes. A lesson without a test here fails."""

import re
from dataclasses import replace

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.experiment.lessons import LESSONS


def run(name, **changes):
    experiment = LESSONS[name].experiment
    selection = experiment.selection
    return lr.train(selection.dataset(selection.source.frame()), replace(experiment.settings, **changes))


def test_every_lesson_is_checked():
    assert {f"test_{name.replace('-', '_')}" for name in LESSONS} <= set(globals())


def test_first_fit():
    model = run("first-fit").model
    assert 0.001 < abs(model.coefficients["x"] - 0.22) < 0.02 and 0.001 < abs(model.intercept - 0.78) < 0.02
    assert run("first-fit", learning_rate=0.01).outcome.status == "unfinished"
    assert run("first-fit", learning_rate=0.5).outcome.converged_at == 1
    assert (np.diff(run("first-fit", learning_rate=1.01).loss) > 0).all()
    assert run("first-fit", learning_rate=1.5).outcome.status == "diverged"


def test_classic_recipe():
    result = run("classic-recipe")
    evaluation = lr.evaluate(result)
    assert (result.weights[0] == 1).all() and result.test_loss[-1] < result.test_loss[0] / 5
    explained = evaluation.metrics.r_squared["held out", "model"]
    on_page = [f"{explained:.0%}", *(f"{grams} g" for grams in re.findall(r"by (\d+)", evaluation.summary))]
    assert re.findall(r"\d+(?:%| g)", LESSONS["classic-recipe"].explanation) == on_page


def test_nine_points():
    result = run("nine-points")
    assert (
        result.outcome.reason == "descending"
        and result.loss[-1] > 2 * run("nine-points", epochs=9_000).loss[-1]
    )
    assert result.loss[-2] - result.loss[-1] < 1e-3 * result.loss[0]
    assert result.problem.objective.stable_rate == pytest.approx(0.025, abs=5e-4)
    assert run("nine-points", learning_rate=0.1).outcome.status == "diverged"
    origin = run("nine-points", intercept=False)
    assert origin.outcome.converged_at < 10 and origin.model.coefficients["x"] == pytest.approx(
        0.389, abs=5e-4
    )
    near = run("nine-points", start=([0.14455926], 1.63820028))
    assert near.loss[-1] < result.loss[-1] and near.outcome.status == "unfinished"


def test_why_scale():
    result = run("why-scale")
    assert result.data.train.values[0].mean() == pytest.approx(200, rel=0.01)
    assert result.problem.objective.stable_rate == pytest.approx(0.000025, rel=0.02)
    assert "over a million" in run("why-scale", learning_rate=0.000024).outcome.message
    assert run("why-scale", scaling="standardize", learning_rate=0.1).outcome.converged_at < 50


def test_momentum():
    plain, *with_momentum = lr.race(run("momentum").data, LESSONS["momentum"].experiment.racers)
    assert [each.outcome.status for each in (plain, *with_momentum)] == [
        "unfinished",
        "converged",
        "converged",
    ]
    assert run("momentum", epochs=9_000).outcome.converged_at == pytest.approx(2_000, rel=0.05)
    assert "about 2,000 epochs" in plain.outcome.message
    assert run("momentum", learning_rate=0.03).outcome.status == "diverged"


def test_batch_noise():
    def average_excess(result):
        return float(re.search(r"on average ([\d.e-]+)% above", result.outcome.message)[1])

    result, longer = run("batch-noise"), run("batch-noise", epochs=1_000)
    assert result.loss[1] < result.loss[0] / 5
    assert result.outcome.reason == longer.outcome.reason == "batch noise"
    assert "on average about 6% above" in LESSONS["batch-noise"].explanation
    assert [average_excess(result), average_excess(longer)] == pytest.approx([6, 6], abs=0.55)
    assert average_excess(run("batch-noise", epochs=1_000, learning_rate=0.001)) < 0.001


def test_overfitting():
    free, penalised = run("overfitting"), run("overfitting", l1=0.2)
    assert free.test_loss[-1] > 10 * free.loss[-1]
    assert (penalised.weights[-1, 1:] == 0).sum() >= 8
    assert penalised.test_loss[-1] < free.test_loss[-1] / 4


def test_anscombe():
    result = run("anscombe")
    squares = np.sort(lr.evaluate(result).residuals ** 2)
    assert squares[-1] > squares[:-1].sum()
    rest = lr.train(lr.Dataset(result.data.frame.drop(2), "y", ["x"]))
    assert rest.model.coefficients["x"] == pytest.approx(0.35, abs=0.005) and rest.r_squared[-1] > 0.9999
    for number in range(1, 5):
        each = lr.train(lr.Dataset(lr.load_sample(f"anscombe{number}"), "y", ["x"]))
        figures = (each.model.coefficients["x"], each.model.intercept, each.r_squared[-1])
        assert figures == pytest.approx((0.5, 3, 0.67), abs=0.005)
