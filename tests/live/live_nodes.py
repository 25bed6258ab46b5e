"""Real node processes on loopback."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

VERIFY = os.environ.get("ELECT_VERIFY") == "1"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def whole_lines(path):
    return path.read_text().split("\n")[:-1] if path.exists() else []


class Process(subprocess.Popen):
    """Its output goes to files, so that it never waits for the test."""

    def __init__(self, command, stem, **options):
        self.output, self.log_file = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self.output.open("w") as output, self.log_file.open("w") as errors:
            options = {"stdout": output, "stderr": errors, "stdin": subprocess.PIPE, **options}
            super().__init__(list(map(str, command)), cwd=stem.parent, **options)

    @property
    def events(self):
        return [json.loads(line) for line in whole_lines(self.output)]

    @property
    def latest(self):
        return json.loads((whole_lines(self.output) or ["{}"])[-1])

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def logs(self, text):
        wait_for(lambda: text in self.log)

    def crash(self):
        self.kill()
        self.wait()

    def finish(self):
        self.terminate()
        return self.wait(60)


def agreed_leader(events):
    """The leader, if these latest events are those of one whole part."""
    views = {(event.get("epoch"), event.get("leader"), event.get("members")) for event in events}
    leaders = [event["node"] for event in events if event.get("event") == "leader"]
    _, leader, members = next(iter(views), (None,) * 3)
    return leader if len(views) == 1 and members == len(events) and leaders == [leader] else None


class Lab:
    def __init__(self, elect):
        self.elect, self.folder = elect, elect.folder
        self.holders, self.nodes, self.processes = {}, {}, []
        assert elect("key", "key").returncode == 0

    def port(self, name):
        """Bound but not listening, so that only the node of this name can get it."""
        if name not in self.holders:
            self.holders[name] = holder = socket.socket()
            holder.bind(("127.0.0.1", 0))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return self.holders[name].getsockname()[1]

    def address(self, name):
        return f"127.0.0.1:{self.port(name)}"

    def spawn(self, *command, **options):
        self.processes.append(Process(command, self.folder / f"process{len(self.processes)}", **options))
        return self.processes[-1]

    def start(self, name, neighbours, *options, key="key", place=None, grace="1m", timeout="30s", **popen):
        """The long default times keep a loaded machine from changing a test's story."""
        links = [f"--neighbour={other}={self.address(other)}" for other in neighbours]
        own = ["--name", name, "--listen", self.address(place or name), "--key", key]
        times = ["--grace", grace, "--timeout", timeout]
        self.nodes[place or name] = node = self.spawn(self.elect.path, "node", *own, *links, *times, *options, **popen)
        return node

    def clique(self, names, *options, **settings):
        for name in names:
            self.start(name, names, *options, **settings)
        # A later link would begin another epoch.
        wait_for(lambda: all(self.nodes[name].log.count("linked to") >= len(names) - 1 for name in names))
        return self.agree(names)

    def agree(self, names):
        return wait_for(lambda: agreed_leader([self.nodes[name].latest for name in names]))

    def script(self, body):
        path = self.folder / "job.sh"
        path.write_text("#!/bin/sh\n" + body + "\n")
        path.chmod(0o755)
        return path

    def lines(self, name):
        return whole_lines(self.folder / name)

    def close(self):
        for process in self.processes:
            process.terminate()
            process.send_signal(signal.SIGCONT)
        for process in self.processes:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.crash()
            process.stdin.close()
        for holder in self.holders.values():
            holder.close()
        for process in self.processes:
            print(process.args, process.returncode, *whole_lines(process.output)[-5:], process.log[-2000:], sep="\n")
        assert not [p.log for p in self.processes if "Sanitizer" in p.log or "runtime error" in p.log]
