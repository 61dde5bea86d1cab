"""The Evaluate page's tables and findings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.analysis.remedies import Remedy
from linreg_core.common.declared import declarations
from linreg_core.common.words import number_text, percent
from linreg_core.experiment.experiment import View
from linreg_core.experiment.selection import Selection
from linreg_core.training.losses import LOSSES
from linreg_core.ui.server import navigation
from linreg_core.ui.state.results import current_frame
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button, options_of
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
    if (run := evaluation.run).settings.loss != "squared":
        held_out = "" if run.test_loss is None else f", and {number_text(run.test_loss[-1])} on held-out rows"
        st.markdown(
            f"It was trained on the {LOSSES[run.settings.loss].measure}, which is "
            f"{number_text(run.loss[-1])} on training rows{held_out}."
        )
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
    for kind, message, remedy in evaluation.findings:
        st.warning(f"**{kind.capitalize()}.** {plain(message)}", icon=":material/search:")
        if remedy and remedy.label not in offered:
            offered.add(remedy.label)
            button(
                plain(remedy.label),
                _apply,
                remedy,
                icon=":material/auto_fix_high:",
                key=f"remedy.{remedy.label}",
            )
    if reassurance := evaluation.diagnosis.reassurance:
        if evaluation.findings or evaluation.diagnosis.undecided:
            st.markdown(reassurance)
        else:
            st.success(reassurance, icon=":material/check_circle:")
    if doubt := evaluation.diagnosis.doubt:
        st.info(doubt, icon=":material/help:")
    if not evaluation.is_least_squares:
        st.caption("Residuals and rows are checked on the least-squares fit, not on your model.")


def _term_names(evaluation: Evaluation) -> list[str]:
    basis = evaluation.run.model.basis
    return ["intercept"] * basis.intercept + basis.shown_names


def show_coefficients(evaluation: Evaluation) -> None:
    table = evaluation.coefficients.set_axis(_term_names(evaluation))
    settings = evaluation.run.settings
    headings = {
        "trained": "Trained",
        "minimum": "Best fit",
        "exact": "Best fit" if settings.aims_at_least_squares else "Least squares",
    }
    numbers = table[[name for name in headings if name in table]].map(_written(6)).rename(columns=headings)
    show_table(numbers.assign(**{"What the trained value says": table.reading.to_numpy()}), "prose")


def show_inference(evaluation: Evaluation) -> None:
    inference = evaluation.inference
    if not evaluation.is_least_squares:
        settings = evaluation.run.settings
        kind = "is penalised" if settings.penalised else "has not reached the best fit"
        kind = kind if settings.is_quadratic else f"minimises the {LOSSES[settings.loss].measure}"
        st.info(
            f"Your trained model {kind}, so these figures do not apply to it. They describe the exact "
            "least-squares fit only."
        )
        if not settings.aims_at_least_squares and not navigation.is_bare():
            button("Get its own intervals by the bootstrap", _open_bootstrap, icon=":material/arrow_forward:")
    if not inference.degrees_of_freedom:
        st.caption("There are as many terms as rows, so nothing is left to estimate the error from.")
        return
    view = workspace().experiment.view
    options_of(
        view, "confidence", workspace().change_view, write=percent, help=declarations(View)["confidence"].help
    )
    level = view.confidence
    table = inference.table(level)
    written = {
        "Estimate ± std. error": evaluation.results(),
        f"At {percent(level)}": evaluation.results(level),
    }
    if inference.chi_squared is not None:
        written["± std. error, trusting σ"] = evaluation.written(table.std_error_from_sigma)
    show_table(pd.DataFrame(written).set_axis(_term_names(evaluation)), "results")
    headings = {
        "estimate": "Exact estimate",
        "std_error": "Std. error",
        "std_error_from_sigma": "Std. error, trusting σ",
        "t": "t",
        "p_value": "p",
        "ci_low": f"{percent(level)} from",
        "ci_high": f"{percent(level)} to",
        "vif": "Variance inflation",
    }
    details = table.map(_written(4)).assign(p_value=table.p_value.map(_p_value))
    show_table(
        details[[name for name in headings if name in details]]
        .rename(columns=headings)
        .set_axis(_term_names(evaluation))
    )
    _show_whole_fit(evaluation)


def _open_bootstrap() -> None:
    workspace().change_study(samples="bootstrap")
    screen().next_page = "resample"


def _show_whole_fit(evaluation: Evaluation) -> None:
    inference = evaluation.inference
    against = "" if inference.is_centred else " (uncentred)"
    summary = {
        **_scatter_figures(evaluation),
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
    if inference.chi_squared is not None:
        st.caption(
            "The standard errors take their size from the scatter of the points, as in weighted least "
            "squares. Those trusting σ take it from the stated standard deviations alone. The two agree when "
            "χ² per degree of freedom is near 1; far above 1, the σ are too small or the model is wrong."
        )
    st.caption(
        "A small p says that chance alone would rarely give so large a coefficient. Variance inflation "
        "above 10 says that other terms nearly repeat this one, which is to be expected among one "
        "column's own powers, products or levels. Lower AIC and BIC are better, among fits of the same rows "
        "and target."
    )


def _scatter_figures(evaluation: Evaluation) -> dict[str, str]:
    inference = evaluation.inference
    if inference.chi_squared is None or inference.chi_squared_p_value is None:
        weighted = " at weight 1" * (evaluation.run.data.weights is not None)
        return {f"Residual std. dev.{weighted}": _written(4)(inference.residual_sd)}
    return {
        "χ²": _written(4)(inference.chi_squared),
        "χ² per degree": _written(4)(inference.chi_squared / inference.degrees_of_freedom),
        "p of χ²": _p_value(inference.chi_squared_p_value),
    }
