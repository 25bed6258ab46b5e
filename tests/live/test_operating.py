"""What an operator has: the socket, HTTP, hooks, the configuration file and signals."""

import json
import os
import signal
import socket
import stat
import subprocess
import urllib.error
import urllib.request

import pytest
from live_nodes import wait_for

NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(lab, place, path, method="GET"):
    try:
        with NO_PROXY.open(
            urllib.request.Request(f"http://{lab.address(place)}{path}", method=method), timeout=30
        ) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read().decode()


def test_status_tells_the_role_and_links_to_the_owner_alone(lab):
    lab.start("a", "abc", "--socket", "a.sock", grace="0", umask=0)
    lab.start("b", "a", "--weight", 0)
    lab.agree("ab")
    assert stat.S_IMODE((lab.folder / "a.sock").stat().st_mode) == 0o600
    status = lab.elect.json("status", "--socket", "a.sock")
    assert [status[key] for key in ("role", "leader", "members", "token")] == ["leader", "a", 2, None]
    assert status["links"] == [{"name": name, "address": lab.address(name), "up": name == "b"} for name in "bc"]
    assert f"link down     c at {lab.address('c')}" in lab.elect("status", "--socket", "a.sock").stdout


def test_a_socket_replaces_only_that_of_a_dead_node(lab):
    first = lab.start("a", "", "--socket", "a.sock", grace="0")
    lab.agree("a")
    lab.elect.write("precious", "text")
    for path in ("a.sock", "precious"):
        refused = lab.start("b", "", "--socket", path)
        assert refused.wait(60) == 2 and "--socket: cannot listen" in refused.log
    assert (lab.folder / "precious").read_text() == "text"
    first.crash()
    assert "no node answers at a.sock" in lab.elect("status", "--socket", "a.sock").stderr
    second = lab.start("a", "", "--socket", "a.sock", grace="0")
    lab.agree("a")
    assert second.finish() == 0 and not (lab.folder / "a.sock").exists()


def test_http_tells_a_load_balancer_who_leads_and_changes_nothing(lab):
    for name in "ab":
        lab.start(name, "ab", "--http", lab.address(f"web {name}"), "--voters", "a,b", "--lease", "2s")
    leader = lab.agree("ab")
    token = lab.nodes[leader].latest["token"]
    for name in "ab":
        web = f"web {name}"
        assert fetch(lab, web, "/drain", "POST")[0] == 405
        assert fetch(lab, web, "/status")[0] == 404
        assert fetch(lab, web, "/health")[0] == 200
        assert fetch(lab, web, "/leader", "HEAD") == (200 if name == leader else 503, "")
        assert json.loads(fetch(lab, web, "/leader?probe")[1]) == {"node": name, "leader": leader, "token": token}
        samples = dict(line.rsplit(" ", 1) for line in fetch(lab, web, "/metrics")[1].splitlines() if line[0] != "#")
        assert (samples["elect_is_leader"], samples["elect_token"]) == (str(int(name == leader)), str(token))
        assert samples[f'elect_link_up{{neighbour="{"ab".replace(name, "")}"}}'] == "1"


def test_idle_callers_keep_nobody_from_http(lab):
    node = lab.start("a", "", "--http", lab.address("web"), "--check", "false", grace="0")
    node.logs("its health check exited with status 1")
    before = node.descriptors
    idle = [socket.create_connection(("127.0.0.1", lab.port("web")), 60) for _ in range(300)]
    assert fetch(lab, "web", "/health")[0] == 503
    assert node.descriptors <= before + 132
    for caller in idle:
        caller.close()


def hook(lab, name, body=""):
    (lab.folder / lab.elect.write(name, f"#!/bin/sh\necho {name} >> story\n{body}\n")).chmod(0o755)
    return f"./{name}"


def test_hooks_surround_the_job_which_gets_its_arguments_as_they_are(lab):
    job = hook(lab, "job", 'printf "%s\\n" "$@" >> story; exec sleep 600')
    hooks = ["--on-gain", hook(lab, "gain"), "--on-loss", hook(lab, "loss")]
    node = lab.start("a", "", *hooks, "--lease", "2s", "--exec", job, "--", "--name", "two words", "$HOME", grace="0")
    wait_for(lambda: len(lab.lines("story")) == 5)
    assert node.finish() == 0
    assert lab.lines("story") == ["gain", "job", "--name", "two words", "$HOME", "loss"]


def test_a_gain_hook_that_fails_is_undone_and_starts_no_job(lab):
    hooks = ["--on-gain", hook(lab, "gain", "exit 3"), "--on-loss", hook(lab, "loss")]
    lab.start("a", "", *hooks, "--per-partition", "--exec", hook(lab, "job"), grace="0").logs(
        "./gain exited with status 3"
    )
    assert lab.lines("story")[:2] == ["gain", "loss"] and "job" not in lab.lines("story")


def test_the_loss_hook_runs_even_if_the_keeper_is_killed(lab):
    job = hook(lab, "job", "kill -9 $PPID; exec sleep 600")
    lab.start("a", "", "--on-loss", hook(lab, "loss"), "--per-partition", "--exec", job, grace="0").logs(
        "keeper was killed"
    )
    assert lab.lines("story")[:2] == ["job", "loss"]


def test_a_node_with_a_broken_job_does_not_win_again_during_its_pause(lab):
    broken = lab.start("a", "", "--per-partition", "--exec", "false", grace="0")
    broken.logs("will not stand for 2s")
    wait_for(lambda: "no member stands" in broken.latest.get("reason", ""))


