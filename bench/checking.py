"""Times `elect check` beside Spin."""

import sys
from pathlib import Path

from measure import ELECT, Measurement, fastest_of_each, measure

SPIN_PEER = Path(__file__).parent / "peers" / "spin_peer.py"

# The orders that the peer draws from this seed.
SEED = 1
IDS_OF_12 = "4,6,7,9,11,3,10,1,2,0,8,5"
IDS_OF_14 = "2,4,11,13,10,0,3,8,5,1,7,12,6,9"


def report(name: str, states: int, seconds: float, peak_mib: float) -> None:
    print(f"{name:34} {seconds:8.3f} s {peak_mib:8.0f} MiB {states:12,} states")


def check_kkm(network: str, ids: str) -> Measurement:
    options = ["-a", "kkm", "--initiators", "all", "--ids", ids, "--seed", SEED, "--json"]
    (run,) = fastest_of_each([ELECT, "check", network, *options])
    report(f"check {network}", run.json["states"], run.seconds, run.peak_mib)
    return run


def check() -> None:
    ours = check_kkm("clique:12", IDS_OF_12)
    # Spin's figures are its verifier's alone, without generating and compiling it.
    spin = measure(sys.executable, SPIN_PEER, "kkm-clique", 12, 1, SEED, "--capacity", 3).json
    report("Spin on the same", spin["states"], spin["seconds"], spin["peak_mib"])
    print(f"{'Spin / elect':34} {spin['seconds'] / ours.seconds:8.1f} x {spin['peak_mib'] / ours.peak_mib:8.1f} x")
    check_kkm("clique:14", IDS_OF_14)
    check_kkm("ring:254", "random")
