"""The pages, in headless Chromium on the same machine as the server."""

import statistics
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

import linreg_core as lr
from benchmarks.timing import once, peak_mb, report, wait_until_idle
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Racer
from linreg_core.experiment.selection import Selection
from linreg_core.formats.shared.files import to_csv
from linreg_core.training.optimizers import OPTIMIZERS
from tests.support.browser import LAPTOP, go, launch, link, player
from tests.support.server import Server

# The time from the next pointer release to the first painted frame in which `selector` has changed.
AFTER_RELEASE = """(selector) => {
  const found = () => document.querySelector(selector);
  const state = () => found()?.dataset.run ?? Boolean(found());
  const before = state();
  window.measured = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
    const afterPaint = () => setTimeout(() => done(performance.now() - timeStamp));
    const look = () => (state() && state() !== before ? afterPaint() : requestAnimationFrame(look));
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""

FIRST_PICTURE = """window.firstPicture = new Promise((done) => {
  const look = () => (document.querySelector("[data-run]") ? done(performance.now()) : setTimeout(look, 20));
  look();
})"""

PLAYBACK = """(root) => new Promise((done) => {
  root.querySelector('[aria-label="Restart"]').click();
  const frames = [];
  let blank = 0;
  const look = (now) => {
    frames.push(now);
    blank += [...root.querySelectorAll(".lab-plot")].some((plot) => !plot.querySelector(".trace path"));
    if (root.querySelector('[aria-label="Pause"]')) return requestAnimationFrame(look);
    done([(1000 * (frames.length - 1)) / (now - frames[0]), blank, (now - frames[0]) / 1000]);
  };
  requestAnimationFrame(look);
})"""

COUNT_PICTURES = """(root) => {
  window.pictures = 0;
  window.counter?.disconnect();
  window.counter = new MutationObserver(() => pictures++);
  counter.observe(root, { attributeFilter: ["data-run"] });
}"""

READY = {
    "Data": "[data-chart=scatter] .main-svg",
    "Evaluate": "[data-chart=influence] .main-svg",
    "Compare": ".lab-sweep button",
    "Resample": "[data-samples]",
    "Export": "[data-chart=loss] .main-svg",
    "Lessons": "[class*=st-key-lesson-]",
    "Train": "[data-run]",
}


def timed(page, selector, action):
    page.evaluate(AFTER_RELEASE, selector)
    action()
    return float(page.evaluate("measured"))


def slider(page, server, name):
    process, delays = psutil.Process(server.process.pid), []
    thumb = page.get_by_test_id("stSliderThumbValue").first
    cpu = sum(process.cpu_times()[:2])
    for turn in range(20):
        player(page).press("End")
        page.wait_for_timeout(200)
        box = thumb.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] + 5
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + (25 if turn % 2 else -25), y)
        page.wait_for_timeout(100)
        delays.append(timed(page, "[data-run]", page.mouse.up))
    report(
        f"Slider release to first frame, {name}", statistics.median(delays), f"ms (worst {max(delays):.0f})"
    )
    report("  server CPU for each", (sum(process.cpu_times()[:2]) - cpu) * 1e3 / len(delays), "ms")


def dragging(page, name, label):
    """A new notch on every frame, so that it counts what the page can draw, whatever the hand does."""
    track = page.get_by_test_id("stSlider").filter(has_text=label)
    box, thumb = track.bounding_box(), track.get_by_test_id("stSliderThumbValue").bounding_box()
    y = thumb["y"] + thumb["height"] + 5
    page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
    page.mouse.down()
    page.wait_for_timeout(500)
    player(page).evaluate(COUNT_PICTURES)
    began = time.perf_counter()
    for share in (0.05, 0.95) * 3:
        page.mouse.move(box["x"] + share * box["width"], y, steps=25)
    pictures = page.evaluate("pictures") / (time.perf_counter() - began)
    page.mouse.up()
    report(f"Dragging {label}, {name}", pictures, "pictures a second")


def playback(page, name):
    player(page).press("End")
    page.wait_for_timeout(700)
    rate, blank, seconds = player(page).evaluate(PLAYBACK)
    report(f"Playback, {name}", float(rate), f"frames a second, {blank} blank, {seconds:.1f} s long")


def tour(page, name):
    for visit in ("first", "second"):
        for target, selector in READY.items():
            page.wait_for_timeout(900)
            delay = timed(
                page,
                selector if target != "Train" else "[data-chart=fit] .main-svg",
                lambda t=target: go(page, t),
            )
            report(f"Open {target}, {name}, {visit} time", delay, "ms")
            if target in ("Compare", "Train"):
                player(page).press("End")


def studies(page):
    def click(name, selector):
        page.wait_for_timeout(900)
        delay = timed(page, selector, page.get_by_role("radio", name=name, exact=True).click)
        report(f"Click {name}, default data", delay, "ms")

    go(page, "Compare")
    click("Models", "[data-chart=kept] .main-svg")
    click("Degree", "[data-chart=candidate] .main-svg")
    click("Penalty", "[data-chart=paths] .main-svg")
    go(page, "Resample")
    click("Bootstrap", "[data-testid=stMain]:not(:has([data-chart=intervals])) [data-samples]")


def main():
    with Server() as server, sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        report("Start to healthy", server.start_seconds, "s")
        browser = launch(playwright)
        wait_until_idle(psutil.Process(server.process.pid))

        def visit(path):
            for context in browser.contexts:
                context.close()
            page = browser.new_page(**LAPTOP)
            page.add_init_script(FIRST_PICTURE)
            page.goto(server.url + path, wait_until="commit")
            page.wait_for_selector("[data-run], [data-chart=scatter]")
            return page

        pictures = [float(visit("/").evaluate("firstPicture")) for _ in range(5)]
        report(
            "First picture, empty cache", statistics.median(pictures), f"ms (first visitor {pictures[0]:.0f})"
        )
        page = visit("/")
        sizes = page.evaluate("performance.getEntries().map(each => each.encodedBodySize ?? 0)")
        report("Bytes to the first picture", sum(sizes) / 1e3, "kB")
        playback(page, "default data")
        slider(page, server, "default data")
        for label in ("Learning rate", "Epochs"):
            dragging(page, "default data", label)
        tour(visit("/"), "default data")
        slider(visit(link(Experiment(settings=lr.Settings(loss="absolute")))), server, "absolute loss")
        studies(visit("/"))

        playback(visit(link(Experiment(Selection.of(Recipe(5_000))))), "5,000 points")
        playback(visit(link(Experiment(Selection.of(Recipe(50_000, features=4))))), "50,000 × 4")
        playback(
            visit(link(Experiment(settings=lr.Settings(epochs=10_000, batch_size=64)))), "10,000 noisy epochs"
        )
        race = tuple(Racer(name, 0.05) for name in OPTIMIZERS)
        playback(
            visit(link(Experiment(Selection.of(Recipe(1_000)), race=race), "/compare")),
            "10 racers, 1,000 points",
        )

        (path := Path(folder, "large.csv")).write_bytes(to_csv(lr.generate(1_000_000, features=10).round(5)))
        page = visit("/data")

        def upload():
            page.locator("input[type=file]").set_input_files(path)
            # `expect` would look only every half second by then.
            page.wait_for_function(
                "document.body.textContent.includes('of 1,000,000 points')", timeout=60_000
            )

        delays = []
        peak = peak_mb(lambda: delays.append(once(upload)), psutil.Process(server.process.pid))
        report(
            f"Upload {path.stat().st_size / 2**20:.0f} MB, to its scatter",
            delays[0],
            f"ms, {peak:.0f} MB above idle",
        )
        page.get_by_role("combobox", name="Features").click()
        page.get_by_role("option", name="Select").first.click()
        page.keyboard.press("Escape")
        page.wait_for_timeout(1_500)
        go(page, "Train")
        expect(page.get_by_text("from 10 features")).to_be_visible()
        slider(page, server, "1,000,000 × 10")
        playback(page, "1,000,000 × 10")
        tour(page, "1,000,000 × 10")
