import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import metrics
from statsmodels.stats.outliers_influence import variance_inflation_factor

import linreg_core as lr
from linreg_core.analysis.prediction import with_dates

FRAME = lr.generate(90, features=2, correlation=0.6, seed=3) + 0.5


def kinds(frame, settings=None, **options):
    run = lr.train(lr.Dataset(frame, "y", frame.columns.drop("y"), **options), settings)
    return {finding.kind for finding in lr.evaluate(run).findings}


@pytest.mark.parametrize("intercept", [True, False])
def test_statistics_match_statsmodels(intercept):
    def design(frame):
        powers = np.column_stack([frame.x1, frame.x1**2, frame.x2, frame.x2**2])
        return sm.add_constant(powers) if intercept else powers

    evaluation = lr.evaluate(
        lr.train(lr.Dataset(FRAME, "y", ["x1", "x2"], 2), lr.Settings(intercept=intercept))
    )
    fit, table, rows = evaluation.inference, evaluation.inference.table(), evaluation.influence
    oracle = sm.OLS(FRAME.y.to_numpy(), design(FRAME)).fit()
    influence = oracle.get_influence()
    new = FRAME[:9] * 3
    predicted, expected = evaluation.predict(new, 0.9), oracle.get_prediction(design(new)).summary_frame(0.1)
    for ours, theirs in [
        (
            table[["estimate", "std_error", "t", "p_value"]].T,
            [oracle.params, oracle.bse, oracle.tvalues, oracle.pvalues],
        ),
        (table[["ci_low", "ci_high"]], oracle.conf_int()),
        (
            [fit.adjusted_r_squared, fit.f_statistic, fit.f_p_value],
            [oracle.rsquared_adj, oracle.fvalue, oracle.f_pvalue],
        ),
        ([fit.aic, fit.bic, fit.residual_sd**2], [oracle.aic, oracle.bic, oracle.scale]),
        (fit.r_squared if intercept else fit.r_squared_uncentred, oracle.rsquared),
        ([rows.leverage, rows.cooks_distance], [influence.hat_matrix_diag, influence.cooks_distance[0]]),
        (rows.studentized, influence.resid_studentized_external),
        (predicted.iloc[:, :5], expected.drop(columns="mean_se")),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-8)
    if intercept:
        np.testing.assert_allclose(
            table.vif[1:], [variance_inflation_factor(design(FRAME), j) for j in range(1, 5)], rtol=1e-8
        )


def test_metrics_match_scikit_learn():
    data = lr.Dataset(FRAME, "y", ["x1"], test_share=0.3)
    run = lr.train(data, lr.Settings(epochs=4, intercept=False))
    train, test = FRAME.loc[data.labels(data.train)], FRAME.loc[data.labels(data.test)]
    scorers = (
        metrics.mean_squared_error,
        metrics.root_mean_squared_error,
        metrics.mean_absolute_error,
        metrics.r2_score,
    )
    for rows, part in (("training", train), ("held out", test)):
        for who, guess in (("model", run.model.predict(part)), ("mean", np.full(len(part), train.y.mean()))):
            expected = [score(part.y, guess) for score in scorers]
            assert list(lr.evaluate(run).metrics.loc[(rows, who)]) == pytest.approx(expected)


@pytest.mark.parametrize("settings", [lr.Settings(l2=0.5), lr.Settings(epochs=2)])
def test_a_penalised_or_unfinished_model_gets_no_intervals(settings):
    evaluation = lr.evaluate(lr.train(lr.Dataset(FRAME, "y", ["x1"]), settings))
    assert not evaluation.is_least_squares
    assert list(evaluation.predict(FRAME)) == ["prediction", "extrapolated", "note"]


def test_findings_tell_anscombes_sets_apart():
    runs = [lr.train(lr.Dataset(lr.load_sample(f"anscombe{n}"), "y", ["x"])) for n in (1, 2, 3, 4)]
    first, [second], [third], [fourth] = (lr.evaluate(run).findings for run in runs)
    assert first == [] and second.kind == "curvature"
    assert "Row 2 is an outlier" in third.message and "Row 7 stands alone" in fourth.message


@pytest.mark.parametrize(
    ("points", "features", "options"),
    [(12, 1, {}), (20, 1, {}), (20, 1, {"degree": 3}), (60, 3, {"test_share": 0.2}), (500, 8, {})],
)
def test_at_most_one_clean_data_set_in_twenty_gets_a_finding(points, features, options):
    alarms = [
        bool(kinds(lr.generate(points, features=features, seed=seed), **options)) for seed in range(400)
    ]
    assert np.mean(alarms) <= 0.05
    assert not kinds(lr.generate(points, noise=0, features=features))


def with_outlier(points, seed):
    frame = lr.generate(points, seed=seed)
    frame.loc[0, "y"] += 6 * 0.1 * (-1) ** seed
    return frame


def test_nine_in_ten_six_sigma_outliers_are_found_in_twenty_rows():
    found = [bool(kinds(with_outlier(20, seed)) & {"outlier", "influential row"}) for seed in range(300)]
    assert np.mean(found) >= 0.9


