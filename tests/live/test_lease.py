"""One leader anywhere: the default wherever a daemon runs a job."""

import json
import os
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
from jobs import Record, beating_job
from live_nodes import is_running, wait_for

DATA = Path(__file__).resolve().parents[1] / "data"
LEASE = 2


class Crew:
    """Nodes with a job, each with a configuration file and a socket."""

    def __init__(self, lab):
        self.lab, self.record, self.settings = lab, Record(lab.folder), {}
        self.job = beating_job(lab.folder)

    def configure(self, name, /, **changes):
        self.settings[name] = self.settings.get(name, {}) | changes
        settings = dict(self.settings[name])
        settings["neighbours"] = [f"{other}={self.lab.address(other)}" for other in settings["neighbours"]]
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in settings.items()]
        self.lab.elect.write(f"{name}.toml", "".join(lines))

    def start(self, place, neighbours, *options, name=None, popen=None, **settings):
        usual = {"name": name or place, "listen": self.lab.address(place), "key": "key", "socket": f"{place}.sock"}
        self.configure(
            place,
            **usual | {"lease": f"{LEASE}s", "exec": str(self.job), "grace": "2s"} | settings,
            neighbours=neighbours,
        )
        command = [self.lab.elect.path, "node", "--config", f"{place}.toml", *options]
        self.lab.nodes[place] = node = self.lab.spawn(*command, **popen or {})
        return node

    def start_all(self, names, *options, **settings):
        for name in names:
            self.start(name, names, *options, **settings)
        term = self.record.running()
        assert self.lab.agree(names) == term.node
        self.settle(names)
        return term

    def settle(self, names):
        wait_for(lambda: all(self.ask("status", name)["voters_settled"] for name in names))

    def ask(self, command, name):
        wait_for((self.lab.folder / f"{name}.sock").exists)
        return self.lab.elect.json(command, "--socket", f"{name}.sock")

    def reload(self, name, **changes):
        self.configure(name, **changes)
        return self.ask("reload", name)

    def assert_idle(self):
        """For longer than any wait of the lease."""
        size = self.record.size
        time.sleep(2.5 * LEASE)
        assert self.record.size == size


@pytest.fixture
def crew(lab):
    yield (crew := Crew(lab))
    crew.record.assert_exclusive()


def others(names, name):
    return names.replace(name, "")


def test_a_frozen_daemons_job_is_dead_before_the_next_begins(crew, lab):
    crew.job = beating_job(lab.folder, stop=":")
    first = crew.start_all("abc", "--stop-timeout", "1h")
    lab.nodes[first.node].send_signal(signal.SIGSTOP)
    second = crew.record.running(but=first)
    lab.nodes[first.node].send_signal(signal.SIGCONT)
    assert lab.agree("abc") == second.node != first.node
    assert lab.nodes[first.node].latest["token"] == second.token
    for node in lab.nodes.values():
        node.crash()


@pytest.mark.parametrize("blow", [signal.SIGSTOP, signal.SIGKILL], ids=["frozen with its daemon", "killed"])
def test_a_job_outside_its_process_group_ends_whatever_befalls_the_keeper(crew, lab, blow):
    crew.job = lab.script(f"setsid timeout 60 {crew.job} & wait")
    first = crew.start_all("abc")
    daemon = lab.nodes[first.node]
    tasks = Path(f"/proc/{daemon.pid}/task").iterdir()
    (keeper,) = [pid for task in tasks for pid in (task / "children").read_text().split()]
    if blow == signal.SIGSTOP:
        daemon.send_signal(blow)
    os.kill(int(keeper), blow)
    crew.record.running(but=first)
    time.sleep(0.2)
    assert not is_running(keeper)


def test_the_keeper_of_a_killed_daemon_runs_the_loss_hook_and_frees_the_lease(crew, lab):
    hook = lab.script('echo "$ELECT_NODE $ELECT_TOKEN" >> hooks; sleep 0.2; cp beats beats.then')
    first = crew.start_all("abc", "--on-loss", hook, lease="6s")
    lab.nodes[first.node].crash()
    killed = time.monotonic()
    crew.record.running(but=first)
    assert time.monotonic() - killed < 4, "the voters are bound for at least three quarters of the lease"
    assert lab.lines("hooks") == [f"{first.node} {first.token}"]
    assert set(lab.lines("beats.then")) == {f"{first.token} {first.node}"}


