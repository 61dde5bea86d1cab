"""Long work on the server. A short job finishes at once; a long one goes on in a thread while watched."""

import math
import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from linreg_core.common.progress import Steps
from linreg_core.data.dataset import Dataset
from linreg_core.training.compiled.cost import bytes_needed, seconds_needed
from linreg_core.training.run import Run, Training, untrained
from linreg_core.training.settings import Settings
from linreg_core.ui.server.capacity import BUDGET, LONG_QUEUE, SHORT_QUEUE, Effort

_ASK_FIRST_SECONDS = 600
_TURN_SECONDS = 0.25
_UNWATCHED_SECONDS = 3  # a page asks for news several times a second, so silence means nobody is there


class Task(ABC):
    """Work for all who want it, done a turn at a time."""

    def __init__(self, seconds: float) -> None:
        self.id, self.expected_seconds = uuid.uuid4().hex[:12], seconds
        self.queue = Effort(seconds=seconds).queue
        self.is_over, self.progress, self._seconds_spent = False, 0.0, 0.0
        self._watched_at: dict[int, float] = {}  # by watcher
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    @abstractmethod
    def status(self) -> str:
        """What is being done, for the visitor who waits."""

    @abstractmethod
    def _take_turn(self, seconds: float) -> None: ...

    @property
    def seconds_left(self) -> float:
        if self._seconds_spent < 2 or not self.progress:
            return self.expected_seconds * (1 - self.progress)
        return self._seconds_spent * (1 / self.progress - 1)

    def keep_going(self, watcher: object) -> None:
        """The job pauses by itself when these calls stop."""
        if self._error is not None:
            raise self._error
        with self._lock:
            self._watched_at[id(watcher)] = time.monotonic()
            if not (self.is_over or (self._thread and self._thread.is_alive())):
                self._thread = threading.Thread(target=self._work, name="training", daemon=True)
                self._thread.start()

    def leave(self, watcher: object) -> None:
        self._watched_at.pop(id(watcher), None)

    @property
    def _is_watched(self) -> bool:
        return (
            time.monotonic() - max(self._watched_at.copy().values(), default=-math.inf) < _UNWATCHED_SECONDS
        )

    def _work(self) -> None:
        assert self.queue is not None
        try:
            while not self.is_over and self._is_watched:
                began = time.monotonic()
                with self.queue.turn():
                    if self._is_watched:
                        self._take_turn(_TURN_SECONDS)
                self._seconds_spent += time.monotonic() - began
        except Exception as error:  # raised again where a visitor can be told
            self._error = error


T = TypeVar("T", bound=Task)


class Job(Task):
    """One run, or the runs of a race. `runs` always holds the latest results."""

    def __init__(self, data: Dataset, entries: Sequence[Settings], by_hand: bool = False) -> None:
        self._trainings = [] if by_hand else [Training(data, settings) for settings in entries]
        problems = [training.problem for training in self._trainings]
        super().__init__(sum(map(seconds_needed, problems)))
        BUDGET.hold(self, sum(map(bytes_needed, problems)))
        if by_hand:
            self.runs, self.is_over = [untrained(data, settings) for settings in entries], True
        else:
            self._take_turn(math.inf if self.queue is None else 0)

    @property
    def status(self) -> str:
        return f"Training: epoch {min(run.epochs for run in self.runs):,}"

    def _take_turn(self, seconds: float) -> None:
        trainings, deadline = self._trainings, time.monotonic() + seconds
        while time.monotonic() < deadline:
            behind = min(trainings, key=lambda training: training.progress)
            if behind.progress == 1:
                break
            behind.advance()
        self.runs = [training.run() for training in trainings]
        self.progress = sum(training.progress for training in trainings) / len(trainings)
        if self.progress == 1:
            self.is_over, self._trainings = True, []


class Calculation(Task):
    """Any other long work. It has a `result` only once it is over."""

    def __init__(self, steps: Steps[Any], effort: Effort) -> None:
        super().__init__(effort.seconds)
        self.description, self.result = effort.description, None
        self._steps = BUDGET.hold(steps, effort.size)  # counted until the work is done and let go of
        BUDGET.hold(self, effort.kept)
        if self.queue is not LONG_QUEUE:
            with Effort(seconds=effort.seconds).turn():
                self._take_turn(_TURN_SECONDS)
        self.queue = self.queue or SHORT_QUEUE  # in case it proves slower than expected

    @property
    def status(self) -> str:
        return self.description

    def _take_turn(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                self.progress = next(self._steps)
        except StopIteration as end:
            self.result, self.is_over = end.value, True
            del self._steps


class Watch(Generic[T]):
    """One visitor's view of a task. Their Stop keeps the runs as they stand, and stops it for nobody else."""

    def __init__(self, job: T) -> None:
        self.job = job
        self.awaits_consent = job.expected_seconds > _ASK_FIRST_SECONDS and not job.is_over
        self.is_stopped, self._stopped_at = False, list[Run]()

    @property
    def is_over(self) -> bool:
        """Read this before `runs`: a job may end between the two."""
        return self.is_stopped or self.job.is_over

    @property
    def runs(self) -> list[Run]:
        return self._stopped_at or (self.job.runs if isinstance(self.job, Job) else [])

    def keep_going(self) -> None:
        if not (self.is_over or self.awaits_consent):
            self.job.keep_going(self)

    def consent(self) -> None:
        self.awaits_consent = False

    def stop(self) -> None:
        self._stopped_at, self.is_stopped, self.awaits_consent = self.runs, True, False
        self.job.leave(self)
