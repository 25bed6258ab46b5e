"""A run in which the caller decides what happens next."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack, cast, get_args

from elect import _core
from elect._arguments import fault_nodes, resolve
from elect._declaration import declare
from elect._exit import ends_before_exit
from elect._network import Network, Source
from elect._options import StepperOptions

StepKind = Literal["start", "timer", "message", "notice"]  # In the library's order.


@dataclass(frozen=True)
class Letter:
    """A message that is under way. Messages are numbered from 0 as they are sent."""

    number: int
    sender: Any
    receiver: Any
    port: int
    """The receiver's."""
    kind: str
    fields: dict[str, Any] = field(compare=False)
    message: Any = field(compare=False, repr=False)
    """A copy of what a protocol in Python sent; otherwise None."""


@dataclass(frozen=True)
class Step:
    """Something that can happen to a node. With a notice, it learns of a fault that was injected elsewhere."""

    kind: StepKind
    node: Any
    letter: Letter | None = None
    timer: str | None = None
    drops: bool = False
    """The letter is lost instead of delivered."""


class Stepper:
    """A run that is taken one step at a time: `run.take(run.enabled()[0])`.

    The network and the options are those of `elect.run`, without the ones about time and faults. With
    `initiators="any"` every node may start, and with `timing="sync"` timers are enabled only in their turn.
    """

    @ends_before_exit
    def __init__(self, network: Source, /, **options: Unpack[StepperOptions]) -> None:
        keywords = cast(dict[str, Any], options)
        loaded, source = resolve(network, keywords)
        declare(keywords)
        self._run = _core.Stepper(source, keywords)
        self.network = loaded or Network(self._run.graph())
        self.seed = self._run.seed()
        self._history: list[str] = []

    @ends_before_exit
    def enabled(self) -> list[Step]:
        """All that can happen next. Under `loss`, each message is there twice, as it may also be dropped."""
        letters, nodes = self._letters(), self.network._by_index
        return [
            Step(kind, nodes[index], letters[number] if kind == "message" else None, timer, drops)
            for kind, index, number, timer, drops in self._run.enabled()
        ]

    @ends_before_exit
    def take(self, step: Step, *, choices: Iterable[int] = (), drop: bool = False) -> str:
        """Takes a step, and says what happened. One that cannot happen raises ValueError, and changes nothing.

        `choices` are the results of its first calls of `node.choose`; the others follow from the seed. Any message
        may be dropped, with or without `loss`.
        """
        if not isinstance(step, Step) or step.kind not in get_args(StepKind):
            raise TypeError(f"take needs a Step, such as one of enabled(), not {step!r}")
        if (step.kind == "message") != (step.letter is not None):
            raise ValueError("a step has a letter if, and only if, its kind is 'message'")
        if (drop or step.drops) and step.letter is None:
            raise ValueError(f"only a message can be dropped, and this step is a {step.kind}")
        chosen = list(choices)
        if not all(0 <= choice < 2**32 for choice in chosen):
            raise ValueError(f"choices are numbers from 0 to below that of the alternatives, not {chosen}")
        index = self.network._index(step.node, "take")
        number = step.letter.number if step.letter else 0
        stimulus = get_args(StepKind).index(step.kind)
        self._history.append(self._run.take(stimulus, index, number, step.timer, drop or step.drops, chosen))
        return self._history[-1]

    @ends_before_exit
    def inject(self, kind: str, *nodes: Hashable) -> None:
        """A fault, as in a script but without the time: `inject("crash", 2)`, `inject("down", 0, 1)`.

        The nodes that it names meet it at once. What the others notice of it becomes enabled.
        """
        indices = fault_nodes(self.network, nodes)
        if _core.NO_NODE in indices:
            leaders = [index for index, view in enumerate(self._run.nodes()) if view.leads]
            if len(leaders) != 1:
                raise ValueError(f"'leader' must stand for one node, and {len(leaders)} lead now")
            indices = [leaders[0] if index == _core.NO_NODE else index for index in indices]
        self._run.inject(kind, indices)
        self._history.append(" ".join([kind, *map(self.network._graph.name, indices)]))

    @ends_before_exit
    def back(self, calls: int = 1) -> None:
        """Undoes the last calls of `take` and `inject`, by making the earlier ones again."""
        if calls < 0:
            raise ValueError(f"cannot go back {calls} steps")
        self._run.back(calls)
        del self._history[len(self._history) - calls :]

    @property
    def history(self) -> list[str]:
        """What has happened, with one entry for each call of `take` and `inject`."""
        return list(self._history)

    @property
    def nodes(self) -> dict[Any, _core.NodeView]:
        """Each node as a specification sees it. The `state` of a built-in algorithm is a dict of its fields."""
        views, index_of = self._run.nodes(), self.network._index_of
        return {node: views[index_of[node]] for node in self.network.node_list}

    @property
    def in_flight(self) -> list[Letter]:
        """The messages that are under way, oldest first."""
        return list(self._letters().values())

    @property
    def is_over(self) -> bool:
        """Nothing more has to happen."""
        return self._run.is_over()

    @property
    def failure(self) -> str | None:
        """What has gone wrong so far or, once the run is over, how it ends wrong."""
        return self._run.failure()

    @property
    def messages(self) -> int:
        """How many were sent, without the announcement."""
        return self._run.messages()

    @property
    def time(self) -> float:
        """The latest deadline among the timers that have fired, or the round."""
        return self._run.time()

    def __repr__(self) -> str:
        lines = [f"{number}. {sentence}" for number, sentence in enumerate(self._history, 1)]
        standing = self.failure or ("it is over" if self.is_over else "it goes on")
        return "\n".join([*lines, f"So far: {standing}."])

    def _letters(self) -> dict[int, Letter]:
        nodes = self.network._by_index
        return {
            number: Letter(number, nodes[sender], nodes[receiver], *rest)
            for number, (sender, receiver, *rest) in self._run.in_flight().items()
        }
