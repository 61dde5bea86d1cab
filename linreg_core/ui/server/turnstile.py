"""Visitors' pages are drawn one at a time, in the order they were asked for.

Only one thread runs Python at a time anyway. Side by side, pages fight over the lock and all end late.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_SECONDS = 0.1  # after this the next page starts regardless, so a slow one holds nobody up


class _Turn:
    def __init__(self) -> None:
        self.has_begun, self.is_over, self.ends_at = threading.Event(), threading.Event(), 0.0


_line: list[_Turn] = []  # only its last
_joining = threading.Lock()
_this_thread = threading.local()


@contextmanager
def page_turn() -> Iterator[None]:
    own = _this_thread.turn = _Turn()
    with _joining:
        ahead, _line[:] = list(_line), [own]
    for turn in ahead:
        turn.has_begun.wait()
        turn.is_over.wait(turn.ends_at - time.monotonic())
    own.ends_at = time.monotonic() + _LONGEST_SECONDS
    own.has_begun.set()
    try:
        yield
    finally:
        own.is_over.set()


def step_aside() -> None:
    """Let the next page start, since this thread's is about to wait for slow work."""
    if turn := getattr(_this_thread, "turn", None):
        turn.is_over.set()
