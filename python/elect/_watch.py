"""Compares what lies outside a protocol's nodes before a call, after it, and before a replay."""

import pickle
import random

import numpy as np

from elect._comparer import Snapshot
from elect._declaration import Declaration
from elect._notes import warn


def _generator_states() -> dict[str, object]:
    return {"random": random.getstate(), "numpy.random": pickle.dumps(np.random.get_state(legacy=False))}


class Watch:
    """Made just before a call."""

    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        self._snapshot = Snapshot(declaration.shared, may_cut_short=True)
        self._generators = _generator_states()
        self._changed_by_handlers: list[str] = []

    def finish(self) -> None:
        """These are notes, as another thread may be the cause, and a log in a global does no harm."""
        name = self._declaration.name
        for module, state in _generator_states().items():
            if state != self._generators[module]:
                warn(
                    f"{module} was used while {name} ran; if a handler did that, the result does not follow from the "
                    "seed: use node.random()"
                )
        self._changed_by_handlers = self._snapshot.changes()
        if changed := " and ".join(dict.fromkeys(self._changed_by_handlers)):
            warn(f"{name} changed {changed}, which all nodes and all runs share; keep state in attributes of self")
        if self._declaration.has_drawn:
            warn(
                f"{name} calls node.random(), and check covers only the numbers of this seed; "
                "elect.trials samples others"
            )

    def require_repeatable(self) -> None:
        for description in self._snapshot.changes():
            if description not in self._changed_by_handlers:
                raise ValueError(f"{description} has changed since this run; run it again, with replay=PATH")
