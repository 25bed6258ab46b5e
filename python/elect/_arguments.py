"""Turns options that refer to Python's nodes into the library's values, which go by node index."""

import os
from collections.abc import Hashable, Iterable, Sequence, Set
from numbers import Real
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from elect import _core
from elect._network import Network, Source, load, source_text
from elect._options import Path

_READING = frozenset(_core.reading_keywords())
_ABOUT_NODES = frozenset({"ids", "initiators", "weights", "link_weights", "faults"})


def resolve(source: Source, options: dict[str, Any]) -> tuple[Network | None, _core.Graph | str]:
    """The network, if it had to be loaded here, and what to pass on for it. Changes `options` to fit."""
    if isinstance(source, str) and _ABOUT_NODES.isdisjoint(options):  # The usual small call, kept quick.
        return None, source
    about_nodes = [name for name in _ABOUT_NODES.intersection(options) if _is_collection(options[name])]
    is_text = not isinstance(source, Network) and isinstance(source, str | os.PathLike)
    if is_text and not about_nodes:
        return None, source_text(cast(Path, source))
    if isinstance(source, Network) and _READING.isdisjoint(options):
        network = source
    else:
        reading = {name: options.pop(name) for name in _READING.intersection(options) if name != "encoding"}
        if is_text and "encoding" in options:  # It is also that of the weights' and faults' files.
            reading["encoding"] = options["encoding"]
        network = load(source, **reading)

    if "weights" in about_nodes:
        options["weights"] = _core.Weights.listed(_by_index(network, options, "weights").astype(float).tobytes())
    if "link_weights" in about_nodes:
        options["link_weights"] = _core.LinkWeights.listed(_weighted_edges(network, options["link_weights"]))
    if "ids" in about_nodes:
        options["ids"] = _core.Ids.listed(_by_index(network, options, "ids").tolist())
    elif options.get("ids") in ("ascending", "descending") and network._order is not None:
        ranks = np.arange(len(network._order))[:: 1 if options["ids"] == "ascending" else -1]
        options["ids"] = _core.Ids.ranked(network._to_indices(ranks).tolist())
    if "initiators" in about_nodes:
        indices = [network._index(node, "initiators") for node in _listed_nodes(network, options["initiators"])]
        options["initiators"] = _core.Initiators([network._graph.name(index) for index in indices])
    if "faults" in about_nodes:
        options["faults"] = _core.Faults.listed([_fault(network, fault) for fault in options["faults"]])
    return network, network._graph


def _is_collection(value: object) -> bool:
    return not isinstance(value, str) and isinstance(value, Iterable)


def _by_index(network: Network, options: dict[str, Any], name: str) -> NDArray[Any]:
    given, nodes = options[name], network.node_list
    is_mapping = hasattr(given, "items")  # A pandas Series too goes by its labels.
    values = list(given.items() if is_mapping else given)
    if is_mapping or (values and all(isinstance(value, tuple) and len(value) == 2 for value in values)):
        by_node = dict(values)
        if len(by_node) < len(values):
            raise ValueError(f"{name}: a node is given more than once")
        if missing := [node for node in nodes if node not in by_node]:
            raise ValueError(f"{name}: there is no value for node {missing[0]!r}")
        values = [by_node[node] for node in nodes]
    elif isinstance(given, Set):
        raise ValueError(f"{name}: a set does not say which node gets which number; pass a list or a mapping")
    array = np.array(values)
    if network._kept is not None and array.shape == network._kept.shape:
        array = array[network._kept]
    if array.shape != (len(nodes),):
        raise ValueError(f"{name} must have one number for each of the {len(nodes)} nodes, not shape {array.shape}")
    return network._to_indices(array)


def _weighted_edges(network: Network, given: Any) -> list[tuple[int, int, float]]:
    edges = []
    for row in given.items() if hasattr(given, "items") else given:
        match row:
            case ((one, other), Real() as weight) | (one, other, Real() as weight):
                edges.append(
                    (network._index(one, "link_weights"), network._index(other, "link_weights"), float(weight))
                )
            case _:
                raise ValueError(f"link_weights: give each link as (u, v, weight), or map (u, v) to it, not {row!r}")
    return edges


def _listed_nodes(network: Network, given: Iterable[Any]) -> list[Any]:
    if hasattr(given, "items") and not isinstance(given, Set):  # G.nodes is both.
        raise ValueError(
            f"initiators: a {type(given).__name__} could mean its keys or its values; pass a list of nodes"
        )
    nodes, index_of = list(given), network._index_of
    if isinstance(given, tuple | frozenset) and all(isinstance(node, Hashable) for node in nodes) and given in index_of:
        if nodes and all(node in index_of for node in nodes):
            raise ValueError(f"initiators: {given!r} could be one node or several; pass a list of nodes")
        return [given]
    for node in filter(_is_boolean, nodes):  # True == 1, so a mask would pass for the nodes 0 and 1.
        if node not in index_of or not _is_boolean(network._by_index[index_of[node]]):
            raise ValueError("initiators: pass the nodes themselves, not a boolean mask")
    return nodes


def _is_boolean(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _fault(network: Network, fault: Sequence[Any]) -> tuple[float, str, list[int]]:
    match fault:
        case (Real() | str() as time, str() as kind, *nodes):
            return float(time), kind, fault_nodes(network, nodes)
    raise ValueError(f"each fault must be (time, kind, nodes...), such as (10, 'crash', 'leader'), not {fault!r}")


def fault_nodes(network: Network, nodes: Iterable[Hashable]) -> list[int]:
    """Unless a node is called that, "leader" is whoever leads at the time, and has no index."""
    is_role = "leader" not in network._index_of
    return [_core.NO_NODE if is_role and node == "leader" else network._index(node, "faults") for node in nodes]
