"""Keys for the checker: two values have equal keys only if a handler cannot tell them apart."""

import contextlib
import types
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from elect._core import Form, Node
from elect._values import Layout, attributes_of, layout_of

Key = tuple[object, ...]


class Layouts(dict[type, Layout]):
    def __missing__(self, kind: type) -> Layout:
        return self.setdefault(kind, layout_of(kind))


class Speller:
    """Spells values out as one flat list. Each begins with its type, as 1 == True == 1.0."""

    def __init__(self, layouts: Layouts) -> None:
        self.tokens: list[object] = []
        self.met: dict[int, object] = {}
        """The mutable objects, kept alive so that their ids stay theirs."""
        self._places: dict[int, int] = {}
        self._layouts = layouts

    def spell(self, value: Any) -> None:
        kind = type(value)
        layout = self._layouts[kind]
        if layout.form is Form.CONSTANT:
            self.tokens += (kind, repr(value) if kind in INEXACT_EQUALITY else value)
        elif layout.form is Form.TUPLE:
            self._spell_items(kind, value)
        elif kind is frozenset:
            self.spell_set(value)
        elif layout.form is Form.FROZEN_RECORD:
            self.spell_attributes(kind, attributes_of(value, layout))
        elif kind is Node:
            self.tokens.append(Node)
        elif id(value) in self.met:
            self.tokens += ("alias", self._places[id(value)])
        else:
            self.meet(value)
            self.spell_mutable(value, layout)

    def meet(self, value: object) -> None:
        self._places[id(value)] = len(self.met)
        self.met[id(value)] = value

    def spell_attributes(self, kind: type, attributes: Mapping[str, Any]) -> None:
        self.tokens += (kind, len(attributes))
        for name in sorted(attributes):
            self.tokens.append(name)
            try:
                self.spell(attributes[name])
            except Incomparable as error:
                error.path = f".{name}{error.path}"
                raise

    def spell_mutable(self, value: Any, layout: Layout) -> None:
        kind = type(value)
        if kind is list:
            self._spell_items(list, value)
        elif kind is dict:
            self._spell_items(dict, [part for item in value.items() for part in item])
        elif kind is set:
            self.spell_set(value)
        elif layout.form is Form.RECORD:
            self.spell_attributes(kind, attributes_of(value, layout))
        elif kind is types.MethodType:
            self._spell_items(kind, [value.__func__, value.__self__])
        elif kind is types.FunctionType:
            self.tokens += (kind, id(value.__code__))
            closure = [contents_of(cell) for cell in value.__closure__ or ()]
            self._spell_items(kind, [value.__defaults__, value.__kwdefaults__, *closure])
        else:
            self._spell_as_pickled(value)

    def spell_set(self, value: set[Any] | frozenset[Any]) -> None:
        self._spell_items(type(value), value)
        self.require_hashed_by_value(value)

    def require_hashed_by_value(self, items: Iterable[Any]) -> None:
        """Otherwise a set's order depends on addresses, which differ each time that a state is reached."""
        for item in items:
            kind: Any = type(item)
            layout = self._layouts[kind]
            if layout.form is Form.TUPLE:
                self.require_hashed_by_value(item)
            elif layout.form is Form.FROZEN_RECORD:
                self.require_hashed_by_value(attributes_of(item, layout).values())
            elif layout.form is Form.RECORD and kind.__hash__ is object.__hash__:
                raise Incomparable(
                    f"a set of {kind.__name__} objects, whose order depends on their addresses; "
                    f"make {kind.__name__} a frozen dataclass"
                )

    def _spell_items(self, kind: type, items: Iterable[object]) -> None:
        self.tokens.append(kind)
        for item in items:
            self.spell(item)
        self.tokens.append("end")

    def _spell_as_pickled(self, value: Any) -> None:
        try:
            recipe = value.__reduce_ex__(4)
        except TypeError:
            raise Incomparable(
                f"a {type(value).__name__}, which cannot be compared; "
                "use numbers, strings, tuples, lists, sets, dicts and dataclasses"
            ) from None
        if isinstance(recipe, str):  # The name of a global.
            self.tokens += ("global", value)
        else:
            self._spell_items(type(value), [*recipe[1:3], *(list(items or ()) for items in recipe[3:5])])


INEXACT_EQUALITY = (float, complex, range, Decimal)
"""0.0 == -0.0, and nan != nan."""


def contents_of(cell: types.CellType) -> object:
    with contextlib.suppress(ValueError):
        return cell.cell_contents
    return types.CellType  # It is empty.


class Incomparable(Exception):
    """Its text says what was found, and the way out."""

    path = ""


class Comparer:
    """For one check."""

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        self._name = name
        self._defaults = dict(defaults)
        self._layouts = Layouts()

    def state_key(self, state: object) -> Key:
        speller = Speller(self._layouts)
        speller.meet(state)
        try:
            speller.spell_attributes(type(state), self._defaults | attributes_of(state, self._layouts[type(state)]))
        except Incomparable as error:
            raise self._refusal("self", error) from None
        return tuple(speller.tokens)

    def message_key(self, message: object) -> Key:
        speller = Speller(self._layouts)
        try:
            speller.spell(message)
        except Incomparable as error:
            raise self._refusal("message", error) from None
        return tuple(speller.tokens)

    def _refusal(self, root: str, error: Incomparable) -> ValueError:
        return ValueError(f"{self._name} cannot be checked: {root}{error.path} holds {error}")
