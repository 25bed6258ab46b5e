"""What `info -o` writes, as NetworkX and Graphviz read it."""

import json
import subprocess

import networkx as nx
import pytest

WORDS = ["007", "7", "1e3", "node", "Łódź", "a<b&c", "it's", "a\\b", "x--y"]
PHRASES = [*WORDS, "New York", 'say "hi"', "C#", " tab\there "]


def read_with_graphviz(path):
    read = json.loads(subprocess.run(["dot", "-Tdot_json", path], capture_output=True, check=True).stdout, strict=False)
    names = [node["name"] for node in read["objects"]]
    graph = nx.Graph((names[edge["tail"]], names[edge["head"]]) for edge in read["edges"])
    graph.add_nodes_from((node["name"], node) for node in read["objects"])
    return graph


READERS = {
    "graphml": nx.read_graphml,
    "json": lambda path: nx.node_link_graph(json.loads(path.read_text())),
    "dot": read_with_graphviz,
    "edges": nx.read_edgelist,
}


def convert(elect, graph, extension):
    nx.write_graphml(graph, elect.folder / "in.graphml")
    return elect("info", "in.graphml", "-o", f"out.{extension}")


@pytest.mark.parametrize("extension", READERS)
def test_other_tools_read_the_same_graph(elect, extension):
    graph = nx.wheel_graph(WORDS if extension == "edges" else PHRASES)
    if extension != "edges":
        graph.add_node("alone")
    graph.add_node("7", label="Zürich", power=0.1)
    done = convert(elect, graph, extension)
    assert done.returncode == 0, done.stderr
    read = READERS[extension](elect.folder / f"out.{extension}")
    assert set(read) == set(graph)
    assert nx.utils.edges_equal(read.edges, graph.edges)
    if extension == "edges":
        assert "holds no labels" in done.stderr
    else:
        assert (read.nodes["7"]["label"], float(read.nodes["7"]["power"])) == ("Zürich", 0.1)


@pytest.mark.parametrize("extension", ["graphml", "json", "dot"])
def test_a_seed_elects_the_same_leader_from_the_copy(elect, extension):
    elect.json("info", "polyominoid:50", "-o", f"copy.{extension}")
    assert elect.json("run", f"copy.{extension}", "--seed", 3) == elect.json("run", "polyominoid:50", "--seed", 3)


def test_parallel_links_are_written_and_noted(elect):
    assert "parallel links" in elect("info", "ring:2", "-o", "a.json").stderr
    assert READERS["json"](elect.folder / "a.json").size() == 2


@pytest.mark.parametrize(
    ("extension", "graph", "cause"),
    [
        ("edges", nx.empty_graph(["a"]), "node 'a', which has no link"),
        ("edges", nx.path_graph(["a", "b\nc"]), "line end"),
        ("edges", nx.path_graph(["a", "b\u00a0c"]), "a space"),
        ("edges", nx.path_graph(["a", "%b", "c"]), "not be read back"),
        ("edges", nx.path_graph(["source", "target", "c"]), "not be read back"),
        ("dot", nx.path_graph(["a", "b\\"]), "backslash"),
        ("gexf", nx.path_graph(2), "must be one of .graphml"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(elect, extension, graph, cause):
    output = elect.folder / elect.write(f"out.{extension}", "old")
    done = convert(elect, graph, extension)
    assert done.returncode == 2
    assert cause in done.stderr
    assert output.read_text() == "old"
