"""Turns options that refer to Python's nodes into the command's words."""

import os
from collections.abc import Iterable, Mapping, Sequence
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
        options["faults"] = "\n".join(_fault(network, fault) for fault in options["faults"])
    return network, graph


def _is_collection(value: object) -> bool:
    return not isinstance(value, str) and isinstance(value, Iterable)


def _by_index(network: Network, options: dict[str, Any], name: str) -> NDArray[Any]:
    values, nodes = options[name], network.node_list
    if hasattr(values, "items"):  # A pandas Series too goes by its labels.
        by_node: Mapping[Any, Any] = dict(values.items())
        if missing := [node for node in nodes if node not in by_node]:
            raise ValueError(f"{name}: there is no value for node {missing[0]!r}")
        values = [by_node[node] for node in nodes]
    array = np.array(list(values))
    if array.shape != (len(nodes),):
        raise ValueError(f"{name} must have one number for each of the {len(nodes)} nodes, not shape {array.shape}")
    return network._to_indices(array)


def _initiators(network: Network, nodes: Iterable[Any]) -> str:
    names = [network._name_of(node, "initiators") for node in nodes]
    for name in names:  # Only a file can have such names.
        if "," in name or (name == names[0] and name.startswith("random:")) or names in (["all"], ["any"]):
            raise ValueError(f"initiators: a list cannot hold the name {name!r}; rename that node")
    return ",".join(names)


def _fault(network: Network, fault: Sequence[Any]) -> str:
    if not isinstance(fault, tuple | list) or len(fault) < 2:
        raise ValueError(f"each fault must be (time, kind, nodes...), such as (10, 'crash', 'leader'), not {fault!r}")
    time, kind, *nodes = fault
    is_role = "leader" not in network._index_of
    names = [node if is_role and node == "leader" else network._name_of(node, "faults") for node in nodes]
    return " ".join([str(time), kind, *(f'"{name}"' for name in names)])
