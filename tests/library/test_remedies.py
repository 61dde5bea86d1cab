import numpy as np
import pandas as pd
import pytest

import linreg_core as lr


def table(seed, rule, rows=150):
    draw = np.random.RandomState(seed)
    x, z, noise = draw.uniform(0.5, 10, rows), draw.uniform(-2, 2, rows), draw.standard_normal(rows)
    group = draw.choice(["a", "b"], rows)
    return pd.DataFrame({"x": x, "z": z, "g": group, "y": rule(x, z, group == "b", noise)})


def findings(data):
    return lr.evaluate(lr.train(data)).findings


@pytest.mark.parametrize(
    ("rule", "features", "label"),
    [
        (lambda x, z, b, e: np.exp(0.4 * x + 0.1 * e), ["x"], "Take the log of y"),
        (lambda x, z, b, e: 3 * np.log(x) + 0.1 * e, ["x"], "Take the log of x"),
        (lambda x, z, b, e: 5 / x + 0.1 * e, ["x"], "Take the reciprocal of x"),
        (lambda x, z, b, e: x**2.5 * np.exp(0.1 * e), ["x"], "Take the logs of y and x"),
        (lambda x, z, b, e: (x - 4) ** 2 + e, ["x"], "Add x²"),
        (lambda x, z, b, e: x + z * z + 0.3 * e, ["x", "z"], "Add z²"),
        (lambda x, z, b, e: x * z + e, ["x", "z"], "Add x × z"),
        (lambda x, z, b, e: np.where(b, x - 5, 5 - x) + e, ["x", "g"], "Add x × g"),
    ],
)
def test_the_first_remedy_is_the_one_that_made_the_data_and_it_cures_the_finding(rule, features, label):
    right = cured = 0
    for seed in range(20):
        first = findings(data := lr.Dataset(table(seed, rule), "y", features))[0]
        right += first.remedy.label == label
        cured += first.kind not in [later.kind for later in findings(data.but(**first.remedy.changes))]
    assert right >= 18 and cured >= 18


def test_an_odd_row_is_set_aside_unless_the_fit_needs_it():
    data = lr.Dataset(lr.load_sample("anscombe3"), "y", ["x"])
    [outlier] = findings(data)
    assert lr.least_squares(data.but(**outlier.remedy.changes)).equation() == "y = 0.3454·x + 4.006"
    assert findings(data.but(frame=lr.load_sample("anscombe4")))[0].remedy is None


def test_known_standard_deviations_explain_an_uneven_spread():
    frame = table(0, lambda x, z, b, e: x + x * e, 400)
    assert "uneven spread" in [each.kind for each in findings(lr.Dataset(frame, "y", ["x"]))]
    assert findings(lr.Dataset(frame, "y", ["x"], sigma="x")) == []


def test_a_product_is_not_called_collinear_with_its_own_factors():
    frame = table(0, lambda x, z, b, e: x * z + e)
    frame[["x", "z"]] += 50
    assert findings(lr.Dataset(frame, "y", ["x", "z", "x*z"])) == []


def test_an_all_clear_on_interactions_needs_enough_rows_to_find_a_plain_one():
    def cleared(rows, seed, size):
        frame = lr.generate(rows, features=2, seed=seed)
        frame["y"] += size * frame.x1 * frame.x2 / (frame.x1 * frame.x2).std()
        return "interactions" in lr.evaluate(lr.train(lr.Dataset(frame, "y", ["x1", "x2"]))).diagnosis.cleared

    assert cleared(28, 0, 0) and not cleared(27, 0, 0)
    assert np.mean([cleared(28, seed, 0.1) for seed in range(200)]) <= 0.2
