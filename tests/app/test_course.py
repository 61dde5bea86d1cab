"""Every claim that a lesson makes. A lesson without a test here fails."""

import re
from dataclasses import replace

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.analysis.resampling import NewSamples, resampling
from linreg_core.analysis.tuning import tuning_degree
from linreg_core.common.progress import finished
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.lessons.attempt import Progress
from linreg_core.experiment.lessons.checking import checking
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.files import lesson_query
from linreg_core.experiment.replay import data_of, replay
from linreg_core.ui.panels.shared.sharing import QR_CHARACTERS
from linreg_core.ui.server.paths import PAGES
from tests.support.pages import settled


def experiment(name, step=1):
    return LESSONS[name].steps[step - 1].experiment


def run(name, step=1, **changes):
    return finished(replay(experiment(name, step).with_settings(**changes)))


def refit(name, step=1, **changes):
    opening = experiment(name, step)
    return finished(replay(opening.with_selection(replace(opening.selection, **changes))))


def is_met(name, step, **changes):
    progress = Progress(left=experiment(name, step).with_settings(**changes))
    return finished(checking(LESSONS[name], step - 1, "", progress)).is_right


def words(name):
    return " ".join(f"{step.instructions} {step.explanation}" for step in LESSONS[name].steps)


def page_text(app):
    return " ".join(each.value for each in settled(app).markdown).replace("\\", "")


def test_every_lesson_is_checked():
    assert {f"test_{name.replace('-', '_')}" for name in LESSONS} <= set(globals())


def test_first_fit():
    model = run("first-fit").model
    assert 0.001 < abs(model.coefficients["x"] - 0.22) < 0.02 and 0.001 < abs(model.intercept - 0.78) < 0.02
    assert run("first-fit", learning_rate=0.01).outcome.status == "unfinished"
    assert run("first-fit", learning_rate=0.5).outcome.converged_at == 1
    assert (np.diff(run("first-fit", learning_rate=1.01).loss) > 0).all()
    assert run("first-fit", learning_rate=1.5).outcome.status == "diverged"
    assert not is_met("first-fit", 2) and is_met("first-fit", 2, learning_rate=0.3)


def test_classic_recipe():
    result = run("classic-recipe")
    evaluation = lr.evaluate(result)
    assert (result.weights[0] == 1).all() and result.test_loss[-1] < result.test_loss[0] / 5
    explained = evaluation.metrics.r_squared["held out", "model"]
    on_page = [f"{explained:.0%}", *(f"{grams} g" for grams in re.findall(r"by (\d+)", evaluation.summary))]
    assert re.findall(r"\d+(?:%| g)", words("classic-recipe")) == on_page


def test_nine_points():
    result = run("nine-points")
    assert (
        result.outcome.reason == "descending"
        and result.loss[-1] > 2 * run("nine-points", epochs=9_000).loss[-1]
    )
    assert result.loss[-2] - result.loss[-1] < 1e-3 * result.loss[0]
    assert result.problem.objective.stable_rate == pytest.approx(0.025, abs=5e-4)
    assert run("nine-points", learning_rate=0.1).outcome.status == "diverged"
    origin = run("nine-points", 2)
    assert origin.outcome.converged_at < 10 and origin.model.coefficients["x"] == pytest.approx(
        0.389, abs=5e-4
    )
    best = run("nine-points", epochs=9_000)
    assert (
        result.model.coefficients["x"] > 2 * best.model.coefficients["x"] and origin.loss[-1] > best.loss[-1]
    )


def test_why_scale():
    result = run("why-scale")
    assert result.data.train.values[0].mean() == pytest.approx(200, rel=0.01)
    assert result.problem.objective.stable_rate == pytest.approx(0.000025, rel=0.02)
    assert "over a million" in run("why-scale", learning_rate=0.000024).outcome.message
    assert run("why-scale", scaling="standardize", learning_rate=0.1).outcome.converged_at < 50
    assert not is_met("why-scale", 2) and is_met("why-scale", 2, scaling="standardize", learning_rate=0.1)


def test_momentum():
    plain, *with_momentum = lr.race(run("momentum").data, experiment("momentum").racers)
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
    assert "on average about 6% above" in words("batch-noise")
    assert [average_excess(result), average_excess(longer)] == pytest.approx([6, 6], abs=0.55)
    assert average_excess(run("batch-noise", epochs=1_000, learning_rate=0.001)) < 0.001
    slow = run("batch-noise", 2, learning_rate=0.001)
    assert slow.loss[3] > 2 * slow.loss[-1]


