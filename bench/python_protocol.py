"""Times Chang-Roberts written in Python beside SimPy, in processor time within each process."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from measure import BUILD, measure

SIMPY_PEER = Path(__file__).parent / "peers" / "simpy_peer.py"
CASES: dict[str, list[object]] = {
    "the example": [sys.executable, __file__, "example"],
    "with mutable messages": [sys.executable, __file__, "mutable"],
    "SimPy, Chang-Roberts": [sys.executable, SIMPY_PEER, "chang-roberts"],
    "SimPy, kkm": [sys.executable, SIMPY_PEER, "kkm"],
}


def python_protocol() -> None:
    for nodes, trials in [(10**3, 50), (10**5, 1)]:
        rounds = [{name: measure(*command, nodes, trials).json for name, command in CASES.items()} for _ in range(3)]
        best = {name: min(1e9 * runs[name]["seconds"] / runs[name]["messages"] for runs in rounds) for name in CASES}
        peer = min(nanoseconds for name, nanoseconds in best.items() if name.startswith("SimPy"))
        for name, nanoseconds in best.items():
            print(f"{f'ring:{nodes} {name}':34} {nanoseconds:8.0f} ns per message {peer / nanoseconds:6.1f}x")


@dataclass
class MutableCandidate:
    identity: int


def time_ours(messages: str, nodes: str, trials: str) -> None:
    sys.path[:0] = [str(BUILD / "python"), str(BUILD.parent / "examples")]
    import chang_roberts

    import elect

    if messages == "mutable":
        vars(chang_roberts)["Candidate"] = MutableCandidate
    started = time.process_time()
    result = elect.trials(f"ring:{nodes}", algorithm=chang_roberts.ChangRoberts, trials=trials, seed=1)
    seconds = time.process_time() - started
    if result.failures or result.messages is None:
        raise SystemExit("an election failed")
    print(json.dumps({"messages": result.messages["total"], "seconds": seconds}))


if __name__ == "__main__":
    time_ours(*sys.argv[1:])