def diagnosis(frame, **options):
    return lr.evaluate(lr.train(lr.Dataset(frame, "y", frame.columns.drop("y"), **options))).diagnosis


@pytest.mark.parametrize(
    ("check", "rows", "faulty"),
    [
        ("curvature", 24, lambda rows, seed: lr.generate(rows, seed=seed, curvature=0.4)),
        ("uneven spread", 77, lambda rows, seed: lr.generate(rows, seed=seed, noise_growth=0.55)),
        ("outliers", 15, with_outlier),
    ],
)
def test_an_all_clear_needs_enough_rows_to_find_a_plain_fault(check, rows, faulty):
    assert check in diagnosis(lr.generate(rows - 1)).undecided
    assert check in diagnosis(lr.generate(rows)).cleared
    assert np.mean([check in diagnosis(faulty(rows, seed)).cleared for seed in range(200)]) <= 0.2


def test_only_checks_that_were_made_are_cleared():
    plain = diagnosis(lr.generate())
    assert plain.reassurance == "No clear sign of curvature, uneven spread, outliers or influential rows."
    assert not plain.doubt and "overfitting" in diagnosis(lr.generate(), test_share=0.2).cleared
    few = diagnosis(lr.generate(4), test_share=0.25)
    assert not few.reassurance and few.doubt.startswith("Too few rows to tell")


def test_collinearity_agrees_with_the_variance_inflation_in_the_table():
    longley = lr.load_sample("longley").rename(columns={"employment": "y"})
    [finding] = diagnosis(longley).findings
    assert finding.kind == "collinearity" and "up to 1789" in finding.message
    twins = lr.generate(200).assign(a=["p", "q"] * 100, b=["r", "s"] * 99 + ["s", "s"])
    assert '"a", "b"' in diagnosis(twins).findings[-1].message
    assert "collinearity between features" in diagnosis(lr.generate(features=2) + 50, degree=3).cleared


@pytest.mark.parametrize(
    ("recipe", "options", "kind"),
    [
        ({"curvature": 0.15}, {}, "curvature"),
        ({"curvature": 0.15, "features": 3, "points": 200_000}, {}, "curvature"),
        ({"noise_growth": 0.4}, {}, "uneven spread"),
        ({"outliers": 0.01}, {}, "outlier"),
        ({"features": 3, "correlation": 0.99}, {}, "collinearity"),
        ({"points": 24, "seed": 8}, {"degree": 10, "test_share": 0.4}, "overfitting"),
    ],
)
def test_each_fault_is_found(recipe, options, kind):
    assert kind in kinds(lr.generate(**recipe), **options)


def test_prediction_keeps_every_row_and_says_what_is_wrong_with_it():
    run = lr.train(lr.Dataset(lr.load_sample("penguins"), "body_mass_g", ["flipper_length_mm", "species"]))
    rows = pd.DataFrame(
        {
            "species": ["Gentoo", "Emperor", *["Adelie"] * 5],
            "flipper_length_mm": [210, 210, None, 231.1, 171.9, 231, 172],
        }
    )
    result = lr.evaluate(run).predict(rows)
    assert list(result.prediction.notna()) == [True, False, False, True, True, True, True]
    assert list(result.extrapolated) == [False, False, False, True, True, False, False]
    assert result.note[0] == "" and "not seen" in result.note[1] and "missing" in result.note[2]


def test_coefficients_are_read_out_in_the_datas_units():
    frame = pd.DataFrame(
        {"rooms": [1, 2, 3, 1, 2], "town": list("aaabb"), "rent": [700, 900, 1100, 650, 850]}
    )
    readings = lr.evaluate(lr.train(lr.Dataset(frame, "rent", ["rooms", "town"]))).coefficients.reading
    assert "200 more rent" in readings["rooms"] and "50 less rent than a" in readings["town = b"]


def test_a_date_target_is_read_out_as_dates_and_days():
    sown = pd.DataFrame(
        {"altitude": [0, 100, 200, 300], "bloom": ["2024-04-01", "2024-04-04", "2024-04-07", "2024-04-10"]}
    )
    evaluation = lr.evaluate(
        lr.train(lr.Dataset(sown.astype({"bloom": "datetime64[s]"}), "bloom", ["altitude"]))
    )
    intercept, slope = evaluation.coefficients.reading
    assert "is 2024-04-01 where" in intercept and "0.03 days later" in slope
    assert evaluation.summary.endswith("misses by 3 days.")
    table = evaluation.predict(pd.DataFrame({"altitude": [230, None, 1e12]}))
    dated = with_dates(table, evaluation.run.model.basis.target)
    assert dated.prediction[0] == dated.mean_low[0] == "2024-04-08" and dated.prediction[1:].isna().all()


def test_intervals_are_centred_on_the_exact_fit():
    data = lr.Dataset(FRAME, "y", ["x1"])
    barely = lr.train(data, lr.Settings(epochs=lr.train(data).outcome.converged_at))
    expected = lr.evaluate(lr.train(data)).predict(FRAME)
    np.testing.assert_allclose(lr.evaluate(barely).predict(FRAME).mean_low, expected.mean_low, rtol=1e-12)
