import streamlit as st

from linreg_core.analysis.evaluation import Evaluation, evaluate
from linreg_core.errors import InputError
from linreg_core.training.run import Run
from linreg_core.ui import figures, panels, predict_panel, report
from linreg_core.ui.capacity import HEAVY_BYTES
from linreg_core.ui.components import mount
from linreg_core.ui.text import show_notes
from linreg_core.ui.workspace import workspace


def analyse(run: Run) -> tuple[Evaluation, bytes, bytes | None]:
    evaluation = evaluate(run)
    _ = evaluation.metrics, evaluation.findings  # computed now, in this visitor's turn
    bands = figures.bands(evaluation)
    return (
        evaluation,
        figures.packed(*figures.diagnostics(evaluation)),
        figures.packed(bands) if bands else None,
    )


def show_evaluation(run: Run) -> Evaluation:
    heavy = "Evaluating" if 8 * len(run.data.train) * run.problem.size > HEAVY_BYTES else None
    evaluation, diagnostics, bands = workspace().remember("evaluation", run, lambda: analyse(run), heavy)
    scores, findings = st.columns(2, gap="large")
    with scores:
        st.subheader("How good is the fit?", anchor=False)
        report.show_metrics(evaluation)
    with findings:
        st.subheader("Anything to worry about?", anchor=False)
        report.show_findings(evaluation)
        show_notes([panels.describe_data(run), *run.notes])
    mount("diagnostics", diagnostics)
    st.subheader("What does the model say?", anchor=False)
    report.show_coefficients(evaluation)
    st.subheader("How certain is the least-squares fit?", anchor=False)
    report.show_inference(evaluation)
    if bands:
        mount("bands", bands)
    return evaluation


current = None
with st.container():
    try:
        if (finished := panels.finished_run()) and finished.outcome.status != "diverged":
            current = show_evaluation(finished)
    except InputError as error:  # a saved model can still predict
        panels.show_obstacle(error)

st.subheader("Predict", anchor=False)
predict_panel.show_prediction(current.run.model if current else None, current.predict if current else None)
