"""Training for one visitor. A short job finishes at once; a long one goes on in a thread while watched."""

import threading
import time
import uuid
from collections.abc import Sequence

from linreg_core.data.dataset import Dataset
from linreg_core.training.compiled.cost import bytes_needed, seconds_needed
from linreg_core.training.run import Run, Training, untrained
from linreg_core.training.settings import Settings
from linreg_core.ui.server.capacity import BUDGET, QUEUE

_AT_ONCE_SECONDS = 0.12
_ASK_FIRST_SECONDS = 600
_TURN_SECONDS = 0.25
_UNWATCHED_SECONDS = 3  # the page asks for news several times a second, so silence means nobody is there


class Job:
    """One run, or the runs of a race. `runs` always holds the latest results, finished or not."""

    def __init__(self, data: Dataset, entries: Sequence[Settings], by_hand: bool = False) -> None:
        self.id = uuid.uuid4().hex[:12]
        self._trainings = [Training(data, settings) for settings in entries]
        problems = [training.problem for training in self._trainings]
        BUDGET.hold(self, sum(map(bytes_needed, problems)))
        self.expected_seconds = sum(map(seconds_needed, problems))
        self.awaits_consent = self.expected_seconds > _ASK_FIRST_SECONDS
        self.is_over = False
        self.progress = 0.0
        self._watched_at = self._seconds_spent = 0.0
        self._error: Exception | None = None
        self._thread: threading.Thread | None = None
        if by_hand:
            self.runs = [untrained(data, settings) for settings in entries]
            self.stop()
        else:
            self._take_turn(float("inf") if self.expected_seconds < _AT_ONCE_SECONDS else 0)

    @property
    def seconds_left(self) -> float:
        if self._seconds_spent < 2 or not self.progress:
            return self.expected_seconds * (1 - self.progress)
        return self._seconds_spent * (1 / self.progress - 1)

    def watch(self) -> None:
        """Keep the job going. It pauses by itself when these calls stop."""
        if self._error is not None:
            raise self._error
        self._watched_at = time.monotonic()
        if not (self.is_over or self.awaits_consent or (self._thread and self._thread.is_alive())):
            self._thread = threading.Thread(target=self._work, name="training", daemon=True)
            self._thread.start()

    def consent(self) -> None:
        self.awaits_consent = False

    def stop(self) -> None:
        self.is_over, self.awaits_consent, self._trainings = True, False, []

    def _work(self) -> None:
        try:
            while not self.is_over and time.monotonic() - self._watched_at < _UNWATCHED_SECONDS:
                began = time.monotonic()
                with QUEUE.turn():
                    self._take_turn(_TURN_SECONDS)
                self._seconds_spent += time.monotonic() - began
        except Exception as error:  # raised again where the visitor can be told
            self._error = error

    def _take_turn(self, seconds: float) -> None:
        trainings, deadline = self._trainings, time.monotonic() + seconds
        while not self.is_over and time.monotonic() < deadline:
            behind = min(trainings, key=lambda training: training.progress)
            if behind.progress == 1:
                break
            behind.advance()
        runs: list[Run] = [training.run() for training in trainings]
        if not self.is_over:
            self.runs, self.progress = runs, sum(training.progress for training in trainings) / len(runs)
            if self.progress == 1:
                self.stop()
