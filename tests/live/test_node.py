import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from live_nodes import VERIFY, wait_for, whole_lines

RECORD_START = 'echo "$ELECT_NODE" >> starts; exec sleep 600'


def without(names, name):
    return names.replace(name, "")


def kinds(events):
    return {event["event"] for event in events}


def test_survivors_replace_each_killed_leader(lab):
    names = "abcde"
    leader = lab.clique(names)
    assert set(lab.nodes[leader].latest) == {"event", "node", "epoch", "leader", "members", "token", "time", "pid"}
    assert abs(lab.nodes[leader].latest["time"] - time.time()) < 600
    while len(names) > 1:
        epoch = lab.nodes[leader].latest["epoch"]
        lab.nodes[leader].crash()
        names = without(names, leader)
        leader = lab.agree(names)
        assert lab.nodes[leader].latest["epoch"] > epoch


def test_a_frozen_leader_is_replaced_and_then_told(lab):
    old = lab.clique("abc", "--heartbeat", "100ms", timeout="1s")
    lab.nodes[old].send_signal(signal.SIGSTOP)
    new = lab.agree(without("abc", old))
    lab.nodes[new].logs(f"lost {old}: it fell silent")
    lab.nodes[old].send_signal(signal.SIGCONT)
    lab.agree("abc")


def test_a_follower_that_wakes_alone_does_not_lead(lab):
    leader = lab.clique("ab", "--heartbeat", "100ms", timeout="1s")
    follower = lab.nodes[without("ab", leader)]
    follower.send_signal(signal.SIGSTOP)
    lab.agree(leader)
    follower.send_signal(signal.SIGCONT)
    assert lab.agree("ab") == leader
    assert "leader" not in kinds(follower.events)


def test_an_announcement_from_before_a_freeze_does_not_let_a_follower_lead(lab):
    times = ["--heartbeat", "25ms"]
    leader = lab.start("a", "b", *times, "--rotate", "1ms", "--weight", 1e9, timeout="200ms")
    follower = lab.start("b", "a", *times, "--weight", 0.1, timeout="200ms")
    for _ in range(30 if VERIFY else 8):
        wait_for(lambda: leader.latest.get("members") == 2)
        follower.send_signal(signal.SIGSTOP)
        frozen = time.time()
        wait_for(lambda: leader.latest.get("members") == 1)
        follower.send_signal(signal.SIGCONT)
        wait_for(lambda: leader.latest.get("members") == 2)
        led = "leader" in kinds(event for event in follower.events if event["time"] > frozen)
        assert not led or "lost a: it fell silent" in follower.log  # A loaded machine may stall the leader too.


def test_a_stall_that_drops_no_link_does_not_delay_a_failover(lab):
    lab.start("a", "", "--heartbeat", "20ms", grace="0")
    lab.agree("a")
    follower = lab.start("b", "a", "--heartbeat", "20ms", grace="1h", timeout="1s")
    assert lab.agree("ab") == "a"
    follower.send_signal(signal.SIGSTOP)
    time.sleep(0.7)
    follower.send_signal(signal.SIGCONT)
    time.sleep(0.5)
    lab.nodes["a"].crash()
    lab.agree("b")


