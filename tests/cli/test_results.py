from collections import Counter

import pytest

ALGORITHMS = ["fair", "fair-timed", "kkm"]


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("chain.txt", "a b\nb c\n", [3, 2, 1, True, None, None]),
        ("parts.txt", "a b\nc d\n", [4, 2, 2, False, None, None]),
        ("block.grid", "##\n##\n", [4, 4, 1, False, True, 0]),
        ("frame.grid", "###\n#.#\n###\n", [8, 8, 1, False, False, 1]),
    ],
)
def test_info_reports_the_shape(elect, name, text, expected):
    info = elect.json("info", elect.write(name, text))
    assert [info[key] for key in ["nodes", "edges", "components", "tree", "polyominoid", "holes"]] == expected


def test_run_reports_a_lone_token_going_round(elect):
    run = elect.json("run", "ring:5", "-a", "kkm", "--initiators", 3, "--delay", "const:2", "--seed", 7)
    expected = {
        "algorithm": "kkm",
        "seed": 7,
        "leader": "3",
        "messages": 5,
        "announcement_messages": 4,
        "message_bound": 10,
        "duration": 10,
        "finish_time": 18,
        "by_level": {"tokens": [1], "annexes": [5], "chases": [0]},
    }
    assert {key: run[key] for key in expected} == expected


def test_a_fresh_seed_is_printed_and_repeats_the_run(elect):
    first = elect.json("run", "tree:50")
    assert elect.json("run", "tree:50")["seed"] != first["seed"]
    assert elect.json("run", "tree:50", "--seed", first["seed"]) == first


def test_trials_reports_the_kernel_and_the_simulator_alike(elect):
    command = ["trials", "-", "-n", "1e3", "--seed", 1]
    kernel, events = (elect.json(*command, *engine, stdin="a b\nb c\n") for engine in [[], ["--engine", "events"]])
    assert (kernel["trials"], kernel["failures"], kernel["messages"]) == (1000, 0, None)
    assert list(kernel["wins"]) == ["a", "b", "c"]
    assert sum(kernel["wins"].values()) == 1000
    assert kernel["duration"]["expected_mean"] == pytest.approx(1 / 2 + 1 / 3)
    assert min(kernel["fairness_p"], kernel["duration"]["ks_p"]) > 1e-4
    assert events["wins"] == kernel["wins"]
    for key in ["mean", "variance", "ks_p"]:
        assert events["duration"][key] == pytest.approx(kernel["duration"][key])
    messages = events["messages"]
    assert (messages["min"], messages["max"]) == (3, 4)
    assert messages["total"] == pytest.approx(1000 * messages["mean"])


def test_statistics_that_do_not_apply_are_null(elect):
    batch = elect.json("trials", "ring:20", "-a", "kkm", "-n", 1)
    assert batch["fairness_p"] is None
    assert [batch["duration"][key] for key in ["variance", "expected_mean", "ks_p"]] == [None] * 3


def test_run_repeats_each_trial_of_a_batch(elect):
    network = ["polyominoid:30", "--seed", 5]
    leaders = Counter(elect.json("run", *network, "--trial", trial)["leader"] for trial in range(12))
    assert +Counter(elect.json("trials", *network, "-n", 12)["wins"]) == leaders


def test_an_unfair_result_is_rejected_but_is_no_failure(elect):
    done = elect("trials", "path:4", "--rate", "constant", "--seed", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert any("winners are fair" in line and "REJECTED" in line for line in done.stdout.splitlines())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "network",
    [f"{family}:{size}" for family in ["path", "star", "tree", "clique", "polyominoid"] for size in [1, 2]]
    + ["ring:1", "ring:2", "grid:1x1", "grid:1x2", "torus:1x1", "hypercube:0", "hypercube:1", "random:1,0"],
)
def test_one_and_two_nodes(elect, algorithm, network):
    if (algorithm, network) == ("fair-timed", "ring:2"):
        assert elect("run", network, "-a", algorithm).returncode == 2  # Its two links are a cycle.
        return
    command = [network, "-a", algorithm, "--seed", 1, "--reorder"]
    run = elect.json("run", *command)
    assert run["announcement_messages"] == run["nodes"] - 1
    assert min(elect.json("trials", *command, "-n", 100)["wins"].values()) > 0
    assert elect("trials", *command, "-n", 100).returncode == 0


@pytest.mark.parametrize(
    "links, traversal, hops",
    [
        ("c d\na b\ne a\nc b\ne d\n", "ring", 5),
        ("a b\nc d\nd a\nb c\nb d\nc a\n", "clique", 6),
        ("a b\nb c\nc d\nd a\na c\n", "depth-first", 10),
    ],
)
def test_auto_recognises_rings_and_cliques_in_files(elect, links, traversal, hops):
    run = elect.json("run", elect.write("links.txt", links), "-a", "kkm", "--initiators", "a")
    assert (run["route"], run["messages"]) == (f"with {traversal} traversal", hops)


@pytest.mark.parametrize("algorithm", ["fair", "kkm"])
@pytest.mark.parametrize(
    "name, options, nodes, edges",
    [
        ("Carnet.graphml", [], 44, 43),
        ("Kdl.gml", [], 754, 895),
        ("as20graph.txt", [], 6474, 12572),
        ("knight.board", ["--format", "grid"], 210, 369),
    ],
)
def test_elects_on_real_networks(elect, real_network, algorithm, name, options, nodes, edges):
    run = elect.json("run", real_network(name), *options, "-a", algorithm, "--seed", 1)
    assert (run["nodes"], run["edges"], run["announcement_messages"]) == (nodes, edges, nodes - 1)


@pytest.mark.parametrize("network", ["star:1e6", "path:1e6"])
def test_a_million_nodes_need_no_recursion_and_nothing_quadratic(elect, network):
    runs = {name: elect.json("run", network, "-a", name, "--seed", 1) for name in ALGORITHMS}
    assert {run["announcement_messages"] for run in runs.values()} == {999_999}
    leader = runs["fair"]["leader"]
    assert runs["fair-timed"]["leader"] == leader
    assert elect.json("trials", network, "-n", 1, "--seed", 1)["wins"][leader] == 1
