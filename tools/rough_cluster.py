"""Real nodes on a network of rough_network.py, for the tests and the benchmarks."""

import contextlib
import itertools
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, Self, TypeVar

from rough_network import Link, Network

Event = dict[str, Any]
Edge = tuple[int, int]
Result = TypeVar("Result")


def mesh(size: int) -> list[Edge]:
    return list(itertools.combinations(range(size), 2))


def grid(width: int, height: int) -> list[Edge]:
    across = [(node, node + 1) for node in range(width * height) if (node + 1) % width]
    return across + [(node, node + width) for node in range(width * (height - 1))]


class RoughCluster:
    """A node for each end of the edges, named by its number. It closes the network when it ends."""

    def __init__(
        self,
        elect: Path | str,
        network: Network,
        edges: Iterable[Edge],
        *options: str,
        delay: float = 0,
        loss: float = 0,
    ) -> None:
        self.network, self.links = network, {edge: Link(delay, loss) for edge in edges}
        self.events: list[Event] = []
        self.latest: dict[int, Event] = {}
        self.running: dict[int, subprocess.Popen[bytes]] = {}
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(network.close)
            self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            self.output = cleanup.enter_context((self.folder / "events").open("a+"))
            self.errors = cleanup.enter_context((self.folder / "log").open("a"))
            self.reader = cleanup.enter_context((self.folder / "events").open())
            cleanup.callback(self.kill_all)
            subprocess.run([elect, "key", self.folder / "key"], check=True, capture_output=True)
            self.addresses = addresses = {
                node: network.new_address() for node in sorted({*itertools.chain(*self.links)})
            }
            shared = [*network.launcher, str(elect), "node", f"--key={self.folder}/key", *options]
            self.commands = {
                node: [*shared, f"--name={node}", f"--listen={host}:{port}"] for node, (host, port) in addresses.items()
            }
            for edge, link in self.links.items():
                for node, other in (edge, edge[::-1]):
                    host, port = network.route(link, addresses[other])
                    self.commands[node].append(f"--neighbour={other}={host}:{port}")
            for node in self.commands:
                self.await_links(but_for=20)  # Hundreds of handshakes at once would starve each other.
                self.start(node)
            self.cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def start(self, node: int) -> None:
        self.running[node] = subprocess.Popen(self.commands[node], stdout=self.output, stderr=self.errors)

    def kill(self, node: int) -> None:
        process = self.running.pop(node)
        process.kill()
        process.wait()

    def kill_all(self) -> None:
        for process in self.running.values():
            process.kill()
        while self.running:
            self.running.popitem()[1].wait()

    def partition(self, side: Collection[int]) -> None:
        """Silently cuts the links between these nodes and the others, and heals the rest."""
        for (first, second), link in self.links.items():
            link.cut = (first in side) != (second in side)

    def flap(self, edge: Edge, period: float) -> None:
        """Resets the link's connections once in each period, until the cluster ends."""
        stop = threading.Event()

        def keep_resetting() -> None:
            while not stop.wait(period):
                self.network.reset(self.links[edge])

        thread = threading.Thread(target=keep_resetting)
        thread.start()
        self.cleanup.callback(thread.join)
        self.cleanup.callback(stop.set)

    def read_events(self) -> list[Event]:
        for line in self.reader.readlines():
            self.events.append(event := json.loads(line))
            self.latest[int(event["node"])] = event
        return self.events

    def wait_for(self, condition: Callable[[], Result | None], seconds: float = 120) -> Result:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.read_events()
            if result := condition():
                return result
            time.sleep(0.02)
        raise TimeoutError(f"it never happened; the latest events are {self.latest}")

    def agree(self, nodes: Collection[int] | None = None) -> int:
        """Waits until these nodes, or all that run, name one of them and have counted each other."""
        part = self.running if nodes is None else nodes

        def agreed_leader() -> str | None:
            latest = [self.latest.get(node, {}) for node in part]
            views = {(event.get("leader"), event.get("members")) for event in latest}
            leader, members = views.pop()
            return leader if not views and members == len(part) and leader in {*map(str, part)} else None

        return int(self.wait_for(agreed_leader))

    def await_links(self, but_for: int = 0) -> None:
        possible = sum(first in self.running and second in self.running for first, second in self.links)
        self.wait_for(lambda: self.log.count("linked to") >= 2 * (possible - but_for))

    def settle(self) -> int:
        """Waits until every link has been up, and all agree."""
        self.await_links()
        return self.agree()

    def failover_seconds(self) -> float:
        """Kills the leader, and times by the nodes' own clock readings until the last survivor names the next one."""
        old = self.agree()
        killed = time.time()
        self.kill(old)
        new, learnt = str(self.agree()), dict[str, float]()
        for event in self.events:
            if event["leader"] == new and event["time"] > killed:
                learnt.setdefault(event["node"], event["time"])
        return max(learnt.values()) - killed

    def step_down_seconds(self, survivors: int, flap_period: float) -> float:
        """Leaves the leader too few members and a flapping link to one of them, and times until it stops leading."""
        leader = self.agree()
        minority = [leader, *[node for node in self.running if node != leader][: survivors - 1]]
        self.flap((min(minority[:2]), max(minority[:2])), flap_period)
        self.wait_for(lambda: self.log.count("lost") >= 4)
        seen, cut_off = len(self.read_events()), time.time()
        for node in set(self.running) - set(minority):
            self.kill(node)
        self.wait_for(lambda: all("reason" in self.latest[node] for node in minority))
        own = (event for event in self.events[seen:] if int(event["node"]) == leader)
        return next(float(event["time"]) for event in own if event["event"] == "electing") - cut_off
