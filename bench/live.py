"""Times real node processes on loopback and on the test network, by the clock readings in their own events."""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from measure import ELECT, measure
from rough_cluster import Edge, RoughCluster, grid, mesh
from rough_network import Packets, best_network

Event = dict[str, Any]
TIMEOUT_MS = 2000


def await_agreement(events: Iterator[Event], members: int) -> list[Event]:
    latest: dict[str, Event] = {}
    for event in events:
        latest[event["node"]] = event
        agreeing = [
            other for other in latest.values() if (other["epoch"], other["members"]) == (event["epoch"], members)
        ]
        if len(agreeing) == members:
            return agreeing
    raise SystemExit("the cluster has ended")


def failover_ms(how: signal.Signals, pause: float) -> float:
    """From a signal to the leader of clique:5 until the last survivor knows the next one."""
    command = [ELECT, "cluster", "clique:5", "--timeout", f"{TIMEOUT_MS}ms"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as cluster:
        try:
            assert cluster.stdout
            events = map(json.loads, cluster.stdout)
            (leader,) = (event for event in await_agreement(events, 5) if event["event"] == "leader")
            time.sleep(pause)
            signalled = time.time()
            os.kill(leader["pid"], how)
            survivors = await_agreement((event for event in events if event["time"] > signalled), 4)
            return 1000 * (max(float(event["time"]) for event in survivors) - signalled)
        finally:
            cluster.terminate()


def report(name: str, times_ms: list[float]) -> None:
    print(f"{name:46} median {statistics.median(times_ms):7.1f} ms, worst {max(times_ms):7.1f} ms of {len(times_ms)}")


def live() -> None:
    report("clique:5, kill -9", [failover_ms(signal.SIGKILL, 0.2) for _ in range(31)])
    # The pauses spread the signal over the time between two heartbeats.
    stops = [failover_ms(signal.SIGSTOP, 0.25 + step / 44) for step in range(11)]
    report(f"clique:5, SIGSTOP, timeout {TIMEOUT_MS} ms", stops)
    report(
        "cluster grid:10x10 --once",
        [1000 * measure(ELECT, "cluster", "grid:10x10", "--once").seconds for _ in range(5)],
    )


def rough_failovers_ms(edges: list[Edge], delay: float, loss: float = 0, flaps: bool = False) -> list[float]:
    """Seven leaders are killed in turn, and each comes back as a follower."""
    times_ms = []
    with RoughCluster(ELECT, best_network(), edges, delay=delay, loss=loss) as cluster:
        cluster.settle()
        if flaps:
            cluster.flap(edges[0], 0.7)
        for _ in range(7):
            time.sleep(3)  # For the links of the node that came back.
            old = cluster.agree()
            times_ms.append(1000 * cluster.failover_seconds())
            cluster.start(old)
            cluster.agree()
        named_nobody = [event for event in cluster.events if event["leader"] is None and event["epoch"] > 0]
        if named_nobody:
            print(f"  {len(named_nobody)} times a node lost its leader")
        if silent := cluster.log.count("fell silent"):
            print(f"  {silent} links fell silent")
    return times_ms


def step_down_ms() -> float:
    with RoughCluster(ELECT, best_network(), mesh(12), "--min-members=7", delay=0.05) as cluster:
        cluster.settle()
        return 1000 * cluster.step_down_seconds(survivors=5, flap_period=0.7)


def rough() -> None:
    with contextlib.closing(best_network()) as network:
        print("packets through a tunnel" if isinstance(network, Packets) else "a relay on loopback, which models loss")
    report("mesh of 12, 50 ms, a link resets every 0.7 s", rough_failovers_ms(mesh(12), 0.05, flaps=True))
    report("the same: a leader of too few steps down", [step_down_ms() for _ in range(7)])
    report("mesh of 10, 100 ms", rough_failovers_ms(mesh(10), 0.1))
    report("grid of 6x5, 100 ms", rough_failovers_ms(grid(6, 5), 0.1))
    report("grid of 10x6, 100 ms", rough_failovers_ms(grid(10, 6), 0.1))
    report("mesh of 30, 1 ms, 2% loss", rough_failovers_ms(mesh(30), 0.001, 0.02))
    report("mesh of 30, 50 ms, 2% loss", rough_failovers_ms(mesh(30), 0.05, 0.02))
