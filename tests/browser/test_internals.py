"""Notices when Plotly or Streamlit changes under static/platform/internals.js."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import go, player, retrain

DAY_MS = 86_400_000

# Draws a chart of its own over the page, with the app's Plotly, and returns it with the module under test.
DRAW = """async ([traces, layout]) => {
  const main = document.querySelector("script[src$='/main.js']").src;
  const internals = await import(new URL("platform/internals.js", main));
  const plot = document.body.appendChild(document.createElement("div"));
  plot.style = "position: fixed; top: 0; left: 0";
  const margin = { l: 70, r: 30, t: 20, b: 80 };
  Plotly.react(plot, traces, { width: 500, height: 400, margin, showlegend: false, ...layout });
  return { internals, plot };
}"""


@pytest.fixture
def page(visit):
    page = visit(reduced_motion="reduce")
    player(page).wait_for()
    return page


@pytest.mark.parametrize(
    ("axis", "value", "linearized"),
    [
        ({"type": "linear", "range": [-2, 6]}, 0, 0),
        ({"type": "log", "range": [1, 5]}, 100, 2),
        ({"type": "date", "range": ["1970-01-02", "1970-01-10"]}, "1970-01-04", 3 * DAY_MS),
    ],
    ids=["linear", "log", "date"],
)
def test_rulers_agree_with_where_plotly_draws(page, axis, value, linearized):
    """The value lies a quarter of the way along both axes of a plotting area of 400 by 300 pixels."""
    dot = {"x": [value], "y": [value], "mode": "markers"}
    drawn = page.evaluate_handle(DRAW, [[dot], {"xaxis": axis, "yaxis": axis}])
    found = drawn.evaluate(
        """({ internals, plot }, value) => {
          const { width, height, across, up } = internals.measure(plot);
          const box = plot.querySelector(".point").getBoundingClientRect();
          return {
            size: [width, height],
            area: [across.start, up.start, across.length, up.length],
            dot: [box.x + box.width / 2, box.y + box.height / 2],
            pixels: [across.toPixels(value), up.toPixels(value)],
            values: [across.fromPixels(170), up.fromPixels(245)],
          };
        }""",
        linearized,
    )
    assert found["size"] == [500, 400] and found["area"] == [70, 20, 400, 300]
    assert found["dot"] == pytest.approx([170, 245], abs=0.1)
    assert found["pixels"] == pytest.approx([170, 245])
    assert found["values"] == pytest.approx([linearized] * 2, abs=1e-6)


def test_only_the_chosen_traces_are_clipped(page):
    colors = {"live1": "rgb(255, 0, 0)", "other": "rgb(0, 255, 0)", "live2": "rgb(0, 0, 255)"}
    traces = [{"y": [0, 1], "mode": "lines", "uid": uid, "line": {"color": colors[uid]}} for uid in colors]
    clipped = page.evaluate_handle(DRAW, [traces, {}]).evaluate(
        """({ internals, plot }) => {
          internals.clipTraces(plot, "live", "inset(50%)");
          return Array.from(plot.querySelectorAll("[style*='inset(50%)'] path"), (path) => path.style.stroke);
        }"""
    )
    assert clipped == [colors["live1"], colors["live2"]]


def test_ticks_follow_their_axis_when_a_chart_shrinks_during_a_frame(page):
    drawn = page.evaluate_handle(
        DRAW, [[{"y": [0, 1]}], {"xaxis": {"range": [0, 1]}, "yaxis": {"range": [0, 1]}}]
    )
    moved = drawn.evaluate(
        """async ({ internals, plot }) => {
          const tick = () => plot.querySelector(".xtick text").getBoundingClientRect().y;
          const before = tick();
          const begun = new Promise((done) => plot.once("plotly_transitioning", done));
          const atOnce = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
          Plotly.animate(plot, { data: [{ y: [1, 0] }], traces: [0] }, atOnce);
          await begun;
          internals.endFrame(plot);
          Plotly.react(plot, plot.data, { ...plot.layout, height: 300 });
          return tick() - before;
        }"""
    )
    assert moved == pytest.approx(-100)


def test_only_a_change_of_page_adds_to_the_history(page):
    page.evaluate(
        """() => {
          const patched = history.pushState;
          window.pushes = 0;
          history.pushState = (...given) => { pushes++; patched(...given); };
        }"""
    )
    entries, address = page.evaluate("history.length"), page.url
    retrain(page, lambda: page.get_by_role("slider", name="Epochs").press("ArrowLeft"))
    expect(page).not_to_have_url(address)
    assert page.evaluate("pushes"), "Streamlit has stopped doing this, so keepOneHistoryEntryPerPage can go"
    assert page.evaluate("history.length") == entries
    go(page, "Lessons")
    page.wait_for_url("**/lessons*")
    assert page.evaluate("history.length") == entries + 1


def test_a_page_comes_back_whole_after_the_browser_has_dropped_its_cached_chart(visit):
    page = visit()
    player(page).wait_for()
    go(page, "Lessons")
    page.get_by_role("radio", name="Write one").click()
    page.get_by_label("Title").fill("A title")
    page.get_by_role("link", name="Go to Train").click()
    expect(player(page)).to_be_visible()
