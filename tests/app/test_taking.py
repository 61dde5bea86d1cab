"""What a tab keeps of a lesson that is being taken."""

import pytest

from linreg_core.analysis import account
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.ui.server.paths import PAGES


def press(app, label):
    next(each for each in app.button if each.label == label).click().run()
    assert not app.exception


def started(open_app, key):
    app = open_app(page="lessons")
    app.button(f"open.{key}").click().run()
    return app.switch_page(str(PAGES / "train.py")).run(), app.session_state.Workspace


def test_a_number_keeps_the_run_that_it_was_about_and_a_text_the_run_as_it_was_left(open_app):
    app, space = started(open_app, "first-fit")
    next(each for each in app.text_input if each.label == "Your answer").set_value("0.212").run()
    app.select_slider("Settings.epochs").set_value(1).run()
    press(app, "Next")
    assert space.desk.attempt.progress[0].experiment.settings.epochs == 200

    app, space = started(open_app, "why-scale")
    app.text_area[0].set_value("A ravine").run()
    app.select_slider("Settings.epochs").set_value(1).run()
    press(app, "Next")
    assert space.desk.attempt.progress[0].experiment.settings.epochs == 1


def test_steps_do_not_fill_recent_work_and_a_reset_keeps_the_answer(open_app):
    app, space = started(open_app, "why-scale")
    app.text_area[0].set_value("A ravine").run()
    for epochs, label in ((1, "Next"), (2, "Previous"), (3, "Reset this step")):
        app.select_slider("Settings.epochs").set_value(epochs).run()
        press(app, label)
    assert (
        space.experiment == LESSONS["why-scale"].steps[0].experiment and app.text_area[0].value == "A ravine"
    )
    press(app, "Back to my work")
    assert space.experiment == Experiment() and not any(work.is_own for work in space.history.works)
    assert space.desk.attempts[0].progress[1].left.settings.epochs == 2


@pytest.mark.parametrize("page", ["evaluate", "export"])
def test_the_coefficients_and_the_report_wait_until_the_student_has_tried(open_app, page):
    def tells(app):
        headings = [each.value for each in app.subheader]
        return account.CERTAINTY in headings or "Report" in headings

    app, _ = started(open_app, "nine-points")
    app.switch_page(str(PAGES / f"{page}.py")).run()
    assert not app.exception and not tells(app)
    assert tells(next(each for each in app.radio if "Explode" in each.options).set_value("Explode").run())
