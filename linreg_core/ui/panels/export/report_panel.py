"""The report, and the two figures that most people want."""

from functools import partial

import streamlit as st

from linreg_core.common.limits import MAX_LESSON_TEXT
from linreg_core.experiment.ranking import seconds_to_rank
from linreg_core.experiment.reporting import privacy_note, write_report
from linreg_core.figures.finished import fit_chart, loss_chart
from linreg_core.formats import FORMATS
from linreg_core.training.run import Run
from linreg_core.ui.charts import still
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.results import current_picture, evaluation_effort, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import bound
from linreg_core.ui.widgets.downloads import download_button
from linreg_core.ui.widgets.text import show_notes


def show_report(run: Run) -> None:
    work, report = workspace().work, FORMATS["report"]
    experiment, notes = work.experiment, work.notes
    effort = evaluation_effort(run)
    effort = effort._replace(
        seconds=effort.seconds + seconds_to_rank(experiment, run.data) * bool(experiment.kept)
    )
    words, figures = st.columns([1, 3], gap="large")
    with words:
        st.subheader("Report", anchor=False)
        box = {"max_chars": MAX_LESSON_TEXT, "placeholder": "Your name, your conclusions…"}
        bound(st.text_area, "Your notes", "notes", notes, partial(setattr, work, "notes"), **box)
        download_button(
            "Download report",
            "report",
            report.file_name,
            lambda: Offer(
                partial(write_report, experiment, run, notes),
                (experiment, run, notes),
                effort,
            ),
            type="primary",
        )
        show_notes([report.purpose, *(each.text for each in privacy_note([work.source]))])
    picture, as_rmse = current_picture(), experiment.view.rmse

    def packed() -> bytes:
        fit = [] if run.outcome.status == "diverged" else [fit_chart(run, picture, work.source)]
        return still.packed(*fit, loss_chart([run], as_rmse))

    with figures:
        mount("figures", shared("figures", (run, picture, as_rmse), packed), aside=take_clicks)
