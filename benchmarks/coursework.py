"""Reports and hand-ins, through the library and through the page."""

import tempfile
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

import linreg_core as lr
from benchmarks.timing import median_ms, once, report
from linreg_core.common.progress import finished
from linreg_core.experiment.lessons.attempt import Attempt, Progress
from linreg_core.experiment.lessons.collection import Collection
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.gradebook import grading
from linreg_core.experiment.lessons.hand_in import write_hand_in
from linreg_core.experiment.lessons.lesson import Lesson
from tests.support.browser import LAPTOP, download, launch
from tests.support.server import Server

# A number, a goal and a run on single batches, each on the student's own points.
LESSON = Lesson("Timed", (*LESSONS["first-fit"].steps, LESSONS["decay"].steps[1]), varies=True)


def hand_in(number):
    attempt = replace(Attempt.on(LESSON), name=f"Student {number}")
    progress = tuple(Progress("0.21", attempt.opening(at)) for at in range(len(LESSON.steps)))
    return write_hand_in(replace(attempt, progress=progress))


def collect(browser, server, files):
    page = browser.new_page(**LAPTOP)
    page.goto(f"{server.url}/lessons")
    page.get_by_role("radio", name="Collect hand-ins").click()
    page.get_by_text("Hand-ins, or a zip").wait_for()

    def drop():
        page.locator("input[type=file]").set_input_files(files)
        page.wait_for_function(
            f"document.querySelectorAll('.lab-grades tr').length > {len(files)}", timeout=120_000
        )

    report(f"Drop {len(files)} hand-ins, to their table", once(drop), "ms")
    page.close()


def main():
    for rows, features in ((500, 1), (1_000_000, 10)):
        frame = lr.generate(rows, features=features)
        run = lr.train(lr.Dataset(frame, "y", frame.columns.drop("y")))
        size = len(lr.export(run, "report")) / 1e3
        report(
            f"Report, {rows:,} × {features}",
            median_ms(lambda r=run: lr.export(r, "report")),
            f"ms, {size:.0f} kB",
        )
    report("Hand-in of three steps", median_ms(lambda: hand_in(0)), f"ms, {len(hand_in(0)) / 1e3:.0f} kB")

    files = [(f"{number}.html", hand_in(number)) for number in range(300)]
    for count in (60, 300):
        took = median_ms(
            lambda n=count: finished(grading(LESSON, Collection().with_files(files[:n]).of(LESSON))), 3
        )
        report(f"Read and check {count} hand-ins", took, "ms")

    with Server() as server, sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        for name, content in files:
            Path(folder, name).write_bytes(content)
        browser = launch(playwright)
        page = browser.new_page(**LAPTOP)
        page.goto(f"{server.url}/export")
        page.wait_for_timeout(4_000)
        report("Download report, from the press", median_ms(lambda: download(page, "Download report")), "ms")
        for count in (60, 300):
            collect(browser, server, [Path(folder, name) for name, _ in files[:count]])
