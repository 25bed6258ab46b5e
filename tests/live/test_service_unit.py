"""examples/elect.service, as systemd reads it and as it would run it."""

import configparser
import os
import shlex
import signal
import socket
import subprocess
from pathlib import Path

from live_nodes import wait_for

UNIT = (Path(__file__).resolve().parents[2] / "examples/elect.service").read_text()


def test_systemd_finds_no_fault(elect):
    unit = elect.folder / elect.write(
        "elect.service",
        UNIT.replace("=elect node", f"={elect.path} node").replace("=elect reload", f"={elect.path} reload"),
    )
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "elect.service" not in done.stdout + done.stderr, done.stderr


def test_its_commands_start_reload_and_stop_a_node(lab):
    text = UNIT.replace("\\\n", "")
    here = {"/etc/elect": ".", "%l": "a", "%d": ".", "%t/elect": ".", "0.0.0.0:7400": lab.address("a")}
    for theirs, ours in here.items():
        text = text.replace(theirs, ours)
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(text)
    service = unit["Service"]
    lab.elect.write("node.toml", f'exec = "{lab.script("echo began > job; exec sleep 600")}"\nlease = "1s"\n')

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(lab.folder / "notify"))
        manager.settimeout(60)
        environment = os.environ | {"NOTIFY_SOCKET": manager.getsockname(), "STATE_DIRECTORY": str(lab.folder)}
        node = lab.spawn(lab.elect.path, *shlex.split(service["ExecStart"])[1:], env=environment)
        assert manager.recv(100) == b"READY=1"
    wait_for(lambda: lab.lines("job"))
    assert (lab.folder / "a.state").exists()
    assert lab.elect(*shlex.split(service["ExecReload"])[1:]).returncode == 0

    subprocess.run(shlex.split(service["ExecStop"].removeprefix("-")), env={"MAINPID": str(node.pid)}, check=True)
    node.send_signal(signal.Signals[service["KillSignal"]])
    assert node.wait(60) == 0
