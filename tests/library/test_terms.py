"""Derived terms, baselines, weights and rows set aside, against statsmodels' formulas."""

import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_core as lr
from linreg_core.analysis.prediction import as_measured
from linreg_core.training.reference import train_plainly


def cars(seed=0, rows=120):
    draw = np.random.RandomState(seed)
    frame = pd.DataFrame(
        {name: draw.uniform(low, 3 * low, rows) for name, low in zip("abc", (1, 20, 300), strict=True)}
    )
    frame = frame.assign(g=draw.choice(["p", "q", "r"], rows), h=draw.choice(["u", "v"], rows))
    frame = frame.assign(w=draw.uniform(0.2, 5, rows))
    return frame.assign(y=30 + frame.a * frame.b / 9 + 4 * (frame.g == "q") + draw.standard_normal(rows))


# Ours, then patsy's. Each is a group of features that needs no other.
PIECES = [
    (["a"], "a"),
    (["a^2", "a"], "I(a**2) + a"),
    (["b^3"], "I(b**3)"),
    (["log(c)"], "np.log(c)"),
    (["1/(b + 273.15)"], "I(1/(b + 273.15))"),
    (["a", "b", "a*b"], "a*b"),
    (["a*c"], "I(a*c)"),
    (["g"], "g"),
    (["g", "b", "b*g"], "g*b"),
    (["sqrt(c)*h"], "np.sqrt(c):h"),
    (["g", "h", "g*h"], "g*h"),
    (["sin(a)*cos(b)", "abs(a - 2)/exp(a)"], "I(np.sin(a)*np.cos(b)) + I(np.abs(a - 2)/np.exp(a))"),
]


@pytest.mark.parametrize("seed", range(60))
def test_random_models_match_statsmodels(seed):
    choose, frame, new = random.Random(seed), cars(seed), cars(seed + 100, 7).assign(w=0.4)
    pieces, intercept = choose.sample(PIECES, choose.randint(1, 4)), choose.random() < 0.8
    features = list(dict.fromkeys(feature for ours, _ in pieces for feature in ours))
    target, weighting = choose.choice(["y", "log(y)"]), choose.choice([None, "weights", "sigma"])
    aside = choose.sample(range(120), choose.choice([0, 5]))
    data = lr.Dataset(frame, target, features, exclude=aside, **({weighting: "w"} if weighting else {}))
    run = lr.train(data, lr.Settings(intercept=intercept))
    assert run.outcome.status == "converged"

    def weights(rows):
        return rows.w ** {None: 0, "weights": 1, "sigma": -2}[weighting]

    formula = (
        f"{target.replace('log', 'np.log')} ~ {' + '.join(theirs for _, theirs in pieces)} + {int(intercept)}"
    )
    oracle = smf.wls(formula, kept := frame.drop(aside), weights=weights(kept)).fit(method="qr")
    evaluation = lr.evaluate(run)
    fit, table = evaluation.inference, evaluation.inference.table()
    expected = oracle.get_prediction(new, weights=weights(new)[0]).summary_frame().drop(columns="mean_se")
    np.testing.assert_allclose(evaluation.predict(new).iloc[:, :5], expected, rtol=1e-6)
    ours = [fit.aic, fit.bic, fit.residual_sd**2, run.loss[-1], evaluation.metrics.mse.iloc[0]]
    loss = oracle.ssr / weights(kept).sum()
    np.testing.assert_allclose(ours, [oracle.aic, oracle.bic, oracle.scale, loss, loss], rtol=1e-7)
    if intercept:  # without it, the two may give a different category all its levels
        np.testing.assert_allclose(
            [fit.r_squared, fit.f_statistic], [oracle.rsquared, oracle.fvalue], rtol=1e-6
        )
        for column, theirs in (("estimate", oracle.params), ("std_error", oracle.bse)):
            np.testing.assert_allclose(np.sort(table[column]), np.sort(theirs), rtol=1e-5)
    whitened = smf.ols("y ~ x + 0", {"y": oracle.model.wendog, "x": oracle.model.wexog}).fit().get_influence()
    np.testing.assert_allclose(evaluation.influence.cooks_distance, whitened.cooks_distance[0], 1e-4, 1e-6)

    again = lr.load_model(lr.export(run.model, "json"))
    np.testing.assert_array_equal(again.predict(new), run.model.predict(new))
    resumed = lr.train(data, lr.Settings(intercept=intercept, start=run.model.as_start(), epochs=1))
    assert resumed.loss[0] == pytest.approx(run.loss[-1], rel=1e-7)


