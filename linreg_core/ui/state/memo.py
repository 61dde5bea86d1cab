"""One visitor's latest result of each kind, kept for as long as what it was computed from stays the same."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import streamlit as st

from linreg_core.common.words import count
from linreg_core.ui.server.capacity import Effort, Result, shared_result
from linreg_core.ui.server.jobs import Watch
from linreg_core.ui.server.turnstile import step_aside

T = TypeVar("T")


class Memo:
    """There is one entry a name, so this cannot grow."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Hashable, Result[Any]]] = {}

    def has(self, name: str, key: Hashable) -> bool:
        return name in self._entries and self._entries[name][0] == key

    def get(self, name: str, key: Hashable, compute: Callable[[], T], effort: Effort, is_shared: bool) -> T:
        if not self.has(name, key):
            self.forget(name)
            self._entries[name] = key, shared_result((name, key)) if is_shared else Result()
        result: Result[T] = self._entries[name][1]
        if result.is_ready:
            return result.value
        with _waiting(effort):
            return result.get(compute, effort)

    def forget(self, name: str) -> None:
        _, old = self._entries.pop(name, (None, None))
        if old and old.is_ready and isinstance(old.value, Watch):
            old.value.stop()

    def keep_only(self, *names: str) -> None:
        for name in self._entries.keys() - set(names):
            self.forget(name)


@contextmanager
def in_turn(effort: Effort) -> Iterator[None]:
    """Store what is worked out inside this block: a newer rerun may end this one as the block closes."""
    with _waiting(effort), effort.turn():
        yield


def _waiting(effort: Effort) -> AbstractContextManager[object]:
    if effort.queue is None:
        return nullcontext()
    step_aside()
    ahead = f" Waiting for {count(len(effort.queue), 'job')} ahead of yours." if len(effort.queue) else ""
    return st.spinner(f"{effort.description}…{ahead}")
