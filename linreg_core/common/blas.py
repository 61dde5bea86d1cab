"""Keeps NumPy's and SciPy's linear algebra (BLAS) on one thread.

More threads gain nothing on our narrow matrices. They also keep spinning after their work is done, which
takes the core that TensorFlow needs next.
"""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any


def one_thread() -> AbstractContextManager[object]:
    """Takes effect at once. Used in a `with` block, it restores the caller's setting afterwards."""
    return _libraries().limit(limits=1)


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (only a loaded library can be found)
    from threadpoolctl import ThreadpoolController  # sets an environment variable, so not before it is needed

    return ThreadpoolController().select(user_api="blas")
