import re

import keras
import numpy as np
import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from tests.support.browser import PHONE, download, final_equation, go, link, player, retrain, share

DEFAULT = lr.Dataset(lr.generate(), "y", ["x"])
LONG = Experiment(Selection(Recipe(200_000)), lr.Settings(learning_rate=0.001, epochs=3_000, batch_size=1))


def press(page, label, key):
    return lambda: page.get_by_role("slider", name=label).press(key)


def chart(page, name):
    return page.locator(f"[data-chart={name}] .lab-stage")


def ranges(page, name):
    return (
        chart(page, name)
        .locator(".lab-plot")
        .evaluate("plot => [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range]")
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_opens_training_and_fits_on_one_screen(visit, scheme):
    page = visit(color_scheme=scheme)
    expect(player(page)).to_have_attribute("data-theme", scheme)
    assert int(player(page).get_attribute("data-epoch")) < 200
    before = [ranges(page, name) for name in ("fit", "loss", "landscape")]
    expect(player(page)).to_have_attribute("data-epoch", "200")
    assert [ranges(page, name) for name in ("fit", "loss", "landscape")] == before
    assert page.locator(".lab-equation").inner_text() == lr.train(DEFAULT).model.equation()
    drawn = chart(page, "fit").locator(".lab-plot").evaluate("plot => plot.data.find(t => t.name == 'model')")
    assert np.diff(drawn["y"])[0] / np.diff(before[0][0])[0] == pytest.approx(
        lr.train(DEFAULT).model.coefficients["x"]
    )
    for part in (
        page.get_by_text("Converged at epoch"),
        page.get_by_role("button", name="Download model"),
        player(page),
    ):
        expect(part).to_be_in_viewport(ratio=1)


def test_the_player_needs_no_server_and_works_from_the_keyboard(visit):
    page = visit(reduced_motion="reduce")
    expect(player(page)).to_have_attribute("data-epoch", "200")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    sent = page.evaluate_handle(
        "() => { const all = []; WebSocket.prototype.send = (m) => all.push(m); return all }"
    )
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight"):
        player(page).press(key)
    page.get_by_role("button", name="Step back").click()
    expect(player(page)).to_have_attribute("data-epoch", "2")
    assert page.locator(".lab-equation").inner_text() == lr.train(DEFAULT).model_at(2).equation()
    page.get_by_label("Position in the run").fill("150")
    expect(player(page)).to_have_attribute("data-epoch", "150")
    player(page).press(" ")
    expect(player(page)).to_have_attribute("data-epoch", "200")
    assert sent.evaluate("all => all.length") == 0


def test_a_change_trains_again_and_keeps_the_zoom_and_the_last_curve(visit):
    page = visit()
    box = chart(page, "fit").bounding_box()
    whole = ranges(page, "fit") if player(page).get_attribute("data-run") else None
    page.mouse.move(box["x"] + 150, box["y"] + 80)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 200, steps=5)
    page.mouse.up()
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    zoomed = ranges(page, "fit")
    retrain(page, press(page, "Learning rate", "ArrowLeft"))
    assert ranges(page, "fit") == zoomed != whole
    expect(page.get_by_text("last run")).to_be_visible()
    page.get_by_role("button", name="Reset zoom").click()
    assert ranges(page, "fit") == whole


def test_rapid_changes_end_with_the_chart_and_download_of_the_settings_shown(visit, tmp_path):
    page = visit(link(Experiment(settings=lr.Settings(epochs=10))))
    slider = page.get_by_role("slider", name="Learning rate")
    for pause in (0, 230, 20, 210, 0, 260, 5):
        slider.press("ArrowLeft")
        page.wait_for_timeout(pause)
    page.wait_for_timeout(1_500)
    rate = float(page.get_by_test_id("stSliderThumbValue").first.inner_text())
    run = lr.train(DEFAULT, lr.Settings(learning_rate=rate, epochs=10))
    assert rate < 0.05 and final_equation(page) == run.model.equation()
    (tmp_path / "model.keras").write_bytes(download(page, "Download model"))
    predicted = keras.saving.load_model(tmp_path / "model.keras")(np.array([[1.0]]))
    assert predicted.numpy().item() == pytest.approx(
        run.model.intercept + run.model.coefficients["x"], abs=1e-12
    )


