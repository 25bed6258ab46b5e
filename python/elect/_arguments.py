"""Turns options that refer to Python's nodes into the command's words."""

import os
from collections.abc import Hashable, Iterable, Sequence, Set
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from elect import _core
from elect._network import Network, Source, load, source_text
from elect._options import Path

_READING = frozenset(_core.reading_keywords())
_ABOUT_NODES = frozenset({"ids", "initiators", "weights", "faults"})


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

    graph = network._graph
    if "weights" in about_nodes:
        graph = graph.with_attribute("weights", _by_index(network, options, "weights").astype(float).tobytes())
        options["weights"] = "weights"
    if "ids" in about_nodes:
        options["ids"] = _by_index(network, options, "ids").tolist()
    elif options.get("ids") in ("ascending", "descending") and network._order is not None:
        ids = np.arange(len(network._order))
        options["ids"] = network._to_indices(ids if options["ids"] == "ascending" else ids[::-1]).tolist()
    if "initiators" in about_nodes:
        options["initiators"] = _initiators(network, options["initiators"])
    if "faults" in about_nodes:
        options["faults"] = "\n".join(_fault(network, fault) for fault in options["faults"]) or None
    return network, graph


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


def _initiators(network: Network, given: Iterable[Any]) -> str:
    names = [network._name_of(node, "initiators") for node in _listed_nodes(network, given)]
    text = ",".join(names)
    for name in names:  # Only a file can have such names.
        if "," in name or _core.is_reserved(text):
            raise ValueError(f"initiators: a list cannot hold the name {name!r}; rename that node")
    return text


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


def _fault(network: Network, fault: Sequence[Any]) -> str:
    if not isinstance(fault, tuple | list) or len(fault) < 2:
        raise ValueError(f"each fault must be (time, kind, nodes...), such as (10, 'crash', 'leader'), not {fault!r}")
    time, kind, *nodes = fault
    is_role = "leader" not in network._index_of
    names = [node if is_role and node == "leader" else network._name_of(node, "faults") for node in nodes]
    return " ".join([str(time), kind, *(f'"{name}"' for name in names)])
