"""Times whole processes."""

import json
import os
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
    peak_mib: float
    output: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def measure(*command: object) -> Measurement:
    """Wall-clock time from start to exit, with start-up, set-up and output."""
    arguments = [str(word) for word in command]
    started = time.perf_counter()
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status != 0:
        raise SystemExit(f"failed: {' '.join(arguments)}")
    return Measurement(seconds, usage.ru_maxrss / 1024, output)


def fastest_of_each(*commands: list[object], rounds: int = 3) -> list[Measurement]:
    """Takes turns, so that a busy spell on the machine hits all commands alike."""
    runs = [[measure(*command) for command in commands] for _ in range(rounds)]
    return [min(column, key=lambda run: run.seconds) for column in zip(*runs, strict=True)]
