"""Times how long one job is out after a fault, under elect, etcd and keepalived, on five simulated machines."""

import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from live import report
from measure import ELECT

MACHINES = range(1, 6)
RUNS = 9
IDLE_SECONDS = 10
JOB = '#!/bin/sh\necho "$1 $(date +%s.%N)" >> {starts}\nexec sleep infinity\n'
KEEPALIVED = """global_defs {{
  vrrp_version 3
  notify_fifo {stem}.fifo
}}
vrrp_instance job {{
  interface eth0
  virtual_router_id 1
  priority {priority}
  advert_int 0.25
  nopreempt
  virtual_ipaddress {{
    192.0.2.100/24
  }}
}}
"""
# In a user namespace keepalived cannot run a script, so a shell reads its notices instead.
ON_MASTER = 'while read -r _ _ state _; do [ "$state" != MASTER ] || exec "$0" "$1"; done <> "$1.fifo"'


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("nothing happened for a minute")
        time.sleep(0.05)


def address(machine: int) -> str:
    return f"192.0.2.{machine}"


def build_network() -> None:
    """Each machine is a network namespace with a cable to one switch."""
    output("mount", "-t", "tmpfs", "none", "/run")
    steps = ["link add switch type bridge", "address add 192.0.2.254/24 dev switch", "link set switch up"]
    for machine in MACHINES:
        steps += [
            f"netns add m{machine}",
            f"link add cable{machine} type veth peer name eth0 netns m{machine}",
            f"link set cable{machine} master switch up",
            f"-n m{machine} address add {address(machine)}/24 dev eth0",
            f"-n m{machine} link set eth0 up",
            f"-n m{machine} link set lo up",
        ]
    for step in steps:
        output("ip", *step.split())


def processes_on(machine: int) -> list[Path]:
    return [Path("/proc", pid) for pid in output("ip", "netns", "pids", f"m{machine}").split()]


def kill_all_on(machine: int) -> None:
    while processes := processes_on(machine):
        for process in processes:
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(process.name), signal.SIGKILL)


