"""Seeded walks by clicks alone. After each action, all that is on screen must describe one experiment."""

import random
import re
import time
from dataclasses import asdict, replace
from urllib.parse import parse_qsl, urlsplit

import keras
import numpy as np
import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.analysis.comparison import distinct
from linreg_core.common.declared import declarations
from linreg_core.common.words import number_text
from linreg_core.experiment.links import from_query
from linreg_core.experiment.sources import numbered_frame
from linreg_core.formats import usual_format
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import untrained
from tests.support.browser import download, final_equation, go, share

SETTINGS = {each.label: name for name, each in declarations(lr.Settings).items()}
PREPARATION = {"Held-out share": "test_share"}
DATA = {"selection", "start", "by_hand"}  # a start set by hand goes with its data
ANYTHING = {*SETTINGS.values(), *DATA, "race", "view", "study"}


def experiment_in(url):
    return from_query(dict(parse_qsl(urlsplit(url).query)))


def parts(experiment):
    view = replace(experiment.view, by_hand=False)
    return (
        vars(experiment)
        | asdict(experiment.settings)
        | {"settings": None, "view": view}
        | {"by_hand": experiment.view.by_hand}
    )


def eventually(check):
    deadline = time.monotonic() + 15
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


class Walk:
    def __init__(self, page, seed, folder):
        self.page, self.choose, self.folder = page, random.Random(seed), folder

    @property
    def place(self):
        return urlsplit(self.page.url).path.strip("/") or "train"

    @property
    def is_racing(self):
        return self.place == "compare" and experiment_in(self.page.url).study.compared == "optimizers"

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def any_of(self, locator):
        return locator.nth(self.choose.randrange(locator.count()))

    def settle(self):
        self.page.wait_for_timeout(300)  # a slider waits 200 ms before it reports
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    # Each action returns the parts of the experiment that it may change.

    def change_page(self):
        names = ["Train", "Train", "Compare", "Compare", "Data", "Evaluate", "Export", "Lessons"]
        go(self.page, self.choose.choice([name for name in names if name.lower() != self.place]))
        return set()

    def reload(self):
        self.page.reload()
        self.page.get_by_test_id("stHeader").get_by_role("link", name="Train").wait_for()
        return set()

    def slide(self, labels=("Learning rate", "Epochs")):
        label = self.choose.choice(
            [each for each in labels if self.page.get_by_role("slider", name=each).count()]
        )
        key = self.choose.choice(["ArrowLeft", "ArrowRight"])
        for _ in range(self.choose.randint(1, 5)):
            self.page.get_by_role("slider", name=label).press(key)
        return {SETTINGS.get(label, "selection")}

    def pick(self, label="Optimizer"):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option").first.wait_for()
        self.any_of(self.page.get_by_role("option")).click()
        return {SETTINGS[label]} if label in SETTINGS else DATA

    def more_settings(self):
        self.button("More settings").click()
        self.button("Reset settings").wait_for()
        eventually(self.check_controls)
        if self.choose.random() < 0.25:
            self.button("Reset settings").click()
            changed = {*SETTINGS.values(), *DATA}
        else:
            changed = self.slide(("Batch size", "L2 penalty"))
        self.settle()
        eventually(self.check_controls)
        self.button("More settings").click()
        return changed

    def good_rate(self):
        self.button("Find a good rate").click()
        return {"learning_rate"}

    def by_hand(self):
        if self.page.locator(".lab-handle").count() and self.choose.random() < 0.7:
            self.any_of(self.page.locator(".lab-handle")).press(self.choose.choice(["ArrowUp", "ArrowLeft"]))
            return {"start"}
        if (toggle := self.button(re.compile("Fit by hand|Let the optimizer"))).count():
            toggle.click()
        return {"start", "by_hand", "view"}

    def line_up(self):
        self.button(self.choose.choice(["Optimizers", "Rates", "Batch sizes", "Scalings"])).click()
        return {"race"}

    def use_run(self):
        self.any_of(self.button("Use this run")).click()
        self.page.get_by_role("slider", name="Learning rate").wait_for()
        return {"optimizer", "learning_rate", "batch_size", "scaling", "loss", "start", "by_hand"}

    def source(self):
        if self.page.get_by_role("combobox", name="Sample").count() and self.choose.random() < 0.6:
            return self.pick("Sample")
        self.page.get_by_role("radio", name=self.choose.choice(["Generate", "Samples"])).click()
        return ANYTHING  # the latest work of that kind comes back with its own settings

    def lesson(self):
        self.any_of(self.button("Open")).click()
        self.button("Next").wait_for()
        self.settle()
        if self.page.get_by_text("held back").count():
            self.page.locator(".st-key-lesson [data-testid=stRadio] label").last.click()
        return ANYTHING

    def back(self):
        if self.button("Back to my work").count():
            self.button("Back to my work").click()
            return ANYTHING
        return self.change_page()

    def share(self):
        code = share(self.page)
        if "lesson=" in code.inner_text():
            self.page.get_by_role("radio", name="Only this experiment").click()
            expect(code).not_to_contain_text("lesson=")
        assert experiment_in(code.inner_text()) == experiment_in(self.page.url)
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        return set()

    def step(self):
        shared = [self.slide, self.slide, self.more_settings, self.share]
        own = {
            "train": [*shared, self.pick, self.good_rate, self.by_hand, self.by_hand],
            "compare": [*shared, self.line_up, self.use_run] * self.is_racing,
            "data": [self.source] * 4,
            "lessons": [self.lesson] * 4,
        }.get(self.place, [])
        action = self.choose.choice([*own, *[self.change_page] * 4, self.back, *[self.reload] * bool(own)])
        print(self.place, action.__name__)
        before, allowed = parts(experiment_in(self.page.url)), action()
        self.settle()
        eventually(self.check_controls)
        eventually(self.check_results)
        after = parts(experiment_in(self.page.url))
        assert {name for name in before if before[name] != after[name]} <= allowed

    def check_controls(self):
        experiment = experiment_in(self.page.url)
        values = {label: getattr(experiment.settings, name) for label, name in SETTINGS.items()}
        values |= {
            label: getattr(experiment.selection.preparation, name) for label, name in PREPARATION.items()
        }
        sliders = self.page.get_by_role("slider").evaluate_all(
            "all => all.map(each => [each.ariaLabel, each.ariaValueText])"
        )
        for label, text in sliders:
            if label in values:
                assert (None if text in ("All rows", "Usual") else float(text.replace(",", ""))) == values[
                    label
                ], label
        assert not (self.place == "train" or self.is_racing) or "Epochs" in dict(sliders)
        if self.place == "train":
            shown = self.page.get_by_role("combobox", name="Optimizer").input_value()
            assert shown.lower().endswith(OPTIMIZERS[experiment.settings.optimizer].label.lower())

    def check_results(self):
        experiment, main = experiment_in(self.page.url), self.page.get_by_test_id("stMain")
        data = experiment.selection.dataset(numbered_frame(experiment.selection.source))
        run = (untrained if experiment.view.by_hand else lr.train)(data, experiment.settings)
        has_model = run.outcome.status != "diverged"
        text = main.inner_text().replace("\u2060", "")
        if self.place == "train":
            assert ("set by hand" if experiment.hides_answer else run.outcome.message) in text
            assert final_equation(self.page) == run.model.equation()
            assert self.button("Download model").count() == has_model
            if has_model and usual_format(run.model) == "keras":
                (path := self.folder / "model.keras").write_bytes(download(self.page, "Download model"))
                inputs = np.column_stack(run.model.basis.inputs(data.train.values))
                predicted = keras.saving.load_model(path)(inputs).numpy().ravel()
                np.testing.assert_allclose(predicted, run.model.predict_values(data.train.values), 1e-7, 1e-9)
        elif self.is_racing:
            shown = self.page.locator(".lab-row").all_inner_texts()
            runs = lr.race(data, distinct(data, experiment.racers))
            assert len(shown) == len(runs)
            for row, each in zip(shown, runs, strict=True):
                arrival, status = each.outcome.converged_at, each.outcome.status
                figure = f"epoch {arrival:,}" if arrival is not None else number_text(each.loss[-1], 5)
                assert status.capitalize() in row and (status == "diverged" or row.endswith(figure))
        elif self.place in ("evaluate", "export") and has_model:
            assert (
                lr.evaluate(run).summary if self.place == "evaluate" else run.model.equation()[:300]
            ) in text


@pytest.mark.parametrize("seed", range(3))
def test_a_walk_by_clicks(visit, tmp_path, seed):
    walk = Walk(visit(reduced_motion="reduce"), seed, tmp_path)
    final_equation(walk.page)
    for _ in range(40):
        walk.step()
