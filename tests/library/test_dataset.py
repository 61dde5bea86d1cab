import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_core as lr
from linreg_core.data.overview import describe_columns, suggest_columns
from linreg_core.data.samples import SAMPLES

BASE = lr.generate(30)
PENGUINS = lr.load_sample("penguins")


def fit(frame, features, **options):
    return lr.train(lr.Dataset(frame, "y", features, **options))


@pytest.mark.parametrize(
    ("extra", "cause"),
    [(BASE.x, "duplicate"), (BASE.x * 1.8 + 32, "duplicate"), (BASE.x + 1e9, "duplicate"), (0.1, "constant")],
)
def test_a_dependent_term_is_dropped_and_named(extra, cause):
    run = fit(BASE.assign(extra=extra), ["x", "extra"])
    assert run.outcome.status == "converged"
    assert list(run.model.coefficients) == pytest.approx([np.polyfit(BASE.x, BASE.y, 1)[0], 0], abs=1e-12)
    assert any('"extra"' in note and cause in note for note in run.notes)


def test_only_a_constant_feature_leaves_the_mean():
    assert fit(BASE.assign(x=3.0), ["x"]).model.intercept == pytest.approx(BASE.y.mean())


def test_fewer_rows_than_terms_passes_through_every_row():
    run = fit(BASE[:3], ["x"], degree=6)
    np.testing.assert_allclose(run.model.predict(BASE[:3]), BASE.y[:3])
    assert any("only 3 training rows" in note for note in run.notes)


def test_missing_and_infinite_rows_are_dropped_and_counted():
    frame = BASE.assign(unused=np.nan)
    frame.loc[[1, 2], "x"], frame.loc[5, "y"] = [np.nan, -np.inf], np.inf
    run, kept = fit(frame, ["x"]), BASE.drop([1, 2, 5])
    assert run.model.coefficients["x"] == pytest.approx(np.polyfit(kept.x, kept.y, 1)[0])
    assert "3 rows of 30" in run.notes[0]
    assert np.isnan(run.model.predict(frame)[1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((BASE.assign(y=2.0), "y", ["x"]), "constant"),
        ((BASE.assign(y="a"), "y", ["x"]), "holds text"),
        ((BASE.assign(x=np.nan), "y", ["x"]), '30 in "x"'),
        ((BASE[:1], "y", ["x"]), "at least 2"),
        ((BASE[:0], "y", ["x"]), "at least 2"),
        ((BASE, "y", []), "at least one feature"),
        ((BASE, "y", ["y"]), "also be a feature"),
        ((BASE, "y", ["x", "x"]), "twice"),
        ((BASE, "y", ["z"]), 'no column "z"'),
        ((BASE[["x", "x", "y"]], "y", ["x"]), "2 columns named"),
        ((BASE * 1e200, "y", ["x"]), "Change its unit"),
        ((BASE, "y", ["x"], 11), "degree"),
        ((BASE, "y", ["x"], 1, 1.0), "Held-out"),
        ((BASE[:2], "y", ["x"], 1, 0.5), "fewer than 2"),
        ((BASE.to_numpy(), "y", ["x"]), "DataFrame"),
        ((lr.generate(300).assign(name=lambda f: f.x.astype(str)), "y", ["name"]), '"name" is text with 300'),
    ],
)
def test_unusable_data_is_refused_by_cause(arguments, cause):
    with pytest.raises(lr.InputError, match=cause):
        lr.Dataset(*arguments)


def test_the_limits_hold_at_their_edges():
    wide = pd.DataFrame(np.random.RandomState(0).rand(400, 22)).rename(columns={21: "y"})
    assert len(fit(wide, range(20), degree=10).model.coefficients) == 200
    with pytest.raises(lr.InputError, match="210 model terms"):
        fit(wide, range(21), degree=10)
    tall = pd.DataFrame({"x": np.arange(2_000_001.0)}).assign(y=lambda f: 2 * f.x)
    assert fit(tall[:-1], ["x"]).model.coefficients["x"] == pytest.approx(2)
    with pytest.raises(lr.InputError, match="2,000,000 rows"):
        fit(tall, ["x"])


