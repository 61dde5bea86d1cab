"""What is open on one visitor's screen. None of it is part of their experiment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.ui.state.visitor import own


@dataclass
class Screen:
    page: str = ""
    bindings: dict[str, Any] = field(default_factory=dict)  # by key, the widgets that mirror a value
    edition: int = 0  # how many times the whole page has been sent
    choices: dict[str, str] = field(default_factory=dict)  # by key, what each menu of `choose` is set to
    refusal: str | None = None  # why the last action was not carried out
    broken_link: str | None = None  # why the address could not be opened
    pressed: set[str] = field(default_factory=set)  # download buttons that are still to be answered
    sent: set[str] = field(default_factory=set)  # the hashes of the last run's large messages
    is_sharing: bool = False
    shows_settings: bool = False
    first_page: str = ""  # the one that the visit began on
    lessons_view: str = "course"
    next_page: str = ""  # where an action leads
    focus: float | None = None  # the epoch around which This step needs every frame
    last_edit: int = 0  # the browser's number for its latest change to the drawn points

    def turn_to(self, page: str) -> None:
        """Each page has widgets of its own, even where they show the same setting under the same key."""
        if page != self.page:
            self.page, self.bindings, self.is_sharing, self.shows_settings = page, {}, False, False
            self.first_page = self.first_page or page


def screen() -> Screen:
    return own(Screen)


def attempt(action: Callable[..., object], *arguments: Any, **options: Any) -> None:
    """Carry out what the visitor asked for, or keep things as they are and say why not."""
    try:
        action(*arguments, **options)
    except InputError as error:
        screen().refusal = str(error)
