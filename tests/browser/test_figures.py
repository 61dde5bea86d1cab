"""Saved charts, printing and the report."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points
from linreg_core.experiment.studies import Study
from tests.support.browser import download, final_equation, link, player

ON_A_LINE = Experiment(Selection.of(Points((1, 2, 4, 9), (3, 5, 9, 19), "a <b> & c", "y")))


def saved(page, chart, format):
    with page.expect_download() as started:
        page.locator(f"[data-chart={chart}]").get_by_label(f"Save this chart as {format}").click()
    return started.value.path().read_bytes()


def misses(png):
    """How far, in pixels, each blue point lies from the orange line."""
    red, _, blue = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int).transpose(2, 0, 1)
    top = len(red) // 10  # below any legend
    (rows, columns), (point_rows, point_columns) = (
        np.nonzero(mask[top:]) for mask in (red - blue > 150, blue - red > 80)
    )
    assert len(point_rows) >= 4
    slope, height = np.polyfit(columns, rows, 1)
    return np.abs(point_rows - slope * point_columns - height) / np.hypot(1, slope)


def test_a_figure_is_light_and_has_its_points_legend_and_titles_even_in_the_dark(visit):
    page = visit(link(ON_A_LINE), color_scheme="dark", reduced_motion="reduce")
    final_equation(page)
    svg = saved(page, "fit", "SVG")
    assert {"a <b> & c", "y", "model", "best fit"} <= set(ElementTree.fromstring(svg).itertext())
    assert svg.count(b'fill="rgb(0,114,178)"') == 4 and b"<image" not in svg
    image = Image.open(io.BytesIO(png := saved(page, "fit", "PNG")))
    assert image.width > 2_000 and image.convert("RGB").getpixel((5, 5)) == (255, 255, 255)
    assert misses(png).max() < 20


@pytest.mark.parametrize(
    ("path", "experiment", "last"),
    [
        ("/compare", Experiment(), "sweep"),
        ("/compare", Experiment(study=Study("models", "degree")), "candidate"),
        ("/evaluate", Experiment(), "bands"),
        ("/resample", Experiment(), "intervals"),
        ("/data", ON_A_LINE, "fit"),
    ],
)
def test_every_chart_can_be_saved(visit, path, experiment, last):
    page = visit(link(experiment, path), reduced_motion="reduce")
    expect(page.locator(f"[data-chart={last}] :is(.main-svg, .converged)").first).to_be_visible()
    for name in (chart.get_attribute("data-chart") for chart in page.locator("[data-chart]:visible").all()):
        texts = list(ElementTree.fromstring(svg := saved(page, name, "SVG")).itertext())
        assert len(texts) > 6 and b"NaN" not in svg, name
        assert "Adam" in "".join(texts) or last != "sweep"  # a race's legend is in each of its charts


def test_saved_coefficient_bars_hold_every_term_even_those_scrolled_away(visit):
    page = visit(link(Experiment(Selection.of(Recipe(features=20)))), reduced_motion="reduce")
    final_equation(page)
    shown = page.locator(".lab-bars div :is(span, b)").all_text_contents()
    figure = ElementTree.fromstring(saved(page, "coefficients", "SVG"))
    assert len(shown) == 40 and list(figure.itertext()) == ["Coefficients", *shown]
    assert all(float(text.get("x")) < float(figure.get("width")) for text in figure.findall(".//{*}text"))


def test_on_paper_the_points_stay_on_their_line(visit):
    page = visit(link(ON_A_LINE), reduced_motion="reduce")
    final_equation(page)
    # Nothing is drawn again while a browser prints.
    player(page).evaluate("() => { Plotly.react = () => {} }")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1_000})
    stage = page.locator("[data-chart=fit] .lab-stage")
    assert stage.bounding_box()["width"] < 300 and misses(stage.screenshot()).max() < 5


def test_the_report_opens_with_scripts_off_and_fits_the_paper(visit, browser, tmp_path):
    page = visit("/export")
    page.get_by_label("Your notes").fill("My own words")
    (path := tmp_path / "report.html").write_bytes(download(page, "Download report"))
    page.wait_for_timeout(500)
    page.reload()
    expect(page.get_by_label("Your notes")).to_have_value("My own words")

    with browser.new_context(
        java_script_enabled=False, offline=True, viewport={"width": 672, "height": 900}
    ) as context:
        report = context.new_page()
        report.goto(path.as_uri())
        report.emulate_media(media="print")
        expect(report.get_by_text("My own words")).to_be_visible()
        expect(report.get_by_role("img", name="y against x").first).to_be_visible()
        assert all(each.bounding_box()["width"] <= 672 for each in report.locator("table, figure").all())
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", report.pdf(format=paper))) <= 3
