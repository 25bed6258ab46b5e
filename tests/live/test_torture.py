"""Real daemons under random faults. Only the jobs' own record says whether two ever ran at once."""

import random
import signal
import time

import pytest
from jobs import Record, beating_job
from live_nodes import VERIFY
from rough_cluster import RoughCluster, grid, mesh
from rough_network import best_network

LEASE = 0.5


class Torturer:
    def __init__(self, cluster, seed):
        self.cluster, self.chance, self.frozen = cluster, random.Random(seed), set()
        self.nodes = list(cluster.commands)

    def victim(self, record):
        """Half of the time, the one that ran the job last."""
        chosen, aims = self.chance.choice(self.nodes), self.chance.random() < 0.5
        return record.last_node() if aims and record.size else chosen

    def kill(self, node):
        if node in self.cluster.running:
            self.cluster.kill(node)
        self.frozen.discard(node)

    def freeze(self, node):
        if node in self.cluster.running:
            self.cluster.running[node].send_signal(signal.SIGSTOP)
            self.frozen.add(node)

    def restart(self, node):
        self.kill(node)
        self.cluster.start(node)

    def terminate(self, node):
        """Its job ignores SIGTERM, so it hands over slowly."""
        if node in self.cluster.running:
            self.cluster.running[node].terminate()

    def partition(self, node):
        self.cluster.partition({node, *self.chance.sample(self.nodes, self.chance.randrange(len(self.nodes) // 2 + 1))})

    def one_way(self, node):
        for edge, link in self.cluster.links.items():
            if node in edge and self.chance.random() < 0.7:
                link.only_towards = self.cluster.addresses[self.chance.choice(edge)]

    def heal(self):
        self.cluster.partition(set())
        for link in self.cluster.links.values():
            link.only_towards = None
        while self.frozen:
            self.cluster.running[self.frozen.pop()].send_signal(signal.SIGCONT)
        for node in self.nodes:
            if node not in self.cluster.running or self.cluster.running[node].poll() is not None:
                self.cluster.start(node)

    def strike(self, record):
        faults = [self.kill, self.freeze, self.restart, self.terminate, self.partition, self.one_way]
        self.chance.choice(faults)(self.victim(record))
        time.sleep(self.chance.choice([0, 0.1, 0.5, 1.3]) * LEASE)
        if self.chance.random() < 0.5:
            self.heal()
            time.sleep(self.chance.choice([0, 1.3]) * LEASE)


@pytest.mark.parametrize("edges", [mesh(5), grid(3, 2)], ids=["clique", "multi-hop"])
def test_no_two_jobs_overlap_and_tokens_increase(elect, edges):
    record, faults = Record(elect.folder), 1000 if VERIFY else 20
    voters = ",".join(map(str, range(max(map(max, edges)) + 1)))
    times = [f"--lease={LEASE}s", f"--stop-timeout={1.5 * LEASE}s", f"--grace={LEASE}s"]
    options = [
        f"--exec={beating_job(elect.folder, stop=':')}",
        f"--voters={voters}",
        f"--state-dir={elect.folder}",
        *times,
    ]
    with RoughCluster(elect.path, best_network(), edges, *options, delay=0.002) as cluster:
        torturer = Torturer(cluster, seed=1)
        record.running()
        for _ in range(faults):
            torturer.strike(record)
        torturer.heal()
        time.sleep(2 * LEASE)
        torturer.heal()
        record.running()
    print(f"{faults} faults, {len(record.terms)} terms, {len(record.beats)} beats")
    record.assert_exclusive()
    assert len(record.terms) > faults / 20