@pytest.mark.parametrize("names", ["ab", "abcd"])
def test_restarting_followers_leaves_the_leader_and_its_program_alone(lab, names):
    options = ["--per-partition", "--exec", lab.script(RECORD_START)]
    leader = lab.clique(names, *options)
    wait_for(lambda: leader in lab.lines("starts"))
    starts, seen = lab.lines("starts"), len(lab.nodes[leader].events)
    for follower in without(names, leader) * (6 // (len(names) - 1)):
        lab.nodes[follower].crash()
        assert lab.agree(without(names, follower)) == leader
        lab.start(follower, names, *options)
        assert lab.agree(names) == leader
        assert "leader" not in kinds(lab.nodes[follower].events)
    assert kinds(lab.nodes[leader].events[seen:]) == {"leader"}
    assert lab.lines("starts") == starts


def test_a_restarted_node_displaces_its_old_connection(lab):
    lab.clique("ab", "--heartbeat", "50ms")
    frozen = lab.nodes["b"]
    frozen.send_signal(signal.SIGSTOP)
    lab.start("b", "a", place="B")
    lab.nodes["a"].logs("lost b: it has restarted")
    lab.agree("aB")
    frozen.send_signal(signal.SIGCONT)
    frozen.logs("it is linked to another node that has this node's name")
    lab.agree("aB")


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_second_node_of_a_name_is_told_and_displaces_nobody(lab, names):
    hub, name = names
    lab.clique(names, "--heartbeat", "10s")
    twin = lab.start(name, hub, place="twin")
    twin.logs("it is linked to another node that has this node's name")
    lab.nodes[hub].logs("a running node has that name already")
    assert "lost" not in lab.nodes[hub].log + lab.nodes[name].log and "linked to " + hub + "\n" not in twin.log


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_leader_hands_over_before_it_exits(lab, how):
    old = lab.clique("abc")
    lab.nodes[old].send_signal(how)
    assert lab.nodes[old].wait(60) == 0
    new = lab.agree(without("abc", old))
    assert any(event["event"] == "leader" and event["members"] == 3 for event in lab.nodes[new].events)
    assert lab.nodes[old].latest["event"] != "leader"


def test_a_part_below_the_minimum_has_no_leader(lab):
    leader = lab.clique("abc", "--min-members", 3)
    gone, other = without("abc", leader)
    lab.nodes[gone].crash()
    for name in leader + other:
        wait_for(lambda name=name: lab.nodes[name].latest.get("reason") == "fewer than 3 members")
        assert [lab.nodes[name].latest[key] for key in ("event", "leader", "members")] == ["electing", None, 2]
    lab.start(gone, "abc", "--min-members", 3)
    lab.agree("abc")


def test_a_leader_that_leaves_too_few_behind_gets_no_successor(lab):
    old = lab.clique("abc", "--min-members", 3)
    others = [lab.nodes[name] for name in without("abc", old)]
    seen = [len(node.events) for node in others]
    assert lab.nodes[old].finish() == 0
    assert lab.nodes[old].latest["event"] == "electing"
    for node, start in zip(others, seen, strict=True):
        wait_for(lambda node=node: "reason" in node.latest)
        assert "leader" not in kinds(node.events[start:])


def test_weight_zero_never_leads(lab):
    idle = lab.start("a", "b", "--weight", 0)
    lab.start("b", "a", "--weight", 0.1)
    assert lab.agree("ab") == "b"
    assert lab.nodes["b"].finish() == 0
    wait_for(lambda: "each has weight 0" in idle.latest.get("reason", ""))
    assert "leader" not in kinds(idle.events)


def test_a_node_leads_alone_only_after_its_grace(lab):
    node = lab.start("a", "b", grace="300ms")
    lab.agree("a")
    first, last = node.events
    assert (first["event"], last["event"]) == ("electing", "leader")
    assert last["time"] > os.stat(lab.folder / "key").st_mtime + 0.29


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_one_end_may_list_the_other_by_host_name(lab, names):
    caller, called = names
    lab.start(called, "", grace="0")
    lab.agree(called)
    lab.start(caller, "", "--peer", f"{called}=localhost:{lab.port(called)}")
    assert lab.agree(names) == called
    lab.nodes[called].logs(f"linked to {caller}, which is not listed here")


SLOW_RESOLVER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>
int getaddrinfo(const char* host, const char* port, const struct addrinfo* hints, struct addrinfo** found) {
  while (strcmp(host, "slow") == 0) pause();
  return ((__typeof__(getaddrinfo)*)dlsym(RTLD_NEXT, "getaddrinfo"))("127.0.0.1", port, hints, found);
}
"""


def test_a_slow_name_holds_up_neither_the_others_nor_the_exit(lab):
    resolver = lab.folder / "resolver.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", resolver], input=SLOW_RESOLVER.encode(), check=True)
    lab.start("c", "", grace="0")
    peers = ["--peer", f"b=slow:{lab.port('b')}", "--peer", f"c=quick:{lab.port('c')}"]
    node = lab.start("a", "", *peers, env={**os.environ, "LD_PRELOAD": str(resolver)})
    node.logs("linked to c")
    assert node.finish() == 0


def test_closed_standard_descriptors_go_to_nothing_else(lab):
    lab.start("b", "", grace="0")
    node = lab.start("a", "b", preexec_fn=lambda: os.closerange(0, 3))
    lab.nodes["b"].logs("linked to a")
    assert [os.readlink(f"/proc/{node.pid}/fd/{number}") for number in range(3)] == ["/dev/null"] * 3


def resident_kib(node):
    return int(Path(f"/proc/{node.pid}/status").read_text().split("RssAnon:")[1].split()[0])


def test_every_kill_and_restart_ends_in_agreement_without_growth(lab):
    names = "abcde"
    lab.clique(names)
    witness, choose = lab.nodes["a"], random.Random(1).choice

    def churn(rounds):
        for _ in range(rounds):
            victim = choose(names[1:])
            lab.nodes[victim].crash()
            if choose([True, False]):
                lab.agree(without(names, victim))
            node = lab.start(victim, names)
            wait_for(lambda node=node: node.log.count("linked to") >= 4)
            lab.agree(names)

    churn(50 if VERIFY else 2)
    descriptors, memory = witness.descriptors, resident_kib(witness)
    churn(200 if VERIFY else 10)
    wait_for(lambda: witness.descriptors <= descriptors)
    print(f"descriptors {descriptors} to {witness.descriptors}, KiB {memory} to {resident_kib(witness)}")
    if VERIFY:  # Not in a sanitized build, which holds freed memory back.
        assert resident_kib(witness) < memory + 512  # The buffers of one connection take 100 KiB.


def test_the_example_pairs_gained_and_lost(lab):
    example = lab.elect.path.parent / "examples/live_node"
    lab.start("b", "a", "--weight", 0)
    program = lab.spawn(example, "key", "a", lab.address("a"), f"b={lab.address('b')}")
    wait_for(lambda: whole_lines(program.output))
    program.stdin.write(b"resign\n")
    program.stdin.flush()
    wait_for(lambda: len(whole_lines(program.output)) == 3)
    program.stdin.close()
    assert program.wait(60) == 0
    assert [line.split()[0] for line in whole_lines(program.output)] == ["gained", "lost"] * 2