def test_a_diverged_run_is_explained_and_one_click_fixes_it(visit):
    page = visit(link(Experiment(settings=lr.Settings(learning_rate=5))))
    expect(page.get_by_text("largest stable learning rate here is 1")).to_be_visible()
    expect(page.get_by_role("button", name="Download model")).to_have_count(0)
    expect(page.get_by_role("checkbox", name="Log loss")).to_be_checked()
    page.get_by_role("button", name="Find a good rate").click()
    expect(page.get_by_text("Converged in one step")).to_be_visible()


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(Selection(Sample("co2"), "CO₂ (ppm)", ("date",), Preparation(6, 0.2))),
        Experiment(Selection.of(Sample("longley")), view=View(residuals="lines", this_step=True)),
        Experiment(Selection.of(Sample("nine")), lr.Settings(intercept=False)),
        Experiment(
            Selection(Sample("penguins"), "body_mass_g", ("species",)), lr.Settings("proximal_sgd", l1=0.3)
        ),
    ],
)
def test_the_browser_writes_the_librarys_equation(visit, experiment):
    run = lr.train(experiment.selection.dataset(experiment.selection.source.frame()), experiment.settings)
    assert final_equation(visit(link(experiment))) == run.model.equation()


def test_clicking_the_landscape_starts_at_the_equation_under_the_pointer(visit):
    page = visit(
        link(Experiment(Selection.of(Sample("nine")), lr.Settings(learning_rate=0.01, scaling="none")))
    )
    player(page).press("End")
    across, up = (np.diff(span)[0] for span in ranges(page, "landscape"))
    area = chart(page, "landscape").locator(".nsewdrag").bounding_box()
    assert across / area["width"] == pytest.approx(up / area["height"], rel=0.02)
    page.mouse.move(int(area["x"] + 70), int(area["y"] + 60))
    hovered = chart(page, "landscape").locator(".lab-tip").inner_text()
    retrain(page, lambda: page.mouse.click(int(area["x"] + 70), int(area["y"] + 60)))
    player(page).press("Home")
    numbers = [
        re.findall(r"\d+\.\d+", text) for text in (hovered, page.locator(".lab-equation").inner_text())
    ]
    np.testing.assert_allclose(*np.array(numbers, float), rtol=1e-3)


def test_fit_by_hand_then_let_the_optimizer_go_on(visit):
    page = visit()
    retrain(page, page.get_by_role("button", name="Fit by hand").click)
    loss = page.locator("dl div", has_text="your loss").locator("dd")
    before, handle = loss.inner_text(), page.locator(".lab-handle").last.bounding_box()
    page.mouse.move(handle["x"] + 14, handle["y"] + 14)
    page.mouse.down()
    page.mouse.move(handle["x"] + 14, handle["y"] - 100, steps=4)
    page.mouse.up()
    expect(loss).not_to_have_text(before)
    page.wait_for_timeout(700)
    assert float(loss.inner_text()) < float(before) / 2
    by_hand = page.locator(".lab-equation").inner_text()
    retrain(page, page.get_by_role("button", name="Let the optimizer go on").click)
    assert final_equation(page) == lr.train(DEFAULT).model.equation()
    player(page).press("Home")
    assert page.locator(".lab-equation").inner_text() == by_hand


def downloaded_line(page, folder):
    (folder / "model.keras").write_bytes(download(page, "Download model"))
    at_zero, at_one = (
        keras.saving.load_model(folder / "model.keras")(np.array([[0.0], [1.0]])).numpy().ravel()
    )
    return [at_one - at_zero, at_zero]


