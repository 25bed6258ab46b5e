"""Benchmarks elect beside its peers. Arguments name the sections to run; the default is all."""

import os
import sys
from collections.abc import Callable

from checking import check
from live import live
from loading import formats, load
from measure import BUILD, ELECT, fastest_of_each, measure
from python_calls import python
from python_protocol import python_protocol
from replay_page import replay
from survey import exact, published, survey

HEAP = BUILD / "bench" / "heap"
FIRMWARE = BUILD / "bench" / "firmware_bench"


def trials(network: str, count: int, *options: object, threads: int = 1) -> list[object]:
    return [ELECT, "trials", network, "-n", count, "--threads", threads, "--seed", 1, "--json", *options]


def compare(name: str, unit: str, ours: float, theirs: float) -> None:
    print(f"{name:34} {ours:8.2f} ns per {unit:11} heap {theirs:7.1f} ns  {theirs / ours:6.1f}x")


def fair() -> None:
    for nodes, our_trials, their_trials in [(10, 3 * 10**7, 2 * 10**6), (10**3, 10**6, 10**4), (10**6, 3200, 10)]:
        ours, theirs = fastest_of_each(trials(f"tree:{nodes}", our_trials), [HEAP, "fair-tree", nodes, their_trials])
        scale = 1e9 / nodes
        compare(
            f"fair tree:{nodes}", "node-trial", scale * ours.seconds / our_trials, scale * theirs.seconds / their_trials
        )


def kkm() -> None:
    rings = [("ring", size, f"ring:{size}", count) for size, count in [(10**3, 1000), (10**5, 8), (10**6, 2)]]
    grids = [("grid", side, f"grid:{side}x{side}", count) for side, count in [(32, 1000), (316, 10), (1000, 2)]]
    for family, size, network, count in rings + grids:
        ours, theirs = fastest_of_each(trials(network, count, "-a", "kkm"), [HEAP, f"kkm-{family}", size, count])
        compare(
            f"kkm {network}",
            "message",
            1e9 * ours.seconds / ours.json["messages"]["total"],
            1e9 * theirs.seconds / theirs.json["messages"],
        )


def threads() -> None:
    for network, count, algorithm in [
        ("tree:10", 10**8, "fair"),
        ("tree:1000", 3 * 10**6, "fair"),
        ("ring:1000", 8000, "kkm"),
    ]:
        one, two = fastest_of_each(*(trials(network, count, "-a", algorithm, threads=n) for n in (1, 2)))
        results = "identical" if one.output == two.output else "DIFFERENT"
        print(f"{algorithm + ' ' + network:34} two threads {one.seconds / two.seconds:5.2f}x one, {results} results")


def large() -> None:
    for network in ["ring:10", "tree:1e7", "path:1e7", "star:1e7"]:
        run = measure(ELECT, "run", network, "--seed", 1)
        print(f"{'run ' + network:34} {run.seconds:8.3f} s {run.peak_mib:8.0f} MiB")


def firmware() -> None:
    print("calls timed within the process; an election is all modules' work, with their simulated cables")
    for modules in [5, 50, 500]:
        ns = measure(FIRMWARE, modules).json
        print(
            f"tree of {modules:3} modules {ns['byte']:8.1f} ns per received byte {ns['tick']:8.1f} ns per idle tick"
            f" {ns['election']:12.0f} ns per election"
        )


SECTIONS: dict[str, Callable[[], None]] = {
    section.__name__: section
    for section in [
        fair,
        kkm,
        threads,
        large,
        check,
        load,
        formats,
        replay,
        live,
        python,
        python_protocol,
        firmware,
        survey,
        exact,
        published,
    ]
}


def main() -> None:
    names = sys.argv[1:] or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        raise SystemExit(f"no section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    print(f"{os.cpu_count()} cores; whole processes, on one thread unless stated")
    for name in names:
        print(f"\n{name}")
        SECTIONS[name]()


if __name__ == "__main__":
    main()
