"""Training on the server. A short job finishes at once; a long one goes on in a thread while watched."""

import math
import threading
import time
import uuid
from collections.abc import Sequence

from linreg_core.data.dataset import Dataset
from linreg_core.training.compiled.cost import bytes_needed, seconds_needed
from linreg_core.training.run import Run, Training, untrained
from linreg_core.training.settings import Settings
from linreg_core.ui.server.capacity import BUDGET, Effort

_ASK_FIRST_SECONDS = 600
_TURN_SECONDS = 0.25
_UNWATCHED_SECONDS = 3  # a page asks for news several times a second, so silence means nobody is there


class Job:
    """One run, or the runs of a race, for all who want it. `runs` always holds the latest results."""

    def __init__(self, data: Dataset, entries: Sequence[Settings], by_hand: bool = False) -> None:
        self.id = uuid.uuid4().hex[:12]
        self._trainings = [] if by_hand else [Training(data, settings) for settings in entries]
        problems = [training.problem for training in self._trainings]
        BUDGET.hold(self, sum(map(bytes_needed, problems)))
        self.expected_seconds = sum(map(seconds_needed, problems))
        self.queue = Effort(seconds=self.expected_seconds).queue
        self.is_over, self.progress, self._seconds_spent = by_hand, 0.0, 0.0
        self._watched_at: dict[int, float] = {}  # by watcher
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        if by_hand:
            self.runs = [untrained(data, settings) for settings in entries]
        else:
            self._take_turn(float("inf") if self.queue is None else 0)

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


class Watch:
    """One visitor's view of a job. Their Stop keeps the runs as they stand, and stops it for nobody else."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.awaits_consent = job.expected_seconds > _ASK_FIRST_SECONDS and not job.is_over
        self._stopped_at: list[Run] | None = None

    @property
    def is_over(self) -> bool:
        """Read this before `runs`: a job may end between the two."""
        return self._stopped_at is not None or self.job.is_over

    @property
    def runs(self) -> list[Run]:
        return self._stopped_at or self.job.runs

    def keep_going(self) -> None:
        if not (self.is_over or self.awaits_consent):
            self.job.keep_going(self)

    def consent(self) -> None:
        self.awaits_consent = False

    def stop(self) -> None:
        self._stopped_at, self.awaits_consent = self.runs, False
        self.job.leave(self)