def test_overfitting():
    free, penalised = run("overfitting"), run("overfitting", l1=0.2)
    assert free.test_loss[-1] > 10 * free.loss[-1]
    assert (penalised.weights[-1, 1:] == 0).sum() >= 8
    assert penalised.test_loss[-1] < free.test_loss[-1] / 4


def test_anscombe():
    result = run("anscombe")
    squares = np.sort(lr.evaluate(result).residuals ** 2)
    assert squares[-1] > squares[:-1].sum()
    rest = refit("anscombe", aside=Aside((3,)))
    assert rest.model.coefficients["x"] == pytest.approx(0.35, abs=0.005) and rest.r_squared[-1] > 0.9999
    for number in range(1, 5):
        each = lr.train(lr.Dataset(lr.load_sample(f"anscombe{number}"), "y", ["x"]))
        figures = (each.model.coefficients["x"], each.model.intercept, each.r_squared[-1])
        assert figures == pytest.approx((0.5, 3, 0.67), abs=0.005)


def test_decay():
    result = run("decay")
    assert "ends exactly on the best fit" in result.outcome.message
    assert result.rates[-1] == pytest.approx(result.rates[0] / 1_000, rel=0.05)
    assert run("decay", 2).outcome.reason == "batch noise"
    assert not is_met("decay", 2) and is_met("decay", 2, schedule="exponential")


def test_three_losses():
    runs = lr.race(data := run("three-losses").data, experiment("three-losses").racers)
    assert [each.model.coefficients["x"] for each in runs] == pytest.approx([0.5, 0.35, 0.35], abs=0.0051)
    absolute = run("three-losses", 2, loss="absolute").model.equation()
    assert absolute.replace("·", "") in words("three-losses")
    higher = data.but(frame=data.frame.assign(y=data.frame.y.mask(data.frame.y > 12, 500)))
    assert lr.train(higher, lr.Settings(loss="absolute")).model.equation() == absolute


def test_logs():
    line = run("logs")
    assert round(line.r_squared[-1], 2) == 0.98
    assert list(line.model.predict(line.data.frame) < 0) == [True] * 4 + [False] * 4
    logs = refit("logs", 2, target="log(period)", features=("log(distance)",))
    assert round(logs.model.coefficients.iloc[0], 2) == 1.5


def test_groups():
    pooled, parallel = refit("groups", features=("bill_length_mm",)), run("groups")
    assert round(pooled.model.coefficients.iloc[0], 3) == -0.085
    assert round(parallel.model.coefficients.iloc[0], 2) == 0.20
    means = parallel.data.frame.groupby("species")[["bill_length_mm", "bill_depth_mm"]].mean()
    assert list(means.loc["Gentoo"] > means.loc["Adelie"]) == [True, False]
    free = refit("groups", 2, features=("bill_length_mm", "species", "bill_length_mm*species"))
    slopes = free.model.coefficients.iloc[0] + np.append(0, free.model.coefficients.iloc[-2:])
    assert [round(slopes.min(), 2), round(slopes.max(), 2)] == [0.18, 0.22]
    assert 0 < free.r_squared[-1] - parallel.r_squared[-1] < 0.001


def test_degree(open_app):
    found = finished(tuning_degree(data_of(experiment("degree")), lr.Settings(), 10, 0))
    assert found.training.argmin() == 9 and found.losses[9] > 1_000 * found.losses[1]
    assert "predicted best with **degree 2**." in page_text(open_app(experiment("degree", 2), "compare"))


def test_luck(open_app):
    misses = re.search(r"(\d+) of 1,000 intervals", page_text(open_app(experiment("luck"), "resample")))
    assert 40 <= int(misses[1]) <= 60
    opening = experiment("luck", 2)

    def spread(size):
        sampler = NewSamples(data_of(opening), size, 0, opening.selection.source)
        return finished(resampling(sampler, opening.settings, 1_000)).coefficients[:, 1].std()

    assert spread(200) / spread(opening.study.size) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("key", LESSONS)
def test_each_step_shows_and_the_lesson_fits_a_qr_code(open_app, key):
    assert len(lesson_query(LESSONS[key])["lesson"]) < QR_CHARACTERS - 100
    app = open_app(page="lessons")
    app.button(f"open.{key}").click().run()
    for step in LESSONS[key].steps:
        app.switch_page(str(PAGES / f"{step.page}.py")).run()
        assert (
            not app.exception and not app.error and step.instructions in page_text(app).replace("\u2060", "")
        )
        next(each for each in app.button if each.label in ("Next", "Finish")).click().run()
    assert app.session_state.Workspace.desk.attempt.step is None
