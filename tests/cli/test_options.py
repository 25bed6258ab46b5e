"""Generated identities, and options that an algorithm ignores."""

import json

import pytest


def identities(elect, *options):
    elect.json("run", "ring:9", "-a", "peterson", "--trace", "trace", *options)
    lines = map(json.loads, (elect.folder / "trace").read_text().splitlines())
    return [line["identity"] for line in lines if "identity" in line]


def test_generated_identities_have_gaps_and_no_fixed_least_one(elect):
    draws = [identities(elect, "--ids", "ascending", "--seed", seed) for seed in range(8)]
    for drawn in draws:
        assert len(drawn) == 9 <= drawn[0]
        assert all(high - low >= 2 for low, high in zip(drawn, drawn[1:], strict=False))
    assert len({drawn[0] for drawn in draws}) > 1
    assert identities(elect, "--ids", "descending", "--seed", 0) == draws[0][::-1]
    assert sorted(identities(elect, "--seed", 0)) == draws[0]


def test_listed_identities_stay_as_they_are(elect):
    assert identities(elect, "--ids", "0,1,2,3,4,5,6,8,7") == [0, 1, 2, 3, 4, 5, 6, 8, 7]


@pytest.mark.parametrize(
    ("command", "algorithm", "option"),
    [
        ("run", "peterson", "--traversal dfs"),
        ("run", "peterson", "--as-printed"),
        ("run", "fair", "--as-printed"),
        ("run", "fair-timed", "--ids ascending"),
        ("trials", "kkm", "--rate constant"),
        ("trials", "kkm", "--weights degree"),
        ("trials", "kkm", "--link-weights random"),
        ("check", "fair-timed", "--all-ids"),
        ("check", "kkm", "--draws few"),
        ("sweep", "peterson,chang-roberts", "--traversal dfs"),
    ],
)
def test_an_ignored_option_is_refused(elect, command, algorithm, option):
    done = elect(command, "path:3" if algorithm == "fair-timed" else "ring:3", "-a", algorithm, *option.split())
    assert done.returncode == 2
    assert option.split()[0] in done.stderr and f"has no effect on {algorithm.replace(',', ' or ')}" in done.stderr


def test_a_sweep_gives_an_option_to_the_algorithms_that_read_it(elect):
    def messages(algorithms, *options):
        rows = elect.json_lines("sweep", "ring:6", "-a", algorithms, "--seed", 1, *options)
        return [row["messages_mean"] for row in rows]

    alone = messages("kkm", "--traversal", "dfs")
    assert alone != messages("kkm")
    assert messages("kkm,peterson", "--traversal", "dfs") == alone + messages("peterson")
