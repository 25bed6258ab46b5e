"""Networks from NetworkX graphs, arrays and lists."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elect._core import Conversion


def convert(source: Any) -> Conversion:
    if hasattr(source, "adjacency") and hasattr(source, "is_multigraph"):
        return _from_networkx(source)
    if hasattr(source, "__array__"):
        return _from_array(np.asarray(source))
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise TypeError(
            "a network is a NetworkX graph, an array, a list of pairs, a path or a generator such as 'ring:10', "
            f"not {type(source).__name__}"
        )
    rows = list(source)
    if rows and all(isinstance(row, list) and all(isinstance(cell, bool) for cell in row) for row in rows):
        return _from_array(np.array(rows))
    return _from_pairs(rows)


def _from_networkx(graph: Any) -> Conversion:
    conversion = Conversion("the NetworkX graph", list(graph))
    conversion.link_neighbours(graph.adjacency(), graph.is_directed(), graph.is_multigraph())
    conversion.add_attributes(attributes for _, attributes in graph.nodes(data=True))
    conversion.add_points(0)
    return conversion


def _from_pairs(pairs: list[Any]) -> Conversion:
    positions: dict[Hashable, int] = {}
    ends: list[int] = []
    for pair in pairs:
        if isinstance(pair, str | bytes) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise ValueError(f"each edge must be a pair of nodes, not {pair!r}")
        ends += (positions.setdefault(node, len(positions)) for node in pair)
    conversion = Conversion("the list of edges", list(positions))
    conversion.link_all(np.array(ends, dtype=np.uint32).tobytes())
    conversion.add_points(0)
    return conversion


def _from_array(array: NDArray[Any]) -> Conversion:
    if array.dtype == bool and array.ndim == 2:
        return _from_cells(array)
    if array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(
            f"an array must have one edge in each row, shape (m, 2), or be a 2D boolean grid, not {array.dtype} "
            f"of shape {array.shape}; for an adjacency matrix, use numpy.argwhere"
        )
    if array.dtype.kind in "OU" or array.size == 0:
        return _from_pairs(array.tolist())
    if array.dtype.kind not in "iu":
        raise ValueError(f"an edge array must hold integers, not {array.dtype}; convert it with astype(int)")
    if array.min() < 0:
        raise ValueError(f"an edge array must not hold negative numbers, such as {array.min()}")
    nodes, ends = np.unique(array, return_inverse=True)
    conversion = Conversion("the edge array", nodes.tolist())
    conversion.link_all(ends.astype(np.uint32).tobytes())
    return conversion


def _from_cells(cells: NDArray[np.bool_]) -> Conversion:
    """Nodes and edges come in the order of the same grid drawn in a text file."""
    rows, columns = np.nonzero(cells)
    here = np.arange(len(rows))
    position = np.full((cells.shape[0] + 1, cells.shape[1] + 1), -1)  # The spare row and column are number -1.
    position[rows, columns] = here
    edges = np.column_stack([position[rows - 1, columns], here, position[rows, columns - 1], here]).reshape(-1, 2)
    conversion = Conversion("the boolean array", list(zip(rows.tolist(), columns.tolist(), strict=True)))
    conversion.mention_all()
    conversion.link_all(edges[edges[:, 0] >= 0].astype(np.uint32).tobytes())
    conversion.add_points(1)
    return conversion
