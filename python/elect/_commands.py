"""The commands, as functions."""

import json
from typing import Any, Unpack, cast

from elect import _core
from elect._arguments import resolve
from elect._network import Source
from elect._options import CheckOptions, ExactOptions, RunOptions, SweepOptions, TrialsOptions
from elect._results import Check, Exact, Run, Sweep, Trials

_Keywords = dict[str, Any]


def run(network: Source, /, **options: Unpack[RunOptions]) -> Run:
    """Simulates one election, and verifies it. A failed election is a result: see `ok` and `failure`.

    `network` is anything that `load` takes, and the options are those of `elect run`, such as `algorithm="kkm"`,
    `seed=1` or `faults=[(50, "crash", "leader")]`. Bad input raises ValueError.
    """
    keywords = cast(_Keywords, options)
    loaded, source = resolve(network, keywords)
    return Run(_core.run(source, keywords), loaded)


def trials(network: Source, /, **options: Unpack[TrialsOptions]) -> Trials:
    """Runs many elections on all cores, and tests them against the theory.

    The options are those of `elect trials`, such as `trials=1e6`. With `samples=True`, the result keeps each trial.
    """
    keywords = cast(_Keywords, options)
    keep_samples = isinstance(keywords.get("samples"), bool) and keywords.pop("samples")
    loaded, source = resolve(network, keywords)
    return Trials(_core.trials(source, keywords, keep_samples), loaded, keep_samples)


def sweep(network: Source, /, **options: Unpack[SweepOptions]) -> Sweep:
    """Compares algorithms over sizes or delays: `sweep("ring", sizes=[10, 100], algorithm=["kkm", "peterson"])`.

    Without `sizes`, `network` is anything that `load` takes. A refused combination gets a `Note` warning and no row.
    """
    keywords = cast(_Keywords, options)
    _, source = resolve(network, keywords)
    return Sweep(json.loads(row) for row in _core.sweep(source, keywords).rstrip("\n").split("\n"))


def exact(network: Source, /, **options: Unpack[ExactOptions]) -> Exact:
    """Works out each node's chance and the duration of the fair election, as fractions and without sampling."""
    keywords = cast(_Keywords, options)
    loaded, source = resolve(network, keywords)
    return Exact(_core.exact(source, keywords), loaded)


def check(network: Source, /, **options: Unpack[CheckOptions]) -> Check:
    """Explores every schedule: proves an instance right, or finds the shortest way to break it.

    The options are those of `elect check`, such as `all_ids=True`, `reorder=True` or `faults=1`.
    """
    keywords = cast(_Keywords, options)
    loaded, source = resolve(network, keywords)
    return Check(_core.check(source, keywords), loaded)
