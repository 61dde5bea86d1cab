"""Taking in a file or pasted cells, and asking about what they leave open."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import streamlit as st

from linreg_core.common.limits import MAX_FILE_BYTES
from linreg_core.data.reading import merge_overrides
from linreg_core.experiment.document import open_experiment
from linreg_core.experiment.experiment import Selection
from linreg_core.experiment.sources import Upload
from linreg_core.ui.server import internals
from linreg_core.ui.server.capacity import BUDGET, HEAVY_BYTES
from linreg_core.ui.state.memo import queued
from linreg_core.ui.state.screen import attempt
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def receive_file(label: str, key: str, take: Callable[[str, bytes], object], **options: Any) -> None:
    """A drop zone that hands each file to `take` once, and is then empty again."""
    round_key = f"{key}.round"
    uploaded = st.file_uploader(
        label,
        key=f"{key}.{st.session_state.get(round_key, 0)}",
        max_upload_size=MAX_FILE_BYTES // 2**20,
        **options,
    )
    if uploaded is None:
        return

    def accept() -> None:
        attempt(take, uploaded.name, uploaded.getvalue())
        internals.release_upload(uploaded.file_id)
        st.session_state[round_key] = st.session_state.get(round_key, 0) + 1

    in_turn(uploaded.getvalue(), accept)
    st.rerun()


def in_turn(content: bytes, read: Callable[[], None]) -> None:
    unpacked = len(content) * (20 if content.startswith(b"PK") else 1)  # a workbook is a zip
    queued("Reading the file" if unpacked > HEAVY_BYTES else None, read)


def show_uploader() -> None:
    help = "CSV, TSV, text, Excel or OpenDocument, or a saved experiment. It is kept in memory only."
    receive_file("Your own file", "upload", _take_file, help=help)


def _take_file(name: str, content: bytes) -> None:
    if name.lower().endswith(".json"):
        BUDGET.require(len(content))
        experiment = open_experiment(content)
        BUDGET.hold(experiment.selection.source, len(content))
        workspace().visit(experiment)
    else:
        use_upload(name, content, {})


def read_within_budget(name: str, content: bytes, overrides: dict[str, Any], pasted: bool = False) -> Upload:
    BUDGET.require(2 * len(content))
    upload = Upload.read(name, content, overrides, pasted)
    return BUDGET.hold(upload, len(content) + int(upload.table.frame.memory_usage().sum()))


def use_upload(name: str, content: bytes, overrides: dict[str, Any], pasted: bool = False) -> None:
    space = workspace()
    earlier = space.experiment.selection
    space.select(Selection.of(read_within_budget(name, content, overrides, pasted), earlier))


def read_again(upload: Upload, overrides: dict[str, Any]) -> None:
    if (content := upload.content) is not None:
        in_turn(content, lambda: use_upload(upload.name, content, overrides, upload.pasted))


def ask_questions(upload: Upload) -> bool:
    """Ask about the chosen columns that can be read in two ways. Returns whether there were any."""
    selection = workspace().experiment.selection
    columns = [selection.target, *selection.features]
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
                button(
                    plain(f"{first} in all {len(alike)} such columns"),
                    settle,
                    everywhere,
                    key=f"all.{number}",
                )
    return bool(asked)
