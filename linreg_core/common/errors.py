"""The one error that the library raises for bad input."""


class InputError(ValueError):
    """Bad input. The text names the cause and is fit to show a user."""