def written_line(page):
    text = page.locator(".lab-equation").inner_text().replace("−", "-").replace(" ", "")
    return [float(number) for number in re.findall(r"-?\d[\d.]*", text)]


def test_by_hand_the_verdict_download_and_link_are_of_the_line_drawn(visit, tmp_path):
    page = visit()
    retrain(page, page.get_by_role("button", name="Fit by hand").click)
    for key in ("ArrowUp", "ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"):
        retrain(page, lambda key=key: page.locator(".lab-handle").last.press(key))
    expect(page.get_by_text("This line is set by hand")).to_be_visible()
    expect(page.get_by_text("Converged")).to_have_count(0)
    line = written_line(page)
    assert downloaded_line(page, tmp_path) == pytest.approx(line, rel=1e-3)
    drawn = chart(page, "fit").locator(".lab-plot").evaluate("plot => plot.data.find(t => t.name == 'model')")
    assert np.diff(drawn["y"])[0] / np.diff(ranges(page, "fit")[0])[0] == pytest.approx(line[0], rel=1e-3)
    page.reload()
    expect(page.locator(".lab-handle")).to_have_count(2)
    assert written_line(page) == line

    page.get_by_role("button", name="More settings").click()
    retrain(page, page.get_by_role("button", name="Reset settings").click)
    expect(page.locator(".lab-handle")).to_have_count(0)
    expect(page.get_by_text("Converged at epoch")).to_be_visible()


def test_epochs_read_the_same_on_train_and_compare(visit):
    page = visit()
    epochs = page.get_by_role("slider", name="Epochs")
    for shown, there, ready in (("200", "Compare", "Use this run"), ("300", "Train", "Download model")):
        expect(epochs).to_have_attribute("aria-valuetext", shown)
        go(page, there)
        expect(page.get_by_role("button", name=ready).first).to_be_visible()
        expect(epochs).to_have_attribute("aria-valuetext", shown)
        retrain(page, press(page, "Epochs", "ArrowRight"))


