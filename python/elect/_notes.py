"""What the command prints as notes becomes warnings."""

import inspect
import pickle
import random
import warnings

import numpy as np


class Note(UserWarning):
    """Something was dropped, merged or left out on the way to a result."""


def warn(text: str) -> None:
    """Points at the caller's line, however deep in the package the note arose."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Note, stacklevel=level)


def generator_states() -> dict[str, object]:
    return {"random": random.getstate(), "numpy.random": pickle.dumps(np.random.get_state(legacy=False))}


def note_used_generators(name: str, before: dict[str, object]) -> None:
    """It is only a note, as another thread may be the cause."""
    for module, state in generator_states().items():
        if state != before[module]:
            warn(
                f"{module} was used while {name} ran; if a handler did that, the result does not follow from the "
                "seed: use node.choose() or node.random()"
            )
