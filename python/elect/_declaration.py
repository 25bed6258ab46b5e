"""Reads a protocol's class, and answers the module's questions about it."""

import difflib
import inspect
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any, get_args

from elect import _core, _showing
from elect._comparer import Comparer
from elect._shared import Shared
from elect._values import attributes_of
from elect.protocol import NetworkClass, Protocol, Starts

HANDLERS = {"on_start": ("node",), "on_message": ("node", "port", "message"), "on_timer": ("node",)}
SETTINGS = ("name", "network", "identities", "fifo", "starts", "message_bound")
LARGEST_BOUND = 2**60  # The simulator multiplies it.


class Declaration:
    """A class that can run as a protocol. One that cannot raises ValueError."""

    describe = staticmethod(_showing.brief)
    kind_of = staticmethod(_showing.kind_of)
    show_message = staticmethod(_showing.show_message)

    def __init__(self, protocol: Any) -> None:
        if not isinstance(protocol, type):
            raise ValueError(f"algorithm must be a name or a protocol's class, not {protocol!r}")
        self.protocol: Any = protocol
        self.name = vars(protocol).get("name", protocol.__name__)
        if not isinstance(self.name, str) or not self.name or "," in self.name or self.name != self.name.strip():
            raise self._error(f"name must be text without commas or outer spaces, not {self.name!r}")
        members = {
            name: value
            for base in reversed(protocol.__mro__[:-1])
            for name, value in vars(base).items()
            if not name.startswith(("__", "_abc_"))
        }
        self._refuse_misspellings(members)
        self.network = _core.NetworkClass[self._choice("network", get_args(NetworkClass)).upper().replace(" ", "_")]
        self.starts = _core.Start[self._choice("starts", get_args(Starts)).upper()]
        self.identities = bool(self._choice("identities", (False, True)))
        self.fifo = bool(self._choice("fifo", (False, True)))
        self.has_timer = "on_timer" in members
        self.has_drawn = False  # A check sets it.
        self._defaults = {
            name: value for name, value in members.items() if name not in SETTINGS and not hasattr(value, "__get__")
        }
        self._refuse_mutable_defaults()
        self.shared = Shared(protocol)
        self._require_call(protocol, (), "__init__(self) must need no arguments")
        self._require_handlers(protocol())
        self._bound = getattr(protocol, "message_bound", default_bound)
        if callable(self._bound):
            form = "message_bound must be a number, or a @staticmethod of (nodes, edges, initiators)"
            self._require_call(self._bound, (1, 0, 1), form)

    def message_bound(self, nodes: int, edges: int, initiators: int) -> int:
        bound = self._bound(nodes, edges, initiators) if callable(self._bound) else self._bound
        if not isinstance(bound, Real) or not float(bound) >= 0:
            raise self._error(f"message_bound must give a number of 0 or more, not {bound!r}")
        return LARGEST_BOUND if float(bound) > LARGEST_BOUND else int(float(bound))

    def comparer(self) -> Comparer:
        return Comparer(self.protocol.__name__, self._defaults, self.shared)

    def show_state(self, state: object) -> list[_showing.Row]:
        variables = {name: value for name, value in self._defaults.items() if not (name.isupper() or callable(value))}
        return _showing.rows(variables | attributes_of(state))

    def _error(self, cause: str) -> ValueError:
        return ValueError(f"{self.protocol.__name__}: {cause}")

    def _choice(self, setting: str, choices: tuple[object, ...]) -> Any:
        value = getattr(self.protocol, setting, getattr(Protocol, setting))
        if value not in choices:
            raise self._error(f"{setting} must be one of {', '.join(map(repr, choices))}, not {value!r}")
        return value

    def _refuse_misspellings(self, members: dict[str, Any]) -> None:
        # Helpers such as on_probe, and state such as started, must stay possible.
        missing = [name for name in HANDLERS if name not in members]
        for name, value in members.items():
            if name in HANDLERS or name in SETTINGS:
                continue
            meant = difflib.get_close_matches(name, SETTINGS[1:], cutoff=0.9)
            if inspect.isfunction(value):
                meant += difflib.get_close_matches(name.lower(), missing, cutoff=0.8)
            if meant:
                raise self._error(f"nothing calls or reads {name}; did you mean {meant[0]}? If not, rename it")

    def _refuse_mutable_defaults(self) -> None:
        for name, value in self._defaults.items():
            if not isinstance(value, Hashable):
                raise self._error(
                    f"all nodes would share the {type(value).__name__} in the class attribute {name}; "
                    f"set self.{name} in __init__, or move a constant out of the class"
                )

    def _require_handlers(self, instance: object) -> None:
        for name, arguments in HANDLERS.items():
            if name == "on_timer" and not self.has_timer:
                continue
            handler = getattr(instance, name, None)
            form = f"a protocol needs the method {name}(self, {', '.join(arguments)})"
            self._require_call(handler, arguments, form)
            if inspect.iscoroutinefunction(handler) or inspect.isgeneratorfunction(handler):
                raise self._error(f"{form}, without async or yield")

    def _require_call(self, function: Any, arguments: tuple[object, ...], complaint: str) -> None:
        try:
            inspect.signature(function).bind(*arguments)
        except TypeError:
            raise self._error(complaint) from None


def declare(options: dict[str, Any]) -> list[Declaration]:
    """Puts a declaration in the place of each class among the algorithms, and returns those."""
    key = "a" if "a" in options else "algorithm"
    given = options.get(key)
    if given is None or isinstance(given, str):
        return []
    listed = given if isinstance(given, Iterable) and not isinstance(given, type) else [given]
    options[key] = [one if isinstance(one, str) else Declaration(one) for one in listed]
    declarations = [one for one in options[key] if isinstance(one, Declaration)]
    names = [one if isinstance(one, str) else one.name for one in options[key]]
    for declaration in declarations:
        if names.count(declaration.name) > 1:
            raise ValueError(f"two algorithms are called {declaration.name}; set another name in one class")
    return declarations


def default_bound(nodes: int, edges: int, initiators: int) -> int:
    """Ten floods from every node, and more: far above any textbook election, and yet an end to an endless one."""
    return 1000 + 20 * nodes * edges
