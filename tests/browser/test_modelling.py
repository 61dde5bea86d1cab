"""Building a model by pointing and clicking."""

import re

from playwright.sync_api import expect

from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from tests.support.browser import PHONE, click_at, final_equation, go, link, player, upload

HARVEY = (
    b"c (M),Signal (mV),sd\n0,0,.02\n.1,12.36,.02\n.2,24.83,.07\n.3,35.91,.13\n.4,48.79,.22\n.5,60.42,.33\n"
)


def sample(name, path="/"):
    return link(Experiment(Selection.of(Sample(name))), path)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def type_in(page, label, text):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.press_sequentially(text)
    expect(page.get_by_role("option", name=text).first).to_be_visible()
    box.press("Enter")
    box.press("Escape")


def equation(page):
    return page.locator(".st-key-equation .lab-terms")


def test_terms_by_clicks_and_by_typing_survive_a_reload(visit, reference_data):
    page = visit("/data")
    upload(page, "ads.csv", (reference_data / "real/Advertising.csv").read_bytes())
    expect(equation(page)).to_contain_text("Sales = 0.04754·TV")
    choose(page, "Multiply it by", "Radio")
    built = "Sales = 0.0191·TV + 0.02886·Radio + 0.001086·TV·Radio + 6.75"
    expect(equation(page)).to_have_text(built)
    expect(page.locator(".lab-table.grid")).to_contain_text("0.96")
    page.get_by_role("radio", name="log").click()
    expect(equation(page)).to_contain_text("·log(TV)·Radio")
    page.get_by_role("radio", name="As it is").click()
    expect(equation(page)).to_have_text(built)

    type_in(page, "Features", "log(Radio")
    expect(page.get_by_role("alert")).to_contain_text("character 4. This bracket is never closed")
    page.get_by_label("Mend it").fill("log(Radio)")
    page.get_by_role("button", name="Train on this data").click()
    expect(page.get_by_text("Dropped 1 row outside the domain of log(Radio): row 129.")).to_be_visible()
    expect(player(page)).to_be_visible()
    trained = final_equation(page)
    page.reload()
    assert "·log(Radio)" in trained and final_equation(page) == trained


def test_a_line_for_each_group_moves_as_it_trains(visit):
    page = visit(sample("penguins", "/data"))
    choose(page, "Multiply it by", "species")
    expect(equation(page)).to_contain_text("[species = Gentoo]")
    page.get_by_role("tab", name="Terms").click()
    choose(page, "Baseline of species", "Gentoo")
    expect(equation(page)).to_contain_text("[species = Adelie]")
    go(page, "Train")
    final_equation(page)
    plot = page.locator("[data-chart=fit] .lab-plot")
    lines = "(plot) => plot.data.filter((t) => t.name === 'model').map((t) => [t.line.color, t.y[0]])"
    page.wait_for_timeout(200)
    end = dict(plot.evaluate(lines))
    player(page).press("Home")
    page.wait_for_timeout(200)
    assert len(end) == 3 and all(abs(y - end[colour]) > 1 for colour, y in plot.evaluate(lines))


