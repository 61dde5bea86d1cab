"""Default settings give the exact least-squares model, on hard data too."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import linreg_core as lr

NINE = lr.Dataset(lr.load_sample("nine"), "y", ["x"])
NIST = "Norris Pontius NoInt1 NoInt2 Filip Longley Wampler1 Wampler2 Wampler3 Wampler4 Wampler5".split()  # noqa: SIM905
NOISE = np.random.RandomState(0).standard_normal((3, 60))


def test_known_values():
    model = lr.train(NINE, lr.Settings()).model
    assert (model.coefficients["x"], model.intercept) == pytest.approx((0.04399523, 2.30865949), abs=1e-8)
    origin = lr.train(NINE, lr.Settings(intercept=False)).model
    assert (origin.coefficients["x"], origin.intercept) == pytest.approx((0.38919937, 0), abs=1e-8)


@pytest.mark.parametrize("scaling", ["decorrelate", "standardize", "none"])
def test_a_start_in_the_datas_units_is_epoch_zero(scaling):
    run = lr.train(NINE, lr.Settings(start=([0.14455926], 1.63820028), scaling=scaling, learning_rate=0.01))
    assert run.model_at(0).predict(pd.DataFrame({"x": [4]}))[0] == pytest.approx(2.216437, abs=1e-6)


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values_to_seven_digits(reference_data, name):
    certified = json.loads((reference_data / "nist/certified.json").read_text())[name]
    frame = lr.read_table(reference_data / f"nist/{name}.csv").frame
    data = lr.Dataset(frame, "y", frame.columns.drop("y"), degree=certified["degree"])
    run = lr.train(data, lr.Settings(intercept=certified["intercept"]))
    evaluation = lr.evaluate(run)
    fit, rounding = evaluation.inference, 1e-13 * frame.y.abs().max()
    assert run.outcome.status == "converged"
    np.testing.assert_allclose(
        evaluation.coefficients.trained, np.float64(certified["coefficients"]), rtol=1e-7
    )
    errors = np.float64(certified["std_errors"])
    np.testing.assert_allclose(fit.table().std_error, errors, rtol=1e-7, atol=0 if errors.any() else rounding)
    assert fit.residual_sd == pytest.approx(float(certified["residual_sd"]), rel=1e-7, abs=rounding)
    r_squared = fit.r_squared if certified["intercept"] else fit.r_squared_uncentred
    assert r_squared == pytest.approx(float(certified["r_squared"]), rel=1e-7)


@pytest.mark.parametrize(
    ("x", "offset", "slope"),
    [
        (np.arange(5.0, 41, 5), 0, 0.4),
        (np.append(NOISE[0], 1e6), 1, 2),
        (NOISE[0] / 200, 0.001, 0.5),
        (1e9 + np.arange(60.0), -3e9, 3),
        (NOISE[0], 1e7, 0.5),
        (NOISE[0] * 1e-40, 0, 1e80),
    ],
)
def test_awkward_scales(x, offset, slope):
    frame = pd.DataFrame({"x": x, "y": offset + slope * x})
    run = lr.train(lr.Dataset(frame, "y", ["x"]), lr.Settings())
    assert run.outcome.status == "converged"
    assert run.model.coefficients["x"] == pytest.approx(slope, rel=1e-8)
    np.testing.assert_allclose(run.model.predict(frame), frame.y, atol=1e-7 * frame.y.std(), rtol=0)


def test_nearly_collinear_columns_are_kept_apart():
    frame = pd.DataFrame({"a": NOISE[0], "b": NOISE[0] + 1e-8 * NOISE[1]})
    run = lr.train(lr.Dataset(frame.assign(y=2 * frame.a + 3 * frame.b), "y", ["a", "b"]))
    assert list(run.model.coefficients) == pytest.approx([2, 3], rel=1e-6)


def test_degree_eight_on_calendar_years_predicts_and_reads_right():
    year = np.arange(1960.0, 2020)
    frame = pd.DataFrame({"year": year, "y": np.sin(year / 9) + NOISE[0] / 10})
    run = lr.train(lr.Dataset(frame, "y", ["year"], degree=8))
    expected = np.polynomial.Polynomial.fit(year, frame.y, 8)(year)
    np.testing.assert_allclose(run.model.predict(frame), expected, atol=1e-10)
    python = run.model.equation().partition("=")[2].replace("−", "-").replace("·", "*").replace(",", "")
    for power, sign in enumerate("²³⁴⁵⁶⁷⁸", start=2):
        python = python.replace(sign, f"**{power}")
    np.testing.assert_allclose(eval(python, {"year": year}), expected, atol=0.01)
    resumed = lr.train(run.data, lr.Settings(start=run.model.as_start()))
    assert resumed.loss[0] == pytest.approx(run.loss[-1], rel=1e-9)


def test_many_blocks_and_wide_tables_match_numpy():
    for rows, width in [(90_000, 6), (9_000, 70)]:
        table = np.random.RandomState(width).standard_normal((rows, width + 1)) + 5
        model = lr.least_squares(lr.Dataset(pd.DataFrame(table), width, range(width)))
        expected = np.linalg.lstsq(sm.add_constant(table[:, :-1]), table[:, -1])[0]
        np.testing.assert_allclose([model.intercept, *model.coefficients], expected, atol=1e-11)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 999),
    features=st.integers(1, 3),
    degree=st.integers(1, 3),
    intercept=st.booleans(),
    scaling=st.sampled_from(["decorrelate", "standardize", "none"]),
    batch_size=st.sampled_from([None, 5]),
    start=st.sampled_from(["random", "zeros", "ones"]),
)
def test_every_loss_is_the_true_loss_of_its_model(
    seed, features, degree, intercept, scaling, batch_size, start
):
    frame = lr.generate(50, seed=seed, features=features, correlation=0.6) * 10.0 ** (seed % 3 - 1) + seed % 2
    data = lr.Dataset(frame, "y", frame.columns[:-1], degree, test_share=0.3, seed=seed)
    run = lr.train(data, lr.Settings("sgd", 0.01, 6, batch_size, scaling, intercept, start=start, seed=seed))
    train, test = frame.loc[data.labels(data.train)], frame.loc[data.labels(data.test)]
    for epoch in range(run.epochs + 1):
        model = run.model_at(epoch)
        assert run.loss[epoch] == pytest.approx(np.mean((model.predict(train) - train.y) ** 2), rel=1e-8)
        assert run.test_loss[epoch] == pytest.approx(np.mean((model.predict(test) - test.y) ** 2), rel=1e-8)

    powers = np.column_stack(
        [train[name] ** power for name in data.features for power in range(1, degree + 1)]
    )
    oracle = sm.OLS(train.y, sm.add_constant(powers) if intercept else powers).fit(method="qr")
    trained = lr.train(data, lr.Settings(intercept=intercept)).model
    np.testing.assert_allclose(trained.coefficients, oracle.params.iloc[int(intercept) :], rtol=1e-6)
