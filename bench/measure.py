"""Times whole processes."""

import json
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build"
ELECT = str(BUILD / "elect")


@dataclass
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: object) -> Measurement:
    """Wall-clock time from start to exit, with start-up, set-up and output."""
    # GNU time reports the peak: a child of this process would inherit this one's.
    arguments = ["time", "-f", "%M", *map(str, command)]
    started, used = time.perf_counter(), children_cpu_seconds()
    process = subprocess.run(arguments, capture_output=True, check=True)
    seconds = time.perf_counter() - started
    return Measurement(seconds, children_cpu_seconds() - used, int(process.stderr.split()[-1]) / 1024, process.stdout)


def fastest_of_each(*commands: list[object], rounds: int = 3) -> list[Measurement]:
    """Takes turns, so that a busy spell on the machine hits all commands alike."""
    runs = [[measure(*command) for command in commands] for _ in range(rounds)]
    return [min(column, key=lambda run: run.seconds) for column in zip(*runs, strict=True)]
