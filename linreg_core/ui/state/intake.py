"""Turning a file, pasted cells or a tab's kept copy into the visitor's current work."""

from dataclasses import replace
from functools import partial

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_UNPACKED_BYTES
from linreg_core.experiment.anonymous import recognised
from linreg_core.experiment.corrections import Overrides, Reader, Refused, read_what_applies
from linreg_core.experiment.document import open_experiment
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import Work
from linreg_core.experiment.outline import match
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Upload
from linreg_core.ui.server.capacity import BUDGET, Effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.workspace import workspace

_PACKED_STARTS = (b"PK", b"\x1f\x8b", b"PAR1")  # zip, which a workbook is too; gzip; Parquet
_UNPACKING = 20  # such a file is about this many times smaller than its cells
_START_LEFT_OUT = "The start that was set by hand is left out, so training starts from a random line."
_ROWS_LEFT_OUT = "Rows set aside and chosen baselines belong to that data, so they are not applied."
_CODES_LEFT_OUT = 'Links leave out codes for missing values: set any again under "Read it differently".'


def reading_effort(content: bytes) -> Effort:
    unpacked = min(len(content) * _UNPACKING, MAX_UNPACKED_BYTES)
    return Effort("Reading the file", unpacked if content.startswith(_PACKED_STARTS) else len(content))


def read_upload(name: str, content: bytes, overrides: Overrides, pasted: bool = False) -> Upload:
    """Call this in a turn of `reading_effort`."""
    upload = read_what_applies(partial(Upload.read, name, content, pasted=pasted), overrides)
    return BUDGET.hold(upload, upload.size)


def read_or_refuse(name: str, content: bytes, overrides: Overrides, pasted: bool = False) -> Upload | Refused:
    """Call this in a turn of `reading_effort`."""
    try:
        return read_upload(name, content, overrides, pasted)
    except InputError as error:
        return BUDGET.hold(Refused(name, content, overrides, pasted, str(error)), len(content))


def take_experiment(content: bytes) -> None:
    experiment = open_experiment(content)
    BUDGET.hold(experiment.selection.source, len(content))
    # Hiding controls is for those who get a link. It would lock a file's own author out.
    workspace().open(Work(experiment.hiding(()), is_touched=True))


def take_upload(name: str, content: bytes, pasted: bool = False) -> None:
    """Call this in a turn of `reading_effort`."""
    space = workspace()
    if _waiting() is None:
        for work in space.history.works:
            if isinstance(same := work.source, Upload) and (same.name, same.content) == (name, content):
                space.open(work)
                space.draft = "" if pasted else space.draft
                return
    _use(name, content, {}, pasted, None)


def read_again(file: Upload | Refused, overrides: Overrides, content: bytes | None = None) -> None:
    """Read the current or the refused file another way, or read its mended `content`."""
    replaces = file if isinstance(file, Upload) else file.replaces
    if replaces is not None and replaces is not workspace().work.source:
        raise InputError("That file is no longer the data in use.")
    if content := content or file.content:
        with in_turn(reading_effort(content)):
            _use(file.name, content, overrides, file.pasted, replaces)


def _use(name: str, content: bytes, overrides: Overrides, pasted: bool, replaces: Upload | None) -> None:
    """If the file cannot be used, the data stays as it is and the file waits in `Workspace.refused`."""
    space, table = workspace(), None

    def read(more: Overrides) -> Upload:
        nonlocal table
        upload = read_upload(name, content, more | overrides, pasted)
        table = upload.table
        return upload

    try:
        if replaces is not None:
            space.select(space.experiment.selection.read_again(read({})))
        elif (waiting := _waiting()) and isinstance(waiting.source, Absent):
            _supply(waiting, waiting.source, read)
        else:
            space.bring(Selection.of(read({}), space.own_experiment.selection))
        space.refused, space.draft = None, "" if pasted else space.draft
    except InputError as error:
        refused = Refused(name, content, overrides, pasted, str(error), table, replaces)
        space.refused = BUDGET.hold(refused, len(content))


def with_known_file(experiment: Experiment) -> Experiment:
    """If it waits for a file that the visitor has already added, it gets that file without asking again."""
    absent = experiment.selection.source
    if not (isinstance(absent, Absent) and absent.outline):
        return experiment
    space = workspace()
    earlier = [each.experiment for attempt in space.desk.attempts[:1] for each in attempt.progress]
    sources = [each.selection.source for each in [space.experiment, *earlier] if each]
    for known in dict.fromkeys(sources):
        if isinstance(known, Upload) and known.content and known.table.frame.shape[1] == absent.width:
            with in_turn(reading_effort(known.content)):
                upload, columns, is_same = match(
                    absent, partial(read_upload, known.name, known.content, pasted=known.pasted)
                )
            if is_same:
                selection = recognised(absent.outline.model, experiment.selection, upload, columns, is_same)
                return replace(experiment, selection=selection)
    return experiment


def _waiting() -> Work | None:
    """The work, if any, whose data a link or a reload has left out."""
    work = workspace().work
    waiting = work if isinstance(work.source, Absent) else work.awaited
    return waiting if waiting and isinstance(waiting.source, Absent) else None


def _supply(waiting: Work, absent: Absent, read: Reader) -> None:
    """Use a file for the data that a link or a reload left out, and say so if it is not the same."""
    space, earlier = workspace(), waiting.experiment.selection
    upload, columns, is_same = match(absent, read)
    model = absent.outline.model if absent.outline else None
    selection = recognised(model, earlier, upload, columns, is_same) if columns else Selection.of(upload)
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
    if absent.outline and any(reading.get("has_codes") for reading in absent.outline.column_readings):
        caution += f" {_CODES_LEFT_OUT}"
    if model and model.keys() & {"aside", "baselines"}:
        caution += f" {_ROWS_LEFT_OUT}"
    caution += f" {_START_LEFT_OUT}" * (
        absent.start_left_out or not isinstance(waiting.experiment.settings.start, str)
    )
    space.open(Work(waiting.experiment.with_selection(selection), caution=caution, awaited=waiting))
