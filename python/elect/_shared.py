"""What a protocol's code can reach besides its own node: globals, closures, default arguments and class attributes."""

import collections
import contextlib
import functools
import gc
import importlib.util
import inspect
import random
import site
import sys
import sysconfig
import types
from collections.abc import Callable, Mapping
from typing import Any

from elect._code_names import Names, names_in

RANDOM_MODULES = ("random", "_random", "secrets", "numpy.random")
LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
UNSET = object()

SCALARS = frozenset({type(None), bool, int, float, str, bytes})
CONTAINERS = (
    list,
    tuple,
    dict,
    set,
    frozenset,
    collections.deque,
    collections.ChainMap,
    collections.UserDict,
    collections.UserList,
    types.SimpleNamespace,
)
BOUND = (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType, functools.partial, functools.partialmethod)
WRAPPERS = (
    *BOUND,
    types.MappingProxyType,
    functools.cached_property,
    functools.singledispatchmethod,
    staticmethod,
    classmethod,
    property,
)
"""A library's objects that only pass on to what they hold."""


def is_users(module_name: str | None) -> bool:
    """A notebook's module has no file."""
    name = module_name or ""
    if name in sys.builtin_module_names or name.partition(".")[0] == "elect":
        return False
    return not (getattr(sys.modules.get(name), "__file__", None) or "").startswith(LIBRARY_FOLDERS)


def is_random(module_name: object) -> bool:
    return isinstance(module_name, str) and (module_name + ".").startswith(tuple(m + "." for m in RANDOM_MODULES))


def is_users_import(module_name: str) -> bool:
    """Also before it is first imported."""
    package = module_name.partition(".")[0]
    if package in sys.modules:
        return is_users(package)
    spec = importlib.util.find_spec(package)
    return bool(spec and spec.has_location and not str(spec.origin).startswith(LIBRARY_FOLDERS))


def contents_of(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


class Shared:
    """Follows the user's own functions, classes and objects. Raises ValueError if they lead to a random generator."""

    def __init__(self, protocol: type) -> None:
        self.readers: dict[tuple[str, int], Callable[[], object]] = {}
        """A way to get each thing's present value, by its description and the id of its owner."""
        self._protocol = protocol
        self._pending: list[tuple[str, object]] = [(protocol.__name__, protocol)]
        seen: dict[int, object] = {}  # Keeps them alive, so that their ids stay theirs.
        while self._pending:
            description, value = self._pending.pop()
            if id(value) not in seen:
                seen[id(value)] = value
                self._follow(description, value)

    def _add(self, description: str, owner: object, reader: Callable[[], object]) -> None:
        self.readers[description, id(owner)] = reader
        self._queue(description, reader())

    def _queue(self, description: str, *values: object) -> None:
        self._pending += ((description, value) for value in values if type(value) not in SCALARS)

    def _follow(self, description: str, value: Any) -> None:
        kind = type(value)
        home = (
            getattr(value, "__module__", None)
            if issubclass(kind, type) or inspect.isroutine(value)
            else kind.__module__
        )
        if issubclass(kind, random.Random) or is_random(value.__name__ if kind is types.ModuleType else home):
            raise self._randomness(description)
        if issubclass(kind, BOUND):  # What holds it may not be watched, as a library's cache is not.
            self.readers[description, id(value)] = lambda: value
        if issubclass(kind, type):
            self._follow_class(value)
        elif kind is types.FunctionType:
            self._follow_function(description, value)
        elif issubclass(kind, CONTAINERS + WRAPPERS) or self._is_own_class(kind):
            self._queue(description, kind, *gc.get_referents(value))
        elif callable(value):
            self._queue(description, inspect.getattr_static(value, "__wrapped__", None))

    def _follow_class(self, kind: type) -> None:
        self._queue(kind.__name__, *kind.__bases__)
        if not self._is_own_class(kind):
            return
        description = f"a class attribute of {kind.__module__}.{kind.__qualname__}"
        self.readers[description, id(kind)] = functools.partial(data_of, kind)
        for name, value in vars(kind).items():
            if name != "__annotations__":
                self._queue(f"{kind.__name__}.{name}", value)

    def _follow_function(self, description: str, function: types.FunctionType) -> None:
        if not self._is_own(function.__globals__):  # A library's wrapper copies the user's __module__.
            self._queue(description, *(vars(function).get(name) for name in ("__wrapped__", "registry")))
            return
        name = function.__qualname__
        if vars(function):
            self._add_attributes(function)
        if function.__defaults__ or function.__kwdefaults__:
            self._add(
                f"a default argument of {name}", function, lambda: (function.__defaults__, function.__kwdefaults__)
            )
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._add(f"the variable {variable} outside {name}", cell, functools.partial(contents_of, cell))
        for path in dict.fromkeys(names_in(function.__code__)):
            if path[0]:
                self._follow_global(function.__globals__, path)
            else:
                self._follow_import(function.__globals__.get("__package__"), path[1], path[2:])

    def _add_attributes(self, function: types.FunctionType) -> None:
        self._add(f"an attribute of {function.__qualname__}", function, functools.partial(vars, function))

    def _follow_import(self, package: str | None, module: str, path: Names) -> None:
        with contextlib.suppress(ImportError):  # The handler will meet it, if it gets there.
            module = importlib.util.resolve_name(module, package)
            if is_random(name := ".".join((module, *path))):
                raise self._randomness(f"the module {name}")
            if path and is_users_import(module):
                self._follow_global(vars(importlib.import_module(module)), path)

    def _follow_global(self, space: Mapping[str, Any], path: Names) -> None:
        name, module = path[0], space.get("__name__")
        value = space.get(name)
        if self._is_own(space):
            self._add(f"the global {module}.{name}", space, functools.partial(space.get, name, UNSET))
        elif is_random(f"{module}.{name}"):
            raise self._randomness(f"{module}.{name}")
        if inspect.ismodule(value) and path[1:]:
            self._follow_global(vars(value), path[1:])
        elif inspect.isfunction(value) and path[1:]:
            self._add_attributes(value)

    def _is_own_class(self, kind: type) -> bool:
        return kind is self._protocol or is_users(kind.__module__)

    def _is_own(self, space: Mapping[str, Any]) -> bool:
        module = space.get("__name__")
        return module == self._protocol.__module__ or is_users(module)

    def _randomness(self, description: str) -> ValueError:
        return ValueError(
            f"{self._protocol.__name__}: it uses {description}, whose numbers do not follow from the seed; "
            "use node.random(), or int(node.random() * n)"
        )


def data_of(kind: type) -> dict[str, object]:
    return {
        name: value
        for name, value in vars(kind).items()
        if not (name.startswith("_") and name.endswith("_")) and not hasattr(value, "__get__")
    }
