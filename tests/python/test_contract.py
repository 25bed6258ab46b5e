"""Each thing that a protocol in Python can know, do and promise, with results derived by hand."""

import collections
import json
import pickle

import networkx as nx
import pytest
from test_protocols import ChangRoberts, lines_of, notes_of, protocol

import elect

ANYTHING = elect.final("anything", lambda nodes: True)


def states_after_start(network, on_start, options=None, **members):
    """What `on_start` returns at each node, in the stepper. A check must see the same."""

    def keep(self, node):
        self.kept = on_start(node)

    seen = []
    watching = elect.final("watches", lambda nodes: seen.append([node.state.kept for node in nodes]) or True)
    keeping = protocol(on_start=keep, starts="everyone", specification=watching, **members)
    options = {"algorithm": keeping, "seed": 1, **(options or {})}
    run = elect.Stepper(network, **options)
    while not run.is_over:
        run.take(run.enabled()[0])
    assert run.failure is None and elect.run(network, **options).ok and elect.check(network, **options).ok
    assert len(seen) >= 3 and all(kept == seen[0] for kept in seen)
    return {node: view.state.kept for node, view in run.nodes.items()}


def test_a_node_is_told_what_it_knows():
    graph = nx.Graph([("a", "b", {"km": 2.5}), ("b", "c", {"km": 7}), ("c", "d", {"km": 1})])
    options = {"ids": dict(zip("abcd", [10, 20, 30, 2**32 - 1], strict=True)), "weights": [0.1, 0.2, 0, 0.3]}

    def ask(node):
        links = {node.neighbour(port): node.link_weight(port) for port in node.ports}
        return node.n, node.diameter, node.weight, links

    for network, link_weights in [
        (graph, "km"),
        (pickle.loads(pickle.dumps(elect.load(graph))), "km"),
        (graph, graph.edges(data="km")),
        (graph, {("b", "a"): 2.5, ("b", "c"): 7, ("c", "d"): 1}),
    ]:
        knows = ("n", "diameter", "neighbours", "link_weights")
        assert states_after_start(
            network, ask, options | {"link_weights": link_weights}, identities=True, knows=knows
        ) == {
            "a": (4, 3, 0.1, {20: 2.5}),
            "b": (4, 3, 0.2, {10: 2.5, 30: 7}),
            "c": (4, 3, 0, {20: 7, 2**32 - 1: 1}),
            "d": (4, 3, 0.3, {30: 1}),
        }


def test_random_link_weights_differ_and_agree_at_both_ends():
    kept = states_after_start("clique:4", lambda node: [*map(node.link_weight, node.ports)], knows="link_weights")
    assert list(collections.Counter(weight for links in kept.values() for weight in links).values()) == [2] * 6


def test_each_order_of_identities_is_checked_with_its_own_neighbours():
    def on_start(self, node):
        if all(node.neighbour(port) < node.identity for port in node.ports):
            node.lead()

    peaks = protocol(on_start=on_start, identities=True, knows="neighbours", starts="everyone")
    assert elect.check("path:3", algorithm=peaks, ids="ascending").ok
    assert "two nodes lead" in elect.check("path:3", algorithm=peaks, all_ids=True).failure


def test_no_identity_is_sure_to_exist():
    zero = protocol(on_start=lambda self, node: node.lead() if node.identity == 0 else None, identities=True)
    assert elect.run("ring:3", algorithm=zero, ids=[0, 1, 2]).ok
    assert elect.check("ring:3", algorithm=zero, all_ids=True, initiators="all").failure == "nobody leads"


class Tuned(elect.Protocol):
    bursts = elect.Parameter(2, "How many messages", least=1, most=9)
    pause = elect.Parameter(0.5)
    loud = elect.Parameter(False)

    def __init__(self):
        self.values = (self.bursts, self.pause, self.loud)

    def on_start(self, node):
        assert [*map(type, self.values)] == [int, float, bool]
        for _ in range(self.bursts + 10 * self.loud):
            node.send(0, None)
        node.set_timer(self.pause)

    def on_message(self, node, port, message): ...

    def on_timer(self, node):
        node.lead()

    @classmethod
    def message_bound(cls, nodes, edges, initiators):
        return cls.bursts + 10


def test_parameters():
    for params, expected in [
        ({"bursts": 4.0, "pause": 3, "loud": True}, (14, 3, 14)),
        ("bursts=3,loud=false", (3, 0.5, 13)),
        ({}, (2, 0.5, 12)),
    ]:
        result = elect.run("path:2", algorithm=Tuned, initiators=[0], params=params)
        assert (result.messages, result.duration, result.message_bound) == expected


