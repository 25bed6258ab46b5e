"""What right means. Join specifications with ``&``, and set the result as a protocol's ``specification``."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from elect._core import NodeView, When

Condition = Callable[[list[NodeView]], object]


class _Part(NamedTuple):
    name: str
    when: When | None = None
    holds: Condition | None = None  # Without it, the name is that of one of the library's.


@dataclass(frozen=True)
class Specification:
    """Properties that must all hold."""

    parts: tuple[_Part, ...]

    def __and__(self, other: "Specification") -> "Specification":
        return Specification(self.parts + other.parts) if isinstance(other, Specification) else NotImplemented

    def __bool__(self) -> bool:
        raise TypeError("join specifications with &; `and` would keep only the last")

    def __repr__(self) -> str:
        return " & ".join(part.name if part.holds is None else repr(part.name) for part in self.parts)


def _stated(when: When, name: str, holds: Condition) -> Specification:
    if not isinstance(name, str) or not name or not callable(holds):
        raise TypeError("a property takes a name, and a function of all nodes that returns whether it holds")
    return Specification((_Part(name, when, holds),))


def invariant(name: str, holds: Condition) -> Specification:
    """``holds(nodes)`` is true in every state."""
    return _stated(When.ALWAYS, name, holds)


def final(name: str, holds: Condition) -> Specification:
    """``holds(nodes)`` is true wherever a run ends."""
    return _stated(When.AT_THE_END, name, holds)


def eventually_always(name: str, holds: Condition) -> Specification:
    """``holds(nodes)`` is true from some moment on, in every fair run."""
    return _stated(When.EVENTUALLY_ALWAYS, name, holds)


one_shot_election = Specification((_Part("one_shot_election"),))
"""Exactly one node ever leads, and the run ends with all running nodes knowing it."""

one_leader_per_part = Specification((_Part("one_leader_per_part"),))
"""In the end each connected part keeps one leader, which all its members follow."""

one_leader_per_term = Specification((_Part("one_leader_per_term"),))
"""No two nodes ever lead in the same term, not even one after the other."""

stabilisation = Specification((_Part("stabilisation"),))
"""Exactly one node leads from some moment on. It need not stay the same one."""
