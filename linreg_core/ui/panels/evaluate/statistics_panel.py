"""The Evaluate page's tables and findings."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.common.words import number_text
from linreg_core.ui.widgets.text import plain, show_table


def _written(digits: int) -> Callable[[float], str]:
    return lambda value: number_text(value, digits) if np.isfinite(value) else "–"


def _p_value(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else _written(2)(value)


def show_metrics(evaluation: Evaluation) -> None:
    metrics = evaluation.metrics
    st.markdown(plain(evaluation.summary))
    table = metrics.map(_written(4)).set_axis(["MSE", "RMSE", "MAE", "R²"], axis=1)
    table["R²"] = [
        f"{round(value, 4) + 0.0:.4f}" if value > -100 else _written(3)(value) for value in metrics.r_squared
    ]
    table.index = [
        f"{rows.capitalize()}: {'model' if who == 'model' else 'guess the mean'}"
        for rows, who in metrics.index
    ]
    show_table(table)
    if not evaluation.run.data.preparation.test_share:
        st.caption(
            "No rows are held out. To test on unseen rows, set Held-out share under More settings on Train."
        )


def show_findings(evaluation: Evaluation) -> None:
    for kind, message in evaluation.findings:
        st.warning(f"**{kind.capitalize()}.** {plain(message)}", icon=":material/search:")
    if reassurance := evaluation.diagnosis.reassurance:
        if evaluation.findings or evaluation.diagnosis.undecided:
            st.markdown(reassurance)
        else:
            st.success(reassurance, icon=":material/check_circle:")
    if doubt := evaluation.diagnosis.doubt:
        st.info(doubt, icon=":material/help:")
    if not evaluation.is_least_squares:
        st.caption("Residuals and rows are checked on the least-squares fit, not on your model.")


def show_coefficients(evaluation: Evaluation) -> None:
    table = evaluation.coefficients.copy()
    table[["trained", "exact"]] = table[["trained", "exact"]].map(_written(6))
    show_table(
        table.set_axis(["Trained", "Exact least squares", "What the trained value says"], axis=1), "prose"
    )


def show_inference(evaluation: Evaluation) -> None:
    inference = evaluation.inference
    if not evaluation.is_least_squares:
        kind = "penalised" if evaluation.run.settings.penalised else "not at the optimum"
        st.info(
            f"Your trained model is {kind}, so these figures do not apply to it. They describe the exact "
            "fit only."
        )
    if not inference.degrees_of_freedom:
        st.caption("There are as many terms as rows, so nothing is left to estimate the error from.")
        return
    table = inference.table()
    written = table.map(_written(4)).assign(p_value=table.p_value.map(_p_value))
    written.columns = ["Exact estimate", "Std. error", "t", "p", "95% from", "95% to", "Variance inflation"]
    show_table(written)
    against = "" if inference.is_centred else " (uncentred)"
    summary = {
        "Residual std. dev.": _written(4)(inference.residual_sd),
        "Degrees of freedom": f"{inference.degrees_of_freedom:,}",
        "R²": _written(4)(inference.r_squared),
        **(
            {}
            if inference.exact.basis.intercept
            else {"Uncentred R²": _written(4)(inference.r_squared_uncentred)}
        ),
        f"Adjusted R²{against}": _written(4)(inference.adjusted_r_squared),
        f"F{against}": _written(4)(inference.f_statistic),
        "p of F": _p_value(inference.f_p_value),
        "AIC": _written(6)(inference.aic),
        "BIC": _written(6)(inference.bic),
    }
    show_table(pd.DataFrame(summary, ["Whole fit"]))
    st.caption(
        "A small p says that chance alone would rarely give so large a coefficient. Variance inflation "
        "above 10 says that other terms nearly repeat this one, which is to be expected among one "
        "feature's own powers or categories. Lower AIC and BIC are better, among fits of the same rows."
    )
