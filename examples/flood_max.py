"""FloodMax: after as many rounds as the network's diameter, every node has heard the largest identity."""

import elect


class FloodMax(elect.Protocol):
    identities = True
    knows = "diameter"
    synchronous = True
    announce = False  # Each node works out the result for itself.

    def __init__(self) -> None:
        self.largest = 0
        self.rounds = 0

    def on_start(self, node: elect.Node) -> str:
        self.largest = node.identity
        return self.flood_or_decide(node)

    def on_round(self, node: elect.Node, inbox: list[tuple[int, int]]) -> str:
        self.rounds += 1
        self.largest = max([self.largest, *(identity for _, identity in inbox)])
        return self.flood_or_decide(node)

    def flood_or_decide(self, node: elect.Node) -> str:
        if self.rounds < node.diameter:
            for port in node.ports:
                node.send(port, self.largest)
            return "sends the largest that it has heard"
        if self.largest == node.identity:
            node.lead()
            return "has heard of none larger, leads"
        node.follow(self.largest)
        return "follows the largest"

    def look(self, node: elect.Node) -> elect.Look:
        return elect.Look(territory=("largest heard", self.largest), badge=("rounds", self.rounds))


if __name__ == "__main__":
    print(elect.run("grid:5x4", algorithm=FloodMax, seed=1), end="\n\n")
    print(elect.check("path:4", algorithm=FloodMax, all_ids=True, seed=1))
