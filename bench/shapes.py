"""Networks that nothing was tuned to, as files where no generator makes them."""

import math
import random
from collections.abc import Callable
from pathlib import Path

from loading import Edges, lines, save


def caterpillar(nodes: int) -> Edges:
    spine = nodes // 10
    return [(node - 1 if node < spine else node % spine, node) for node in range(1, nodes)]


def heavy_tailed(nodes: int, links_per_node: int) -> Edges:
    """Barabási and Albert's preferential attachment."""
    draw = random.Random(1)
    edges = [(0, 1)]
    for node in range(2, nodes):
        edges += [(old, node) for old in {draw.choice(draw.choice(edges)) for _ in range(links_per_node)}]
    return edges


def spiral(nodes: int) -> str:
    """A square spiral, one cell thick, as a text grid."""
    side = math.isqrt(2 * nodes) | 1
    rows = [["."] * side for _ in range(side)]
    x, y, dx, dy = 0, 0, 1, 0
    rows[0][0] = "#"
    for length in [side - 1, *(length for length in range(side - 1, 0, -2) for _ in range(2))]:
        for _ in range(length):
            x, y = x + dx, y + dy
            rows[y][x] = "#"
        dx, dy = -dy, dx
    return "".join("".join(row) + "\n" for row in rows)


EDGE_LISTS: dict[str, Callable[[int], Edges]] = {
    "caterpillar": caterpillar,
    "heavy-tree": lambda nodes: heavy_tailed(nodes, 1),
    "heavy-graph": lambda nodes: heavy_tailed(nodes, 3),
}


def network(shape: str, size: int, folder: Path) -> str:
    """A source for the command with about `size` nodes or, if it is dense, edges."""
    path = folder / f"{shape}-{size}.{'grid' if shape == 'spiral' else 'edges'}"
    if shape == "spiral" or shape in EDGE_LISTS:
        if not path.exists():
            save(path, [spiral(size)] if shape == "spiral" else lines("{} {}", EDGE_LISTS[shape](size)))
        return str(path)
    side = math.isqrt(size)
    arguments = {
        "clique": math.isqrt(2 * size),
        "grid": f"{side}x{side}",
        "torus": f"{side}x{side}",
        "hypercube": size.bit_length() - 4,
        "random": f"{size},{3 * size}",
    }
    return f"{shape}:{arguments.get(shape, size)}"