def test_a_hand_over_keeps_the_lease_while_the_job_stops(crew, lab):
    crew.job = beating_job(lab.folder, stop=":")
    first = crew.start_all("abc", "--stop-timeout", f"{2 * LEASE}s")
    asked = time.monotonic()
    status = crew.ask("drain", first.node)
    assert time.monotonic() - asked >= 2 * LEASE
    assert (status["drained"], status["working"], status["role"] == "leader") == (True, False, False)
    assert crew.record.running(but=first).node != first.node
    assert "ran out" not in lab.nodes[first.node].log
    for node in lab.nodes.values():
        node.crash()


def test_nothing_runs_until_the_network_is_up_and_nothing_in_a_minority(crew, lab):
    lone = crew.start("a", "abc")
    crew.assert_idle()
    assert "waits for a majority of the voters a,b,c" in lone.latest["reason"]
    crew.start("b", "abc")
    term = crew.record.running()
    lab.nodes[others("ab", term.node)].crash()
    wait_for(lambda: not crew.ask("status", term.node)["working"])
    crew.assert_idle()


@pytest.mark.parametrize("folders", [["same", "same"], ["lost", "new"]], ids=["kept", "lost"])
def test_tokens_increase_through_restarts_of_all_nodes(crew, lab, folders):
    for folder in folders:
        for name in "abc":
            crew.start(name, "abc", state_dir=folder)
        term = crew.record.running()
        for node in lab.nodes.values():
            node.crash()
        time.sleep(0.3)
    assert term.token > crew.record.terms[0].token


def test_restarting_each_follower_does_not_end_the_term(crew, lab):
    term = crew.start_all("abc")
    for name in others("abc", term.node):
        lab.nodes[name].crash()
        crew.start(name, "abc")
        lab.agree("abc")
    time.sleep(LEASE)
    assert crew.record.running() == term


def test_requests_cross_nodes_that_do_not_vote(crew, lab):
    for name, neighbours in zip("abcde", ["b", "ac", "bd", "ce", "d"], strict=True):
        crew.start(name, neighbours, voters=["a", "c", "e"])
    term = crew.record.running()
    assert lab.agree("abcde") == term.node in "ace"
    assert {lab.nodes[name].latest["token"] for name in "abcde"} == {term.token}


def test_nodes_whose_voters_differ_run_nothing_and_say_what_to_set(crew, lab):
    for name, neighbours in zip("abcd", ["b", "ac", "bd", "c"], strict=True):
        crew.start(name, neighbours)
    crew.assert_idle()
    assert any("give every node the same --voters" in node.log for node in lab.nodes.values())


def test_a_group_that_has_met_a_rival_holder_does_not_lead_once_it_is_cut_off(crew, lab):
    term = crew.start_all("a", voters=["a"])
    rival = crew.start("b", "a", voters=["b"])
    rival.logs("a has other voters than this node's b")
    wait_for(lambda: "--reset-voters" in crew.ask("status", "b")["not_voting"])
    rival.crash()
    crew.start("b", "", voters=["b"])
    time.sleep(2 * LEASE)
    assert crew.record.terms == [term]


def test_a_majority_leads_again_once_its_rival_has_its_voters(crew, lab):
    term = crew.start_all("d")
    for name in "abc":
        crew.start(name, "abcd", voters=list("abc")).logs("d has other voters")
    lab.nodes["d"].finish()
    crew.start("d", "abc", "--reset-voters", voters=list("abc"))
    assert crew.record.running(but=term).node in "abc"


def test_a_node_without_voters_is_refused_with_the_way_out(crew, lab):
    crew.start("a", "ab")
    lab.start("b", "ab").logs("it has voters, and this node has none; give every node the same --voters")


def test_voters_come_and_go_one_at_a_time_within_one_term(crew, lab):
    term = crew.start_all("abc")
    crew.start("d", "abcd")
    for name in "abc":
        crew.reload(name, neighbours="abcd")
    crew.settle("abcd")
    gone = others("abc", term.node)[0]
    left = others("abcd", gone)
    lab.nodes[gone].crash()
    for name in left:
        assert crew.reload(name, neighbours=left)["voters"] == list(left)
    crew.settle(left)
    lab.nodes[others(left, term.node)[0]].crash()  # Two of the first four are no majority, but two of these three are.
    time.sleep(LEASE)
    assert crew.record.running() == term and crew.record.terms == [term]


