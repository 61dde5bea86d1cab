"""Compare's models, and Resample."""

import re

from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.studies import Study
from tests.browser.test_keeping import reload
from tests.browser.test_modelling import choose, equation, sample
from tests.support.browser import click_at, go, link, upload


def pick(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def test_two_kept_models_are_tested_against_each_other_and_survive_a_reload(visit, reference_data):
    page = visit("/data")
    upload(page, "ads.csv", (reference_data / "real/Advertising.csv").read_bytes())
    expect(equation(page)).to_contain_text("Sales")
    choose(page, "Features", "Radio")
    page.keyboard.press("Escape")
    expect(equation(page)).to_contain_text("Radio")
    go(page, "Compare")
    pick(page, "Models")
    page.get_by_role("button", name="Keep this model").click()
    expect(page.get_by_role("button", name="A is in use")).to_be_visible()
    go(page, "Data")
    choose(page, "Multiply it by", "Radio")
    expect(equation(page)).to_contain_text("TV·Radio")
    go(page, "Compare")
    page.get_by_role("button", name="Keep this model").click()
    expect(page.get_by_role("button", name="B is in use")).to_be_visible()
    reload(page)
    expect(page.get_by_role("row", name="B: TV, Radio, TV*Radio")).to_contain_text(
        re.compile("★.*against A: F = 429.59")
    )
    page.get_by_role("button", name="Return to A").click()
    go(page, "Data")
    page.get_by_label("Use row 5", exact=True).click()
    expect(page.get_by_text("Set aside 1 of 200")).to_be_visible()
    expect(equation(page)).not_to_contain_text("TV·Radio")
    go(page, "Compare")
    expect(page.get_by_text("Not comparable with the other tables")).to_have_count(2)


def test_a_click_takes_a_degree_and_another_trains_with_a_penalty(visit):
    page = visit(link(Experiment(Selection(Recipe(200, curvature=0.4)), study=Study("models")), "/compare"))
    pick(page, "Degree")
    expect(page.get_by_role("button", name="Use degree 2")).to_be_visible()
    click_at(page, "tuning", 6, 0.02)
    expect(page.get_by_text("The model has degree 6")).to_be_visible()
    pick(page, "Penalty")
    button = page.get_by_role("button", name="Train with L1").last
    strength = button.inner_text().split("= ")[1]
    button.click()
    expect(page.get_by_text(f"L1 penalty: {strength}")).to_be_visible()
    expect(page.get_by_text("Converged at epoch")).to_be_visible()


def test_samples_gather_and_a_line_shows_its_sample(visit):
    page = visit("/resample")
    expect(page.locator('[data-samples="100"]')).to_be_visible()
    expect(
        page.get_by_text(re.compile(r"\d+ of 100 intervals for the slope miss its true value, 0.22"))
    ).to_be_visible()
    click_at(page, "samples", 0, 0.78)
    expect(page.get_by_role("combobox", name="Show the points of")).to_have_value(re.compile(r"Sample \d+"))
    pick(page, "Bootstrap")
    pick(page, "1,000")
    expect(page.locator('[data-samples="1000"]')).to_be_visible()
    sentence = page.get_by_text("The textbook interval is").inner_text()
    page.reload()
    expect(page.get_by_text("The textbook interval is")).to_have_text(sentence)
    pick(page, "Shuffle y")
    expect(page.get_by_text("p = 0.001, the least")).to_be_visible()


def test_a_loss_without_intervals_leads_to_the_bootstrap_and_bad_samples_are_counted(visit):
    page = visit(link(Experiment(settings=lr.Settings(loss="absolute")), "/evaluate"))
    page.get_by_role("button", name="Get its own intervals").click()
    expect(page.get_by_text("This loss has no textbook interval")).to_be_visible()
    expect(
        visit(sample("anscombe4", "/resample")).get_by_text(re.compile(r"Left out \d\d samples"))
    ).to_be_visible()


def test_heavy_work_shows_progress_and_can_be_stopped(visit):
    page = visit(
        link(
            Experiment(Selection(Recipe(500_000)), study=Study(samples="bootstrap", times=1_000)), "/resample"
        )
    )
    expect(page.get_by_text("Fitting the samples, about")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped after")).to_be_visible()
    pick(page, "10")
    expect(page.locator('[data-samples="10"]')).to_be_visible()