def test_advertising_with_an_interaction(reference_data):
    frame = lr.read_table(reference_data / "real/Advertising.csv").frame
    run = lr.train(lr.Dataset(frame, "Sales", ["TV", "Radio", "TV*Radio"]))
    found = [run.model.intercept, *run.model.coefficients[["TV", "Radio", "TV*Radio"]], run.r_squared[-1]]
    assert found == pytest.approx([6.7502202, 0.01910107, 0.02886034, 0.00108649, 0.967791], rel=5e-6)
    assert run.model.equation() == "Sales = 0.0191·TV + 0.02886·Radio + 0.001086·TV·Radio + 6.75"
    additive = lr.evaluate(lr.train(lr.Dataset(frame, "Sales", ["TV", "Radio"])))
    assert "Add TV × Radio" in [finding.remedy.label for finding in additive.findings]


@pytest.mark.parametrize("order", [1, -1])
def test_written_powers_keep_the_digits_of_a_degree_in_any_order(order):
    frame = pd.DataFrame({"x": np.arange(1960.0, 2020)}).assign(y=lambda f: np.sin(f.x / 9))
    powers = ["x", *(f"x^{power}" for power in range(2, 9))]
    written = lr.train(lr.Dataset(frame, "y", powers[::order])).model
    expected = lr.least_squares(lr.Dataset(frame, "y", ["x"], degree=8))
    assert list(written.coefficients.index) == powers[::order]
    np.testing.assert_allclose(written.coefficients[powers], expected.coefficients, rtol=1e-8)


def test_a_baseline_gets_no_term_only_where_a_lower_term_stands_for_it():
    def names(*features, **options):
        return list(lr.least_squares(lr.Dataset(cars(), "y", features, **options)).coefficients.index)

    assert names("a*g") == ["a*[g = p]", "a*[g = q]", "a*[g = r]"]
    assert names("a", "a*g", baselines={"g": "r"}) == ["a", "a*[g = p]", "a*[g = q]"]
    assert names("g", baselines={"g": "q"}) == ["g = p", "g = r"] and len(names("g*h")) == 5
    assert names("log(a)", "b^2", "a*c", degree=2) == ["log(a)", "log(a)²", "b^2", "a*c"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"features": ["log(g)"]}, '"g", which holds text'),
        ({"features": ["g*g"]}, '"g", which holds text'),
        ({"features": ["a*b", "a * b"]}, "chosen twice"),
        ({"features": ["log(y)"], "target": "log( y )"}, "is the target"),
        ({"features": ["log(-a)"]}, "Dropped 120 rows outside the domain of log"),
        ({"target": "2*g"}, '"g" holds text'),
        ({"baselines": {"g": "z"}, "features": ["g"]}, 'no level "z".*p, q, r'),
        ({"baselines": {"a": "1"}}, "not a category"),
        ({"weights": "w", "sigma": "w"}, "not both"),
        ({"weights": np.ones(120)}, "name of a column"),
        ({"weights": "w - 1"}, "cannot be negative"),
        ({"sigma": "w - w"}, "must be above 0: correct or set aside rows 0, 1"),
        ({"exclude": [5, 500]}, "row 500"),
        ({"exclude": range(119)}, "fewer than 2"),
        ({"exclude": np.ones(120, bool)}, "not a mask"),
    ],
)
def test_bad_choices_are_refused_by_name(arguments, said):
    with pytest.raises(lr.InputError, match=said):
        lr.Dataset(cars(), **{"target": "y", "features": ["a"]} | arguments)


def test_a_product_of_large_categories_is_refused_without_listing_its_terms():
    frame = pd.DataFrame(
        {name: np.roll([f"k{n}" for n in range(90)], at) for at, name in enumerate("abcdef")}
    )
    with pytest.raises(lr.InputError, match="limit is 200"):
        lr.Dataset(frame.assign(y=range(90)), "y", ["a*b*c*d*e*f"])