def test_each_r_squared_stands_beside_its_own_loss(visit):
    selection = Selection(Sample("penguins"), "body_mass_g", ("bill_length_mm",), Preparation(test_share=0.2))
    page = visit(link(Experiment(selection)))
    player(page).press("End")
    scores = lr.evaluate(lr.train(selection.dataset(selection.source.frame()))).metrics.r_squared
    shown = dict(
        zip(*(page.locator(f".lab-headline {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True)
    )
    assert list(shown)[1:] == ["loss", "R²", "held-out loss", "held-out R²"]
    assert [shown["R²"], shown["held-out R²"]] == [f"{value:.3f}" for value in scores[:, "model"]]


def test_share_stays_open_during_a_long_run(visit):
    page = visit(link(LONG))
    code, progress = share(page), page.get_by_text("Training: epoch")
    for _ in range(4):
        expect(progress).not_to_have_text(progress.inner_text())
    expect(code).to_be_visible(timeout=1_000)
    page.keyboard.press("Escape")
    for _ in range(2):
        expect(progress).not_to_have_text(progress.inner_text())
    expect(code).to_have_count(0)


def test_a_finger_reaches_all_of_the_rates_handle(visit):
    page = visit(device=PHONE)
    player(page).wait_for()
    covered = """(input) => {
      const slider = input.closest("[data-testid=stSlider]");
      const { x, y, width, height } = input.parentElement.parentElement.getBoundingClientRect();
      const touched = (down) => document.elementFromPoint(x + width / 2, y + down * height);
      return [0, 0.25, 0.5, 0.75, 1, 1.3].filter((down) => !slider.contains(touched(down))).length;
    }"""
    assert page.get_by_role("slider", name="Learning rate").evaluate(covered) == 0
    retrain(page, page.get_by_role("button", name="Find a good rate").tap)


def test_the_sweep_uses_trains_scaling_and_batches(visit):
    settings = lr.Settings(learning_rate=0.01, epochs=30, batch_size=64, scaling="standardize")
    page = visit(link(Experiment(Selection(preparation=Preparation(5)), settings), "/compare"))
    expect(page.get_by_text("batches of 64, and scaling set to standardize")).to_be_visible()
    expect(page.get_by_role("button", name="Gradient descent at 0.5: diverges", exact=True)).to_be_visible()


def test_this_step_follows_the_scrubber(visit):
    page = visit(link(Experiment(settings=lr.Settings("momentum", batch_size=100))))
    page.get_by_role("checkbox", name="This step").check()
    expect(page.locator(".lab-step")).to_contain_text("An epoch has 5 mini-batch steps")
    page.get_by_label("Position in the run").fill("15")
    shown = [
        float(text.replace("−", "-"))
        for text in page.locator(".lab-step tr").last.locator("td").all_inner_texts()
    ]
    run = lr.train(DEFAULT, lr.Settings("momentum", batch_size=100))
    assert [shown[1], *shown[-2:]] == pytest.approx(
        [run.gradients[3, 1], run.steps[3, 1], run.weights[3, 1]], rel=1e-5
    )


def test_a_long_run_streams_stops_and_is_cancelled_by_a_change(visit):
    page = visit(link(LONG))
    expect(page.get_by_text("points, extremes included")).to_be_visible()
    expect(player(page)).to_have_attribute("data-epoch", re.compile(r"\d\d"))
    expect(page.get_by_role("button", name="Download model")).to_have_count(0)
    retrain(page, press(page, "Learning rate", "ArrowRight"))
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text(re.compile("Stopped after .* of 3,000 epochs"))).to_be_visible()
    expect(page.get_by_role("button", name="Download model")).to_be_visible()


def test_a_race_plays_and_a_row_becomes_the_current_run(visit):
    page = visit("/compare")
    expect(player(page)).to_have_attribute("data-epoch", "200")
    expect(page.locator(".lab-sweep")).to_be_visible()
    retrain(page, page.get_by_role("button", name="Scalings").click)
    expect(page.get_by_text("Left out 1 run that would only repeat another")).to_be_visible()
    page.get_by_role("button", name="Use this run").nth(1).click()
    expect(page.get_by_text("Scaling: none")).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/data", "/compare", "/evaluate", "/resample", "/export", "/lessons"])
def test_every_page_opens_from_its_address_and_fits_a_phone(visit, path):
    page = visit(path, PHONE)
    expect(
        page.locator(".lab-plot .main-svg, .stGraphVizChart svg, [class*=st-key-lesson-]").first
    ).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_lesson_keeps_the_visitors_work_one_click_away(visit):
    page = visit(link(Experiment(settings=lr.Settings(epochs=3))))
    mine = final_equation(page)
    go(page, "Lessons")
    page.get_by_role("button", name="Open").nth(1).click()
    page.get_by_text("Explode").click()
    expect(page.get_by_text("Right.")).to_be_visible()
    page.get_by_role("button", name="Explain").first.click()
    expect(page.get_by_text("the loss is a ravine")).to_be_visible()
    page.keyboard.press("Escape")
    retrain(page, page.get_by_role("button", name="Back to my work").click)
    assert final_equation(page) == mine


def test_more_settings_retrain_and_rename_the_optimizer(visit):
    page = visit()
    page.get_by_role("button", name="More settings").click()
    retrain(page, press(page, "Batch size", "ArrowLeft"))
    expect(page.get_by_role("combobox", name="Optimizer")).to_have_value("Stochastic gradient descent")
    retrain(page, press(page, "L1 penalty", "ArrowRight"))
    expect(page.get_by_text("Scaling: standardize")).to_be_visible()
    expect(page.get_by_text("Penalised weights")).to_be_visible()
    retrain(page, page.get_by_role("button", name="Reset settings").click)
    expect(page.get_by_role("combobox", name="Optimizer")).to_have_value("Gradient descent")