class Service:
    """One job on five machines. The last of a machine's commands is the daemon that holds the job."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.job, self.starts = (self.folder / "job").resolve(), (self.folder / "starts").resolve()
        self.job.write_text(JOB.format(starts=self.starts))
        self.job.chmod(0o755)
        self.starts.touch()
        self.doubled = 0
        self.daemons: dict[int, subprocess.Popen[bytes]] = {}

    def spawn(self, machine: int, *command: object) -> subprocess.Popen[bytes]:
        words = ["ip", "netns", "exec", f"m{machine}", *map(str, command)]
        nowhere = subprocess.DEVNULL
        return subprocess.Popen(words, cwd=self.folder, stdout=nowhere, stderr=nowhere, start_new_session=True)

    def boot(self, machines: Iterable[int]) -> None:
        raise NotImplementedError

    def jobs(self) -> list[tuple[int, float]]:
        """Where and when each began."""
        lines = map(str.split, self.starts.read_text().splitlines())
        return [(int(machine), float(began)) for machine, began in lines]

    def outage_ms(self, whole_machine: bool, pause: float, prepare: Callable[[int], None] | None = None) -> float:
        time.sleep(pause)
        if prepare:
            prepare(self.jobs()[-1][0])
        before = self.jobs()
        holder = before[-1][0]
        failed = time.time()
        if whole_machine:
            # Off the switch first, so that no closed connection or last word gets out.
            output("ip", "link", "set", f"cable{holder}", "nomaster")
            kill_all_on(holder)
        else:
            self.daemons[holder].kill()
        wait_for(lambda: len(self.jobs()) > len(before))
        time.sleep(0.3)
        self.doubled += len(self.jobs()) > len(before) + 1
        successor, began = min(self.jobs()[len(before) :], key=lambda job: job[1])
        if successor == holder or began < failed:
            raise SystemExit("the job moved before the fault; is the machine busy?")
        kill_all_on(holder)
        output("ip", "-n", f"m{holder}", "address", "flush", "dev", "eth0", "secondary")
        output("ip", "link", "set", f"cable{holder}", "master", "switch")
        self.boot([holder])
        return 1000 * (began - failed)

    def median_ms(self, story: str, whole_machine: bool, prepare: Callable[[int], None] | None = None) -> float:
        self.doubled = 0
        # The pauses let the last victim rejoin, and spread the faults over the time between two renewals.
        times = [self.outage_ms(whole_machine, 2.5 + run / RUNS, prepare) for run in range(RUNS)]
        report(f"{type(self).__name__.lower()}, {story}", times)
        if self.doubled:
            print(f"  in {self.doubled} of them, the job started on several machines at once")
        return statistics.median(times)

    def __enter__(self) -> Self:
        self.boot(MACHINES)
        wait_for(self.jobs)
        time.sleep(3)
        everything = [process for machine in MACHINES for process in processes_on(machine)]
        own = [process for process in everything if (process / "comm").read_text() not in {"sleep\n", "sh\n"}]
        used = cpu_seconds(own)
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(own) - used) / IDLE_SECONDS / len(MACHINES)
        pages = sum(int((process / "statm").read_text().split()[1]) for process in own) / len(MACHINES)
        name, mebibytes = type(self).__name__.lower(), pages * os.sysconf("SC_PAGESIZE") / 2**20
        print(f"{name + ', idle, for each machine':46} {share:.3%} of a core, {mebibytes:.1f} MiB resident")
        return self

    def __exit__(self, *_: object) -> None:
        for machine in MACHINES:
            kill_all_on(machine)


def cpu_seconds(processes: list[Path]) -> float:
    threads = [thread for process in processes for thread in process.glob("task/*/schedstat")]
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


class Elect(Service):
    def boot(self, machines: Iterable[int]) -> None:
        if not (self.folder / "key").exists():
            output(ELECT, "key", self.folder / "key")
        shared = ["--key=key", "--lease=1s", "--state-dir=.", *(f"--neighbour={m}={address(m)}:7400" for m in MACHINES)]
        for machine in machines:
            own = ["--name", machine, "--listen", f"{address(machine)}:7400", "--exec", self.job, "--", machine]
            self.daemons[machine] = self.spawn(machine, ELECT, "node", *shared, *own)


class Etcd(Service):
    def boot(self, machines: Iterable[int]) -> None:
        cluster = ",".join(f"{machine}=http://{address(machine)}:2380" for machine in MACHINES)
        for machine in machines:
            peers, clients = (f"http://{address(machine)}:{port}" for port in (2380, 2379))
            urls = [f"--listen-peer-urls={peers}", f"--initial-advertise-peer-urls={peers}"]
            urls += [f"--listen-client-urls={clients}", f"--advertise-client-urls={clients}"]
            self.spawn(machine, "etcd", "--name", machine, "--initial-cluster", cluster, *urls)
        # All lock anew, since a waiter whose own lease has run out no longer waits its turn.
        for daemon in self.daemons.values():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(daemon.pid, signal.SIGKILL)
        health = [*self.etcdctl(*MACHINES), "endpoint", "health"]
        wait_for(lambda: subprocess.run(health, capture_output=True).returncode == 0)
        output(*self.etcdctl(*MACHINES), "del", "--prefix", "job")
        for machine in MACHINES:
            lock = ["lock", "--ttl", 2, "job", self.job, machine]
            self.daemons[machine] = self.spawn(machine, *self.etcdctl(machine), *lock)

    @staticmethod
    def etcdctl(*machines: int) -> list[str]:
        return ["etcdctl", "--endpoints", ",".join(f"http://{address(machine)}:2379" for machine in machines)]

    def move_leader(self, machine: int) -> None:
        (answer,) = json.loads(output(*self.etcdctl(machine), "endpoint", "status", "--write-out=json"))
        member = answer["Status"]["header"]["member_id"]
        if answer["Status"]["leader"] != member:
            output(*self.etcdctl(*MACHINES), "move-leader", f"{member:x}")
        time.sleep(2)  # A new leader prolongs every lease, until its next renewal.

    def move_leader_away(self, holder: int) -> None:
        self.move_leader(holder % len(MACHINES) + 1)


class Keepalived(Service):
    def boot(self, machines: Iterable[int]) -> None:
        for machine in machines:
            stem = self.job.with_name(str(machine))
            for left_over in self.folder.glob(f"{machine}.*"):
                left_over.unlink()
            stem.with_suffix(".conf").write_text(KEEPALIVED.format(priority=250 - 10 * machine, stem=stem))
            os.mkfifo(f"{stem}.fifo")
            self.spawn(machine, "sh", "-c", ON_MASTER, self.job, machine)
            files = [f"--use-file={stem}.conf", f"--pid={stem}.pid", f"--vrrp_pid={stem}.vrrp-pid"]
            self.daemons[machine] = self.spawn(machine, "keepalived", "--dont-fork", "--vrrp", "--no-syslog", *files)


def compare() -> None:
    build_network()
    with Elect() as elect:
        killed, dead = elect.median_ms("daemon killed", False), elect.median_ms("machine dies", True)
    with Keepalived() as keepalived:
        keepalived.median_ms("daemon killed", False)
        keepalived.median_ms("machine dies", True)
    with Etcd() as etcd:
        ratios = [
            etcd.median_ms("daemon killed", False) / killed,
            etcd.median_ms("machine dies", True, etcd.move_leader_away) / dead,
            etcd.median_ms("machine dies with etcd's leader", True, etcd.move_leader) / dead,
        ]
    print("etcd takes {:.1f}x, {:.1f}x and {:.1f}x as long as elect".format(*ratios))
    print(f"load average {os.getloadavg()[1]:.1f}")


def exclusive() -> None:
    """In namespaces of its own, so that no packet leaves and no process outlives it."""
    apart = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
    # Nothing else is passed on: etcd would obey a proxy or an ETCD_ variable.
    environment = {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin", "PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*apart, sys.executable, "-u", __file__], cwd=folder, env=environment, check=True)


if __name__ == "__main__":
    compare()
