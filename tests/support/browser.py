"""Driving the app in Chromium. Shared by the tests and the benchmarks."""

import shutil
from urllib.parse import urlencode

from playwright.sync_api import expect

from linreg_core.experiment.links import to_query

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))), None
)
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=20_000)


def launch(playwright):
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-gpu",
    ]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def link(experiment, path="/"):
    return f"{path}?{urlencode(to_query(experiment))}"


def player(page):
    return page.locator('[data-testid="player"][data-run]')


def retrain(page, action):
    """Do `action` and wait for the run that it causes."""
    before = player(page).get_attribute("data-run")
    action()
    expect(player(page)).not_to_have_attribute("data-run", before)


def final_equation(page):
    player(page).press("End")
    return page.locator(".lab-equation").inner_text()


def go(page, name):
    page.get_by_test_id("stHeader").get_by_role("link", name=name).click()


def upload(page, name, content):
    # The rerun that shows one file goes on to replace the drop zone, and the old one takes no more.
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.locator("input[type=file]").last.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def share(page):
    page.get_by_role("button", name="Share").click()
    return page.get_by_role("dialog").locator("code")


def click_at(page, chart, x, y, touch=False):
    """Click where a chart draws these values."""
    plot = page.locator(f"[data-chart={chart}] .lab-plot")
    expect(plot.locator(".main-svg").first).to_be_visible()
    place = """({ _fullLayout: { xaxis, yaxis } }, [x, y]) =>
        ({ x: xaxis._offset + xaxis.l2p(x), y: yaxis._offset + yaxis.l2p(y) })"""
    (plot.tap if touch else plot.click)(position=plot.evaluate(place, [x, y]))