@pytest.mark.parametrize("sink", ["full", "closed"])
def test_a_node_outlives_its_output_and_stray_signals(lab, sink):
    with open("/dev/full", "w") as full:
        output = full if sink == "full" else subprocess.PIPE
        node = lab.start("a", "", "--rotate", "20ms", grace="0", stdout=output, stderr=output)
    if sink == "closed":
        node.stdout.close()
        node.stderr.close()
    follower = lab.start("b", "a", "--weight", 0)
    wait_for(lambda: follower.latest.get("epoch", 0) > 5)
    node.send_signal(signal.SIGUSR1)
    epoch = follower.latest["epoch"]
    wait_for(lambda: follower.latest["epoch"] > epoch + 5)
    assert node.finish() == 0


def configuration(lab, *neighbours, more=""):
    listed = "".join(f'  "{name}={lab.address(name)}",  # Node {name}.\n' for name in neighbours)
    text = f'# Ours.\nname = "a"\nlisten = "{lab.address("a")}"\nkey = "key"\nsocket = "a.sock"\ngrace = "0"\n'
    return lab.elect.write("a.toml", f"{text}neighbours = [\n{listed}]\n{more}")


def test_neighbours_change_in_place_and_a_bad_file_changes_nothing(lab):
    for name in "bc":
        lab.start(name, "", "--weight", 0)
    lab.nodes["a"] = node = lab.spawn(lab.elect.path, "node", "--config", configuration(lab, "b"))
    lab.agree("ab")
    for bad, cause in [
        ('weight = "heavy"', "must be a number"),
        ("colour = 1", "no option 'colour'"),
        ('timeout = "9s"', "takes a restart"),
    ]:
        configuration(lab, "c", more=bad)
        refused = lab.elect("reload", "--socket", "a.sock")
        assert refused.returncode == 2 and cause in refused.stderr
        assert [link["name"] for link in lab.elect.json("status", "--socket", "a.sock")["links"]] == ["b"]
    configuration(lab, "b", "c")
    node.send_signal(signal.SIGHUP)
    lab.agree("abc")
    assert "lost" not in node.log
    configuration(lab, "c")
    lab.elect.json("reload", "--socket", "a.sock")
    lab.agree("ac")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('name = "b"', "name takes one value"),
        ("[node]\nweight = 2", "outside any section"),
        ('exec = "a#b"', "line 9: a value cannot hold '#'"),
        ('exec = "job', "a quote is not closed"),
        ('voters = ["a", "b"', "line 9: a list is not closed"),
        ("per-partition = 1", "must be true or false"),
        ('voters = ["a", "a"]', "listed twice"),
        ('voters = ["a"]\nper_partition = true', "the opposite of --voters"),
        ('lease = "1s"', "no effect without voters"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(lab, text, cause):
    node = lab.spawn(lab.elect.path, "node", "--config", configuration(lab, more=text))
    assert node.wait(60) == 2 and cause in node.log


def test_the_command_line_comes_before_the_file_however_that_was_saved(lab):
    path = lab.folder / configuration(lab)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    node = lab.spawn(lab.elect.path, "node", "--config", path, "--name", "other")
    wait_for(lambda: node.latest.get("leader") == "other")


def test_the_service_manager_hears_when_the_node_is_ready(lab):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("")
        manager.settimeout(60)
        name = "@" + manager.getsockname()[1:].decode()
        lab.start("a", "", env=os.environ | {"NOTIFY_SOCKET": name})
        assert manager.recv(100) == b"READY=1"
    socket.create_connection(("127.0.0.1", lab.port("a")), 60).close()


def test_nodes_link_over_ipv6(lab):
    try:
        holder = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:
        pytest.skip("loopback has no IPv6 address")
    with holder:
        address = f"[::1]:{holder.getsockname()[1]}"
    lab.nodes["a"] = lab.spawn(lab.elect.path, "node", "--name", "a", "--listen", address, "--key", "key")
    lab.start("b", "", f"--neighbour=a={address}")
    lab.agree("ab")


def test_a_silent_address_of_a_name_holds_nothing_up(lab):
    hosts = lab.elect.write("hosts", "127.0.0.2 both\n127.0.0.3 both\n127.0.0.4 both\n")
    private = [
        "unshare",
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        f'mount --bind {hosts} /etc/hosts && exec "$@"',
        "-",
    ]
    if subprocess.run([*private, "true"], cwd=lab.folder, capture_output=True).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    port = lab.port("a")
    # A listener whose queue is full drops what comes, like an address that is not there.
    silent = [socket.create_server((host, port), backlog=0) for host in ("127.0.0.2", "127.0.0.4")]
    queued = [socket.create_connection(listener.getsockname()) for listener in silent]
    lab.nodes["a"] = lab.spawn(lab.elect.path, "node", "--name", "a", "--listen", f"127.0.0.3:{port}", "--key", "key")
    wait_for(lambda: lab.nodes["a"].latest)
    # With this timeout, it would wait an hour for a silent address.
    own = ["--name", "b", "--listen", lab.address("b"), "--key", "key", "--timeout", "1h"]
    lab.nodes["b"] = lab.spawn(*private, lab.elect.path, "node", *own, f"--neighbour=a=both:{port}")
    lab.agree("ab")
    for each in silent + queued:
        each.close()
