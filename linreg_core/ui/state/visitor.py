"""Where a visitor's state is kept: in their Streamlit session, one object for each job."""

from typing import TypeVar

from linreg_core.ui.server import internals

T = TypeVar("T")


def own(kind: type[T]) -> T:
    """This visitor's one instance of `kind`, made when it is first asked for."""
    state = internals.uninterrupted_state()  # so that an action, once begun, is not cut off halfway
    if kind.__name__ not in state:
        state[kind.__name__] = kind()
    instance: T = state[kind.__name__]
    return instance
