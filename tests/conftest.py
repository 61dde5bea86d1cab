import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linreg_core.ui.server.internals import make_reruns_cheap


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LINREG_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"LINREG_NO_SKIPS is set. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _rerun_as_the_server_does():
    """Otherwise pages that run in this process spend most of their time collecting garbage."""
    make_reruns_cheap()


@pytest.fixture(scope="session")
def reference_data():
    if not os.environ.get("LINREG_REFERENCE_DATA"):
        pytest.skip("LINREG_REFERENCE_DATA is not set")
    return Path(os.environ["LINREG_REFERENCE_DATA"])


@pytest.fixture(scope="session")
def mixed():
    """A number, a date and a category, under names that would be code in a careless program."""
    random = np.random.RandomState(1)
    size, days = random.uniform(1, 9, 80), random.randint(0, 9_000, 80)
    kind = random.choice(['a "b"', "=1+1", "two\nlines", "A"], 80)
    y = 3 + 2 * size - 0.1 * size**2 + days / 2_000 + 2.0 * (kind == "=1+1") + random.normal(0, 0.5, 80)
    when = pd.Timestamp("1995-01-01") + pd.to_timedelta(days, "D")
    return pd.DataFrame({'=size"""\n': size, "when": when, "kind's": kind, "@y": y})
