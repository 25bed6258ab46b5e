"""What a protocol's code can reach besides its own node: globals, closures, default arguments and class attributes."""

import dis
import functools
import inspect
import random
import site
import sys
import sysconfig
import types
from collections.abc import Callable, Mapping
from typing import Any

RANDOM_MODULES = ("random", "_random", "secrets", "numpy.random")
LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
UNSET = object()


def is_users(module_name: str | None) -> bool:
    """A notebook's module has no file."""
    name = module_name or ""
    if name in sys.builtin_module_names or name.partition(".")[0] == "elect":
        return False
    return not (getattr(sys.modules.get(name), "__file__", None) or "").startswith(LIBRARY_FOLDERS)


def is_random(module_name: object) -> bool:
    return isinstance(module_name, str) and (module_name + ".").startswith(tuple(m + "." for m in RANDOM_MODULES))


@functools.lru_cache(maxsize=512)
def names_in(code: types.CodeType) -> tuple[tuple[str, ...], ...]:
    """Each global that the code uses, with the attributes taken of it: ("np", "random"). An import starts with ""."""
    paths: list[tuple[str, ...]] = []
    continues = False
    for instruction in dis.get_instructions(code):
        if instruction.opname == "EXTENDED_ARG":
            continue
        if continues and instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
            paths[-1] += (instruction.argval,)
            continue
        continues = instruction.opname in ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL")
        if continues:
            paths.append((instruction.argval,))
        elif instruction.opname == "IMPORT_NAME":
            paths.append(("", instruction.argval))
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            paths += names_in(constant)
    return tuple(paths)


def contents_of(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


class Shared:
    """Follows the user's own functions and classes. Raises ValueError where they lead to a random generator."""

    def __init__(self, protocol: type) -> None:
        self.readers: dict[str, Callable[[], object]] = {}
        """By description, a way to get each thing's present value."""
        self._protocol = protocol
        self._seen: set[int] = set()
        self._follow_class(protocol)

    def _add(self, description: str, reader: Callable[[], object]) -> None:
        self.readers[description] = reader
        self._follow(description, reader())

    def _follow(self, description: str, value: Any) -> None:
        if id(value) in self._seen:
            return
        owner = value.__self__ if inspect.ismethod(value) or inspect.isbuiltin(value) else value
        home = owner.__module__ if isinstance(owner, type | types.FunctionType) else type(owner).__module__
        if isinstance(owner, random.Random) or is_random(owner.__name__ if inspect.ismodule(owner) else home):
            raise self._randomness(description)
        if isinstance(value, type):
            self._follow_class(value)
        elif isinstance(value, types.FunctionType):
            self._follow_function(value)
        elif isinstance(value, staticmethod | classmethod | types.MethodType):
            self._follow(description, value.__func__)
        elif isinstance(value, property):
            self._follow(description, value.fget)
        elif isinstance(value, functools.partial | functools.cached_property):
            self._follow(description, value.func)
        else:
            self._follow_class(type(value))

    def _follow_class(self, kind: type) -> None:
        for base in kind.__mro__:
            if id(base) in self._seen or not (base is self._protocol or is_users(base.__module__)):
                continue
            self._seen.add(id(base))
            self.readers[f"a class attribute of {base.__module__}.{base.__qualname__}"] = functools.partial(
                data_of, base
            )
            for name, value in list(vars(base).items()):
                self._follow(f"{base.__name__}.{name}", value)

    def _follow_function(self, function: types.FunctionType) -> None:
        self._seen.add(id(function))
        if not self._is_own(function.__globals__):  # A library's wrapper copies the user's __module__.
            self._follow(function.__qualname__, inspect.getattr_static(function, "__wrapped__", None))
            return
        name = function.__qualname__
        if function.__defaults__ or function.__kwdefaults__:
            self.readers[f"a default argument of {name}"] = lambda: (function.__defaults__, function.__kwdefaults__)
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._add(f"the variable {variable} outside {name}", functools.partial(contents_of, cell))
        for path in names_in(function.__code__):
            if path[0]:
                self._follow_global(function.__globals__, path)
            elif is_random(path[1]):
                raise self._randomness(f"the module {path[1]}")

    def _follow_global(self, space: Mapping[str, Any], path: tuple[str, ...]) -> None:
        name, module = path[0], space.get("__name__")
        value = space.get(name)
        if self._is_own(space):
            self._add(f"the global {module}.{name}", functools.partial(space.get, name, UNSET))
        elif is_random(f"{module}.{name}"):
            raise self._randomness(f"{module}.{name}")
        if inspect.ismodule(value) and path[1:]:
            self._follow_global(vars(value), path[1:])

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