@pytest.mark.parametrize(
    ("params", "text"),
    [
        ({"burst": 1}, "no parameter 'burst'; it has bursts, pause, loud"),
        ({"bursts": 1.5}, "whole number"),
        ({"bursts": 0}, "at least 1"),
        ({"bursts": 10}, "at most 9"),
        ({"loud": 2}, "true or false"),
        ({"pause": "long"}, "pause=long"),
        ({"pause": float("nan")}, "pause"),
    ],
)
def test_a_wrong_parameter_is_refused(params, text):
    with pytest.raises(ValueError, match=text):
        elect.run("path:2", algorithm=Tuned, params=params)


def test_choices_are_sampled_and_all_checked():
    def on_start(self, node):
        node.fail("unlucky") if (node.choose(3), node.choose(4)) == (2, 1) else node.lead()

    gambler = protocol(on_start=on_start)
    assert elect.check("path:1", algorithm=gambler).counterexample["steps"] == ["node 0 starts, chooses 2, 1"]
    # The chance is 1/12, and 4 standard deviations are 86.
    assert abs(elect.trials("path:1", algorithm=gambler, trials=6000, seed=1).failures - 500) < 86


def test_choices_that_come_to_the_same_are_explored_once():
    def waiting(alternatives):
        return protocol(
            on_start=lambda self, node: node.set_timer(node.choose(alternatives)),
            on_timer=lambda self, node: node.lead(),
        )

    one, many = (elect.check("path:1", algorithm=waiting(alternatives)) for alternatives in (1, 50))
    assert (
        many.transitions
        == one.transitions
        < 50
        <= elect.check("path:1", algorithm=waiting(50), timing="sync").transitions
    )


class Alarms(elect.Protocol):
    rung = ()

    def on_start(self, node):
        node.set_timer(1, "again")
        node.set_timer(2, "never")
        node.set_timer(3)
        node.set_timer(4, "again")
        node.set_timer(1.5, "cancels")

    def on_message(self, node, port, message): ...

    def on_timer(self, node, name):
        self.rung += ((name, node.time),)
        node.cancel_timer("never")
        if name == "again":
            node.lead() if self.rung == (("cancels", 1.5), (None, 3), ("again", 4)) else node.fail("out of order")


def test_named_timers_and_the_two_views_of_time():
    assert elect.run("path:1", algorithm=Alarms).duration == 4
    assert elect.check("path:1", algorithm=Alarms, timing="sync").ok
    hasty = type(
        "Hasty", (Alarms,), {"on_timer": lambda self, node, name: node.fail(name) if name == "again" else None}
    )
    assert elect.check("path:1", algorithm=hasty).counterexample["steps"][1:] == ["node 0 times out (again)"]


def test_a_round_brings_what_was_sent_in_the_one_before():
    class Chat(elect.Protocol):
        synchronous = True
        heard = ()

        def on_start(self, node):
            for port in node.ports:
                node.send(port, "first")
                node.send(port, ["second"])

        def on_round(self, node, inbox):
            self.heard += (inbox,)
            if len(self.heard) == 2 and node.degree == 2:
                assert self.heard == ([(0, "first"), (0, ["second"]), (1, "first"), (1, ["second"])], [])
                node.lead()

    result = elect.run("path:3", algorithm=Chat)
    assert (result.leader, result.duration, result.finish_time, result.messages) == (1, 2, 3, 8)
    assert elect.check("path:3", algorithm=Chat).winners == [1]


def test_a_round_is_told_as_one(command, tmp_path):
    def on_round(self, node, inbox):
        node.fail("late")

    late = protocol(on_start=lambda self, node: None, synchronous=True, on_round=on_round)
    steps = elect.check("path:1", algorithm=late, trace=tmp_path / "t").counterexample["steps"]
    assert steps == ["node 0 starts", "node 0 ends a round"] and steps[1] in command("replay", "t").stdout
    with pytest.raises(ZeroDivisionError) as caught:
        elect.run("path:1", algorithm=type("Raising", (late,), {"on_round": lambda self, node, inbox: 1 / 0}))
    assert "node 0 ends a round, at time 1" in notes_of(caught)


class Diary(elect.Protocol):
    durable = "entries"
    starts = "everyone"
    announce = False

    def __init__(self):
        self.entries, self.scrap = [], 0

    def on_start(self, node):
        self.entries.append("start")
        self.scrap = 1

    def on_recover(self, node):
        self.entries.append(f"recover with {self.scrap}")

    def on_link(self, node, port, up):
        self.entries.append("up" if up else "down")

    def on_message(self, node, port, message): ...


