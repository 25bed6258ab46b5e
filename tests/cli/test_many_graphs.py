"""graph6 and sparse6, against nauty and NetworkX."""

import json
import shlex
import subprocess

import networkx as nx
import pytest


def nauty(program, *arguments, stdin=""):
    command = [f"nauty-{program}", "-q", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def assert_reads_as(elect, code, graph):
    elect.json("info", "-", "--format", "graph6", "-o", "out.json", stdin=code)
    read = nx.node_link_graph(json.loads((elect.folder / "out.json").read_text()))
    assert nx.utils.graphs_equal(read, nx.relabel_nodes(graph, str)), code


@pytest.mark.parametrize("nodes", [1, 2, 3, 4, 8, 16, 17, 32, 62, 63, 64, 200])
def test_both_codes_agree_with_their_writers(elect, nodes):
    graphs = [nx.gnp_random_graph(nodes, density, seed=nodes) for density in (0, 0.1, 0.5, 1)]
    # Padding is special where the last node has no link.
    graphs.append(nx.disjoint_union(nx.path_graph(nodes - 1), nx.empty_graph(1)))
    for graph in graphs:
        dense = nx.to_graph6_bytes(graph).decode()
        for code in (dense, nx.to_sparse6_bytes(graph).decode(), nauty("copyg", "-s", stdin=dense)):
            assert_reads_as(elect, code, graph)


def test_all_small_graphs_have_the_edges_that_networkx_finds(elect):
    for nodes in range(1, 8):
        codes = nauty("geng", "-s", nodes)
        done = elect("info", "-", "--format", "sparse6", "--json", stdin=codes)
        assert (done.returncode, done.stderr) == (0, "")
        found = [json.loads(line)["edges"] for line in done.stdout.splitlines()]
        assert found == [nx.from_sparse6_bytes(code.encode()).size() for code in codes.split()]


@pytest.mark.parametrize("command", [["info"], ["run"], ["trials", "-n", 10]])
def test_each_graph_gets_a_line_of_json(elect, command):
    codes = nauty("geng", "-c", 5)
    done = elect(*command, "-", "--format", "graph6", stdin=codes)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, len(results)) == (0, 21)
    assert [(result["graph"], result["code"]) for result in results] == list(enumerate(codes.split(), 1))


def test_a_refused_graph_does_not_hide_the_others(elect):
    done = elect("run", elect.write("a.g6", b"\xef\xbb\xbf>>graph6<<Bw\r\n\r\nB?\rBww\nA_"))
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(result["line"], result.get("edges")) for result in results] == [(1, 3), (3, None), (4, None), (5, 1)]
    assert done.returncode == 2
    assert results[1]["error"].startswith("a.g6, line 3: the network has 3 separate parts")
    assert "error: a.g6, line 4: the links of 3 nodes take 1 character" in done.stderr


def test_the_repeat_command_selects_the_graph(elect):
    name = elect.write("a.g6", "@\nCh\n")
    done = elect("trials", name, "-a", "fair-timed", "--as-printed", "--delay", 5, "--seed", 1, "-n", 100)
    assert done.returncode == 1
    repeated = elect(*shlex.split(done.stderr.split("repeat it with: ")[1])[1:], "--json")
    result = json.loads(repeated.stdout)
    assert (repeated.returncode, result["graph"], result["nodes"]) == (1, 2, 4)
    assert "a.g6 has 2 graphs, so there is no --graph 3" in elect("info", name, "--graph", 3).stderr


@pytest.mark.parametrize(
    "command", [["info", "-o", "a.dot"], ["trials", "--samples", "a.csv"], ["trials", "--plot", "a.svg"], ["sweep"]]
)
def test_what_writes_one_file_takes_one_graph(elect, command):
    done = elect(*command, elect.write("a.g6", "A_\nBw\n"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "Choose it with --graph N" in done.stderr
    assert [path.name for path in elect.folder.iterdir()] == ["a.g6"]
    assert elect(*command, "a.g6", "--graph", 2).returncode == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("~~~~~~~~", "claims 68,719,476,735 nodes, past the limit of 50,000,000"),
        ("~~?A????", "but the line has 0"),
        (":~~?A????", "claims 33,554,432 nodes, past the limit of 1,000,000 without a link"),
        ("~?", "ends within its number of nodes"),
        ("B~", "beyond the last node"),
        (":B~~", "a link ends at node 3"),
        (":~?@??", "ends within a link"),
        ("&DI?AO?", "digraph6"),
        (";a", "incremental sparse6"),
        ("1 2", "not graph6 or sparse6"),
        ("?", "no node"),
        ("", "no graph"),
    ],
)
def test_bad_codes_are_refused(elect, code, cause):
    done = elect("info", elect.write("a.g6", code))
    assert done.returncode == 2
    assert done.stderr.startswith("error: a.g6, line 1: ")
    assert cause in done.stderr
