"""What a protocol in Python reaches outside its own node."""

import copy
import sys
import typing
from dataclasses import dataclass

import pytest
from test_protocols import ChangRoberts, Lottery, Plain, protocol

import elect

pytestmark = pytest.mark.filterwarnings("error::elect.Note")


@pytest.mark.parametrize("module", ["random", "numpy.random"])
def test_use_of_another_generator_is_noted(module):
    rolling = protocol(on_start=lambda self, node: setattr(self, "die", sys.modules[module].random()))
    with pytest.warns(elect.Note, match=f"^{module} was used") as notes:
        elect.run("path:2", algorithm=rolling)
    assert notes[0].filename == __file__
    with pytest.raises(ValueError, match="two different things"):
        elect.check("path:2", algorithm=rolling)


def test_a_replay_shows_the_results_own_run_or_none(tmp_path, monkeypatch):
    payload, page = [1], tmp_path / "page.html"
    visible = protocol(on_start=lambda self, node: node.send(0, payload[0]))
    run, check = elect.run("path:2", algorithm=visible), elect.check("path:2", algorithm=visible, initiators="0")
    shown = check._repr_html_()
    assert run._repr_html_() == copy.deepcopy(run)._repr_html_() is not None
    payload[0] = 2
    assert check._repr_html_() == shown and "(value 1)" in repr(check)

    monkeypatch.setattr(sys, "argv", [])
    silent = elect.run("path:1", algorithm=protocol(on_start=lambda self, node: node.lead() if sys.argv else None))
    sys.argv.append("lead")
    with pytest.raises(ValueError, match="no longer does"):
        silent.save_replay(page)
    assert not page.exists()
    with pytest.warns(elect.Note, match="no replay"):
        assert silent._repr_html_() is None


def test_check_says_that_it_covers_one_seeds_draws():
    result = elect.check("path:2", algorithm=Lottery)
    assert result.only_seeded_draws and "seed" in result.verdict
    assert not elect.check("ring:3", algorithm=ChangRoberts).only_seeded_draws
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
    assert elect.check("path:1", algorithm=keeping(lambda: Frozen(1))).ok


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
