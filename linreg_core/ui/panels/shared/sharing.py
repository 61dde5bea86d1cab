"""The Share dialog."""

from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linreg_core.common.errors import InputError
from linreg_core.experiment.document import check_savable, omissions, save_experiment
from linreg_core.experiment.experiment import HIDEABLE, Experiment
from linreg_core.experiment.lessons.files import holds_private_data, lesson_query, save_lesson
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.experiment.links import fits_in_link, to_query
from linreg_core.experiment.sources import Upload, is_private
from linreg_core.ui.panels.lessons import step_form
from linreg_core.ui.server import navigation
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import copy_button
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.downloads import download_button, file_name
from linreg_core.ui.widgets.text import plain, show_notes

_SAVING_COPIES = 3  # the values as Python objects, as text and as bytes
QR_CHARACTERS = 1_500  # a denser code cannot be read off a projector


def share_button() -> None:
    button("Share", _set_sharing, True, icon=":material/share:")
    # A dialog lasts for one run of the page, and a long training job runs the page again and again.
    if screen().is_sharing:
        _share_dialog()


def _set_sharing(is_sharing: bool = False) -> None:
    screen().is_sharing = is_sharing


@st.dialog("Share", width="large", on_dismiss=_set_sharing)
def _share_dialog() -> None:
    if not screen().is_sharing:  # a button in it has closed it
        st.rerun()
    attempt, choices = workspace().desk.attempt, ["This lesson", "Only this experiment"]
    menu: dict[str, Any] = {"default": choices[0], "required": True, "label_visibility": "collapsed"}
    if attempt and st.segmented_control("What to share", choices, **menu) == choices[0]:
        details, picture = st.columns([3, 2], gap="medium")
        with details:
            show_lesson(attempt.lesson, picture)
    else:
        _show_experiment()


def _show_experiment() -> None:
    experiment, page = workspace().experiment, screen().page.lower()
    details, picture = st.columns([3, 2], gap="medium")
    with details:
        link_place = st.container()
        include = _ask_about_data(experiment)
        hidden = st.pills(
            "Hide from whoever opens the link",
            list(HIDEABLE),
            selection_mode="multi",
            wrap=True,
            default=experiment.view.hidden,
            format_func=HIDEABLE.__getitem__,
        )
        embed = st.checkbox(
            "For embedding in a course page", help="Leaves out the header. Use it as an iframe's src."
        )
        with st.container(horizontal=True):
            _offer_file(experiment)
            step_form.add_button("add_shared_step")
    with link_place:
        query = to_query(experiment.hiding(hidden), include) | ({"embed": "true"} if embed else {})
        _show_link(navigation.address(page, query), picture)


def show_lesson(lesson: Lesson, picture: DeltaGenerator | None = None) -> None:
    """Its link, its QR code in `picture` or else below, and its file."""
    link_place, key = st.container(), "in_dialog" if picture else "draft"
    include = holds_private_data(lesson) and st.checkbox("Put my data in the lesson", key=f"include.{key}")
    if holds_private_data(lesson):
        st.caption(
            "Anyone with the link or the file can read the whole table."
            if include
            else "It holds none of your data's names or values. Students are asked for the same file."
        )
    sources = {step.experiment.selection.source for step in lesson.steps if include}
    effort = Effort(size=_SAVING_COPIES * sum(each.size for each in sources if isinstance(each, Upload)))
    download_button(
        "Save lesson file",
        f"lesson_{key}",
        file_name(lesson.shown_title, "lesson.json"),
        lambda: Offer(lambda: save_lesson(lesson, include), object(), effort),
        icon=":material/save:",
    )
    st.caption("Answers in a lesson are hidden, not secret: a determined student can read them from it.")
    with link_place:
        try:
            query = remember("lesson link", (lesson, include), lambda: lesson_query(lesson, include))
        except InputError as error:
            st.warning(plain(error), icon=":material/warning:")
            return
        if query:
            _show_link(navigation.address("lessons", query), picture)
        else:
            st.info("This lesson is too large for a link. Send its file, which students drop on Lessons.")


def _show_link(link: str, picture: DeltaGenerator | None) -> None:
    st.code(link, language=None, wrap_lines=True, height=110 if len(link) > 300 else "content")
    copy_button("Copy link", link, "in_dialog" if picture else "")
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        st.caption(
            plain(
                "This address works only on this computer. To let a class on your network in, start the "
                "app with “linreg-lab --host 0.0.0.0”, and share from this computer's network address."
            )
        )
    with picture or st.popover("QR code", icon=":material/qr_code_2:"):
        if len(link) <= QR_CHARACTERS:
            code = remember(
                "qr", link, lambda: segno.make_qr(link).svg_data_uri(scale=8, light="#fff", border=3)
            )
            st.image(code, width="stretch" if picture else 480, alt="QR code of the link")
        else:
            st.caption("This link is too long for a QR code that a phone could read.")


def _ask_about_data(experiment: Experiment) -> bool:
    fits = fits_in_link(experiment)
    if not fits:
        st.info(
            "The data is too large for a link, so the link holds only the settings. Send the experiment "
            "file too."
        )
    elif is_private(experiment.selection.source):
        include = st.checkbox("Put my data in the link")
        st.caption(
            "Anyone with the link can read the chosen columns, their names and the file's name."
            if include
            else "The link holds the settings and how the data was read, but none of its names or values."
            + " Kept models stay out too." * bool(experiment.kept)
        )
        return include
    return False


def _offer_file(experiment: Experiment) -> None:
    try:
        check_savable(experiment)
    except InputError as error:
        st.caption(plain(error))
        return
    source = experiment.selection.source
    effort = Effort(size=_SAVING_COPIES * source.size if isinstance(source, Upload) else 0)
    download_button(
        "Save experiment file",
        "experiment",
        "experiment.json",
        lambda: Offer(lambda: save_experiment(experiment), object(), effort),
        icon=":material/save:",
        help="The settings and the data in one file, with nothing hidden. Open it on the Data page.",
    )
    show_notes(omissions(experiment))
