"""The fast loop against the plain one."""

import inspect

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.reference import train_plainly

FRAME = lr.generate(45, slope=1.5, features=2, correlation=0.5, seed=4)
DATA = lr.Dataset(FRAME, "y", ["x1", "x2"], degree=2, test_share=0.1)


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("penalty", [{}, {"l1": 0.2}, {"l1": 0.05, "l2": 0.3}], ids=["none", "l1", "both"])
@pytest.mark.parametrize(
    ("batch_size", "epochs", "scaling", "intercept"),
    [
        (None, 12, "decorrelate", True),
        (1, 1, "standardize", True),
        (7, 3, "none", False),
        (35, 4, "none", True),
    ],
)
def test_the_fast_loop_takes_the_plain_loops_steps(name, penalty, batch_size, epochs, scaling, intercept):
    settings = lr.Settings(name, 0.02, epochs, batch_size, scaling, intercept, seed=3, rho=0.8, **penalty)
    fast, plain = lr.train(DATA, settings).weights, train_plainly(DATA, settings)
    np.testing.assert_allclose(fast - fast[0], plain - plain[0], rtol=1e-9, atol=1e-12)
    assert np.abs(plain[-1] - plain[0]).max() > 1e-5


def test_the_plain_loop_reads_in_one_sitting():
    assert len(inspect.getsource(train_plainly).splitlines()) <= 32
