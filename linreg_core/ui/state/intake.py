"""Turning a file, pasted cells or a tab's kept copy into the visitor's current work."""

from dataclasses import replace
from typing import Any

from linreg_core.experiment.document import open_experiment
from linreg_core.experiment.experiment import Selection
from linreg_core.experiment.history import Work
from linreg_core.experiment.outline import Reader, match
from linreg_core.experiment.sources import Absent, Upload
from linreg_core.ui.server.capacity import BUDGET, Effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.workspace import workspace

_WORKBOOK_UNPACKING = 20  # a workbook is a zip, about this many times smaller than its cells
_START_LEFT_OUT = "The start that was set by hand is left out, so training starts from a random line."


def reading_effort(content: bytes) -> Effort:
    return Effort(
        "Reading the file", len(content) * (_WORKBOOK_UNPACKING if content.startswith(b"PK") else 1)
    )


def read_upload(name: str, content: bytes, overrides: dict[str, Any], pasted: bool = False) -> Upload:
    """Call this in a turn of `reading_effort`."""
    upload = Upload.read(name, content, overrides, pasted)
    return BUDGET.hold(upload, upload.size)


def take_experiment(content: bytes) -> None:
    experiment = open_experiment(content)
    BUDGET.hold(experiment.selection.source, len(content))
    # Hiding controls is for those who get a link. It would lock a file's own author out.
    workspace().open(Work(replace(experiment, view=replace(experiment.view, hidden=())), is_touched=True))


def take_upload(name: str, content: bytes, pasted: bool = False) -> None:
    space = workspace()
    waiting = space.work if isinstance(space.work.source, Absent) else space.work.awaited
    if waiting is not None and isinstance(waiting.source, Absent):
        _supply(waiting, waiting.source, lambda overrides: read_upload(name, content, overrides, pasted))
        return
    for work in space.history.works:
        if isinstance(same := work.source, Upload) and (same.name, same.content) == (name, content):
            space.open(work)
            return
    space.bring(Selection.of(read_upload(name, content, {}, pasted), space.own_experiment.selection))


def read_again(upload: Upload, overrides: dict[str, Any], content: bytes | None = None) -> None:
    """Replace the current upload by another reading of it, or of its mended `content`."""
    space, content = workspace(), content or upload.content
    if content is not None:
        with in_turn(reading_effort(content)):
            read = read_upload(upload.name, content, overrides, upload.pasted)
            space.select(Selection.of(read, space.experiment.selection))


def _supply(waiting: Work, absent: Absent, read: Reader) -> None:
    """Use a file for the data that a link or a reload left out, and say so if it is not the same."""
    space, earlier = workspace(), waiting.experiment.selection
    upload, columns, is_same = match(absent, read)
    if columns:
        selection = replace(earlier, source=upload, target=columns[0], features=tuple(columns[1:]))
    else:
        selection = Selection.of(upload)
    if is_same:
        space.open(waiting)
        space.experiment = replace(waiting.experiment, selection=selection)
        waiting.unread, waiting.caution = None, _START_LEFT_OUT * absent.start_left_out
        return
    if absent.outline:
        doubt = f"{upload.name} differs from the data that this experiment was made with"
    elif absent.edited:
        doubt = f"This experiment was made with points edited by hand, which {upload.name} may differ from"
    else:
        doubt = f"This link cannot tell whether {upload.name} is the data that it was made with"
    caution = f"{doubt}, so the model may differ too. Check on Data that the target and features are right."
    caution += f" {_START_LEFT_OUT}" * (
        absent.start_left_out or not isinstance(waiting.experiment.settings.start, str)
    )
    space.open(Work(waiting.experiment.with_selection(selection), caution=caution, awaited=waiting))
