import streamlit as st

from linreg_core.analysis import account
from linreg_core.analysis.evaluation import Evaluation, evaluate
from linreg_core.common.errors import InputError
from linreg_core.figures.diagnostics import bands, diagnostics
from linreg_core.training.run import Run
from linreg_core.ui.charts import still
from linreg_core.ui.charts.scene import zoom_key
from linreg_core.ui.panels.evaluate import predict_panel, statistics_panel
from linreg_core.ui.panels.shared import obstacle, verdict
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.state.results import current_picture, evaluation_effort, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.text import show_equation, show_passage


def analyse(run: Run) -> tuple[Evaluation, bytes]:
    evaluation = evaluate(run)
    charts = still.packed(*diagnostics(evaluation, zoom_key(workspace().experiment.selection, run.settings)))
    evaluation.keep_only_summaries()
    return evaluation, charts


def show_bands(evaluation: Evaluation) -> None:
    experiment = workspace().experiment
    if sum(not column.levels for column in evaluation.run.model.basis.columns) != 1:
        return
    picture, level = current_picture(), experiment.view.confidence

    def packed() -> bytes | None:
        described = bands(evaluation, picture, level)
        key = zoom_key(experiment.selection, experiment.view.transformed)
        return still.packed(described | {"key": key}) if described else None

    if payload := shared("bands", (evaluation, picture, level), packed):
        mount("bands", payload, aside=take_clicks)


def show_evaluation(run: Run) -> Evaluation:
    evaluation, charts = shared("evaluation", run, lambda: analyse(run), evaluation_effort(run))
    show_equation(run.model, style="large")
    scores, findings = st.columns(2, gap="large")
    with scores:
        st.subheader(account.SCORES, anchor=False)
        statistics_panel.show_metrics(evaluation)
        verdict.show_data_notes(run)
    with findings:
        st.subheader(account.WORRIES, anchor=False)
        if not (is_held_back := verdict.is_held_back("findings and the best fit are")):
            statistics_panel.show_findings(evaluation)
    mount("diagnostics", charts, aside=take_clicks)
    if not is_held_back:
        st.subheader(account.MEANING, anchor=False)
        show_passage(account.meaning(evaluation))
        st.subheader(account.CERTAINTY, anchor=False)
        statistics_panel.show_inference(evaluation)
        show_bands(evaluation)
    return evaluation


current = None
with st.container():
    try:
        if (finished := verdict.finished_run()) and finished.outcome.status != "diverged":
            current = show_evaluation(finished)
    except InputError as error:  # a saved model can still predict
        obstacle.show_obstacle(error)

st.subheader("Predict", anchor=False)
predict_panel.show_prediction(current)
