"""What all visitors share: one turn at a time for heavy work, and a limit on the data held."""

import gc
import os
import threading
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from linreg_core.common.errors import InputError

T = TypeVar("T")

HEAVY_BYTES = 4_000_000  # work on less data than this is too quick to be worth queueing
_FREE_BYTES = 1_000_000  # so that a full server still teaches with small data


class Queue:
    """First come, first served. Heavy work gets one core, and everyone else keeps the other."""

    def __init__(self) -> None:
        self._tickets: deque[object] = deque()
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return len(self._tickets)

    @contextmanager
    def turn(self) -> Iterator[None]:
        ticket = object()
        with self._changed:
            self._tickets.append(ticket)
            self._changed.wait_for(lambda: self._tickets[0] is ticket)
        try:
            yield
        finally:
            with self._changed:
                self._tickets.popleft()
                self._changed.notify_all()


class Budget:
    """Counts an object's bytes for as long as the object lives."""

    def __init__(self) -> None:
        self._held: dict[int, int] = {}
        self._lock = threading.Lock()

    @property
    def limit(self) -> int:
        # Read late: a host's secrets reach the environment only once the server has started.
        return int(os.environ.get("LINREG_MAX_DATA_MB", "2000")) * 2**20

    @property
    def used(self) -> int:
        return sum(self._held.copy().values())

    def require(self, size: int) -> None:
        if size <= _FREE_BYTES or self.used + size <= self.limit:
            return
        gc.collect()
        if self.used + size > self.limit:
            needed, left, limit = (
                f"{max(0, n) / 2**20:,.0f} MB" for n in (size, self.limit - self.used, self.limit)
            )
            raise InputError(
                f"This needs {needed}, and the server has {left} left of its limit of {limit} for all "
                "visitors' data. Try less data, try again later, or run Linreg Lab on your own computer."
            )

    def hold(self, owner: T, size: int) -> T:
        with self._lock:
            self.require(size)
            self._held[id(owner)] = size
            weakref.finalize(owner, self._held.pop, id(owner), 0)
        return owner


QUEUE = Queue()
BUDGET = Budget()