def test_a_crash_leaves_the_durable_attributes():
    seen = []

    class Watched(Diary):
        specification = elect.final("watches", lambda nodes: seen.append([n.state.entries for n in nodes]) or True)

    assert elect.run("path:2", algorithm=Watched, faults=[(10, "crash", 0), (50, "boot", 0)]).ok
    assert [entry for entry in seen[-1][0] if entry != "up"] == ["start", "recover with 0"]
    assert seen[-1][1] == ["start", "down", "up"]

    class Sure(Diary):
        specification = elect.invariant("no loss", lambda nodes: "recover with 0" not in nodes[0].state.entries)

    assert elect.check("path:2", algorithm=Sure, faults=1, fault_kinds="crash").ok
    assert elect.check("path:2", algorithm=Sure, faults=1, fault_kinds="reboot").failure == "'no loss' does not hold"


def test_a_protocol_that_is_not_built_for_faults_fails_like_the_built_in_one():
    for options in [{"faults": "0.5 crash 2", "delay": 1}, {"loss": 0.5}, {"until": 2}]:
        ours, theirs = (elect.run("ring:6", algorithm=a, seed=1, **options) for a in (ChangRoberts, "chang-roberts"))
        assert not ours.ok and (ours.failure, ours.messages) == (theirs.failure, theirs.messages)


class Relay(elect.Protocol):
    """The lead goes back and forth for ever, each time in a new term unless the terms wrap round."""

    identities = True
    announce = False
    terms = elect.Parameter(2)

    def on_start(self, node):
        self.on_message(node, 0, 0)

    def on_message(self, node, port, message):
        self.term = message
        node.lead(message)
        node.set_timer(1)

    def on_timer(self, node):
        node.step_down()
        node.send(0, (self.term + 1) % self.terms)


def relay(specification, **options):
    stating = type("Stating", (Relay,), {"specification": specification})
    options = {"algorithm": stating, "initiators": [0], **options}
    return elect.run("path:2", until=20, delay=1, **options), elect.check("path:2", **options)


def test_specifications():
    def leaders(nodes):
        return sum(node.leads for node in nodes)

    at_most_one = elect.invariant("at most one", lambda nodes: leaders(nodes) <= 1)
    assert all(result.ok for result in relay(elect.one_leader_per_term & at_most_one))
    for result in relay(at_most_one & elect.one_leader_per_term, params={"terms": 3}):
        assert "two nodes lead in term 0" in result.failure
    for result in relay(at_most_one & elect.invariant("first term", lambda nodes: all(n.term == 0 for n in nodes))):
        assert result.failure == "'first term' does not hold"
    assert relay(elect.eventually_always("both ran", lambda nodes: all(hasattr(n.state, "term") for n in nodes)))[1].ok
    assert "can repeat for ever" in relay(elect.eventually_always("led", lambda nodes: leaders(nodes) == 1))[1].failure
    assert "can repeat for ever" in relay(elect.stabilisation)[1].failure


def test_what_a_specification_sees():
    def on_start(self, node):
        node.lead(5) if node.degree == 2 else node.follow(8, term=5)

    kept = []
    seeing = protocol(
        on_start=on_start,
        identities=True,
        announce=False,
        specification=elect.final("a", lambda n: kept.append(n) or 1),
    )
    assert elect.run("path:3", algorithm=seeing, ids=[7, 8, 9], faults="5 crash 2").ok
    assert [(n.identity, n.running, n.leads, n.follows, n.leader, n.term) for n in kept[-1]] == [
        (7, True, False, True, 8, 5),
        (8, True, True, False, 8, 5),
        (9, False, False, False, None, 0),
    ]
    assert [other.identity for other in kept[-1][1].neighbours] == [7, 9]


@pytest.mark.parametrize("function", [elect.run, elect.check])
def test_a_wrong_condition_raises(function):
    with pytest.raises(TypeError, match="'silent' returned None"):
        function("path:1", algorithm=protocol(specification=elect.final("silent", lambda nodes: None)))
    with pytest.raises(ZeroDivisionError):
        function("path:1", algorithm=protocol(specification=elect.invariant("breaks", lambda nodes: 1 / 0)))
    with pytest.raises(TypeError, match="with &"):
        protocol(specification=ANYTHING and elect.stabilisation)


def test_without_the_announcement_nobody_is_told():
    result = elect.run("path:3", algorithm=protocol(announce=False), initiators=[0])
    assert result.failure == "2 nodes never learnt the result"


def test_a_bound_stops_the_run_and_shows_the_steps():
    def serve(self, node, *_):
        node.send(0, "ball")

    rally = protocol(on_start=serve, on_message=serve, message_bound=50)
    result = elect.run("path:2", algorithm=rally, initiators=[0])
    assert (result.messages, result.failure) == (51, "51 messages were sent, above the bound of 50")
    assert "51.  node 0 gets ball from 1" in repr(result)
    for bound in (2**64 - 1, 2**64 - 2, 10**400, float("inf")):
        for function in (elect.run, elect.check):
            assert function("ring:3", algorithm=type("Loose", (ChangRoberts,), {"message_bound": bound})).ok


