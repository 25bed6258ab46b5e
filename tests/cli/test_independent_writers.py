"""A random graph, saved by NetworkX, pandas or a few lines here, is read back as the same graph."""

import gzip
import json
import os
import random

import networkx as nx
import numpy as np
import pytest

SEEDS = range(60 if os.environ.get("ELECT_VERIFY") else 4)
WORDS = ["hall", "Zoë", "lab-2", "10.0.0.1", "京都", "x_y", "C++", "gate", "007", "b12", "R&D", "o'neil"]
PHRASES = ["north gate", "Lee, Ann", "a;b", "<hub>", "New York City", *WORDS]


def random_graph(draw, names):
    """Connected, with its names in an order that is not that of their values."""
    count = draw.randint(3, 12)  # Two rows of two numbers are always two links.
    graph = nx.random_labeled_tree(count, seed=draw)
    graph.add_edges_from(nx.gnp_random_graph(count, draw.choice([0, 0.2, 0.8]), seed=draw).edges)
    if names in (0, 1):  # The format numbers the nodes, from there.
        chosen = range(names, names + count)
    else:
        chosen = draw.sample(draw.choice([names, range(count), range(1, count + 1)]), count)
    graph = nx.relabel_nodes(graph, dict(enumerate(chosen)))
    for values in graph.nodes.values():
        values["battery"] = draw.randint(1, 99) / 4
    whole = draw.random() < 0.5
    for values in graph.edges.values():
        values["weight"] = draw.randint(1, count) if whole else draw.randint(1, 99) / 4
    return graph


def text(make):
    return lambda graph, path: path.write_text(make(graph))


def links(graph, pattern):
    return "".join(pattern.format(*link) + "\n" for link in graph.edges(data="weight"))


def counts(graph):
    return f"{len(graph)} {graph.size()}\n"


def metis(graph):
    return counts(graph) + "".join(" ".join(map(str, graph[node])) + "\n" for node in graph)


def matrix_market(graph):
    return f"%%MatrixMarket matrix coordinate real general\n{len(graph)} {counts(graph)}" + links(graph, "{} {} {}")


def dot(graph):
    """As igraph writes it, with the names as attributes of numbered nodes."""
    nodes = [f'{i} [name="{node}", battery={graph.nodes[node]["battery"]}]\n' for i, node in enumerate(graph)]
    return "graph {\n" + "".join(nodes) + links(nx.convert_node_labels_to_integers(graph), "{} -- {} [weight={}]") + "}"


def pajek(graph, path):
    """NetworkX writes only attributes that are text."""
    copy = graph.copy()
    nx.set_node_attributes(copy, {node: str(value) for node, value in graph.nodes(data="battery")}, "battery")
    nx.write_pajek(copy, path)


def edge_list(delimiter):
    return lambda graph, path: nx.write_weighted_edgelist(graph, path, delimiter=delimiter)


def packed_graphml(graph, path):
    path.write_bytes(gzip.compress("\n".join(nx.generate_graphml(graph)).encode()))


def frame(**options):
    return lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path, **options)


LINKS = "--columns 1,2"

# The file, its writer, its names, what it keeps, and the options for when it is refused as ambiguous.
FORMATS = [
    ("plain.edges", lambda graph, path: nx.write_edgelist(graph, path, data=False), WORDS, "", LINKS),
    ("dictionaries.txt", nx.write_edgelist, WORDS, "weight", LINKS),
    ("spaces.txt", edge_list(" "), WORDS, "weight", LINKS),
    ("tabs.txt", edge_list("\t"), PHRASES, "weight", LINKS + " --separator tab"),
    ("commas.txt", edge_list(","), WORDS, "weight", LINKS),
    ("bars.txt", edge_list("|"), WORDS, "weight", LINKS),
    ("frame.csv", frame(), PHRASES, "weight", ""),
    ("frame.tsv", frame(sep="\t", index=False), PHRASES, "weight", ""),
    ("german.csv", frame(sep=";", decimal=",", index=False), PHRASES, "weight", ""),
    ("printed.txt", text(lambda graph: nx.to_pandas_edgelist(graph).to_string()), WORDS, "weight", "--columns 2,3"),
    ("matrix.csv", lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path), PHRASES, "weight", ""),
    ("matrix.txt", lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph)), 0, "weight", "--format matrix"),
    ("a.adjlist", nx.write_adjlist, WORDS, "", ""),
    ("neighbours.txt", text(lambda graph: "\n".join(nx.generate_adjlist(graph))), WORDS, "", "--format adjlist"),
    ("a.gml", nx.write_gml, PHRASES, "weight battery", ""),
    ("a.graphml", nx.write_graphml, PHRASES, "weight battery", ""),
    ("a.graphmlz", packed_graphml, PHRASES, "weight battery", ""),
    ("a.gexf", nx.write_gexf, PHRASES, "weight battery", ""),
    ("a.net", pajek, PHRASES, "weight battery", ""),
    ("a.json", text(lambda graph: json.dumps(nx.node_link_data(graph))), PHRASES, "weight battery", ""),
    ("names.json", text(lambda graph: json.dumps(nx.node_link_data(graph, name="name"))), WORDS, "weight battery", ""),
    ("a.cyjs", text(lambda graph: json.dumps(nx.cytoscape_data(graph))), PHRASES, "weight battery", ""),
    ("a.g6", nx.write_graph6, 0, "", ""),
    ("a.s6", nx.write_sparse6, 0, "", ""),
    ("a.dot", text(dot), PHRASES, "weight battery", ""),
    ("a.mtx", text(matrix_market), 1, "weight", ""),
    ("a.graph", text(metis), 1, "", ""),
    ("metis.txt", text(metis), 1, "", "--format metis"),
    ("a.col", text(lambda graph: "p edge " + counts(graph) + links(graph, "e {} {} {}")), 1, "weight", ""),
    ("counted.txt", text(lambda graph: counts(graph) + links(graph, "{} {} {}")), WORDS, "weight", "--format inet"),
]


@pytest.mark.parametrize(("file", "write", "names", "kept", "way_out"), FORMATS, ids=[row[0] for row in FORMATS])
def test_a_random_graph_is_read_back(elect, file, write, names, kept, way_out):
    for seed in SEEDS:
        draw = random.Random(f"{file} {seed}")
        graph = random_graph(draw, names)
        write(graph, elect.folder / file)
        source, saved = [file], (elect.folder / file).read_bytes()
        done = elect("info", file, "-o", "read.json")
        if way_out and done.returncode == 2 and ("ambiguous" in done.stderr or "--format" in done.stderr):
            source += way_out.split()
            done = elect("info", *source, "-o", "read.json")
        assert done.returncode == 0, (saved, done.stderr)

        read = nx.node_link_graph(json.loads((elect.folder / "read.json").read_text()))
        called = {node: read.nodes[node].get("label", node) for node in read}
        read, graph = nx.relabel_nodes(read, called), nx.relabel_nodes(graph, str)
        assert {node: set(read[node]) for node in read} == {node: set(graph[node]) for node in graph}, saved
        if "weight" in kept:
            assert all(read.edges[ends].get("weight") == graph.edges[ends]["weight"] for ends in graph.edges), saved
        if "battery" in kept:
            assert dict(read.nodes(data="battery")) == dict(graph.nodes(data="battery")), saved

        favourite = draw.choice(list(graph))
        elect.write("w.csv", "name,weight\n" + "".join(f'"{node}",{int(node == favourite)}\n' for node in graph))
        assert called[elect.json("run", *source, "--weights", "w.csv")["leader"]] == favourite, saved
