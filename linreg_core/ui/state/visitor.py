"""Where a visitor's state is kept: in their Streamlit session, one object for each job."""

from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def own(kind: type[T]) -> T:
    """This visitor's one instance of `kind`, made when it is first asked for."""
    if kind.__name__ not in st.session_state:
        st.session_state[kind.__name__] = kind()
    instance: T = st.session_state[kind.__name__]
    return instance
