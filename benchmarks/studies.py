"""Cross-validation, penalty paths and the bootstrap, beside scikit-learn and SciPy."""

import scipy
from sklearn.linear_model import LassoCV, LinearRegression
from sklearn.model_selection import cross_val_score

import linreg_core as lr
from benchmarks.peers import compare, problem
from benchmarks.timing import median_ms


def main():
    frame, names, X, y = problem(100_000, 20)
    ours = median_ms(lambda: lr.cross_validate(lr.Dataset(frame, "y", names)).mean)
    peers = {"cross_val_score": median_ms(lambda: cross_val_score(LinearRegression(), X, y, cv=10))}
    compare("Dataset + 10-fold cross-validation, 100,000 × 20", ours, peers)
    ours = median_ms(lambda: lr.penalty_path(lr.Dataset(frame, "y", names), "l1"))
    compare(
        "Dataset + cross-validated lasso path", ours, {"LassoCV": median_ms(lambda: LassoCV(cv=10).fit(X, y))}
    )

    frame, names, X, y = problem(500, 1)

    def bootstrap():
        options = {"n_resamples": 1_000, "paired": True, "vectorized": False, "method": "percentile"}
        return scipy.stats.bootstrap(
            (X[:, 0], y), lambda *sample: scipy.stats.linregress(*sample).slope, **options
        )

    ours = median_ms(lambda: lr.resample(lr.Dataset(frame, "y", names)))
    compare("1,000 bootstrap fits, 500 × 1", ours, {"scipy.stats.bootstrap": median_ms(bootstrap)})
