"""Cross-validation, paths and the table of models, against scikit-learn and statsmodels on the same folds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Lasso, LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.anova import anova_lm

import linreg_core as lr
from linreg_core.analysis.standings import standings
from linreg_core.analysis.tuning import tuning_degree
from linreg_core.common.progress import finished
from linreg_core.experiment.document import open_experiment, save_experiment
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import from_query, to_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.experiment.studies import Study
from tests.library.test_selection import BUILT, STORED, UPLOAD
from tests.library.test_terms import cars

FRAME = lr.generate(60, features=5, correlation=0.7, seed=2) * [1, 10, 100, 1, 1, 7]
NAMES = list(FRAME.columns[:-1])
DATA = lr.Dataset(FRAME, "y", NAMES)


def scaled(model):
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), model), transformer=StandardScaler())


def oracle(model, fold, scoring="neg_mean_squared_error"):
    return -cross_val_score(model, FRAME[NAMES], FRAME.y, cv=PredefinedSplit(fold), scoring=scoring)


@pytest.mark.parametrize(
    ("settings", "folds", "model"),
    [
        ({}, 7, LinearRegression()),
        ({}, 60, LinearRegression()),
        ({"intercept": False}, 60, LinearRegression(fit_intercept=False)),
        ({"l1": 0.2}, 10, scaled(Lasso(0.1, tol=1e-13, max_iter=10**6))),
        ({"l2": 0.5}, 10, scaled(Ridge(54 * 0.25))),
        ({"l2": 0.5}, 60, scaled(Ridge(59 * 0.25))),
        ({"l1": 0.2, "scaling": "none"}, 5, Lasso(0.1, tol=1e-13, max_iter=10**6)),
        ({"loss": "absolute"}, 4, QuantileRegressor(alpha=0)),
    ],
)
def test_each_folds_loss_is_scikit_learns(settings, folds, model):
    found = lr.cross_validate(DATA, lr.Settings(**settings), folds, seed=3)
    expected = oracle(model, found.fold, f"neg_mean_{settings.get('loss', 'squared')}_error")
    np.testing.assert_allclose(found.losses, expected, rtol=1e-6)
    assert [found.mean, found.std_error] == pytest.approx(
        [expected.mean(), expected.std(ddof=1) / folds**0.5]
    )
    assert found.fold.index.equals(FRAME.index) and np.ptp(np.bincount(found.fold)) <= 1


@pytest.mark.parametrize(
    "settings", [{}, {"l2": 0.3}, {"loss": "huber"}, {"loss": "half_squared", "l1": 0.05}], ids=str
)
@pytest.mark.parametrize("folds", [4, 40])
def test_a_fold_is_predicted_by_a_fit_that_never_saw_it_or_the_held_out_rows(settings, folds):
    frame, settings = cars(rows=50), lr.Settings(**settings)
    data = lr.Dataset(frame, "y", ["a", "a^2", "g"], test_share=0.2, weights="w")
    found = lr.cross_validate(data, settings, folds)
    assert found.fold.index.equals(data.labels(data.train))
    for fold in range(4):
        is_out = found.fold == fold
        rest, out = (
            data.but(frame=frame.loc[is_out.index[~is_out]], test_share=0),
            frame.loc[is_out.index[is_out]],
        )
        run = lr.train(rest, replace(settings, epochs=1))
        size, delta = abs(out.y - lr.exact(rest, settings).predict(out)), run.settings.huber_delta or np.inf
        losses = np.where(size < delta, size**2, 2 * delta * size - delta**2) / (
            1 if settings.loss == "squared" else 2
        )
        assert found.losses[fold] == pytest.approx(np.average(losses, weights=out.w), rel=1e-6)


@pytest.mark.parametrize("folds", [5, 50])
def test_a_row_whose_level_the_other_folds_lack_is_counted_and_left_out(folds):
    frame = cars(rows=50)
    frame.loc[7, ["g", "y"]] = "alone", 1e6
    found = lr.cross_validate(lr.Dataset(frame, "y", ["a", "g"]), folds=folds)
    assert found.skipped == 1 and found.mean < 100


@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_a_path_is_scikit_learns_at_each_penalty(kind):
    path, fold = lr.penalty_path(DATA, kind), lr.cross_validate(DATA).fold

    def model(penalty, rows):
        return scaled(
            Lasso(penalty / 2, tol=1e-13, max_iter=10**6) if kind == "l1" else Ridge(rows * penalty / 2)
        )

    for _, row in path[::11].iterrows():
        assert row.cv_loss == pytest.approx(oracle(model(row.penalty, 54), fold).mean(), rel=1e-6)
        expected = model(row.penalty, 60).fit(FRAME[NAMES], FRAME.y).predict(FRAME[NAMES])
        np.testing.assert_allclose(row.intercept + FRAME[NAMES] @ row[NAMES], expected, rtol=1e-6)
    ends = path[NAMES].iloc[[0, -1]] / lr.least_squares(DATA).coefficients
    assert ends.x1.tolist() == pytest.approx([0, 1], abs=0.01)


@pytest.mark.parametrize(
    "settings", [{}, {"intercept": False}, {"loss": "half_squared"}, {"loss": "absolute"}], ids=str
)
@pytest.mark.parametrize("kind", ["l1", "l2"])
def test_a_path_of_many_powers_agrees_with_single_exact_fits(settings, kind):
    data, settings = lr.Dataset(lr.generate(40, curvature=0.3), "y", "x", degree=8), lr.Settings(**settings)
    for _, row in lr.penalty_path(data, kind, settings, folds=3)[::9].iterrows():
        single = replace(settings, **{kind: row.penalty})
        np.testing.assert_allclose(row.iloc[4:], lr.exact(data, single).coefficients, rtol=1e-5, atol=1e-8)
        assert row.cv_loss == pytest.approx(lr.cross_validate(data, single, 3).mean, rel=1e-5)


def test_the_degree_that_made_the_data_is_the_simplest_good_one():
    found = finished(
        tuning_degree(lr.Dataset(lr.generate(400, curvature=0.4), "y", "x"), lr.Settings(), 10, 0)
    )
    assert (
        found.values[found.simplest] == 2 and (np.diff(found.training) <= 0).all() and len(found.values) == 10
    )


def test_nested_models_get_statsmodels_f_test_and_other_rows_are_kept_apart(reference_data):
    frame = pd.read_csv(reference_data / "real/Advertising.csv")
    small = lr.Dataset(frame, "Sales", ["TV", "Radio"])
    others = [["TV", "Radio", "TV*Radio"], ["TV + Radio"], ["Newspaper", "TV", "log(TV)"]]
    datasets = [
        small,
        *(small.but(features=each) for each in others),
        small.but(exclude=[5]),
        small.but(target="log(Sales)"),
    ]
    found = finished(standings([(data, lr.Settings()) for data in datasets], 10, 0))
    assert [each.f_test and each.f_test.against for each in found] == [2, 0, None, None, None, None]
    expected = anova_lm(
        *(smf.ols(formula, frame).fit() for formula in ("Sales ~ TV + Radio", "Sales ~ TV*Radio"))
    )
    assert [found[1].f_test.statistic, found[1].f_test.p_value] == pytest.approx(
        [429.59, expected["Pr(>F)"][1]], rel=1e-5, abs=0
    )
    assert [each.group == found[0].group for each in found] == [True] * 4 + [False] * 2


def test_kept_models_travel_with_their_columns_and_stay_out_of_a_link_without_data():
    kept = (Experiment(BUILT, lr.Settings(loss="huber", l2=0.1, schedule="cosine")).as_kept(),)
    experiment = Experiment(
        Selection(UPLOAD, "pulse", ("age",)), study=Study("models", "degree", size=20), kept=kept
    )
    frozen = open_experiment((STORED / "experiment-v1-kept.json").read_bytes())
    for opened in (
        from_query(to_query(experiment, True)),
        open_experiment(save_experiment(experiment)),
        frozen,
    ):
        assert (opened.kept, opened.study) == (
            kept,
            experiment.study,
        ) and "ward" in opened.selection.source.frame()
    bare = from_query(to_query(experiment))
    assert (bare.kept, bare.study) == ((), experiment.study)
    assert experiment.with_selection(Selection.of(Sample("nine"))).kept == ()


@pytest.mark.parametrize("folds", [1, 61, 2.5, "ten"])
def test_a_number_of_folds_that_cannot_be_is_refused(folds):
    with pytest.raises(lr.InputError, match="from 2 to the 60 training rows"):
        lr.cross_validate(DATA, folds=folds)
