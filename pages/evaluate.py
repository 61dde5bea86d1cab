import streamlit as st

from linreg_core.analysis.evaluation import Evaluation, evaluate
from linreg_core.common.errors import InputError
from linreg_core.training.run import Run
from linreg_core.ui.charts import still
from linreg_core.ui.charts.scene import zoom_key
from linreg_core.ui.panels.evaluate import predict_panel, statistics_panel
from linreg_core.ui.panels.shared import obstacle, verdict
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_picture, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.text import show_equation

BYTES_A_ROW, SECONDS_A_CELL = 100, 5e-8


def analyse(run: Run) -> tuple[Evaluation, bytes]:
    evaluation = evaluate(run)
    diagnostics = still.packed(
        *still.diagnostics(evaluation, zoom_key(workspace().experiment.selection, run.settings))
    )
    evaluation.keep_only_summaries()
    return evaluation, diagnostics


def show_bands(evaluation: Evaluation) -> None:
    experiment = workspace().experiment
    if sum(not column.levels for column in evaluation.run.model.basis.columns) != 1:
        return
    picture, level = current_picture(), experiment.view.confidence

    def packed() -> bytes | None:
        bands = still.bands(evaluation, picture, level)
        key = zoom_key(experiment.selection, experiment.view.transformed)
        return still.packed(bands | {"key": key}) if bands else None

    if payload := shared("bands", (evaluation, picture, level), packed):
        mount("bands", payload, aside=take_clicks)


def show_evaluation(run: Run) -> Evaluation:
    effort = Effort(
        "Evaluating",
        BYTES_A_ROW * len(run.data.all_rows),
        len(run.data.train) * run.problem.size * SECONDS_A_CELL,
    )
    evaluation, diagnostics = shared("evaluation", run, lambda: analyse(run), effort)
    show_equation(run.model, style="large")
    scores, findings = st.columns(2, gap="large")
    with scores:
        st.subheader("How good is the fit?", anchor=False)
        statistics_panel.show_metrics(evaluation)
        verdict.show_data_notes(run)
    with findings:
        st.subheader("Anything to worry about?", anchor=False)
        statistics_panel.show_findings(evaluation)
    mount("diagnostics", diagnostics, aside=take_clicks)
    st.subheader("What does the model say?", anchor=False)
    statistics_panel.show_coefficients(evaluation)
    st.subheader("How certain is the least-squares fit?", anchor=False)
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
