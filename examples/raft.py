"""Raft's leader election (Ongaro and Ousterhout, section 5.2), without the log."""

import elect


class Raft(elect.Protocol):
    network = "clique"
    identities = True
    knows = ("n", "neighbours")
    starts = "everyone"
    announce = False
    durable = ("term", "voted_for")
    specification = elect.one_leader_per_term & elect.one_leader_per_part
    timeout = elect.Parameter(20.0, "The shortest wait for a heartbeat", least=0)

    def __init__(self) -> None:
        self.term = self.votes = 0  # Only a candidate has votes.
        self.voted_for: int | None = None

    def on_start(self, node: elect.Node) -> None:
        node.cancel_timer("heartbeat")
        node.set_timer(self.timeout * (1 + node.choose(4) / 4), "election")

    def on_timer(self, node: elect.Node, name: str) -> str:
        if name == "heartbeat":
            self.broadcast(node, "heartbeat")
            node.set_timer(self.timeout / 4, "heartbeat")
            return "leads, and says so"
        self.term, self.voted_for, self.votes = self.term + 1, node.identity, 0
        node.step_down()
        self.on_start(node)
        self.broadcast(node, "request")
        return f"stands in term {self.term}, " + self.count_vote(node)

    def on_message(self, node: elect.Node, port: int, message: tuple[str, int]) -> str:
        kind, term = message
        if term > self.term:
            self.term, self.voted_for, self.votes = term, None, 0
            node.step_down()
            self.on_start(node)
        if term < self.term and kind == "heartbeat":
            node.send(port, ("outdated", self.term))
        elif term == self.term and kind == "heartbeat":
            self.votes = 0
            node.follow(node.neighbour(port), term)
            self.on_start(node)
            return "follows"
        elif term == self.term and kind == "request" and self.voted_for is None:
            self.voted_for = node.neighbour(port)
            node.send(port, ("vote", term))
            self.on_start(node)
            return "grants its vote"
        elif term == self.term and kind == "vote" and self.votes:
            return self.count_vote(node)
        return f"is in term {self.term}"

    def count_vote(self, node: elect.Node) -> str:
        self.votes += 1
        if 2 * self.votes <= node.n:
            return "has no majority yet"
        self.votes = 0
        node.lead(self.term)
        node.cancel_timer("election")
        return "has a majority, " + self.on_timer(node, "heartbeat")

    def broadcast(self, node: elect.Node, kind: str) -> None:
        for port in node.ports:
            node.send(port, (kind, self.term))
