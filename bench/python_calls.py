"""The Python package beside the command, and beside NetworkX."""

import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
from measure import BUILD, ELECT, measure

import elect


def fastest(*actions: Callable[[], object], calls: int = 1, rounds: int = 3) -> list[float]:
    """Seconds for one call of each. They take turns, as in `fastest_of_each`."""
    runs = [
        [timeit.timeit(action, "gc.enable()", time.perf_counter, calls) for action in actions] for _ in range(rounds)
    ]
    return [min(column) / calls for column in zip(*runs, strict=True)]


def batches() -> None:
    for network, count, algorithm in [("tree:1000", 10**6, "fair"), ("ring:1000", 2000, "kkm")]:
        ours, command = fastest(
            partial(elect.trials, network, trials=count, algorithm=algorithm, seed=1, threads=1),
            partial(measure, ELECT, "trials", network, "-n", count, "-a", algorithm, "--seed", 1, "--threads", 1),
        )
        print(
            f"{'trials ' + algorithm + ' ' + network:34} {ours:8.3f} s, command {command:.3f} s: {command / ours:.0%}"
        )


def other_commands() -> None:
    calls: dict[str, Callable[[], object]] = {
        "sweep ring --sizes 100,1000 -a kkm -n 1000 --seed 1 --threads 1": partial(
            elect.sweep, "ring", sizes=[100, 1000], algorithm="kkm", trials=1000, seed=1, threads=1
        ),
        "exact tree:200": partial(elect.exact, "tree:200"),
        "check path:18 --seed 1": partial(elect.check, "path:18", seed=1),
    }
    for words, call in calls.items():
        ours, command = fastest(call, partial(measure, ELECT, *words.split()))
        print(f"{words[:34]:34} {ours:8.3f} s, command {command:.3f} s: {command / ours:.0%}")


def small_runs() -> None:
    for algorithm in ["fair", "chang-roberts"]:
        (ours,) = fastest(partial(elect.run, "ring:10", algorithm=algorithm, seed=1), calls=50, rounds=200)
        library = float(measure(BUILD / "bench" / "library_run", "ring:10", algorithm).output)
        print(f"{'run ring:10 ' + algorithm:34} {1e6 * ours:8.1f} µs, from C++ {1e6 * library:.1f} µs")


def conversions() -> None:
    makers: dict[str, Callable[[], object]] = {
        "numbers": lambda: nx.gnm_random_graph(200_000, 10**6, seed=1),
        "text": lambda: nx.relabel_nodes(nx.gnm_random_graph(200_000, 10**6, seed=1), "node {}".format),
        "grid points": lambda: nx.grid_2d_graph(708, 708),
    }
    for name, make in makers.items():
        compare_conversion(name, make())


def compare_conversion(name: str, graph: Any) -> None:
    ours, theirs = fastest(lambda: elect.load(graph), lambda: list(graph.edges))
    print(f"{'1e6 edges, ' + name:34} {ours:8.3f} s, list(G.edges) {theirs:.3f} s: {ours / theirs:.2f}x")


def python() -> None:
    batches()
    other_commands()
    small_runs()
    conversions()
