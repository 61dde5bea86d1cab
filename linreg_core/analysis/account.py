"""An evaluation in sentences and tables, as Evaluate and the report both give it."""

from functools import partial

import pandas as pd

from linreg_core.analysis.evaluation import Evaluation
from linreg_core.analysis.findings import Finding
from linreg_core.common.markup import Passage, Text, TextTable
from linreg_core.common.words import figure_text, number_text, p_text, percent
from linreg_core.training.losses import LOSSES

SCORES, WORRIES = "How good is the fit?", "Anything to worry about?"
MEANING, CERTAINTY = "What does the model say?", "How certain is the least-squares fit?"


def scores(evaluation: Evaluation) -> Passage:
    metrics = evaluation.metrics
    table = metrics.map(figure_text).set_axis(["MSE", "RMSE", "MAE", "R²"], axis=1)
    table["R²"] = [
        f"{round(value, 4) + 0.0:.4f}" if value > -100 else figure_text(value, 3)
        for value in metrics.r_squared
    ]
    table.index = [
        f"{rows.capitalize()}: {'model' if who == 'model' else 'guess the mean'}"
        for rows, who in metrics.index
    ]
    passage: Passage = [Text(evaluation.summary), TextTable(table)]
    if (run := evaluation.run).settings.loss != "squared":
        held_out = "" if run.test_loss is None else f", and {number_text(run.test_loss[-1])} on held-out rows"
        passage.append(
            Text(
                f"It was trained on the {LOSSES[run.settings.loss].measure}, which is "
                f"{number_text(run.loss[-1])} on training rows{held_out}."
            )
        )
    return passage


def worry(finding: Finding) -> Text:
    return Text(finding.message, "warning", f"{finding.kind.capitalize()}.")


def other_checks(evaluation: Evaluation) -> Passage:
    """What follows the findings: the checks that found nothing, or could not tell."""
    diagnosis = evaluation.diagnosis
    is_clear = not (evaluation.findings or diagnosis.undecided)
    texts = [
        Text(diagnosis.reassurance, "good" if is_clear else "plain"),
        Text(diagnosis.doubt, "info"),
        Text(
            "Residuals and rows are checked on the least-squares fit, not on your model."
            * (not evaluation.is_least_squares),
            "note",
        ),
    ]
    return [each for each in texts if each.text]


def meaning(evaluation: Evaluation) -> Passage:
    table = evaluation.coefficients.set_axis(_term_names(evaluation))
    headings = {
        "trained": "Trained",
        "minimum": "Best fit",
        "exact": "Best fit" if evaluation.run.settings.aims_at_least_squares else "Least squares",
    }
    numbers = table[[name for name in headings if name in table]].map(partial(figure_text, digits=6))
    readings = {"What the trained value says": table.reading.to_numpy()}
    return [TextTable(numbers.rename(columns=headings).assign(**readings), "prose")]


def disclaimer(evaluation: Evaluation) -> Passage:
    """It goes before `certainty`, which is always of least squares."""
    if evaluation.is_least_squares:
        return []
    settings = evaluation.run.settings
    kind = "is penalised" if settings.penalised else "has not reached the best fit"
    kind = kind if settings.is_quadratic else f"minimises the {LOSSES[settings.loss].measure}"
    sentence = (
        f"Your trained model {kind}, so these figures do not apply to it. They describe the exact "
        "least-squares fit only."
    )
    return [Text(sentence, "info")]


def certainty(evaluation: Evaluation, level: float) -> Passage:
    inference, names = evaluation.inference, _term_names(evaluation)
    if not inference.degrees_of_freedom:
        return [
            Text("There are as many terms as rows, so nothing is left to estimate the error from.", "note")
        ]
    table = inference.table(level)
    written = {
        "Estimate ± std. error": evaluation.results(),
        f"At {percent(level)}": evaluation.results(level),
    }
    notes = [
        "A small p says that chance alone would rarely give so large a coefficient. Variance inflation "
        "above 10 says that other terms nearly repeat this one, which is to be expected among one "
        "column's own powers, products or levels. Lower AIC and BIC are better, among fits of the same rows "
        "and target."
    ]
    if inference.chi_squared is not None:
        written["± std. error, trusting σ"] = evaluation.written(table.std_error_from_sigma)
        notes.insert(
            0,
            "The standard errors take their size from the scatter of the points, as in weighted least "
            "squares. Those trusting σ take it from the stated standard deviations alone. The two agree when "
            "χ² per degree of freedom is near 1; far above 1, the σ are too small or the model is wrong.",
        )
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
    details = table.map(figure_text).assign(p_value=table.p_value.map(p_text))
    details = details[[name for name in headings if name in details]].rename(columns=headings)
    return [
        TextTable(pd.DataFrame(written).set_axis(names), "results"),
        TextTable(details.set_axis(names)),
        TextTable(pd.DataFrame(_whole_fit(evaluation), ["Whole fit"])),
        *(Text(note, "note") for note in notes),
    ]


def _term_names(evaluation: Evaluation) -> list[str]:
    basis = evaluation.run.model.basis
    return ["intercept"] * basis.intercept + basis.shown_names


def _whole_fit(evaluation: Evaluation) -> dict[str, str]:
    inference = evaluation.inference
    if inference.chi_squared is None or inference.chi_squared_p_value is None:
        weighted = " at weight 1" * (evaluation.run.data.weights is not None)
        figures = {f"Residual std. dev.{weighted}": figure_text(inference.residual_sd)}
    else:
        figures = {
            "χ²": figure_text(inference.chi_squared),
            "χ² per degree": figure_text(inference.chi_squared / inference.degrees_of_freedom),
            "p of χ²": p_text(inference.chi_squared_p_value),
        }
    figures |= {
        "Degrees of freedom": f"{inference.degrees_of_freedom:,}",
        "R²": figure_text(inference.r_squared),
    }
    if not inference.exact.basis.intercept:
        figures["Uncentred R²"] = figure_text(inference.r_squared_uncentred)
    against = "" if inference.is_centred else " (uncentred)"
    return figures | {
        f"Adjusted R²{against}": figure_text(inference.adjusted_r_squared),
        f"F{against}": figure_text(inference.f_statistic),
        "p of F": p_text(inference.f_p_value),
        "AIC": figure_text(inference.aic, 6),
        "BIC": figure_text(inference.bic, 6),
    }
