import json
import re
import shlex
import signal
import subprocess
import time

import pytest

FILES = {"empty.txt": "", "parts.txt": "a b\nb c\nx y\n", "frame.grid": "###\n#.#\n###\n"}


@pytest.mark.parametrize(
    "command, hints",
    [
        ("run empty.txt", ["empty.txt"]),
        ("run parts.txt", ["nodes x, y", "--largest-component"]),
        ("trials parts.txt", ["nodes x, y", "--largest-component"]),
        ("run frame.grid -a fair-timed", ["a hole: ", "-a fair"]),
        ("run ring:5 -a fair-timed", ["a cycle", "-a fair"]),
        ("run missing.txt", ["missing.txt", "ring:N"]),
        ("run clique:1e6", ["clique:1e6", "100,000,000"]),
        ("run path:3 --initiators 0", ["every node", "kkm"]),
        ("run ring:5 -a paxos", ["paxos", "fair, fair-timed, kkm"]),
        ("run ring:5 --traversal spiral", ["spiral", "tarry"]),
        ("run path:5 -a kkm --traversal ring", ["needs a ring", "auto"]),
        ("run ring:5 --delay normal:1", ["normal:1", "exp:MEAN"]),
        ("run ring:5 --delay const:-1", ["const:-1", "must be 0"]),
        ("run ring:5 --delay uniform:2,1", ["shorter time first"]),
        ("run ring:5 --rate fast", ["fast", "power:A"]),
        ("run ring:5 -a kkm --rate constant", ["--rate", "use fair"]),
        ("run ring:3 --ids sorted", ["sorted", "ascending"]),
        ("run ring:3 --ids 1,2", ["2 numbers", "3 nodes"]),
        ("run ring:3 --ids 1,2,1", ["1 twice"]),
        ("run ring:3 --initiators 9", ["'9'", "random:K"]),
        ("run ring:3 --initiators random:4", ["from 1 to"]),
        ("run ring:3 --seed 1.5", ["--seed", "whole number"]),
        ("run parts.txt --format pdf", ["pdf", "graphml"]),
        ("run ring:3 --colour", ["--colour", "--help"]),
        ("trials ring:3 -n 0", ["at least 1"]),
        ("trials ring:3 --threads 0", ["at least 1"]),
        ("trials ring:3 --engine gpu", ["gpu", "events"]),
        ("trials ring:3 --engine kernel", ["tree or polyominoid", "leave out --engine"]),
        ("vote ring:3", ["vote", "--help"]),
    ],
)
def test_bad_input_gets_one_message_with_the_cause_and_the_way_out(elect, command, hints):
    for name, text in FILES.items():
        elect.write(name, text)
    done = elect(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    [message] = done.stderr.splitlines()
    assert message.startswith("error: ")
    assert [hint for hint in hints if hint not in message] == []


def test_largest_component_notes_what_it_dropped_on_standard_error(elect):
    done = elect("run", elect.write("parts.txt", FILES["parts.txt"]), "--largest-component", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["nodes"] == 3
    assert "dropped 2 nodes" in done.stderr


def expect_the_printed_command_to_repeat_the_failure(elect, *arguments):
    batch = elect("trials", "--as-printed", "--seed", 3, "--json", *arguments)
    assert batch.returncode == 1
    *_, reason, advice = batch.stderr.splitlines()
    assert advice.startswith("repeat it with: ")
    command = advice.removeprefix("repeat it with: ")
    assert f"--trial {json.loads(batch.stdout)['first_failed_trial']} " in command

    again = subprocess.run(command + " --json", shell=True, cwd=elect.folder, capture_output=True, text=True)
    assert (again.returncode, again.stderr.splitlines()[-2:]) == (1, [reason, advice])
    assert json.loads(again.stdout)["leader"] is None
    return shlex.split(command)


@pytest.mark.parametrize("name", ["plain", """Bob's "big" net $HOME; (*)""", "réseau", "-dashed"])
def test_the_repeat_command_survives_any_file_name(elect, name):
    elect.write(name, "a b\nx y\n")
    options = ["-a", "kkm", "--reorder", "--format", "edges", "--largest-component"]
    expect_the_printed_command_to_repeat_the_failure(elect, *options, "--", name)


@pytest.mark.parametrize(
    "arguments",
    [
        "tree:9 -a fair-timed --network-seed 4 --delay const:0.001 --rate power:2",
        "ring:6 -a kkm --reorder --traversal tarry --ids descending --initiators 1,4 --delay uniform:0,2",
    ],
)
def test_the_repeat_command_keeps_every_option(elect, arguments):
    words = expect_the_printed_command_to_repeat_the_failure(elect, *arguments.split())
    assert set(arguments.split()) <= set(words)


@pytest.mark.parametrize("algorithm", ["fair", "kkm"])
def test_ctrl_c_prints_the_trials_so_far(elect, algorithm):
    progress, batch = elect.interrupt("trials", "tree:10", "-a", algorithm, "-n", "1e15")
    assert "trials" in progress
    assert not batch["complete"]
    assert 0 < batch["trials"] == sum(batch["wins"].values())


def test_ctrl_c_abandons_a_long_trial(elect):
    # 2e10 messages.
    _, batch = elect.interrupt("trials", "ring:2e5", "-a", "chang-roberts", "--ids", "descending", "-n", 1)
    assert (batch["trials"], batch["failures"]) == (0, 0)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 3), (signal.SIGTERM, -signal.SIGTERM)])
def test_a_signal_leaves_no_half_written_file(elect, sent, status):
    elect.write("t.jsonl", "precious")
    command = [elect.path, "run", "ring:2e4", "-a", "chang-roberts", "--ids", "descending", "--trace", "t.jsonl"]
    with subprocess.Popen(command, cwd=elect.folder) as child:
        try:
            while child.poll() is None and not any(draft.stat().st_size for draft in elect.folder.glob("*.draft")):
                time.sleep(0.01)
            child.send_signal(sent)
            assert child.wait(timeout=60) == status
        finally:
            child.kill()
    assert {file.name: file.read_text() for file in elect.folder.iterdir()} == {"t.jsonl": "precious"}


def test_the_histogram_accounts_for_what_the_law_expects_below_it(elect):
    text = elect("trials", "path:16", "-a", "fair-timed", "--delay", 0.1, "-n", 100000, "--seed", 1).stdout
    # Theorem 8 at t = 1.5: p^16 + 16(1 - p)p^15.
    assert re.search(r"below 1.5 +0.0\d% +9.85%", text)