@pytest.mark.parametrize(
    "bad",
    [
        {"optimizer": "lion"},
        {"learning_rate": 0},
        {"learning_rate": float("nan")},
        {"learning_rate": "0.1"},
        {"epochs": 0},
        {"epochs": 2.5},
        {"epochs": True},
        {"batch_size": 0},
        {"l1": -1},
        {"momentum": 1},
        {"intercept": "no"},
        {"seed": -1},
        {"start": "middle"},
        {"start": ([1.0], float("inf"))},
        {"start": ([1.0, 2.0], 0.0)},
        {"start": ([1e300], 0.0)},
        {"start": 3},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(lr.InputError):
        lr.train(lr.Dataset(BASE, "y", ["x"]), lr.Settings(**bad))


@pytest.mark.parametrize("intercept", [True, False])
def test_categories_match_statsmodels(intercept):
    data = lr.Dataset(PENGUINS, "body_mass_g", ["species", "sex", "flipper_length_mm"])
    run = lr.train(data, lr.Settings(intercept=intercept))
    oracle = smf.ols(
        "body_mass_g ~ species + sex + flipper_length_mm" + " - 1" * (not intercept), PENGUINS
    ).fit()
    np.testing.assert_allclose(run.model.coefficients, oracle.params.iloc[int(intercept) :], rtol=1e-9)
    assert "species = Gentoo" in run.model.coefficients
    assert any('baseline "female"' in note for note in run.notes)
    with pytest.raises(lr.InputError, match='"Emperor"'):
        run.model.predict(PENGUINS.assign(species="Emperor"))


def test_dates_count_days_since_1970():
    frame = pd.DataFrame(
        {"day": pd.to_datetime(["1970-01-02", "1970-01-05", "2020-01-01"]), "y": [7, 13, 36_529]}
    )
    model = fit(frame, ["day"]).model
    assert (model.intercept, model.coefficients["day"]) == pytest.approx((5, 2))
    assert model.predict(pd.DataFrame({"day": ["1970-01-11"]}))[0] == pytest.approx(25)
    with pytest.raises(lr.InputError, match="must hold dates"):
        model.predict(pd.DataFrame({"day": ["03/04/2021"]}))


def test_held_out_rows_do_not_reach_the_fit_or_the_scaling():
    data = lr.Dataset(BASE, "y", ["x"], degree=2, test_share=0.3)
    changed = BASE.copy()
    changed.loc[data.labels(data.test)] += 50
    assert np.array_equal(lr.train(data).loss, fit(changed, ["x"], degree=2, test_share=0.3).loss)


@pytest.mark.parametrize("rare", ["a", "m", "z"])  # the would-be baseline, a middle level and the last
def test_a_level_seen_only_in_held_out_rows_is_named_and_not_predicted(rare):
    frame = BASE.assign(kind=["b", "p", "x"] * 10)
    frame["y"] += 20 * (frame.kind == "p")
    split = lr.Dataset(frame, "y", ["x"], test_share=0.3)
    frame.loc[lost := split.labels(split.test)[0], "kind"] = rare
    run = fit(frame, ["x", "kind"], test_share=0.3)
    oracle = smf.ols("y ~ x + kind", frame.loc[split.labels(split.train)]).fit()
    known = frame.loc[split.labels(split.test)[1:]]
    np.testing.assert_allclose(run.model.coefficients, oracle.params.iloc[[3, 1, 2]])
    assert run.test_loss[-1] == pytest.approx(np.mean((oracle.predict(known) - known.y) ** 2))
    assert any("unseen" in note and f'"{rare}"' in note for note in run.notes)
    assert not any("Dropped" in note for note in run.notes)
    assert np.isnan(lr.evaluate(run).predict(frame).prediction[lost])


def test_held_out_rows_that_are_all_unseen_leave_none_to_test_on():
    run = fit(BASE.assign(name=[f"n{at}" for at in range(30)]), ["name"], test_share=0.1)
    assert run.test_loss is None and "Left out 3 held-out rows" in run.notes[0]


def test_editing_the_frame_later_does_not_change_the_dataset():
    frame = BASE.copy()
    data = lr.Dataset(frame, "y", ["x"])
    frame.loc[0, "y"] = 1e6
    assert lr.train(data).loss[-1] == fit(BASE, ["x"]).loss[-1]


def test_an_ambiguous_column_blocks_only_when_used():
    frame = lr.read_table(b"x\ty\tz\n1\t2\t1,200\n2\t5\t3,400\n3\t5\t5,600\n", name="a.txt").frame
    assert fit(frame, ["x"]).outcome.status == "converged"
    with pytest.raises(lr.InputError, match="1,200"):
        fit(frame, ["z"])


def test_the_generator_does_what_each_setting_says():
    frame = lr.generate(40_000, 2, 5, 0.3, features=2, correlation=0.8, spread=3, curvature=0.1)
    model = lr.least_squares(lr.Dataset(frame, "y", ["x1", "x2"], degree=2))
    assert [model.intercept, *model.coefficients] == pytest.approx([5, 2, 0.1, -1, 0], abs=0.01)
    assert (frame.x1.std(), frame.x1.corr(frame.x2)) == pytest.approx((3, 0.8), rel=0.02)
    assert (lr.generate(outliers=0.02).y != lr.generate().y).sum() == 10
    fan = lr.generate(5_000, 0, 0, noise_growth=0.6)
    assert fan.y[fan.x > 0].std() > 2 * fan.y[fan.x < 0].std()


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_trains(name):
    data = lr.Dataset(lr.load_sample(name), SAMPLES[name].target, SAMPLES[name].features)
    assert lr.train(data).outcome.status == "converged"


def test_the_first_choice_is_never_an_id():
    sorted_by_y = BASE.sort_values("y", ignore_index=True)
    frame = sorted_by_y.assign(Column=np.arange(1.0, 31), customer_id=np.arange(900.0, 930), label="same")
    assert suggest_columns(frame) == ("y", "x")
    assert suggest_columns(pd.DataFrame({"n": [1.0, 2, 3, 4], "cm": [2.0, 4.1, 5.9, 8]})) == ("cm", "n")
    assert suggest_columns(PENGUINS) == ("body_mass_g", "flipper_length_mm")


@pytest.mark.parametrize(
    ("header", "target", "feature"),
    [
        ("Time (s),Position (m),Velocity (m/s)", "Position (m)", "Time (s)"),
        ("length,time,uncertainty", "time", "length"),
        ("V (V),dV (V),I (mA),dI (mA)", "I (mA)", "V (V)"),
        ("area,rent,bedrooms", "rent", "area"),
        ("Trial,mass,stretch", "stretch", "mass"),
        ("Run 1:Time,Run 1:Force,Run 2:Time,Run 2:Force", "Run 1:Force", "Run 1:Time"),
        ("mass,stretch,mass,stretch", "stretch", "mass"),
        ("Timestamp,How tall are you?,Your shoe size?", "Your shoe size?", "How tall are you?"),
    ],
)
def test_the_first_choice_of_columns_goes_by_their_meaning(header, target, feature):
    """The last column follows the others most closely, so correlation alone would choose it."""
    width = header.count(",") + 1
    noise = np.random.default_rng(0).uniform(size=(12, width)) * np.linspace(2, 0, width)
    rows = (3 * np.arange(12)[:, None] + noise).round()
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    assert suggest_columns(lr.read_table(text.encode()).frame) == (target, feature)


def test_a_column_of_names_that_awaits_an_answer_is_not_suggested():
    table = lr.read_table(b"x,y,name\n1.5,2,Ann\n2.5,5,Bob\n4.5,6,Cy")
    assert suggest_columns(table.frame, tuple(table.questions)) == ("y", "x")


def test_columns_are_described():
    described = describe_columns(PENGUINS, "body_mass_g")
    assert list(described.loc["sex", ["type", "missing"]]) == ["category", 11]
    assert described.correlation["bill_depth_mm"] == pytest.approx(
        PENGUINS.bill_depth_mm.corr(PENGUINS.body_mass_g)
    )
