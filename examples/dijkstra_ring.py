"""Dijkstra's self-stabilising ring, in rounds: from any values, it comes to have exactly one privileged node.

Here a privileged node leads. The ring needs one special node, the bottom. With ids="ascending", that is the only
node that comes after a larger identity.
"""

import elect


class DijkstraRing(elect.Protocol):
    network = "oriented ring"  # Port 0 leads to the next node, and port 1 to the one before.
    identities = True
    knows = "neighbours"
    synchronous = True
    announce = False
    specification = elect.stabilisation
    states = elect.Parameter(4, "Dijkstra's K. It is enough to have as many as there are nodes", least=2)

    def __init__(self) -> None:
        self.value = 0

    def on_start(self, node: elect.Node) -> str:
        self.value = node.choose(self.states)
        node.send(0, self.value)
        return "begins with that value"

    def on_round(self, node: elect.Node, inbox: list[tuple[int, int]]) -> str:
        before = dict(inbox).get(1)
        is_bottom = node.neighbour(1) > node.identity
        if before is None or (before == self.value) != is_bottom:
            node.step_down()
            node.send(0, self.value)
            return "is not privileged"
        self.value = (before + 1) % self.states if is_bottom else before
        node.lead()
        node.send(0, self.value)
        return "is privileged, moves"


if __name__ == "__main__":
    print(elect.run("ring:20", algorithm=DijkstraRing, ids="ascending", params={"states": 20}, seed=1), end="\n\n")
    print(elect.check("ring:4", algorithm=DijkstraRing, ids="ascending", seed=1))
