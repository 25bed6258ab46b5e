"""Leader election: simulate it, measure it and check it.

>>> import elect
>>> elect.run("ring:8", algorithm="chang-roberts", ids="descending").messages
36

Each function does what the command of that name does, and takes its options as keywords.
"""

from elect._commands import check, exact, run, sweep, trials
from elect._core import version as __version__
from elect._network import Network, load
from elect._notes import Note
from elect._results import Check, Exact, Run, Sweep, Trials
from elect.protocol import Node, Protocol

__all__ = [
    "Check",
    "Exact",
    "Network",
    "Node",
    "Note",
    "Protocol",
    "Run",
    "Sweep",
    "Trials",
    "__version__",
    "check",
    "exact",
    "load",
    "run",
    "sweep",
    "trials",
]
