import streamlit as st

from linreg_core.analysis.evaluation import Evaluation, evaluate
from linreg_core.common.errors import InputError
from linreg_core.training.run import Run
from linreg_core.ui.charts import still
from linreg_core.ui.panels.evaluate import predict_panel, statistics_panel
from linreg_core.ui.panels.shared import obstacle, verdict
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import shared
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.text import show_notes

BYTES_A_ROW, SECONDS_A_CELL = 100, 5e-8


def analyse(run: Run) -> tuple[Evaluation, bytes, bytes | None]:
    evaluation = evaluate(run)
    diagnostics, bands = still.packed(*still.diagnostics(evaluation)), still.bands(evaluation)
    evaluation.keep_only_summaries()
    return evaluation, diagnostics, still.packed(bands) if bands else None


def show_evaluation(run: Run) -> Evaluation:
    effort = Effort(
        "Evaluating",
        BYTES_A_ROW * len(run.data.all_rows),
        len(run.data.train) * run.problem.size * SECONDS_A_CELL,
    )
    evaluation, diagnostics, bands = shared("evaluation", run, lambda: analyse(run), effort)
    scores, findings = st.columns(2, gap="large")
    with scores:
        st.subheader("How good is the fit?", anchor=False)
        statistics_panel.show_metrics(evaluation)
    with findings:
        st.subheader("Anything to worry about?", anchor=False)
        statistics_panel.show_findings(evaluation)
        show_notes([verdict.describe_data(run), *run.notes])
    mount("diagnostics", diagnostics)
    st.subheader("What does the model say?", anchor=False)
    statistics_panel.show_coefficients(evaluation)
    st.subheader("How certain is the least-squares fit?", anchor=False)
    statistics_panel.show_inference(evaluation)
    if bands:
        mount("bands", bands)
    return evaluation


current = None
with st.container():
    try:
        if (finished := verdict.finished_run()) and finished.outcome.status != "diverged":
            current = show_evaluation(finished)
    except InputError as error:  # a saved model can still predict
        obstacle.show_obstacle(error)

st.subheader("Predict", anchor=False)
predict_panel.show_prediction(current.run.model if current else None, current.predict if current else None)
