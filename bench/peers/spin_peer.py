"""Spin baseline: generates, compiles and runs the verifier for one model and size."""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from instances import InstanceRandom

CPU_LIMIT_SECONDS = 60
MEMORY_LIMIT_MIB = 8192

# workload: (model, largest size); Spin allows 255 processes and 255 channels
WORKLOADS = {
    "kkm-ring": ("kkm_ring.pml", 254),
    "kkm-ring-plain": ("kkm_ring.pml", 254),
    "kkm-clique": ("kkm_clique.pml", 16),
}


def promela(args: argparse.Namespace) -> str:
    n = args.size
    ids = InstanceRandom(args.seed).identities(n) if args.seed else range(n)
    # A channel carries at most two tokens per level; with sorted identities two places suffice.
    capacity = args.capacity or (2 * n.bit_length() if args.seed else 2)
    defines = {"N": n, "IDS": ", ".join(map(str, ids)), "CAPACITY": capacity}
    if args.workload == "kkm-ring-plain":
        defines["PLAIN"] = 1
    if args.workload == "kkm-clique":
        defines["RECEIVE_ANY"] = " ".join(f"RECEIVE({k})" for k in range(1, n))
    model = Path(__file__).with_name(WORKLOADS[args.workload][0])
    return "".join(f"#define {name} {value}\n" for name, value in defines.items()) + model.read_text()


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def verify(folder: str, flags: list[str]) -> tuple[str, resource.struct_rusage]:
    """Runs the verifier. Returns its output and its resource usage."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))

    with subprocess.Popen(["./pan", *flags], cwd=folder, stdout=subprocess.PIPE, text=True, preexec_fn=limit) as pan:
        assert pan.stdout is not None
        return pan.stdout.read(), os.wait4(pan.pid, 0)[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("size", type=int)
    parser.add_argument("trials", type=int, nargs="?", default=1, help="runs of the verifier; the fastest is reported")
    parser.add_argument("seed", type=int, nargs="?", default=0, help="shuffles identities; 0 puts i at position i")
    parser.add_argument("--capacity", type=int, help="messages per channel; overflow is an error")
    parser.add_argument("--collapse", action="store_true", help="lossless state compression: smaller, slower")
    args = parser.parse_args()
    largest = WORKLOADS[args.workload][1]
    if not 2 <= args.size <= largest or args.trials < 1:
        parser.error(f"size must be from 2 to {largest} and trials at least 1")

    build = ["gcc", "-O2", "-march=native", "-w", "-DSAFETY", f"-DMEMLIM={MEMORY_LIMIT_MIB}"]
    build += ["-DVECTORSZ=32768"] + ["-DCOLLAPSE"] * args.collapse
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.pml").write_text(promela(args))
        subprocess.run(["spin", "-a", "model.pml"], cwd=folder, check=True)
        subprocess.run([*build, "pan.c", "-o", "pan"], cwd=folder, check=True)
        build_seconds = children_seconds()
        runs = [verify(folder, ["-n", "-m100000"]) for _ in range(args.trials)]
    output, usage = min(runs, key=lambda run: run[1].ru_utime + run[1].ru_stime)

    def figure(pattern: str) -> int | None:
        match = re.search(pattern, output)
        return int(float(match[1])) if match else None

    errors = figure(r"errors: (\d+)")
    complete = errors is not None and not re.search("Search not completed|depth too small", output)
    result = {
        "peer": "spin",
        "workload": args.workload,
        "size": args.size,
        "seed": args.seed,
        "states": figure(r"(\S+) states, stored"),
        "transitions": figure(r"(\S+) transitions \("),
        "state_bytes": figure(r"State-vector (\d+)"),
        "seconds": round(usage.ru_utime + usage.ru_stime, 3),
        "build_seconds": round(build_seconds, 3),
        "peak_mib": usage.ru_maxrss // 1024,
        "complete": complete,
        "one_leader": complete and errors == 0,
    }
    print(json.dumps(result))
    if not result["one_leader"]:
        sys.stderr.write(output or "the verifier was stopped at its time limit\n")
    return 0 if result["one_leader"] else 1


if __name__ == "__main__":
    sys.exit(main())
