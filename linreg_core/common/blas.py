"""BLAS threads gain nothing on our narrow matrices, and then spin, taking the core that TensorFlow needs."""

from contextlib import AbstractContextManager

import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)
from threadpoolctl import ThreadpoolController

_BLAS = ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[object]:
    """Takes effect at once. Used in a `with` block, it restores the caller's setting afterwards."""
    return _BLAS.limit(limits=1)