def test_rows_outside_a_domain_are_counted_and_named():
    frame = cars().set_axis(range(1, 121))
    frame.loc[[4, 9], "a"], frame.loc[11, "a"], frame.loc[20, "w"] = [0, -1], np.nan, 0
    run = lr.train(lr.Dataset(frame, "y", ["log(a)"], weights="w"))
    assert len(run.data.train) == 116
    assert run.notes[1:3] == [
        "Dropped 2 rows outside the domain of log(a): rows 4 and 9.",
        "Dropped 1 row of weight 0: row 20.",
    ]
    predicted = lr.evaluate(run).predict(frame.loc[[4, 9, 11]])
    assert predicted.prediction.isna().all() and list(predicted.note.str.contains("domain")) == [
        True,
        True,
        False,
    ]


def test_setting_rows_aside_keeps_the_held_out_rows():
    whole = lr.Dataset(cars().rename("r{}".format), "y", ["a", "g"], test_share=0.3)
    train, test = whole.labels(whole.train), whole.labels(whole.test)
    data = whole.but(exclude=[train[3], test[0]])
    assert data.labels(data.train).equals(train.delete(3)) and data.labels(data.test).equals(test[1:])
    assert set(data.labels(data.aside)) == {train[3], test[0]} and "Set aside 2 of 120 rows" in data.notes[0]
    assert data.with_rows_back().labels(data.with_rows_back().train).equals(train)
    stored = lr.export(lr.train(data), "json").decode()
    assert "Fitted with 2 rows set aside." in stored and f'{train[3]}"' not in stored


def test_a_level_that_is_wholly_set_aside_gets_no_term():
    frame = cars()
    data = lr.Dataset(frame, "y", ["g"], baselines={"g": "q"}, exclude=frame.index[frame.g == "q"])
    assert list(lr.least_squares(data).coefficients.index) == ["g = r"]


@pytest.mark.parametrize("scaling", ["decorrelate", "standardize", "none"])
def test_whole_weights_train_as_repeated_rows_do(scaling):
    frame = cars().assign(w=np.arange(120) % 3 + 1)
    settings = lr.Settings("adam", 0.05, 30, scaling=scaling, start=([1, -2, 0.5], 3))
    weighted = lr.train(data := lr.Dataset(frame, "y", ["a*log(c)", "a", "log(c)"], weights="w"), settings)
    repeated = lr.train(data.but(frame=frame.loc[frame.index.repeat(frame.w)], weights=None), settings)
    np.testing.assert_allclose(weighted.loss, repeated.loss, rtol=1e-2 if scaling == "standardize" else 1e-7)
    batches = lr.Settings(learning_rate=1e-4, epochs=2, batch_size=16, scaling=scaling)
    np.testing.assert_allclose(lr.train(data, batches).weights, train_plainly(data, batches), rtol=1e-9)


def test_a_transformed_target_is_undone_with_its_intervals():
    evaluation = lr.evaluate(lr.train(lr.Dataset(cars(), "1/y", ["b"])))
    written = evaluation.predict(pd.DataFrame({"b": [30, 1e4]}))
    undone = as_measured(written, evaluation.run.model.basis.transform)
    assert (
        undone.prediction[0] == 1 / written.prediction[0] and undone.mean_low[0] == 1 / written.mean_high[0]
    )
    assert np.isnan(undone.prediction[1]) and "1/y cannot have" in undone.note[1]


def test_each_kind_of_term_is_read_out():
    x = np.tile([1.0, 2, 4, 8], 2)
    frame = pd.DataFrame({"x": x, "g": list("aaaabbbb"), "z": x % 3}).assign(
        y=lambda f: x * (2 + (f.g == "b"))
    )

    def said(target, *features):
        return list(lr.evaluate(lr.train(lr.Dataset(frame, target, features))).coefficients.reading)[1:]

    assert said("y", "x", "x*g") == [
        "Where g = a, one unit more of x goes with 2 more y.",
        "Where g = b, the slope of x is 1 higher than for a.",
    ]
    assert said("log(y)", "log(x)", "g") == [
        "Doubling x goes with 100% more y, other things equal.",
        "g = b goes with 50% more y than a, other things equal.",
    ]
    assert said("y", "x", "g", "x*g")[1].endswith("than a where x is 0.")
    assert all("act together" in reading for reading in said("y", "x", "z", "x*z") + said("y", "x", "log(x)"))
