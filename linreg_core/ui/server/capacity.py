"""What all visitors share: queues for slow work, a limit on the memory held, and each other's results."""

import ctypes
import gc
import os
import platform
import threading
import weakref
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import pyarrow

from linreg_core.common.errors import InputError

T = TypeVar("T")

_BYTES_A_SECOND = 50_000_000  # roughly how fast any step gets through its data
_AT_ONCE_SECONDS, _SHORT_SECONDS = 0.12, 0.7
_M_ARENA_MAX = -8  # from malloc.h
_FREE_BYTES = 1_000_000  # so that a full server still teaches with small data


class Effort(NamedTuple):
    """What a piece of work will cost, as far as is known before it starts."""

    description: str = ""  # for the visitor who waits
    size: int = 0  # the bytes that it works through, and needs meanwhile
    seconds: float = 0.0  # where its time does not follow from its size
    kept: int = 0  # the bytes of its result

    @property
    def queue(self) -> "Queue | None":
        """Light work is done at once, and short work never waits behind long work."""
        seconds = max(self.seconds, self.size / _BYTES_A_SECOND)
        return None if seconds < _AT_ONCE_SECONDS else SHORT_QUEUE if seconds < _SHORT_SECONDS else LONG_QUEUE

    @contextmanager
    def turn(self) -> Iterator[None]:
        if self.queue is None:
            yield
            return
        with self.queue.turn(), BUDGET.reserve(self.size):
            yield
        if self.size:
            release_freed_memory()


def share_heaps() -> None:
    """glibc spreads threads over many heaps, each of which keeps up to 64 MB that it never hands back.

    Every visitor has a thread of their own, so a class would fill them all.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def release_freed_memory() -> None:
    pyarrow.system_memory_pool().release_unused()


class Queue:
    """One at a time: first come, first served."""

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

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """Count `size` bytes while a piece of work runs or waits."""
        key = id(owner := object())
        with self._lock:
            self.require(size)
            self._held[key] = size
        try:
            yield
        finally:
            del self._held[key], owner


class Result(Generic[T]):
    """A value that is computed once, by whoever asks first, while any others wait."""

    value: T

    def __init__(self) -> None:
        self.is_ready = False
        self._lock = threading.Lock()

    def get(self, compute: Callable[[], T], effort: Effort) -> T:
        with self._lock:
            if not self.is_ready:
                with effort.turn():
                    value = compute()
                if (
                    kept := len(value)
                    if isinstance(value, bytes) and effort.queue is not None
                    else effort.kept
                ):
                    BUDGET.hold(self, kept)
                self.value, self.is_ready = value, True
        return self.value


_results: weakref.WeakValueDictionary[Hashable, Result[Any]] = weakref.WeakValueDictionary()
_results_lock = threading.Lock()


def shared_result(key: Hashable) -> Result[Any]:
    """The one result for this key, for as long as any visitor holds it.

    An upload is equal only to itself, so nothing that follows from it can reach another visitor.
    """
    with _results_lock:
        return _results.setdefault(key, Result())


SHORT_QUEUE, LONG_QUEUE = Queue(), Queue()
BUDGET = Budget()
