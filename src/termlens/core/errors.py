"""Errors that both a program and the screen can meet."""


class InputError(ValueError):
    """Its message names Python's arguments, and ``on_screen`` the controls that stand for them."""

    def __init__(self, message: str, on_screen: str = "") -> None:
        super().__init__(message)
        self.on_screen = on_screen or message


class Unavailable(ImportError):
    """A feature needs a library that this machine lacks. The message says what to do."""


def on_screen(error: Exception) -> str:
    return error.on_screen if isinstance(error, InputError) else str(error)
