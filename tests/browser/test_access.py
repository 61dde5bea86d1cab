"""Phones, the keyboard, and axe-core's checks."""

import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.data.dataset import Preparation
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Sample
from linreg_core.experiment.studies import Study
from tests.support.browser import PHONE, final_equation, link, player
from tests.support.server import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
OURS = ".lab, .lab-table, .lab-terms, .lab-row, .lab-stable"
FEATURES = ("flipper_length_mm", "bill_length_mm", "species")
BUSY = Experiment(
    Selection(Sample("penguins"), "body_mass_g", FEATURES, Preparation(test_share=0.2), aside=Aside((3,))),
    lr.Settings("adam", l2=0.01, batch_size=64),
    view=View(this_step=True),
)
BY_HAND = Experiment(settings=lr.Settings(start=([0.1], 0.5)), view=View(by_hand=True))


def faults(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("(ours) => axe.run(ours)", OURS)["violations"]
    return [
        (each["id"], each["nodes"][0]["html"][:120])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm install` in tests/")
def test_axe_finds_nothing_serious_in_our_markup(visit):
    for experiment, path, ready in (
        (BUSY, "/", ".lab-step td"),
        (BY_HAND, "/", ".lab-handle"),
        (BUSY, "/data", ".lab-rows td"),
        (Experiment(Selection.of(Points((1, 2), (3, 5)))), "/data", ".lab-editor .main-svg"),
        (Experiment(), "/compare", ".lab-sweep button"),
        (Experiment(study=Study("models", "penalty")), "/compare", "[data-chart=paths] .main-svg"),
        (Experiment(), "/resample", "[data-samples]"),
        (BUSY, "/evaluate", "[data-chart=qq] .main-svg"),
        (BUSY, "/export", ".lab-copy button"),
    ):
        page = visit(link(experiment, path), reduced_motion="reduce")
        page.locator(ready).first.wait_for()
        assert faults(page) == [], path
        page.emulate_media(color_scheme="dark")
        expect(page.locator(".lab[data-theme=light]")).to_have_count(0)
        expect(page.locator(".lab[data-theme=dark]").first).to_be_attached()
        assert faults(page) == [], f"{path} in the dark"
    page.locator(".lab-copy button").evaluate("(button) => button.replaceChildren()")
    assert faults(page)[0][0] == "button-name"


def test_the_sweep_works_by_keyboard_and_by_finger(visit):
    page = visit("/compare")
    page.get_by_role("toolbar", name="Gradient descent", exact=True).locator("[tabindex='0']").focus()
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("slider", name="Learning rate")).to_have_attribute("aria-valuetext", "0.3")
    page = visit("/compare", PHONE)
    page.get_by_role("button", name="Adam at 0.05:").tap()
    expect(page.get_by_role("combobox", name="Optimizer")).to_have_value("Adam")


def test_a_phone_shows_a_slider_with_its_effect_and_whatever_was_just_opened(visit):
    page = visit(device=PHONE, reduced_motion="reduce")
    player(page).wait_for()
    for part in (
        page.get_by_text("Learning rate", exact=True),
        page.get_by_text("Converged at"),
        page.locator("[data-chart=fit] .lab-stage"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Fit by hand").tap()
    expect(page.locator(".lab-handle").first).to_be_in_viewport()

    def open_page(name):
        page.get_by_test_id("stExpandSidebarButton").tap()
        (choice := page.get_by_test_id("stSidebar").get_by_role("link", name=name)).tap()
        expect(choice).not_to_be_in_viewport()

    open_page("Evaluate")
    assert page.locator(".lab-table.prose").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    open_page("Data")
    page.get_by_role("radio", name="Draw").tap()
    expect(page.locator(".lab-editor .lab-stage")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("path", ["/data", "/compare", "/evaluate", "/resample", "/export", "/lessons"])
def test_every_page_shares_itself(visit, path):
    page = visit(path)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog").locator("code").first).to_contain_text(f"{path}?v=1")


def test_what_a_link_hides_is_hidden_on_compare_and_there_is_a_way_back(visit):
    page = visit(link(Experiment(view=View(hidden=("learning_rate", "more", "pages"))), "/compare"))
    page.get_by_text("Edit the runs").click()
    expect(page.get_by_role("combobox", name="Optimizer").first).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(2)  # the epochs, and the position in the race
    expect(page.get_by_role("button", name="Rates").or_(page.locator(".lab-sweep"))).to_have_count(0)
    page.get_by_role("button", name="Use this run").first.click()
    page.get_by_role("link", name="Back to Compare").wait_for()
    assert final_equation(page).startswith("y = 0.212·x")
    page.get_by_role("link", name="Back to Compare").click()
    expect(page.get_by_text("Winner:")).to_be_in_viewport()
