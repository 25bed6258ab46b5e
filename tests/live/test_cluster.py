import collections
import json
import math
import os
import signal
import subprocess

import pytest
from live_nodes import VERIFY, agreed_leader, is_running, wait_for

PATIENT = ["--timeout", "1m", "--grace", "1m"]


def latest(events):
    return {event["node"]: event for event in events}


def once(elect, *arguments, status=0):
    done = elect("cluster", *arguments, "--once")
    assert done.returncode == status, done.stderr
    assert "fell silent" not in done.stderr
    nodes = latest(map(json.loads, done.stdout.splitlines()))
    assert not any(is_running(event["pid"]) for event in nodes.values())
    return nodes


def test_every_one_of_a_hundred_nodes_agrees_and_leaves_nothing(elect):
    nodes = once(elect, "grid:10x10", *([] if VERIFY else PATIENT))
    assert len({event["pid"] for event in nodes.values()}) == 100
    assert agreed_leader(list(nodes.values()))
    assert os.listdir(elect.folder) == []


def test_each_part_gets_its_leader_whatever_the_names(elect):
    links = [("-a", "b=1"), ("b=1", "[c, é]"), ("d", "e")]
    graph = {
        "nodes": [{"id": name} for name in ["-a", "b=1", "[c, é]", "d", "e", "f"]],
        "links": [{"source": source, "target": target} for source, target in links],
    }
    nodes = once(elect, elect.write("parts.json", json.dumps(graph)))
    for part in [["-a", "b=1", "[c, é]"], "de", "f"]:
        assert agreed_leader([nodes[name] for name in part])


def test_nobody_may_lead(elect):
    nodes = once(elect, "path:2", "--min-members", 3, status=1)
    assert [event["reason"] for event in nodes.values()] == ["fewer than 3 members"] * 2


def test_a_program_with_its_own_protocol_has_clusters_too(elect):
    elect.path = elect.path.parent / "examples/hirschberg_sinclair"
    assert agreed_leader(list(once(elect, "path:2").values()))


def test_a_reader_that_leaves_ends_an_idle_cluster(lab):
    cluster = lab.spawn(lab.elect.path, "cluster", "path:1", stdout=subprocess.PIPE)
    next(line for line in cluster.stdout if json.loads(line)["event"] == "leader")
    cluster.stdout.close()
    assert cluster.wait(60) == 0


def test_too_large_a_network(elect):
    done = elect("cluster", "ring:257")
    assert (done.returncode, done.stdout) == (2, "")
    assert "can have 256 nodes" in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_survives_a_killed_member_and_leaves_no_process(lab, how):
    script = lab.script("echo $$ >> pids; exec sleep 600")
    cluster = lab.spawn(lab.elect.path, "cluster", "clique:3", "--exec", script, *PATIENT)

    def leader_of(names):
        nodes = latest(cluster.events)
        return agreed_leader([nodes.get(name, {}) for name in names])

    old = wait_for(lambda: leader_of("012"))
    wait_for(lambda: lab.lines("pids"))
    os.kill(latest(cluster.events)[old]["pid"], signal.SIGKILL)
    wait_for(lambda: leader_of("012".replace(old, "")))
    cluster.logs("was killed by signal 9")
    wait_for(lambda: len(lab.lines("pids")) >= 2)
    cluster.send_signal(how)
    assert cluster.wait(60) == (0 if how == signal.SIGINT else -how)
    pids = [*lab.lines("pids"), *{event["pid"] for event in cluster.events}]
    wait_for(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize("weights", [[1, 1, 1, 1, 1], [1, 2, 8, 0.5, 4]], ids=["equal", "weighted"])
def test_every_node_gets_its_share_of_the_turns(lab, weights):
    turns = 1000 if VERIFY else 200
    table = lab.elect.write("weights.csv", "".join(f"{node},{weight}\n" for node, weight in enumerate(weights)))
    cluster = lab.spawn(lab.elect.path, "cluster", "path:5", "--rotate", "1ms", "--weights", table, *PATIENT)

    def winners():
        # The first win among all five may be a sitting leader's.
        return [event["node"] for event in cluster.events if (event["event"], event["members"]) == ("leader", 5)][1:]

    wait_for(lambda: cluster.latest.get("epoch", 0) > turns and len(winners()) >= turns, 300)
    assert cluster.finish() == 0
    wins = collections.Counter(winners()[:turns])
    expected = [turns * weight / sum(weights) for weight in weights]
    chi_square = sum((wins[str(node)] - mean) ** 2 / mean for node, mean in enumerate(expected))
    p_value = math.exp(-chi_square / 2) * (1 + chi_square / 2)  # With four degrees of freedom.
    print(f"{dict(wins)}, p = {p_value:.3g}")
    assert p_value > 1e-6
