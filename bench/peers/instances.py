"""Random identities, equal to those of workloads.hpp for the same seed."""

MASK = 2**64 - 1


class InstanceRandom:
    """SplitMix64."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, bound: int) -> int:
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        return (z ^ z >> 31) % bound

    def identities(self, n: int) -> list[int]:
        ids = list(range(n))
        for p in range(n - 1, 0, -1):
            other = self.below(p + 1)
            ids[p], ids[other] = ids[other], ids[p]
        return ids
