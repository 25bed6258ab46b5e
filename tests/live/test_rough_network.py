"""Nodes on links that are slow, lose packets, reset or are cut. `./dev bench rough` has the larger cases."""

import time

import pytest
from live_nodes import VERIFY
from rough_cluster import RoughCluster, grid, mesh
from rough_network import Packets, Relay


@pytest.fixture(params=[Relay, Packets])
def network(request):
    try:
        return request.param()
    except OSError as error:
        pytest.skip(f"no namespace with a tunnel can be made here: {error}")


def test_a_link_that_keeps_resetting_costs_no_event_and_does_not_stop_a_failover(elect, network):
    with RoughCluster(elect.path, network, mesh(12 if VERIFY else 5), "--grace=1m", delay=0.05) as cluster:
        leader = cluster.settle()
        seen = len(cluster.events)
        follower = next(node for node in cluster.running if node != leader)
        cluster.flap((min(leader, follower), max(leader, follower)), 0.7)  # One that the tree is likely to use.
        cluster.flap(next(edge for edge in cluster.links if leader not in edge), 0.7)
        cluster.wait_for(lambda: cluster.log.count("lost") >= 8)
        assert cluster.read_events()[seen:] == []
        # No news crosses a link in less than its delay, and a failover needs at least the loss and the result.
        assert 2 * 0.05 <= cluster.failover_seconds() < (1.5 if VERIFY else 10)
        assert {event["event"] for event in cluster.events[seen:]} == {"leader", "follower"}


def test_lost_packets_bring_no_link_down(elect, network):
    with RoughCluster(elect.path, network, mesh(30 if VERIFY else 6), "--grace=1m", delay=0.001, loss=0.02) as cluster:
        cluster.settle()
        seen = len(cluster.events)
        time.sleep(60 if VERIFY else 1)
        assert cluster.read_events()[seen:] == []
        assert cluster.failover_seconds() < (3 if VERIFY else 10)
        assert "fell silent" not in cluster.log


def test_each_side_of_a_partition_gets_a_leader_and_the_larger_keeps_it(elect, network):
    with RoughCluster(elect.path, network, grid(3, 2), "--timeout=1500ms", delay=0.01) as cluster:
        cluster.settle()
        cluster.partition([0, 3])
        cluster.agree([0, 3])
        larger = cluster.agree([1, 2, 4, 5])
        cluster.partition([])
        assert cluster.agree() == larger


def test_the_leader_of_a_minority_steps_down_though_a_link_flaps(elect, network):
    with RoughCluster(elect.path, network, mesh(7), "--min-members=4", "--grace=1m", delay=0.05) as cluster:
        cluster.settle()
        assert cluster.step_down_seconds(survivors=3, flap_period=0.7) < (1.5 if VERIFY else 10)
