"""The globals and imports that a function's code uses."""

import dis
import functools
import types
from collections.abc import Iterator

Names = tuple[str, ...]
"""A global and the attributes taken of it: ("np", "random"). An import starts with "": ("", "numpy", "random")."""


@functools.lru_cache(maxsize=512)
def names_in(code: types.CodeType) -> tuple[Names, ...]:
    return tuple(_names_in(code, {}))


def _names_in(code: types.CodeType, outer_imports: dict[str, Names]) -> Iterator[Names]:
    steps = [(step.opname, step.argval) for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    imports = dict(outer_imports)
    module: Names = ()
    path: Names = ()
    for at, (operation, argument) in enumerate(steps):
        # From Python 3.13 on, one instruction may store a variable and load another.
        variables = argument if "FAST" in operation and isinstance(argument, tuple) else (argument,)
        if operation.startswith(("STORE_FAST", "STORE_DEREF")) and steps[at - 1][0].startswith("IMPORT_"):
            imports[variables[0]] = path
        if operation == "IMPORT_NAME":
            (_, level), (_, members) = steps[at - 2 : at]
            module = ("", "." * level + argument)
            yield module
            path = module if members else ("", argument.partition(".")[0])
        elif operation == "IMPORT_FROM":
            path = (*module, argument) if members else module
        elif path and operation in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
            path += (argument,)
        elif operation in ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL"):
            path = (argument,)
        elif "LOAD_FAST" in operation or operation == "LOAD_DEREF":
            path = imports.get(variables[-1], ())
        else:
            path = ()
        if path:
            yield path
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant, imports)
