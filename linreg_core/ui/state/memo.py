"""One visitor's latest result of each kind, kept for as long as what it was computed from stays the same."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from linreg_core.common.words import count
from linreg_core.ui.server.capacity import QUEUE
from linreg_core.ui.server.jobs import Job

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._entries: dict[str, tuple[Hashable, Any]] = {}

    def has(self, name: str, key: Hashable) -> bool:
        return name in self._entries and self._entries[name][0] == key

    def get(self, name: str, key: Hashable, compute: Callable[[], T], heavy: str | None = None) -> T:
        """`heavy` describes work that must wait its turn. There is one entry a name, so this cannot grow."""
        if not self.has(name, key):
            self.forget(name)
            # Stored inside the turn: a newer rerun may end this one at any Streamlit call after it.
            queued(heavy, lambda: self._entries.update({name: (key, compute())}))
        result: T = self._entries[name][1]
        return result

    def forget(self, name: str) -> None:
        _, old = self._entries.pop(name, (None, None))
        if isinstance(old, Job):
            old.stop()

    def keep_only(self, *names: str) -> None:
        for name in self._entries.keys() - set(names):
            self.forget(name)


def queued(description: str | None, work: Callable[[], T]) -> T:
    """Do `work` in its turn, saying why it waits. Work with no description is light, and done now."""
    if description is None:
        return work()
    ahead = f" Waiting for {count(len(QUEUE), 'large job')} ahead of yours." if len(QUEUE) else ""
    with st.spinner(f"{description}…{ahead}"), QUEUE.turn():
        return work()
