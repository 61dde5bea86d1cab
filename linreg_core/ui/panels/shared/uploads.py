"""Taking in a file or pasted cells, and asking about what they leave open."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_FILE_BYTES
from linreg_core.common.stored import is_ours
from linreg_core.data.reading import merge_overrides
from linreg_core.experiment.lessons.files import is_lesson, lesson_query, open_lesson
from linreg_core.experiment.sources import Absent, Upload
from linreg_core.ui.panels.shared.reading import show_reading, show_refusal
from linreg_core.ui.server import internals, navigation
from linreg_core.ui.server.capacity import BUDGET, Effort
from linreg_core.ui.state import taking
from linreg_core.ui.state.intake import read_again, reading_effort, take_experiment, take_upload
from linreg_core.ui.state.memo import in_turn
from linreg_core.ui.state.screen import attempt, screen
from linreg_core.ui.state.tab import Tab
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def receive_file(label: str, key: str, take: Callable[[str, bytes], object], **options: Any) -> None:
    receive_files(label, key, lambda files: take(*files[0]), **options)


def receive_files(
    label: str, key: str, take: Callable[[list[tuple[str, bytes]]], object], **options: Any
) -> None:
    """A drop zone that hands the names and contents of its files to `take` once, and is then empty again."""
    if own(Tab).is_framed and st.get_option("server.enableXsrfProtection"):
        _offer_own_tab()
        return
    round_key = f"{key}.round"
    this_round = st.session_state.get(round_key, 0)
    given = st.file_uploader(
        label, key=f"{key}.{this_round}", max_upload_size=MAX_FILE_BYTES // 2**20, **options
    )
    if not given:
        return
    uploads = given if isinstance(given, list) else [given]

    def accept() -> None:
        files = [(each.name, each.getvalue()) for each in uploads]
        effort = Effort("Reading", sum(reading_effort(content).size for _, content in files))
        try:
            # They take room while they wait.
            with BUDGET.reserve(sum(each.size for each in uploads)), in_turn(effort):
                attempt(take, files)
                discard()
        except InputError:
            discard()
            raise

    def discard() -> None:
        for each in uploads:
            internals.release_upload(each.file_id)
        internals.uninterrupted_state()[round_key] = this_round + 1

    attempt(accept)
    st.rerun()


def _offer_own_tab() -> None:
    attempt_in_hand = workspace().desk.attempt
    if attempt_in_hand and (query := lesson_query(attempt_in_hand.lesson)):
        address, what = navigation.address("lessons", query), "This lesson starts again there."
    else:
        address, what = (
            navigation.address(screen().page.lower(), st.query_params.to_dict()),
            "The experiment comes along.",
        )
    st.link_button("Add a file in a new tab", address, icon=":material/open_in_new:", type="primary")
    st.caption(f"Your browser allows no upload inside another site's page. {what}")


def show_uploader() -> None:
    help = (
        "CSV or other text, Excel, OpenDocument, JSON records, Parquet or Stata, also zipped; or a saved "
        "experiment. The server keeps it in memory only."
    )
    receive_file("Your own file", "upload", _take_file, help=help)


def show_drop_zone() -> None:
    """Unseen until a file is dragged over the page. A link that hides the other pages fixes the data too."""
    show_refused_file()
    if not (
        navigation.is_bare() or isinstance(workspace().work.source, Absent)
    ):  # which has its own uploader
        with st.container(key="drop_zone"):
            show_uploader()


def show_refused_file() -> None:
    """A dropped file that could not be used, with the means to read it another way."""
    space = workspace()
    with st.container(key="refused_file"):
        if (refused := space.refused) and not refused.pasted and not refused.replaces:
            show_refusal(refused, "Remove this file", space.dismiss_refused)
            show_reading(refused, partial(read_again, refused), "refused", is_open=True)


def _take_file(name: str, content: bytes) -> None:
    if is_lesson(content):
        taking.start(open_lesson(content))
    elif is_ours(content):
        take_experiment(content)
    else:
        take_upload(name, content)


def ask_questions(upload: Upload) -> bool:
    """Ask about the chosen columns that can be read in two ways. Returns whether there were any."""
    columns = workspace().experiment.selection.columns(upload.table.frame.columns)
    return ask(upload, columns, lambda overrides: read_again(upload, overrides))


def ask(upload: Upload, columns: list[str], settle: Callable[[dict[str, Any]], object]) -> bool:
    questions = upload.table.questions
    asked = [name for name in columns if name in questions]
    for number, name in enumerate(asked):
        st.warning(plain(questions[name].text), icon=":material/help:")
        with st.container(horizontal=True):
            for side, answer in enumerate(questions[name].answers):
                overrides = merge_overrides(upload.overrides, answer.overrides)
                button(plain(answer.label), settle, overrides, key=f"answer.{number}.{side}")
            first = questions[name].answers[0].label
            alike = [
                other.answers[0].overrides for other in questions.values() if other.answers[0].label == first
            ]
            if len(alike) > 1:
                everywhere = reduce(merge_overrides, alike, upload.overrides)
                label = plain(f"{first} in all {len(alike)} such columns")
                button(label, settle, everywhere, key=f"all.{number}")
    return bool(asked)