def test_a_transformed_target_is_drawn_and_predicted_as_it_was_measured(visit):
    page = visit(sample("engel", "/evaluate"))
    page.get_by_role("button", name="Take the logs of food spending and income").click()
    expect(page.get_by_text("No clear sign of curvature")).to_be_visible()
    page.get_by_role("spinbutton", name="income").fill("1000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("food spending ≈ 637.4")).to_be_visible()
    go(page, "Train")
    assert final_equation(page) == "log(food spending) = 0.8559·log(income) + 0.5451"
    plot = page.locator("[data-chart=fit] .lab-plot")
    page.wait_for_timeout(200)
    for x, y in plot.evaluate("({ data: [model] }) => Array.from(model.x, (x, at) => [x, model.y[at]])"):
        assert abs(y / (2.718281828**0.5451 * x**0.8559) - 1) < 2e-3
    page.get_by_label("Transformed axes").check()
    expect(plot).to_contain_text("log(income)")
    page.get_by_role("button", name="Fit by hand").click()
    expect(page.locator(".lab-handle")).to_have_count(2)


def test_a_click_sets_a_point_aside_and_another_brings_it_back_under_the_same_zoom(visit):
    page = visit(sample("anscombe3"))
    whole = final_equation(page)
    plot = page.locator("[data-chart=fit] .lab-plot")
    plot.evaluate("(plot) => Plotly.relayout(plot, { 'xaxis.range': [9, 15] })")
    for expected in ("y = 0.3454·x + 4.006", whole, "y = 0.3454·x + 4.006"):
        page.wait_for_timeout(400)  # or Plotly would take two clicks for a double one, which resets the zoom
        click_at(page, "fit", 13, 12.74)
        expect(page.locator(".lab-equation")).to_have_text(expected)
        assert plot.evaluate("(plot) => plot.layout.xaxis.range") == [9, 15]
    expect(page.locator(".st-key-aside")).to_contain_text(f"Least squares with it: {whole}")
    for name in ("Compare", "Evaluate", "Data"):
        go(page, name)
        expect(page.get_by_text("Set aside 1 of 11 rows: row 3.")).to_be_visible()
    go(page, "Export")
    expect(page.get_by_text("Fitted with 1 row set aside.")).to_be_visible()
    page.reload()
    go(page, "Data")
    page.get_by_label("Use row 3").click()
    expect(equation(page)).to_have_text(whole)


def test_quick_clicks_on_rows_all_count_and_a_filter_adds_to_them(visit):
    page = visit(sample("penguins", "/data"))
    for row in (1, 2, 3, 5, 2):
        page.get_by_label(f"Use row {row}", exact=True).click()
    expect(page.get_by_text("Set aside 3 of 342 rows: rows 1, 3 and 5.")).to_be_visible()
    page.get_by_role("tab", name="Rows").click()
    page.get_by_label("Keep from").fill("500")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("leaves fewer than 2")
    page.get_by_label("Keep from").fill("200")
    page.get_by_role("button", name="Train on this data").click()
    expect(page.get_by_role("slider", name="Epochs")).to_be_visible()
    expect(page.get_by_text("keeps rows where flipper_length_mm is at least 200")).to_be_visible()
    page.get_by_role("button", name="Bring all back").click()
    expect(page.locator(".lab-equation")).to_have_text("body_mass_g = 49.686·flipper_length_mm − 5781")


def test_a_weighted_calibration(visit):
    page = visit("/data")
    upload(page, "standards.csv", HARVEY)
    expect(equation(page)).to_contain_text("Signal (mV) = 120.7·c (M)")
    go(page, "Evaluate")
    expect(page.locator(".lab-table.results")).to_contain_text("120.7 ± 1.0 mV/M")
    page.get_by_role("radio", name="99%").click()
    expect(page.locator(".lab-table.results")).to_contain_text("121 ± 4 mV/M")
    page.get_by_role("radio", name="x from a measured y").click()
    page.get_by_role("spinbutton", name="Measured").fill("29.33")
    page.get_by_role("spinbutton", name="Readings").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("c (M) = 0.2413 ± 0.0024 M")).to_be_visible()

    go(page, "Data")
    page.get_by_role("tab", name="Weights").click()
    choose(page, "Standard deviations", "sd")
    expect(equation(page)).to_contain_text("122.6·c (M)")
    go(page, "Evaluate")
    expect(page.locator(".lab-table.results")).to_contain_text(re.compile("122.6 ± 0.9.*122.64 ± 0.20"))
    expect(page.get_by_role("cell", name="86.09")).to_be_visible()


def test_a_wide_equation_breaks_only_between_terms_and_a_tap_sets_a_point_aside(visit):
    page = visit(sample("longley"), PHONE)
    final_equation(page)
    boxes = "(spans) => spans.map((span) => span.getBoundingClientRect())"
    terms = page.locator(".lab-equation span").evaluate_all(boxes)
    assert len({term["top"] for term in terms}) > 2 and len({round(term["height"]) for term in terms}) == 1
    page = visit(sample("anscombe3", "/data"), PHONE)
    click_at(page, "scatter", 13, 12.74, touch=True)
    expect(equation(page)).to_have_text("y = 0.3454·x + 4.006")
