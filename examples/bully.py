"""Garcia-Molina's bully election: the largest running node leads. It needs a bound on the delay of messages."""

import elect


class Bully(elect.Protocol):
    network = "clique"
    identities = True
    knows = "neighbours"
    starts = "everyone"
    announce = False
    specification = elect.one_leader_per_part
    timeout = elect.Parameter(3.0, "Longer than any round trip", least=0)

    def __init__(self) -> None:
        self.leader: int | None = None  # None during an election.
        self.down: set[int] = set()

    def on_start(self, node: elect.Node) -> str:
        self.leader = None
        node.step_down()
        for port in node.ports:
            if node.neighbour(port) > node.identity:
                node.send(port, "election")
        node.cancel_timer("coordinator")
        node.set_timer(self.timeout, "answer")
        return "holds an election"

    def on_message(self, node: elect.Node, port: int, message: str) -> str:
        if message == "election":
            node.send(port, "answer")
            return "answers" if self.leader is None else "answers, and " + self.on_start(node)
        if message == "answer":
            if self.leader is not None:
                return "knows the leader already"
            node.cancel_timer("answer")
            node.set_timer(2 * self.timeout, "coordinator")
            return "waits for a larger node to win"
        if port in self.down or node.neighbour(port) < max(node.identity, self.leader or 0):
            return "doubts that, " + self.on_start(node)
        node.cancel_timer("answer")
        node.cancel_timer("coordinator")
        self.leader = node.neighbour(port)
        node.follow(self.leader)
        return "follows it"

    def on_timer(self, node: elect.Node, name: str) -> str:
        if name == "coordinator":
            return "the larger node has not won, " + self.on_start(node)
        self.leader = node.identity
        node.lead()
        for port in node.ports:
            node.send(port, "coordinator")
        return "no larger node answered, leads"

    def on_link(self, node: elect.Node, port: int, up: bool) -> str | None:
        self.down = self.down - {port} if up else self.down | {port}
        if not up and node.neighbour(port) == self.leader:
            return "has lost its leader, " + self.on_start(node)
        return None


if __name__ == "__main__":
    print(elect.run("clique:5", algorithm=Bully, delay="uniform:0,1", faults="20 crash leader", seed=1), end="\n\n")
    print(elect.check("clique:3", algorithm=Bully, faults=1, fault_kinds="crash", timing="sync", seed=1))
