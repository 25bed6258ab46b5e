import os
import signal
import subprocess
from pathlib import Path

import pytest
from live_nodes import is_running, wait_for

STUBBORN_FAMILY = """
trap '' TERM
sleep 600 & echo $! >> pids
setsid sh -c 'echo $$ >> pids; exec sleep 600' &
echo $$ >> pids
wait
"""


def family(lab):
    wait_for(lambda: len(lab.lines("pids")) == 3)
    assert all(map(is_running, lab.lines("pids")))
    return lab.lines("pids")


def test_no_descendant_outlives_a_killed_daemon(lab):
    node = lab.start(
        "a", "", "--per-partition", "--exec", lab.script(STUBBORN_FAMILY), "--stop-timeout", "1h", grace="0"
    )
    pids = family(lab)
    node.crash()
    wait_for(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize("with_daemon", [True, False])
def test_the_process_group_dies_with_the_keeper(lab, with_daemon):
    script = lab.script('trap "" TERM HUP IO; sleep 100 & echo "$PPID\n$$\n$!" > pids; wait')
    node = lab.start("a", "", "--per-partition", "--exec", script, grace="0")
    pids = family(lab)
    if with_daemon:
        node.send_signal(signal.SIGSTOP)  # So that it cannot be the one to clean up.
    os.kill(int(pids[0]), signal.SIGKILL)
    if with_daemon:
        node.crash()
    wait_for(lambda: not any(map(is_running, pids)))


def test_a_deposed_leader_says_so_while_its_program_stops(lab):
    old = lab.start(
        "a", "", "--per-partition", "--exec", lab.script(STUBBORN_FAMILY), "--stop-timeout", "1h", grace="0"
    )
    pids = family(lab)
    lab.clique("bce")  # Larger than a's part even if d joins that first.
    lab.start("d", "ab", "--weight", 0)
    assert lab.agree("abcde") != "a"
    assert all(map(is_running, pids))
    old.crash()


def test_a_program_that_ignores_term_is_killed_before_the_daemon_exits(lab):
    node = lab.start(
        "a", "", "--per-partition", "--exec", lab.script(STUBBORN_FAMILY), "--stop-timeout", "100ms", grace="0"
    )
    pids = family(lab)
    assert node.finish() == 0
    assert not any(map(is_running, pids))


def test_names_arrive_as_text_and_nothing_else_is_inherited(lab):
    name = "$(touch owned); \"é'"
    script = lab.script('echo noise; echo "$$\n$ELECT_NODE\n$ELECT_EPOCH $ELECT_MEMBERS" > seen; exec sleep 600')
    node = lab.start(name, "", "--per-partition", "--exec", script, grace="0")
    wait_for(lambda: len(lab.lines("seen")) == 3)
    pid, *seen = lab.lines("seen")
    assert seen == [name, "1 1"]
    wait_for(lambda: Path(f"/proc/{pid}/comm").read_text() == "sleep\n")
    wait_for(lambda: sorted(os.listdir(f"/proc/{pid}/fd")) == ["0", "1", "2"])
    assert lab.agree([name]) == name
    assert "noise" in node.log and len(node.events) == 2
    assert not (lab.folder / "owned").exists()


def test_the_successor_waits_for_a_program_that_is_slow_to_stop(lab):
    script = lab.script(
        "mkdir lock || echo overlap >> turns\n"
        "sleep 600 & trap 'kill -9 $!; sleep 0.1; rmdir lock; echo done >> turns; exit' TERM\n"
        "echo ready > ready; wait"
    )
    for name in "ab":
        lab.start(name, "ab", "--per-partition", "--exec", script, "--stop-timeout", "1m")
    leader = lab.agree("ab")
    wait_for(lambda: lab.lines("ready"))
    (lab.folder / "ready").unlink()
    lab.nodes[leader].terminate()
    wait_for(lambda: lab.lines("ready"))
    assert lab.lines("turns") == ["done"]


def test_rotation_stops_the_program_first(lab):
    script = lab.script(
        'for pid in $(cat pids); do [ -e /proc/$pid ] && echo $pid >> overlaps; done\ntrap "" TERM\n'
        "echo $$ >> pids; exec sleep 600"
    )
    (lab.folder / "pids").touch()
    for name in "ab":
        lab.start(name, "ab", "--per-partition", "--exec", script, "--rotate", "100ms", "--stop-timeout", "50ms")
    wait_for(lambda: len(lab.lines("pids")) >= 6)
    assert lab.lines("overlaps") == []


def test_a_program_that_ends_makes_its_node_resign(lab):
    script = lab.script('[ -e first ] && exec sleep 600; echo "$ELECT_NODE" > first; exit 7')
    for name in "ab":
        lab.start(name, "ab", "--per-partition", "--exec", script)
    (first,) = wait_for(lambda: lab.lines("first"))
    lab.nodes[first].logs("exited with status 7, so this node resigns")
    wait_for(lambda: lab.agree("ab") != first)


def test_a_lone_node_restarts_its_program_after_growing_pauses(lab):
    node = lab.start("a", "", "--per-partition", "--exec", lab.script("date +%s.%N >> starts"), grace="0")
    node.logs("will not stand for 2s")
    first, second = map(float, lab.lines("starts")[:2])
    assert second - first > 0.9


def test_a_stalled_reader_of_the_events_holds_nothing_up(lab):
    node = lab.start("a", "", "--rotate", "1ms", grace="0", stdout=subprocess.PIPE, pipesize=4096)
    follower = lab.start("b", "a", "--weight", 0)
    wait_for(lambda: follower.latest.get("epoch", 0) > 200)
    assert node.finish() == 0
    node.stdout.close()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "does not begin with #!"),
        ("sleep 5\n", "does not begin with #!"),
        ("\ufeff#!/bin/sh\n", "does not begin with #!"),
        ("#!/bin/sh -e\r\nsleep 5\r\n", "CRLF"),
        ("#! /no/shell -e\n", "'/no/shell', is no executable file"),
        ("#!/usr/bin/env no-such-shell\n", "'no-such-shell', is not on the PATH"),
    ],
)
def test_a_script_that_cannot_start_is_refused_with_the_cause(lab, text, cause):
    (lab.folder / lab.elect.write("job", text)).chmod(0o755)
    node = lab.start("a", "", "--exec", "./job")
    assert node.wait(60) == 2
    assert cause in node.log and node.events == []


@pytest.mark.parametrize("program", ["true", "./job"])
def test_a_binary_or_a_script_for_env_runs(lab, program):
    (lab.folder / lab.elect.write("job", "#!/usr/bin/env sh")).chmod(0o755)
    lab.start("a", "", "--per-partition", "--exec", program, grace="0").logs("exited with status 0")


@pytest.mark.parametrize("program", ["./key", "/", "sleep 5"])
def test_what_cannot_run_is_refused_at_the_start(lab, program):
    node = lab.start("a", "", "--exec", program)
    assert node.wait(60) == 2
    assert "is no executable file" in node.log and node.events == []
