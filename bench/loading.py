"""Times `elect info` on large files."""

import gzip
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from measure import ELECT, fastest_of_each, measure

Edges = list[tuple[int, int]]


def random_edges(nodes: int, count: int) -> Edges:
    """A random tree, so that every node appears, and further random pairs, all shuffled."""
    draw = random.Random(1)
    edges = [(draw.randrange(node), node) for node in range(1, nodes)]
    edges += [(draw.randrange(nodes), draw.randrange(nodes)) for _ in range(count - len(edges))]
    draw.shuffle(edges)
    return edges


def lines(pattern: str, edges: Edges) -> Iterator[str]:
    return (pattern.format(one, other) + "\n" for one, other in edges)


def save(path: Path, pieces: Iterable[str]) -> Path:
    data = "".join(pieces).encode()
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path


def load() -> None:
    edges = random_edges(10**6, 5 * 10**6)
    with tempfile.TemporaryDirectory() as folder:
        numbered = save(Path(folder, "numbered.edges"), lines("{} {}", edges))
        named = save(Path(folder, "named.edges"), lines("node{} node{}", edges))
        ours = fastest_of_each(*([ELECT, "info", path, "--json"] for path in (numbered, named)))
        script = (
            "import networkx, os, sys; graph = networkx.read_edgelist(sys.argv[1]); print(graph.size(), flush=True)"
        )
        # Freeing the graph takes seconds, and is no part of loading it.
        theirs = measure(sys.executable, "-c", script + "; os._exit(0)", numbered)
    loops = len({one for one, other in edges if one == other})
    print(f"{'NetworkX, numbered nodes':34} {theirs.seconds:8.2f} s {theirs.peak_mib:8.0f} MiB")
    for name, run in zip(("numbered nodes", "names as text"), ours, strict=True):
        assert (run.json["nodes"], run.json["edges"]) == (10**6, theirs.json - loops)
        print(
            f"{'elect, ' + name:34} {run.seconds:8.2f} s {run.peak_mib:8.0f} MiB {theirs.seconds / run.seconds:6.1f}x"
        )


def six_bits(bits: str) -> str:
    bits += "1" * (-len(bits) % 6)
    return "".join(chr(63 + int(bits[start : start + 6], 2)) for start in range(0, len(bits), 6))


def sparse6_path(nodes: int) -> str:
    width = (nodes - 1).bit_length()
    return ":~~" + six_bits(f"{nodes:036b}" + "".join(f"1{node:0{width}b}" for node in range(nodes - 1)))


def graph6_clique(edges: int) -> str:
    nodes = math.isqrt(2 * edges) // 12 * 12  # Its pairs then fill whole characters.
    return "~" + six_bits(f"{nodes:018b}") + "~" * (nodes * (nodes - 1) // 12)


def written_by_hand(nodes: int, edges: Edges) -> dict[str, Callable[[], Iterable[str]]]:
    side = math.isqrt(nodes)
    return {
        "edges": lambda: lines("{} {}", edges),
        "edges.gz": lambda: lines("{} {}", edges),
        "csv": lambda: ["source,target\n", *lines("n{},n{}", edges)],
        "gml": lambda: [
            "graph [\n",
            *(f"node [ id {node} ]\n" for node in range(nodes)),
            *lines("edge [ source {} target {} ]", edges),
            "]",
        ],
        "mtx": lambda: [
            f"%%MatrixMarket matrix coordinate pattern general\n{nodes} {nodes} {len(edges)}\n",
            *(f"{one + 1} {other + 1}\n" for one, other in edges),
        ],
        "nwk": lambda: ["(" * nodes, "leaf", ")" * nodes, ";"],
        "grid": lambda: ["#" * side + "\n"] * side,
        "xml": lambda: [
            f'<world gridSize="{side},{side}"><blockList>\n',
            *(f'<block position="{x},{y},0"/>\n' for x in range(side) for y in range(side)),
            "</blockList></world>",
        ],
        "s6": lambda: [sparse6_path(nodes)],
        "g6": lambda: [graph6_clique(len(edges))],
    }


def sample_files(folder: Path, nodes: int) -> dict[str, Path]:
    texts = written_by_hand(nodes, random_edges(nodes, 2 * nodes))
    files = {extension: save(folder / f"{nodes}.{extension}", text()) for extension, text in texts.items()}
    for extension in ["graphml", "json", "dot"]:
        files[extension] = folder / f"{nodes}.{extension}"
        measure(ELECT, "info", files["edges"], "-o", files[extension])
    return files


def formats() -> None:
    print("1e5 and 1e6 nodes with twice the edges; nwk is that deep, s6 a path, and g6 a clique of as many edges")
    with tempfile.TemporaryDirectory() as folder:
        small_files, large_files = (sample_files(Path(folder), nodes) for nodes in (10**5, 10**6))
        for extension in small_files:
            commands: list[list[object]] = [[ELECT, "info", files[extension]] for files in (small_files, large_files)]
            small, large = fastest_of_each(*commands, rounds=1)
            print(
                f"{extension:10} {small.seconds:6.2f} s {large.seconds:6.2f} s {large.seconds / small.seconds:5.1f}x"
                f" {small.peak_mib:8.0f} MiB {large.peak_mib:6.0f} MiB {large.peak_mib / small.peak_mib:5.1f}x"
            )