def test_a_change_of_two_voters_is_refused_at_once_and_at_the_next_start(crew, lab):
    crew.start_all("abc")
    crew.configure("a", voters=["a"])
    refused = lab.elect("reload", "--socket", "a.sock")
    assert refused.returncode == 2 and "add or remove one at a time" in refused.stderr
    assert crew.ask("status", "a")["voters"] == list("abc")
    for node in lab.nodes.values():
        node.finish()
    again = crew.start("a", "abc")
    assert again.wait(60) == 2 and "--reset-voters" in again.log
    crew.start("a", "abc", "--reset-voters")
    assert crew.record.running().node == "a"


def test_the_key_is_rolled_by_holding_two(crew, lab):
    term = crew.start_all("abc")
    assert lab.elect("key", "new").returncode == 0
    for keys in (["new", "key"], ["new"]):
        for name in "abc":
            if name == term.node:
                crew.reload(name, key=keys)
            else:
                lab.nodes[name].finish()
                crew.start(name, "abc", key=keys)
            lab.agree("abc")
    assert crew.record.running() == term


def test_the_later_of_two_distant_nodes_with_one_name_neither_votes_nor_leads(crew, lab):
    for name, neighbours in zip("abc", ["b", "ac", "b"], strict=True):
        crew.start(name, neighbours, voters=list("abc"))
    term = crew.record.running()
    twin = crew.start("twin", "c", name="a", voters=list("abc"))
    twin.logs("another running node has this node's name")
    lab.nodes[term.node].logs("two running nodes are named a")
    status = crew.ask("status", "twin")
    assert status["not_voting"] and status["not_standing"] and crew.ask("status", "a")["not_voting"] is None
    lab.nodes["b"].crash()  # The twin and c would be a majority.
    time.sleep(LEASE)
    crew.assert_idle()


def test_a_stored_version_1_state_is_read(crew, lab):
    (lab.folder / "state").mkdir()
    shutil.copy(DATA / "a-v1.state", lab.folder / "state/a.state")
    crew.start("a", "a", state_dir="state", voters=["a"])
    assert crew.record.running().token == json.loads((DATA / "a-v1.state").read_text())["highest_token"] + 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:50], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: text.replace('"highest_token":41', '"highest_token":4'), "is damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "a newer elect"),
    ],
    ids=["cut short", "empty", "a lower token", "newer"],
)
def test_a_damaged_state_stops_the_node_voting_and_is_kept(crew, lab, damage, cause):
    (lab.folder / "state").mkdir()
    text = damage((DATA / "a-v1.state").read_text())
    lab.elect.write("state/a.state", text)
    node = crew.start("a", "a", state_dir="state", lease="200ms")
    node.logs(cause)
    time.sleep(0.6)
    assert cause in crew.ask("status", "a")["not_voting"]
    assert (crew.record.size, (lab.folder / "state/a.state").read_text()) == (0, text)


def test_a_node_that_cannot_write_does_not_vote_until_it_can(crew, lab):
    unlimited = (resource.RLIM_INFINITY,) * 2
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))}
    node = crew.start("a", "a", lease="500ms", popen=limit)
    time.sleep(1.5)
    assert "File too large" in crew.ask("status", "a")["not_voting"] and crew.record.size == 0
    resource.prlimit(node.pid, resource.RLIMIT_FSIZE, unlimited)
    crew.record.running()


def test_a_node_of_higher_priority_takes_over_and_gives_way_while_drained(crew, lab):
    for name in "ab":
        crew.start(name, "abc")
    first = crew.record.running()
    crew.start("c", "abc", priority=1, weight=0.1)
    preferred = crew.record.running(but=first)
    assert preferred.node == "c"
    crew.ask("drain", "c")
    stand_in = crew.record.running(but=preferred)
    crew.ask("resume", "c")
    assert stand_in.node != "c" == crew.record.running(but=stand_in).node


def test_only_a_node_that_passes_its_check_stands(crew, lab):
    (lab.folder / "well.b").touch()
    first = crew.start_all("abc", "--check", lab.script('test -e "well.$ELECT_NODE"'), "--check-interval", "500ms")
    assert first.node == "b"
    (lab.folder / "well.b").rename(lab.folder / "well.c")
    assert crew.record.running(but=first).node == "c"
    assert "exited with status 1" in crew.ask("status", "b")["not_standing"]


def test_rotate_begins_a_new_term_and_names_the_leader_to_those_who_ask_a_follower(crew, lab):
    first = crew.start_all("abc")
    refused = lab.elect("rotate", "--socket", f"{others('abc', first.node)[0]}.sock")
    assert refused.returncode == 2 and f"ask {first.node}" in refused.stderr
    crew.ask("rotate", first.node)
    assert crew.record.running(but=first).token > first.token
