import inspect
import json
import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import elect
from elect import _options


def words(options):
    for key, value in options.items():
        yield "--" + key.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, list) else value


def printed(command, name, network, options):
    return json.loads(command(name, network, *words(options), "--json").stdout)


def with_names(result):
    """The result as the command words it: nodes as text, and wins by name."""
    facts = result.to_dict()
    assert facts.keys() <= {key for base in type(result).__mro__ for key in inspect.get_annotations(base)}

    def named(value, is_node=False):
        if isinstance(value, dict):
            return {key: named(item, key in ("leader", "leaders", "members", "winners")) for key, item in value.items()}
        if isinstance(value, list):
            return [named(item, is_node) for item in value]
        if isinstance(value, np.ndarray):
            return dict(zip(map(str, result.network.node_list), value.tolist(), strict=True))
        return str(value) if is_node and value is not None else value

    return named(facts)


@pytest.mark.parametrize(
    ("name", "network", "options"),
    [
        ("run", "tree:30", {}),
        ("run", "grid:4x3", {"trial": 7, "weights": "degree"}),
        ("run", "random:20,40", {"algorithm": "kkm", "network_seed": 4, "delay": "uniform:1,2", "initiators": [3, 5]}),
        ("run", "ring:4", {"algorithm": "peterson", "ids": [3, 1, 2, 0], "delay": 0.5}),
        ("run", "ring:6", {"faults": "100 crash leader; 200 boot"}),
        ("run", "torus:3x3", {"faults": "random:4"}),
        ("trials", "tree:20", {"trials": 1e4}),
        ("trials", "ring:9", {"trials": 300, "algorithm": "kkm", "threads": 2}),
        ("check", "ring:3", {"algorithm": "chang-roberts", "all_ids": True}),
        ("check", "path:2", {"faults": 1, "fault_kinds": ["crash", "reboot"]}),
        ("check", "ring:5", {"algorithm": "kkm", "max_memory": "1K"}),
    ],
)
def test_results_and_text(command, name, network, options):
    options = options | {"seed": 5}
    result = getattr(elect, name)(network, **options)
    assert with_names(result) == printed(command, name, network, options)
    assert repr(result) == command(name, network, *words(options)).stdout.rstrip()


def test_a_counterexample_and_its_files(command, tmp_path):
    options = {"algorithm": "chang-roberts", "ids": [1, 1, 0], "seed": 1}
    with pytest.warns(elect.Note, match="outside its assumptions"):
        result = elect.check("ring:3", **options, trace=tmp_path / "ours", replay=tmp_path / "ours.html")
    assert not result.ok and result.counterexample["steps"]
    assert with_names(result) == printed(command, "check", "ring:3", options | {"trace": "it", "replay": "it.html"})
    result.save_replay(tmp_path / "later.html")
    assert (tmp_path / "ours").read_text() == (tmp_path / "it").read_text()
    assert len({(tmp_path / name).read_text() for name in ("ours.html", "it.html", "later.html")}) == 1


def test_a_failed_election_is_a_result(command):
    options = {"algorithm": "fair-timed", "as_printed": True, "delay": "exp:5", "seed": 1}
    batch = elect.trials("path:4", trials=200, samples=True, **options)
    assert batch.failures == (~batch.samples["ok"]).sum() == (batch.samples["leader"] == -1).sum() > 0
    failed = elect.run("path:4", trial=batch.first_failed_trial, **options)
    assert not failed.ok and failed.failure and failed.leader is None
    assert with_names(failed) == printed(command, "run", "path:4", options | {"trial": batch.first_failed_trial})


def test_sweep(command):
    options = {"sizes": [4, 1e1], "algorithm": ["kkm", "fair"], "delays": [0, "uniform:1,2"], "trials": 20, "seed": 1}
    assert elect.sweep("ring", **options) == command.json_lines("sweep", "ring", *words(options))


def test_exact(command):
    result, theirs = elect.exact("path:3", rate="constant"), printed(command, "exact", "path:3", {"rate": "constant"})
    assert result.win_probability == {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}
    assert result.mean_duration == Fraction(theirs["mean_duration"])
    options = {"law_only": True, "quantiles": [0.5, 0.9]}
    assert elect.exact("tree:1e12", **options).to_dict() == printed(command, "exact", "tree:1e12", options)


def test_info(command):
    network = elect.load("grid:3x3")
    assert network.to_dict() == command.json("info", "grid:3x3")
    assert network.to_dict().keys() == elect.Network.__annotations__.keys()
    assert (network.nodes, network.polyominoid) == (9, True)


@pytest.mark.filterwarnings("ignore::elect.Note")
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("label", [int, "n{}".format])
def test_a_graph_is_its_edge_list(command, tmp_path, kind, label):
    graph = kind()
    graph.add_nodes_from(map(label, range(12)))
    edges = np.random.default_rng(1).integers(12, size=(50, 2)).tolist()
    graph.add_edges_from((label(u), label(v)) for u, v in edges)
    nx.write_edgelist(graph, tmp_path / "graph.edges", data=False)
    with pytest.warns(elect.Note) as notes:
        elect.load(graph)
    assert "".join(f"note: {note.message}\n" for note in notes) == command("info", "graph.edges").stderr
    options = {"algorithm": "kkm", "trials": 50, "seed": 2}
    theirs = printed(command, "trials", "graph.edges", options)
    pairs = list(graph.edges())
    for network in (graph, pairs, np.array(pairs), tmp_path / "graph.edges", graph.subgraph(graph)):
        assert with_names(elect.trials(network, **options)) == theirs


@pytest.mark.filterwarnings("ignore:this symmetric")
def test_a_boolean_array_is_its_drawing(command):
    drawing = ["##.", "###", ".#."]
    theirs = printed(command, "trials", command.write("shape.grid", "\n".join(drawing)), {"seed": 3})
    ours = elect.trials(np.array([list(row) for row in drawing]) == "#", seed=3)
    assert dict(zip([f"r{r + 1}c{c + 1}" for r, c in ours.network.node_list], ours.wins, strict=True)) == theirs["wins"]


@pytest.mark.parametrize(
    ("name", "network", "options"),
    [
        ("run", "ring:0", {}),
        ("run", "absent.csv", {}),
        ("run", "ring:4", {"seed": -1}),
        ("run", "ring:4", {"algorithm": "nope"}),
        ("run", "star:4", {"algorithm": "peterson"}),
        ("run", "ring:4", {"trace": "same", "replay": "same"}),
        ("trials", "ring:4", {"trials": 0}),
        ("trials", "ring:4", {"engine": "kernel"}),
        ("sweep", "ring", {}),
        ("exact", "tree:400", {}),
        ("check", "ring:3", {"faults": 17}),
    ],
)
def test_bad_input_has_the_commands_message(command, name, network, options):
    with pytest.raises(ValueError) as refusal:
        getattr(elect, name)(network, **options)
    assert command(name, network, *words(options)).stderr == f"error: {refusal.value}\n"


@pytest.mark.parametrize("name", ["load", "run", "trials", "sweep", "exact", "check", "Stepper"])
def test_the_typed_keywords_are_the_commands(name):
    with pytest.raises(TypeError, match="no option 'json'") as refusal:
        getattr(elect, name)("ring:3", json=True)
    typed = getattr(_options, f"{name.title()}Options").__annotations__.keys() - {"n"}
    assert typed == set(re.split(", | from ", str(refusal.value))[1:])
