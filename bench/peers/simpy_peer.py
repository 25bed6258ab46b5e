"""Elections on a directed ring in SimPy. Uses timeouts with callbacks, which are lighter than processes and stores."""

import argparse
import gc
import json
import random
import time
from collections.abc import Callable
from typing import Any

import simpy
from instances import InstanceRandom

TICKS_PER_UNIT = 1e9  # Whole ticks make equal arrival times exact, and SimPy keeps ties in order.


class Ring:
    """FIFO links with exponential delays."""

    def __init__(self, size: int, receive: Callable[[Any], None]) -> None:
        self.env = env = simpy.Environment()
        timeout, exponential, last_arrival = env.timeout, random.expovariate, [0.0] * size
        messages = 0

        def send(p: int, message: object) -> None:
            nonlocal messages
            messages += 1
            now = env.now
            arrival = now + int(exponential(1 / TICKS_PER_UNIT))
            if arrival < last_arrival[p]:
                arrival = last_arrival[p]
            last_arrival[p] = arrival
            timeout(arrival - now, ((p + 1) % size, message)).callbacks.append(receive)

        self.send = send
        self.messages: Callable[[], int] = lambda: messages


def kkm(ids: list[int]) -> tuple[Ring, list[int]]:
    """Korach, Kutten and Moran, started at every node. Returns the ring, and a list that will hold the leaders."""
    n = len(ids)
    level, cat, waiting, has_last = [0] * n, list(ids), [False] * n, [True] * n
    leaders: list[int] = []

    def receive(event: Any) -> None:
        p, (initiator, token_level, chasing) = event.value
        if token_level < level[p]:
            return
        if token_level > level[p]:  # Case I
            level[p], cat[p], waiting[p], has_last[p] = token_level, initiator, False, True
            send(p, (initiator, token_level, False))
        elif waiting[p]:  # Case II
            level[p], cat[p], waiting[p], has_last[p] = token_level + 1, ids[p], False, True
            send(p, (ids[p], token_level + 1, False))
        elif not has_last[p]:  # Case III
            waiting[p] = True
        elif not chasing and initiator == cat[p]:  # Case IV: the token is back at its initiator
            has_last[p] = False
            leaders.append(p)
        elif chasing or initiator > cat[p]:  # Case V
            has_last[p] = False
            send(p, (initiator, token_level, True))
        else:  # Case VI
            waiting[p] = True

    ring = Ring(n, receive)
    send = ring.send
    for p in range(n):
        send(p, (ids[p], 0, False))
    return ring, leaders


def chang_roberts(ids: list[int]) -> tuple[Ring, list[int]]:
    leaders: list[int] = []

    def receive(event: Any) -> None:
        p, identity = event.value
        if identity > ids[p]:
            send(p, identity)
        elif identity == ids[p]:
            leaders.append(p)

    ring = Ring(len(ids), receive)
    send = ring.send
    for p, identity in enumerate(ids):
        send(p, identity)
    return ring, leaders


def main() -> None:
    algorithms: dict[str, Callable[[list[int]], tuple[Ring, list[int]]]] = {"kkm": kkm, "chang-roberts": chang_roberts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithm", choices=algorithms)
    parser.add_argument("size", type=int)
    parser.add_argument("trials", type=int)
    arguments = parser.parse_args()
    random.seed(1)
    instances = InstanceRandom(1)
    gc.disable()  # The collector would keep rescanning the pending events.
    messages, seconds = 0, 0.0
    for _ in range(arguments.trials):
        ids = instances.identities(arguments.size)
        started = time.process_time()
        ring, leaders = algorithms[arguments.algorithm](ids)
        ring.env.run()
        seconds += time.process_time() - started
        messages += ring.messages()
        if len(leaders) != 1:
            raise SystemExit(f"{len(leaders)} nodes lead")
        gc.collect()
    print(json.dumps({"messages": messages, "seconds": seconds}))


if __name__ == "__main__":
    main()
