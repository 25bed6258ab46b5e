"""What the command prints as notes becomes warnings."""

import inspect
import warnings


class Note(UserWarning):
    """Something was dropped, merged or left out on the way to a result."""


def warn(text: str) -> None:
    """Points at the caller's line, however deep in the package the note arose."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Note, stacklevel=level)
