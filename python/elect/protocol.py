"""Protocols written in Python. Pass the class as ``algorithm=``."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from elect._core import Node

__all__ = ["Node", "Protocol"]

NetworkClass = Literal["connected", "tree", "polyominoid", "ring", "oriented ring", "clique", "torus", "hypercube"]
Starts = Literal["initiators", "woken", "everyone"]


class Protocol:
    """One node of an election. Each node gets its own instance, whose attributes are its state.

    A subclass defines ``on_start(self, node)``, ``on_message(self, node, port, message)`` and, if it sets timers,
    ``on_timer(self, node)``. Each may return a few words on what it did, which counterexamples and replays show.
    """

    network: ClassVar[NetworkClass] = "connected"
    """Where it may run. On an oriented ring, port 0 leads to the next node."""

    identities: ClassVar[bool] = False
    """Whether it reads ``node.identity``."""

    fifo: ClassVar[bool] = False
    """Whether it needs the messages on a link to keep their order."""

    starts: ClassVar[Starts] = "initiators"
    """Who runs ``on_start``: the initiators; also any node just before its first message; or everyone."""

    if TYPE_CHECKING:  # At run time a default would hide a handler that is missing.

        @staticmethod
        def message_bound(nodes: int, edges: int, initiators: int) -> float:
            """The most messages, without the announcement. A run above it fails."""

        def on_start(self, node: Node) -> str | None:
            """Called at most once, and never after the node's first message."""

        def on_message(self, node: Node, port: int, message: Any) -> str | None:
            """Called for each message, with the port on which it came."""

        def on_timer(self, node: Node) -> str | None:
            """Called once for each ``node.set_timer``."""
