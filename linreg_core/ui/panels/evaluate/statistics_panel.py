"""The Evaluate page's tables and findings."""

from dataclasses import dataclass

import streamlit as st

from linreg_core.analysis import account
from linreg_core.analysis.evaluation import Evaluation
from linreg_core.analysis.remedies import Remedy
from linreg_core.common.declared import declarations
from linreg_core.common.words import percent
from linreg_core.experiment.experiment import View
from linreg_core.experiment.selection import Selection
from linreg_core.ui.server import navigation
from linreg_core.ui.state.results import current_frame
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, options_of
from linreg_core.ui.widgets.text import plain, show_passage


def show_metrics(evaluation: Evaluation) -> None:
    show_passage(account.scores(evaluation))
    if not evaluation.run.data.preparation.test_share:
        st.caption("No rows are held out. To test on unseen rows, set Held-out share under Rows on Data.")


@dataclass
class _Undo:
    """The remedy that was last applied."""

    label: str = ""
    before: Selection | None = None
    after: Selection | None = None


def _apply(remedy: Remedy) -> None:
    space, undo = workspace(), own(_Undo)
    undo.label, undo.before = remedy.label, space.experiment.selection
    undo.after = undo.before.with_changes(remedy.changes, current_frame())
    space.select(undo.after)


def show_findings(evaluation: Evaluation) -> None:
    space, undo, offered = workspace(), own(_Undo), set()
    if undo.after == space.experiment.selection:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Done: {plain(undo.label)}.")
            button("Undo", space.select, undo.before, icon=":material/undo:", type="tertiary")
    for finding in evaluation.findings:
        show_passage([account.worry(finding)])
        if (remedy := finding.remedy) and remedy.label not in offered:
            offered.add(remedy.label)
            button(
                plain(remedy.label),
                _apply,
                remedy,
                icon=":material/auto_fix_high:",
                key=f"remedy.{remedy.label}",
            )
    show_passage(account.other_checks(evaluation))


def show_inference(evaluation: Evaluation) -> None:
    show_passage(account.disclaimer(evaluation))
    if not evaluation.run.settings.aims_at_least_squares and not navigation.is_bare():
        button("Get its own intervals by the bootstrap", _open_bootstrap, icon=":material/arrow_forward:")
    view = workspace().experiment.view
    if evaluation.inference.degrees_of_freedom:
        help = declarations(View)["confidence"].help
        options_of(view, "confidence", workspace().change_view, write=percent, help=help)
    show_passage(account.certainty(evaluation, view.confidence))


def _open_bootstrap() -> None:
    workspace().change_study(samples="bootstrap")
    screen().next_page = "resample"