def test_a_class_may_use_the_toolkits_names(tmp_path):
    class Own(elect.Protocol):
        announced = False

        def on_start(self, node):
            self.election, self.informed, self.state = "mine", 3, None
            self.announce(node)

        def on_message(self, node, port, message): ...

        def announce(self, node):
            node.lead()

    assert elect.run("path:2", algorithm=Own, initiators=[0], trace=tmp_path / "t").ok
    assert lines_of(tmp_path / "t")[3]["state"] == {"election": "mine", "informed": 3, "state": None}
    assert elect.check("path:2", algorithm=Own, initiators=[0]).ok


def test_counts_and_looks(tmp_path):
    def on_start(self, node):
        for name, phase in [("probes", 0), ("replies", 2), ("probes", 0)]:
            node.count(name, phase)
        node.lead()

    def look(self, node):
        return elect.Look(("owner", 4), ("degree", node.degree), ("parent", 0), marked="</script>")

    counting = protocol(on_start=on_start, look=look, count_names=("wave", "probes", "replies"))
    for files in [{}, {"trace": tmp_path / "t", "replay": tmp_path / "page.html"}]:
        result = elect.run("path:2", algorithm=counting, initiators=[0], **files)
        assert result.by_wave == {"probes": [2, 0, 0], "replies": [0, 0, 1]}
    assert result.plot().axes[1].get_xlabel() == "wave"
    assert json.dumps(lines_of(tmp_path / "t")[3]["look"]) == json.dumps(
        {"territory": ["owner", 4], "badge": ["degree", 1], "arrow": ["parent", 0], "marked": ["</script>"]}
    )


@pytest.mark.parametrize(
    ("look", "error", "text"),
    [
        (lambda self, node: "red", TypeError, "return an elect.Look"),
        (lambda self, node: elect.Look(badge=3), TypeError, "a label and a number"),
        (lambda self, node: elect.Look(faded=True), TypeError, "is text"),
        (lambda self, node: node.lead(), ValueError, "only describes"),
    ],
)
def test_a_wrong_look_raises(tmp_path, look, error, text):
    with pytest.raises(error, match=text):
        elect.run("path:1", algorithm=protocol(look=look), trace=tmp_path / "t")
    assert not list(tmp_path.iterdir())


ROUNDS = {"synchronous": True, "on_round": lambda self, node, inbox: None}


@pytest.mark.parametrize("function", [elect.run, elect.check])
@pytest.mark.parametrize(
    ("members", "act", "text"),
    [
        ({}, lambda node: node.n, "knows = 'n'"),
        ({}, lambda node: node.diameter, "knows = 'diameter'"),
        ({}, lambda node: node.neighbour(0), "knows = 'neighbours'"),
        ({}, lambda node: node.link_weight(0), "knows = 'link_weights'"),
        ({}, lambda node: node.choose(0), "from 1 to"),
        ({}, lambda node: node.lead(-1), "a term must be from 0"),
        ({}, lambda node: node.follow(3), "identities = True"),
        ({}, lambda node: node.count("probes", 0), "count_names"),
        ({"on_timer": lambda self, node: None}, lambda node: node.set_timer(1, "a"), r"on_timer\(self, node, name\)"),
        (ROUNDS, lambda node: node.set_timer(1), "has no timers"),
        (ROUNDS, lambda node: [node.send(0, 0) for _ in range(17)], "at most 16 messages"),
    ],
)
def test_a_wrong_call_raises(function, members, act, text):
    with pytest.raises(ValueError, match=text) as caught:
        function("ring:3", algorithm=protocol(on_start=lambda self, node: act(node) and None, **members))
    assert "starts, at time" in notes_of(caught)


@pytest.mark.parametrize(
    ("members", "text"),
    [
        ({"knows": ("n", "size")}, "not 'size'"),
        ({"knows": 3}, "a name or a tuple"),
        ({"knows": "neighbours"}, "identities = True"),
        ({"durable": ("trem",)}, "durable names trem"),
        ({"synchronous": True}, "on_message is called only with synchronous = False"),
        ({"synchronus": True}, "did you mean synchronous"),
        ({"on_link": lambda self, node, port: None}, r"on_link\(self, node, port, up\)"),
        ({"on_recovr": lambda self, node: None}, "did you mean on_recover"),
        ({"specification": lambda nodes: True}, "specification must be"),
        ({"specification": elect.Specification(ANYTHING.parts * 17)}, "at most 16"),
        ({"count_names": ("round",)}, "count_names must be"),
    ],
)
def test_a_wrong_class_is_refused(members, text):
    with pytest.raises(ValueError, match=text):
        elect.run("ring:3", algorithm=protocol(**members))
