"""What a protocol in Python reaches outside its own node."""

import collections
import copy
import functools
import operator
import random
import sys
import types
import typing
from dataclasses import dataclass

import numpy as np
import pytest
from test_protocols import ChangRoberts, Lottery, Plain, protocol

import elect

pytestmark = pytest.mark.filterwarnings("error::elect.Note")


class Holder:
    def __init__(self, action):
        self.action = action

    def act(self):
        self.action()


def with_attribute(action):
    def outer():
        outer.inner()

    outer.inner = action
    return outer


ROUTES = {
    "dict": lambda action: (lambda table: lambda: table["a"]())({"a": action}),
    "nested": lambda action: (lambda table: lambda: table[0][0]())([collections.deque([action])]),
    "proxy": lambda action: (lambda table: lambda: table[0]())(types.MappingProxyType({0: action})),
    "default": lambda action: lambda chosen=action: chosen(),
    "keyword": lambda action: lambda *, chosen=action: chosen(),
    "instance": lambda action: (lambda holder: lambda: holder.action())(Holder(action)),
    "method": lambda action: Holder(action).act,
    "partial": lambda action: functools.partial(operator.call, action),
    "cache": lambda action: functools.lru_cache(maxsize=0)(action),
    "attribute": with_attribute,
}


def calling(action):
    def on_start(self, node):
        action()

    return protocol(on_start=on_start)


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_shared_data_and_generators_are_found_along_any_route(route):
    seen = set()
    with pytest.raises(ValueError, match="changes the variable seen"):
        elect.check("path:2", algorithm=calling(route(lambda: seen.add(1))))
    with pytest.raises(ValueError, match="changes"):
        elect.check("path:2", algorithm=calling(route(functools.partial(set().add, 1))))
    with pytest.raises(ValueError, match=r"use node\.random"):
        elect.run("path:2", algorithm=calling(route(random.random)))
    assert elect.check("path:2", algorithm=calling(route(lambda: len(seen)))).failure == "nobody leads"


def test_closures_of_one_name_are_all_watched():
    def adder(numbers):
        return lambda: numbers.add(1)

    for table in ([adder(set()), adder({1})], [adder({1}), adder(set())]):
        with pytest.raises(ValueError, match="changes the variable numbers"):
            elect.check("path:2", algorithm=calling(lambda table=table: [add() for add in table]))


def by_alias():
    import numpy as library

    return [library.random.rand() for _ in range(2)]


def by_member():
    from numpy import random

    return random.rand()


@pytest.mark.parametrize("action", [by_alias, by_member, np.random.default_rng])
def test_numpys_generators_are_refused(action):
    with pytest.raises(ValueError, match=r"use node\.random"):
        elect.run("path:2", algorithm=calling(action))


def test_a_handler_may_import_numpy_but_not_change_its_own_module(tmp_path, monkeypatch):
    def harmless(self, node):
        import numpy

        self.zeros = numpy.zeros(2) + node.random()

    def marks():
        from homework_marks import MARKS

        MARKS.add(1)

    assert elect.run("path:2", algorithm=protocol(on_start=harmless)).failure == "nobody leads"
    (tmp_path / "homework_marks.py").write_text("MARKS = set()")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match=r"changes the global homework_marks\.MARKS"):
        elect.check("path:2", algorithm=calling(marks))


@pytest.mark.parametrize("module", ["random", "numpy.random"])
def test_hidden_use_of_a_generator_is_noted(module):
    with pytest.warns(elect.Note, match=f"^{module} was used"):
        elect.run("path:2", algorithm=calling(lambda: sys.modules[module].random()))


@pytest.mark.parametrize("function", [elect.run, elect.trials, elect.sweep])
def test_leaking_state_is_noted(function):
    flag = protocol(taken=False, on_start=lambda self, node: setattr(type(self), "taken", True) or node.lead())
    box = protocol(box=Plain(0), on_start=lambda self, node: setattr(self.box, "content", 1) or node.lead())
    for leaky in (flag, box):
        with pytest.warns(elect.Note, match="changed a class attribute"):
            function("path:1", algorithm=leaky)


def test_a_replay_shows_the_results_own_run_or_none(tmp_path, monkeypatch):
    payload, page = [1], tmp_path / "page.html"
    visible = protocol(on_start=lambda self, node: node.send(0, payload[0]))
    run, check = elect.run("path:2", algorithm=visible), elect.check("path:2", algorithm=visible, initiators="0")
    shown = check._repr_html_()
    assert run._repr_html_() == copy.deepcopy(run)._repr_html_() is not None
    payload[0] = 2
    assert check._repr_html_() == shown and "(value 1)" in repr(check)
    with pytest.raises(ValueError, match=r"payload .* has changed"):
        run.save_replay(page)
    with pytest.warns(elect.Note, match="no replay"):
        assert run._repr_html_() is None

    monkeypatch.setattr(sys, "argv", [])  # A library's data, which nothing watches.
    silent = elect.run("path:1", algorithm=protocol(on_start=lambda self, node: node.lead() if sys.argv else None))
    sys.argv.append("lead")
    with pytest.raises(ValueError, match="no longer does"):
        silent.save_replay(page)
    assert not page.exists()


def test_check_says_that_it_covers_one_seeds_draws():
    with pytest.warns(elect.Note, match=r"only the numbers of this seed; elect\.trials"):
        elect.check("path:2", algorithm=Lottery)
    assert elect.run("path:2", algorithm=Lottery).ok
    with pytest.raises(ValueError, match="not for protocols in Python"):
        elect.check("path:2", algorithm=Lottery, draws="few")


@dataclass(frozen=True)
class Frozen:
    content: object


def test_a_set_ordered_by_addresses_is_named():
    def keeping(make):
        return protocol(on_start=lambda self, node: setattr(self, "seen", {make()}) or node.lead())

    for make in (lambda: Plain(1), lambda: (1, Frozen(Plain(1)))):
        with pytest.raises(ValueError, match=r"self\.seen holds a set of Plain .* frozen dataclass"):
            elect.check("path:1", algorithm=keeping(make))
    constant = Plain(1)
    assert all(elect.check("path:1", algorithm=keeping(make)).ok for make in (lambda: Frozen(1), lambda: constant))


def test_a_message_that_contains_itself():
    def on_start(self, node):
        message = Plain(None)
        message.content = message
        node.send(0, message)

    with pytest.raises(RecursionError, match="contain itself"):
        elect.run("path:2", algorithm=protocol(on_start=on_start))


def test_each_class_has_its_own_name():
    parent = type("Parent", (ChangRoberts,), {"name": "first"})
    rows = elect.sweep("ring:3", algorithm=[parent, type("Child", (parent,), {})], trials=1)
    assert rows.column("algorithm").tolist() == ["first", "Child"]
    with pytest.raises(ValueError, match="two algorithms are called Homework"):
        elect.sweep("ring:3", algorithm=[protocol(), protocol()])


def test_the_declared_choices_are_the_librarys():
    module = sys.modules["elect.protocol"]
    for literal, enumeration in [(module.NetworkClass, elect._core.NetworkClass), (module.Starts, elect._core.Start)]:
        assert set(typing.get_args(literal)) == {one.name.lower().replace("_", " ") for one in enumeration}
