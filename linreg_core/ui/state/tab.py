"""Keeps the recent work in the browser tab's session storage, and takes it back in a new session.

A reload, a long loss of connection and a server restart each begin a new session. The browser's part is
static/components/keeper.js.
"""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.experiment.document import open_experiment
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import KeptFile, Work
from linreg_core.experiment.kept import Snapshot, desk_snapshot, restore, snapshot, unpack
from linreg_core.experiment.links import to_query
from linreg_core.experiment.sources import Source
from linreg_core.ui.state import taking
from linreg_core.ui.state.intake import read_upload, reading_effort
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack


@dataclass
class Tab:
    session: str = field(default_factory=lambda: uuid.uuid4().hex)
    is_restored: bool = False
    is_unable: bool = False  # the browser refuses to store anything
    is_framed: bool = False  # on another site, where the browser withholds the cookie that uploads need
    # By digest, the tab's uploads that are still unread.
    contents: dict[str, str] = field(default_factory=dict)
    sent: set[str] = field(default_factory=set)  # the digests of the uploads that the tab has been sent


def current_snapshot() -> Snapshot:
    space, tab = workspace(), own(Tab)
    desk = remember("desk snapshot", space.desk, lambda: desk_snapshot(space.desk))
    key = (
        space.draft,
        desk.index,
        *((w, w.experiment, w.caution, w.unread, w.notes) for w in space.history.works),
    )
    kept = remember("snapshot", key, lambda: snapshot(space.history.works, space.draft, tab.contents, desk))
    unread = {work.unread.digest for work in space.history.works if work.unread}
    tab.contents = {digest: text for digest, text in tab.contents.items() if digest in unread}
    return kept


def keep_in_tab() -> None:
    """Each upload is sent once. The browser asks again for any that did not reach it."""
    tab, kept = own(Tab), current_snapshot()
    payload = {
        "kind": "keeper",
        "session": tab.session,
        "isRestored": tab.is_restored,
        "isFramed": tab.is_framed,
        "index": kept.index,
        "digests": list(kept.contents),
        "contents": {digest: text for digest, text in kept.contents.items() if digest not in tab.sent},
    }
    mount(
        "keeper",
        pack(payload),
        restore=_restore,
        resend=tab.sent.difference_update,
        unable=partial(setattr, tab, "is_unable"),
        framed=partial(setattr, tab, "is_framed"),
    )
    tab.sent.clear()
    tab.sent.update(kept.contents)


def read_kept_upload() -> None:
    """If the current work's upload is only in the tab's copy, read it from there."""
    space, contents = workspace(), own(Tab).contents
    if (file := space.work.unread) and file.digest in contents:
        with in_turn(reading_effort(content := unpack(contents[file.digest]))):
            space.experiment, space.work.unread = _on(space.experiment, _read(file, content)), None


def _with_data(work: Work, known: dict[str, Source]) -> Experiment:
    """For a lesson's steps, which share their uploads through `known`.

    It shows no spinner, which could end this rerun halfway. A file that cannot be read is asked for again.
    """
    file, contents = work.unread, own(Tab).contents
    if file is None or file.digest not in contents:
        return work.experiment
    if (key := f"{file.digest} {file.overrides}") not in known:
        with suppress(InputError), reading_effort(content := unpack(contents[file.digest])).turn():
            known[key] = _read(file, content)
    return _on(work.experiment, known.get(key, work.source))


def _read(file: KeptFile, content: bytes) -> Source:
    if file.is_table:
        return open_experiment(content).selection.source
    return read_upload(file.name, content, file.overrides, file.pasted)


def _on(experiment: Experiment, source: Source) -> Experiment:
    return replace(experiment, selection=replace(experiment.selection, source=source))


def _restore(stored: dict[str, Any]) -> None:
    space, tab = workspace(), own(Tab)
    if tab.is_restored:
        return
    tab.is_restored = True  # even if it proves unreadable, or the tab would never store anything again
    tab.contents |= stored["contents"]
    tab.sent.update(stored["contents"])
    restored = restore(stored["index"], partial(_with_data, known={}))
    works, space.draft = restored.works, space.draft or restored.draft

    # The session began from the address. That is one of the tab's works, or else a link opened in this tab.
    opened, link = space.work, to_query(space.experiment)
    same = next((work for work in works if to_query(work.experiment) == link), None)
    if same and opened.linked_source is not None:
        same.experiment, same.unread, same.linked_source = opened.experiment, None, opened.linked_source
    space.history.works = [*(work for work in space.history.works if not (same and work is opened)), *works]
    linked, space.desk = space.desk.attempt, restored.desk
    if linked or same is not works[0]:  # a link was opened over whatever lesson the tab was in
        taking.put_aside(_with_data(works[0], {}))
    space.open(opened if linked else same or opened)
    if linked:
        taking.start(linked.lesson)
