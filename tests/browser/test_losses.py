"""Losses, schedules, single batches and early stopping on the page."""

import json

import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from tests.browser.test_modelling import choose, sample
from tests.support.browser import download, final_equation, go, link, player, retrain


def test_every_page_follows_the_loss(visit):
    page = visit(sample("anscombe3"))
    page.get_by_role("button", name="More settings").click()
    retrain(page, lambda: choose(page, "Loss", "Absolute"))
    assert final_equation(page) == "y = 0.345·x + 4.01"
    expect(page.locator("[data-chart=loss]")).to_contain_text("mean absolute error")
    expect(page.locator("[data-chart=landscape]")).to_contain_text("crease")
    expect(page.get_by_text("Exponential decay to")).to_be_visible()
    page.reload()
    assert final_equation(page) == "y = 0.345·x + 4.01"
    go(page, "Evaluate")
    expect(
        page.get_by_text("minimises the mean absolute error, so these figures do not apply")
    ).to_be_visible()
    expect(page.get_by_text("interval for one new row")).to_have_count(0)
    go(page, "Compare")
    page.get_by_role("button", name="Losses").click()
    expect(page.locator(".lab-equation")).to_contain_text("Huber loss")
    player(page).press("End")
    page.wait_for_timeout(200)
    slope = "(line) => (line.y[1] - line.y[0]) / (line.x[1] - line.x[0])"
    slopes = page.locator("[data-chart=fit] .lab-plot").evaluate(
        f"(plot) => plot.data.slice(0, 3).map({slope})"
    )
    assert slopes == pytest.approx([0.5, 0.345, 0.345], abs=2e-3)


def test_a_typed_batch_size_plays_step_by_step(visit):
    page = visit(link(Experiment(settings=lr.Settings(epochs=1))))
    page.get_by_role("button", name="More settings").click()
    box = page.get_by_label("Type the value of Batch size")
    box.fill("lots")
    box.press("Enter")
    expect(page.get_by_role("alert").first).to_contain_text("Batch size must be a whole number")
    box.fill("12")
    retrain(page, lambda: box.press("Enter"))
    expect(page.get_by_label("Position in the run")).to_have_attribute("max", "42")
    player(page).press("Home")
    lit = "(c) => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    moving = page.locator("[data-chart=fit] canvas").last
    assert not moving.evaluate(lit)
    player(page).press("ArrowRight")
    expect(page.locator(".lab-headline")).to_contain_text("step1")
    assert moving.evaluate(lit)


def test_one_click_takes_the_best_held_out_epoch(visit):
    selection = Selection(Recipe(points=24, slope=0.5, seed=8), preparation=Preparation(10, 0.4))
    page = visit(link(Experiment(selection, lr.Settings(learning_rate=0.02, start="zeros"))))
    last = final_equation(page)
    retrain(page, page.get_by_role("button", name="Stop early: use epoch 17").click)
    expect(page.get_by_text("Stopped early at epoch 17")).to_be_visible()
    go(page, "Export")
    page.get_by_test_id("stRadio").get_by_text("JSON").click()
    assert json.loads(download(page, "Download JSON"))["epoch"] == 17
    go(page, "Train")
    retrain(page, page.get_by_role("button", name="Go back to the last epoch").click)
    assert final_equation(page) == last
