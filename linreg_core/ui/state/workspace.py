"""One visitor's state. `experiment` is the only truth; everything else is derived from it or set aside."""

import weakref
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from linreg_core.analysis.comparison import from_one_start
from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Selection
from linreg_core.experiment.lessons import Lesson
from linreg_core.experiment.sources import Points, Sample, Source, Upload, numbered_frame
from linreg_core.model.model import Model
from linreg_core.ui.server.capacity import BUDGET, HEAVY_BYTES, QUEUE
from linreg_core.ui.server.jobs import Job

T = TypeVar("T")

_UNDO_STEPS = 100
# A class that opens one link holds one copy of its data. Only recipes and samples are shared.
_public_frames: weakref.WeakValueDictionary[Source, pd.DataFrame] = weakref.WeakValueDictionary()
_public_data: weakref.WeakValueDictionary[Selection, Dataset] = weakref.WeakValueDictionary()


def shelf_of(source: Source) -> str:
    if isinstance(source, Upload):
        return "paste" if source.pasted else "file"
    return {Recipe: "generate", Sample: "sample", Points: "draw"}.get(type(source), "absent")


class Workspace:
    def __init__(self) -> None:
        self.experiment = Experiment()
        self.shelves: dict[str, Selection] = {}  # the last selection of each kind of source
        self.drawings: list[Selection] = []  # earlier states of the drawn points, for undo
        self.own: Experiment | None = None  # the visitor's work, while a lesson or a file is open
        self.lesson: Lesson | None = None
        self.problem: str | None = None  # why the last action was refused
        self.broken_link: str | None = None
        self.linked_source: Source | None = None  # private data that came in the link itself
        self.is_pasting = False  # the paste box is open, whatever data is in use
        self.pasted_text = ""
        self.paste_refusal: str | None = None  # why that text is not the data in use
        self.page = ""
        self.is_sharing = False
        self.last_edit = 0  # the browser's number for its latest change to the drawn points
        self.to_predict: Upload | None = None
        self.saved_model: tuple[str, Model] | None = None  # its file name, and the model
        self.bindings: dict[str, Any] = {}
        self._remembered: dict[str, tuple[Hashable, Any]] = {}

    @property
    def open_shelf(self) -> str:
        return "paste" if self.is_pasting else shelf_of(self.experiment.selection.source)

    def turn_to(self, page: str) -> None:
        """Each page has widgets of its own, even where they show the same setting under the same key."""
        if page != self.page:
            self.page, self.bindings, self.is_sharing = page, {}, False

    def change(self, **settings: Any) -> None:
        start = self.experiment.settings.start
        if "intercept" in settings and not isinstance(start, str):
            # Centres and categories mean other terms without an intercept, so that start no longer fits.
            has_categories = any(feature.kind == "category" for feature in self.dataset().basis.features)
            settings = ({"start": "random"} if len(start) > 2 or has_categories else {}) | settings
        self.experiment = self.experiment.with_settings(**settings)

    def change_view(self, **view: Any) -> None:
        self.experiment = replace(self.experiment, view=replace(self.experiment.view, **view))

    def change_selection(self, **changes: Any) -> None:
        self.select(replace(self.experiment.selection, **changes))

    def prepare(self, **changes: Any) -> None:
        self.change_selection(preparation=replace(self.experiment.selection.preparation, **changes))

    def select(self, selection: Selection) -> None:
        if isinstance(selection.source, Upload):
            self.lesson = None
        self.load(self.experiment.with_selection(selection))

    def load(self, experiment: Experiment) -> None:
        """Every change of data passes here, so that drawn points can always be had back."""
        if experiment.selection != self.experiment.selection:
            for name in self._remembered.keys() - {"frame", "canvas"}:  # these would keep the old data alive
                self.forget(name)
        shelf, drawn = shelf_of(experiment.selection.source), self.shelves.get("draw")
        if shelf == "draw" and drawn and drawn.source != experiment.selection.source:
            self.drawings = [*self.drawings[-_UNDO_STEPS:], drawn]
        self.experiment, self.shelves[shelf], self.is_pasting = experiment, experiment.selection, False

    def undo_drawing(self) -> None:
        if self.drawings:
            self.shelves["draw"] = self.drawings.pop()
            self.select(self.shelves["draw"])

    def visit(self, experiment: Experiment, lesson: Lesson | None = None) -> None:
        """Open a lesson or a file, keeping the visitor's own work one click away."""
        has_work = self.experiment != Experiment() and shelf_of(self.experiment.selection.source) != "absent"
        if self.lesson is None and (lesson or has_work):
            self.own = self.experiment
        self.load(experiment)
        self.lesson = lesson

    def come_back(self) -> None:
        """A lesson can be opened again, but anything else is set aside in its turn."""
        own, self.own, self.lesson = self.own, None if self.lesson else self.experiment, None
        if own is not None:
            self.load(own)

    def remember(self, name: str, key: Hashable, compute: Callable[[], T], heavy: str | None = None) -> T:
        """The result of `compute`, kept until `key` changes. One entry a name, so this cannot grow.

        `heavy` describes work that must wait its turn.
        """
        if not self.remembers(name, key):
            self.forget(name)
            queued(heavy, lambda: self._remembered.update({name: (key, compute())}))
        result: T = self._remembered[name][1]
        return result

    def remembers(self, name: str, key: Hashable) -> bool:
        return name in self._remembered and self._remembered[name][0] == key

    def forget(self, name: str) -> None:
        _, old = self._remembered.pop(name, (None, None))
        if isinstance(old, Job):
            old.stop()

    def frame(self) -> pd.DataFrame:
        source = self.experiment.selection.source
        size = 8 * source.points * (source.features + 1) if isinstance(source, Recipe) else 0

        def make() -> pd.DataFrame:
            if not isinstance(source, Recipe | Sample):
                return numbered_frame(source)
            if (frame := _public_frames.get(source)) is None:
                BUDGET.require(size)
                frame = _public_frames[source] = BUDGET.hold(numbered_frame(source), size)
            return frame

        return self.remember("frame", source, make, "Generating the points" if size > HEAVY_BYTES else None)

    def dataset(self) -> Dataset:
        selection, frame = self.experiment.selection, self.frame()
        intercept = self.experiment.settings.intercept
        size = 8 * len(frame) * (2 + len(selection.features))

        def make() -> Dataset:
            is_public = isinstance(selection.source, Recipe | Sample)
            data = _public_data.get(selection) if is_public else None
            if data is None:
                data = BUDGET.hold(selection.dataset(frame), size)
                if is_public:
                    _public_data[selection] = data
            data.design(intercept)
            return data

        return self.remember(
            "data", (selection, intercept), make, "Preparing the data" if size > HEAVY_BYTES else None
        )

    def job(self) -> Job:
        data, settings = self.dataset(), self.experiment.settings
        by_hand = self.experiment.view.by_hand
        return self.remember("job", (data, settings, by_hand), lambda: Job(data, [settings], by_hand))

    def race(self) -> Job:
        data, racers = self.dataset(), self.experiment.racers
        return self.remember("race", (data, *racers), lambda: Job(data, from_one_start(data, racers)))

    def attempt(self, action: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Carry out what the visitor asked for, or keep things as they are and say why not."""
        try:
            action(*arguments, **options)
        except InputError as error:
            self.problem = str(error)


def queued(description: str | None, work: Callable[[], T]) -> T:
    """Do `work` in its turn, saying why it waits. Work with no description is light, and done now."""
    if description is None:
        return work()
    ahead = f" Waiting for {count(len(QUEUE), 'large job')} ahead of yours." if len(QUEUE) else ""
    with st.spinner(f"{description}…{ahead}"), QUEUE.turn():
        return work()


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
    current: Workspace = st.session_state.workspace
    return current
