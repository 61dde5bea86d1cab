"""Dragging, typing and dropping on Train, and the numbers that it shows."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points
from tests.browser.test_hosting import opened
from tests.support.browser import final_equation, link, player, retrain

DEFAULT = lr.Dataset(lr.generate(), "y", ["x"])


def grab(page, label):
    player(page).wait_for()
    box = (
        page.get_by_test_id("stSlider")
        .filter(has_text=label)
        .get_by_test_id("stSliderThumbValue")
        .bounding_box()
    )
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] + 5
    page.mouse.move(*place)
    page.mouse.down()
    return place


def numbers(text):
    return [
        float(each) for each in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.replace("−", "-").replace(",", ""))
    ]


@pytest.mark.parametrize("more", [{}, {"loss": "absolute"}, {"batch_size": 100}], ids=str)
@pytest.mark.parametrize(("label", "name"), [("Learning rate", "learning_rate"), ("Epochs", "epochs")])
def test_each_notch_of_a_drag_shows_its_own_run_and_the_release_commits_it(visit, label, name, more):
    settings = {"learning_rate": 0.02, "epochs": 20} | more
    page = visit(link(Experiment(settings=lr.Settings(**settings))))
    (x, y), before = grab(page, label), page.url
    for step in (-60, 25, -30):
        page.mouse.move(x + step, y, steps=3)
        notch = page.get_by_role("slider", name=label).get_attribute("aria-valuetext")
        run = lr.train(DEFAULT, lr.Settings(**settings | {name: float(notch)}))
        expect(page.locator("[data-dragged] .lab-equation")).to_have_text(run.model.equation())
    assert page.url == before
    page.mouse.up()
    expect(page.get_by_text(run.outcome.message)).to_be_visible()
    assert final_equation(page) == run.model.equation() and page.url != before


def test_a_drag_past_the_limit_and_back_leaves_the_run_as_it_was(visit):
    page = visit(reduced_motion="reduce")
    x, y = grab(page, "Learning rate")
    run = player(page).get_attribute("data-run")
    page.mouse.move(x + 90, y, steps=4)
    expect(page.locator(".lab-equation")).to_contain_text("It diverges")
    expect(page.get_by_text("Converged at")).to_be_hidden()
    page.mouse.move(x, y, steps=4)
    page.mouse.up()
    expect(player(page)).to_have_attribute("data-run", run)
    expect(page.get_by_text("Converged at")).to_be_visible()


def test_a_large_job_waits_for_the_release(visit):
    page = visit(link(Experiment(Selection(Recipe(50_000)), lr.Settings(epochs=20, batch_size=8))))
    page.get_by_role("button", name="Download model").wait_for()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    x, y = grab(page, "Learning rate")
    page.mouse.move(x - 60, y, steps=4)
    page.wait_for_timeout(400)
    assert not [url for url in asked if "linreg-download" in url]
    retrain(page, page.mouse.up)


def test_typing_a_rate_new_points_and_a_dropped_file(visit, tmp_path):
    page = visit()
    box = page.get_by_label("Type the value of Learning rate")
    box.fill("0,123")
    retrain(page, page.get_by_role("button", name="New points").click)
    expected = lr.train(lr.Dataset(lr.generate(seed=1), "y", "x"), lr.Settings(learning_rate=0.123))
    expect(page.get_by_text(expected.outcome.message)).to_be_visible()
    assert final_equation(page) == expected.model.equation()
    (tmp_path / "ab.csv").write_text("a,b\n2,7\n4,13\n5,16")
    mouse, data = (
        page.context.new_cdp_session(page),
        {"items": [], "files": [str(tmp_path / "ab.csv")], "dragOperationsMask": 1},
    )
    for kind in ("dragEnter", "dragOver", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})
        page.wait_for_timeout(100)
    expect(page.get_by_role("link", name="ab.csv")).to_be_visible()
    expect(page.locator(".lab-equation")).to_have_text("b = 3·a + 1")


def test_the_star_is_at_the_equations_numbers(visit):
    page = visit()
    slope, intercept = numbers(final_equation(page))
    plot = page.locator("[data-chart=landscape] .lab-plot")
    star = plot.evaluate("(plot) => plot.data.filter((t) => t.marker).flatMap((t) => [t.x[0], t.y[0]])")
    assert star == pytest.approx([slope, intercept + slope * DEFAULT.frame.x.mean()], rel=1e-3)
    expect(plot).to_contain_text("height at the mean x")


def test_any_step_of_a_long_run_can_be_checked_by_hand(visit):
    page = visit(
        link(Experiment(settings=lr.Settings("adam", 1e-4, 10_000, l2=0.1))), reduced_motion="reduce"
    )
    page.get_by_label("Position in the run").fill("4000")
    epoch = player(page).get_attribute("data-epoch")
    page.get_by_role("checkbox", name="This step").check()
    expect(page.locator(".lab-step")).to_contain_text(f"ends epoch {int(epoch):,}")
    page.get_by_label("Go to epoch").fill("7776")
    page.keyboard.press("Enter")
    expect(player(page)).to_have_attribute("data-epoch", "7776")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".lab-step")).to_contain_text("t = 7777")
    row = " ".join(page.locator(".lab-step tr").last.locator("td").all_inner_texts())
    w, slope, penalty, g, m0, m1, v0, v1, step, after = numbers(row)
    rate = 1e-4 * np.sqrt(1 - 0.999**7777) / (1 - 0.9**7777)
    by_hand = [
        0.1 * w,
        slope + penalty,
        0.9 * m0 + 0.1 * g,
        0.999 * v0 + 0.001 * g * g,
        -rate * m1 / (v1**0.5 + 1e-7),
        w + step,
    ]
    assert [penalty, g, m1, v1, step, after] == pytest.approx(by_hand, rel=1e-4)
    factor, shown = numbers(
        page.locator(".lab-step").get_by_text("In the equation").inner_text().split("; ")[1]
    )
    assert shown == pytest.approx(factor * after, rel=1e-3)
    assert shown == numbers(page.locator(".lab-equation").inner_text())[0]


def test_fitting_by_hand_hides_the_answer_until_asked_and_takes_typed_numbers(visit):
    page = visit(link(Experiment(view=View(residuals="squares"))))
    retrain(page, page.get_by_role("button", name="Fit by hand").click)
    for name, value in (("Slope", "0.25"), ("Intercept", "0.75")):
        page.get_by_role("spinbutton", name=name).fill(value)
        retrain(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator(".lab-equation")).to_have_text("y = 0.25·x + 0.75")
    answers = page.locator(".lab-legend, dl").get_by_text("best fit").or_(page.get_by_text("best possible"))
    expect(answers).to_have_count(0)
    page.get_by_role("checkbox", name="Show the best fit").check()
    expect(answers).to_have_count(5)


def test_the_panel_of_settings_leaves_the_charts_in_view_and_whole(visit):
    page = visit()
    page.get_by_role("button", name="More settings").click()
    expect(page.get_by_role("button", name="Reset settings")).to_be_in_viewport(ratio=1)
    for key in ("ArrowRight", "ArrowRight", "Home", "End", "Home"):
        retrain(page, lambda key=key: page.get_by_role("slider", name="L1 penalty").press(key))
        page.wait_for_timeout(300)
        stage = page.locator("[data-chart=fit] .lab-stage").bounding_box()
        ticks = page.locator("[data-chart=fit] .xtick text").all()
        assert len(ticks) > 2 and all(
            tick.bounding_box()["y"] < stage["y"] + stage["height"] - 20 for tick in ticks
        )
    landscape = page.locator("[data-chart=landscape]").bounding_box()
    assert landscape["x"] + landscape["width"] <= page.locator(".st-key-more_panel").bounding_box()["x"]


def test_a_flat_drawing_has_a_slope_of_zero_and_keeps_its_canvas_after_a_reload(visit):
    page = visit(link(Experiment(Selection.of(Points((3.1, 4.2, 5.3), (4.1, 5.7, 4.1)))), "/data"))
    expect(page.locator(".lab-equation")).to_have_text("y = 0·x + 4.6333 R² 0")
    assert page.locator(".lab-editor .lab-plot").evaluate("(plot) => plot.layout.xaxis.range") == [0, 10]


def test_on_a_slow_network_a_second_action_does_not_undo_the_first(visit):
    page = visit(reduced_motion="reduce")
    player(page).wait_for()
    page.evaluate(
        "() => { const send = WebSocket.prototype.send; WebSocket.prototype.send = function (message) { "
        "const copy = message.slice(); setTimeout(() => send.call(this, copy), 700) } }"
    )
    rate, epochs = (page.get_by_role("slider", name=name) for name in ("Learning rate", "Epochs"))
    page.get_by_label("Type the value of Learning rate").fill("0.25")
    page.keyboard.press("Enter")
    for _ in range(2):
        page.wait_for_timeout(250)
        epochs.press("ArrowRight")
    page.wait_for_timeout(2_500)
    settings = opened(page.url).settings
    assert (settings.learning_rate, settings.epochs) == (0.25, 400)
    assert [each.get_attribute("aria-valuetext") for each in (rate, epochs)] == ["0.25", "400"]
    page.get_by_label("Type the value of Epochs").fill("200")  # an earlier value is taken when it is meant
    retrain(page, lambda: page.keyboard.press("Enter"))
    expect(epochs).to_have_attribute("aria-valuetext", "200")
