"""Every feature of the command, on a small input and on one ten times its size."""

import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import ELECT, fastest_of_each
from shapes import network

TREES = ["star", "path", "caterpillar", "heavy-tree", "spiral", "polyominoid"]
GRAPHS = ["clique", "heavy-graph", "random", "torus"]
SLOW_GROWTH = 2  # Caches alone make a unit of work up to about twice as dear.


@dataclass
class Unit:
    """What the job cannot do without, counted from the command's JSON."""

    name: str
    count: Callable[[Any], int]


MESSAGE = Unit("message", lambda result: result["messages"] + result["announcement_messages"])
SENT = Unit("message", lambda result: result["messages"]["total"] + result["trials"] * (result["nodes"] - 1))
NODE_TRIAL = Unit("node-trial", lambda result: result["nodes"] * result["trials"])
STEP = Unit("transition", lambda result: result["transitions"])
PART = Unit("node or edge", lambda result: result["nodes"] + result["edges"])


@dataclass
class Case:
    command: str
    shape: str
    size: int
    unit: Unit
    larger: int = 0  # If not ten times the size.


def cases() -> Iterator[Case]:
    for shape in TREES + GRAPHS:
        yield Case("info", shape, 10**5, PART)
        yield Case("run", shape, 10**5 if shape in TREES else 3 * 10**4, MESSAGE)
    for shape in TREES:
        yield Case("trials -n 1000", shape, 3 * 10**4, NODE_TRIAL)
    for options in ["--weights degree", "--rate constant", "--rate power:2"]:
        yield Case(f"trials -n 300 {options}", "heavy-tree", 3000, NODE_TRIAL)
    for options in ["--engine events", "-a fair-timed --delay 0.1"]:
        yield Case(f"trials -n 100 {options}", "caterpillar", 3000, SENT)
    for algorithm in ["kkm", "attiya", "extinction"]:
        for shape in ["star", "path", "clique", "heavy-graph"]:
            yield Case(f"trials -n 10 -a {algorithm}", shape, 10**4, SENT)
    for algorithm in ["kkm", "attiya", "chang-roberts", "peterson"]:
        yield Case(f"trials -n 10 -a {algorithm}", "ring", 10**4, SENT)
    for traversal, shape in [("torus", "torus"), ("hypercube", "hypercube"), ("tarry", "random"), ("dfs", "clique")]:
        yield Case(f"trials -n 10 -a kkm --traversal {traversal}", shape, 10**4, SENT)
    for options in ["--delay const:1", "--delay uniform:0,1", "--delay 0", "--reorder", "--initiators random:1"]:
        yield Case(f"trials -n 10 -a kkm {options}", "random", 10**4, SENT)
    for shape in ["path", "heavy-graph", "clique", "torus"]:
        yield Case("run --faults random:20", shape, 3000, MESSAGE)
    for shape in ["star", "heavy-graph"]:
        yield Case("run --trace {folder}/run.jsonl", shape, 2000, MESSAGE)
    for shape in ["star", "spiral", "torus"]:
        yield Case("run --replay {folder}/run.html", shape, 1000, MESSAGE)
    yield Case("check -a kkm --initiators all", "ring", 1000, STEP)
    yield Case("check", "path", 12, STEP, larger=18)
    yield Case("check -a attiya --reorder", "ring", 8, STEP, larger=10)
    yield Case("check --faults 1 --fault-kinds links", "ring", 3, STEP, larger=5)


def arguments(case: Case, source: str, folder: Path) -> list[object]:
    verb, *options = (word.format(folder=folder) for word in case.command.split())
    seed = [] if verb == "info" else ["--seed", "1"]
    return [ELECT, verb, source, *options, *seed, *["--threads", "1"] * (verb == "trials"), "--json"]


def time_case(case: Case, folder: Path) -> None:
    sizes = (case.size, case.larger or 10 * case.size)
    runs = fastest_of_each(*(arguments(case, network(case.shape, size, folder), folder) for size in sizes), rounds=2)
    small, large = (1e9 * run.cpu_seconds / case.unit.count(run.json) for run in runs)
    command = case.command.split(" {folder}")[0]
    print(
        f"{command:44} {case.shape:12} {sizes[0]:7,} {small:8.1f} {large:8.1f} ns per {case.unit.name:12}"
        f"{runs[1].cpu_seconds:6.2f} s {runs[1].peak_mib:5.0f} MiB{'  GROWS' * (large > SLOW_GROWTH * small)}"
    )


def survey() -> None:
    print("processor time with start-up and loading: at this size, at ten times it, and the larger run's total")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            time_case(case, Path(folder))


def exact() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for shape in ["star", "path", "caterpillar", "heavy-tree"]:
            sources = [network(shape, size, Path(folder)) for size in (30, 300)]
            small, large = fastest_of_each([ELECT, "exact", sources[0]], [ELECT, "exact", sources[1]])
            print(f"{'exact ' + shape:34} 30 nodes {small.seconds:6.3f} s, 300 nodes {large.seconds:6.3f} s")


def published() -> None:
    """The files in the folder that ELECT_NETWORKS names, which the repository cannot hold."""
    folder = Path(os.environ.get("ELECT_NETWORKS", "tests/published"))
    if not (folder / "expected.tsv").exists():
        print("set ELECT_NETWORKS to a folder of published networks")
        return
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".tsv", ".g6", ".s6")]
    for path in sorted(files, key=lambda path: -path.stat().st_size)[:6]:
        (run,) = fastest_of_each([ELECT, "run", path, "--largest-component", "--seed", 1, "--json"])
        nodes, messages = run.json["nodes"], MESSAGE.count(run.json)
        print(f"{path.name:34} {nodes:9,} nodes {messages:10,} messages {run.seconds:6.3f} s")
