"""Sample files, gzip, encodings and limits."""

import csv
import gzip
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
EXAMPLES = DATA.parents[1] / "examples"


def rows_of(table):
    return list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))


def refusal(elect, *arguments):
    done = elect("info", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_published_files_agree_with_independent_readers(elect, real_network, subtests):
    for row in rows_of(real_network("expected.tsv")):
        with subtests.test(row["file"]):
            options = [] if row["options"] == "-" else row["options"].split()
            words = {"yes": True, "no": False, "-": None}
            keys = ["nodes", "edges", "components", "tree", "polyominoid", "holes"]
            expected = {key: words[row[key]] if row[key] in words else int(row[key]) for key in keys}
            results = elect.json_lines("info", real_network(row["file"]), *options)
            assert results
            for result in results:
                assert {key: result[key] for key in keys} == expected


@pytest.mark.parametrize("row", rows_of(DATA / "expected.tsv"), ids=lambda row: row["file"])
def test_files_that_other_readers_got_wrong(elect, row):
    path = DATA / row["file"]
    if row["nodes"] == "error":
        causes = {"missing-comma.nwk": ["comma", "line 1", "column 11"], "saved-web-page.graphml": ["an HTML page"]}
        message = refusal(elect, path)
        assert all(words in message for words in [row["file"], *causes[row["file"]]]), message
    else:
        result = elect.json("info", path)
        assert (result["nodes"], result["edges"]) == (int(row["nodes"]), int(row["edges"]))


WAYS_OUT = {
    "metis-as-text.txt": "--format metis",
    "node-table-first.txt": "--format inet",
    "neighbours.csv": "--format adjlist",
    "catoms3d.xml": "--lattice fcc",
    "printed-frame.txt": "--columns 2,3",
}


@pytest.mark.parametrize("row", rows_of(DATA / "misread/expected.tsv"), ids=lambda row: row["file"])
def test_a_file_is_read_rightly_or_refused_with_the_option_that_reads_it(elect, row):
    path, way_out = DATA / "misread" / row["file"], WAYS_OUT.get(row["file"], "").split()
    if way_out:
        assert row["outcome"] == "read or refuse"
        message = refusal(elect, path)
        assert all(word in message for word in way_out), message
    result = elect.json("info", path, *way_out)
    assert (result["nodes"], result["edges"]) == (int(row["nodes"]), int(row["edges"]))


def test_a_label_beats_the_id_of_another_node(elect):
    path = DATA / "misread/integer-labels.gml"  # The path 1, 0, 2, with the ids 0, 1, 2.
    assert elect.json("run", path, "--weights", DATA / "misread/integer-labels-weights.csv")["leader"] == "0"
    assert elect.json("run", path, "-a", "kkm", "--initiators", "1")["leader"] == "1"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dot", 'graph { charset="latin1"; "Köln" }'.encode("latin1")),
        (
            "a.graphml",
            '<?xml version="1.0" encoding="cp850"?><graphml><graph><node id="Köln"/></graph></graphml>'.encode("cp850"),
        ),
        ("a.gexf", '<gexf><graph><nodes><node id="Köln"/></nodes></graph></gexf>'.encode("utf-16")),
    ],
)
def test_a_declared_encoding_is_used(elect, name, content):
    assert elect.json("run", elect.write(name, content))["leader"] == "Köln"


@pytest.mark.parametrize("path", [EXAMPLES / "campus.graphml", EXAMPLES / "robot.grid", DATA / "path.g6"])
def test_gzip_gives_the_same_network(elect, path):
    packed = elect.write(path.name.upper() + ".GZ", gzip.compress(path.read_bytes()))
    assert elect.json("info", packed) == elect.json("info", path)


def test_gzip_members_are_joined_on_standard_input(elect):
    text = "".join(f"{node} {node + 1}\n" for node in range(50_000)).encode()
    packed = gzip.compress(text[:300_001]) + gzip.compress(b"") + gzip.compress(text[300_001:])
    result = elect.json("info", "-", stdin=packed)
    assert (result["nodes"], result["tree"]) == (50_001, True)


PACKED = gzip.compress(b"a b\nb c\n", mtime=0)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PACKED[:2], "cut off"),
        (PACKED[:-1], "cut off"),
        (PACKED + PACKED[:15], "cut off"),
        (PACKED + b"c d\n", "damaged"),
        (PACKED[:-8] + bytes(4) + PACKED[-4:], "damaged"),
    ],
)
def test_broken_gzip_is_refused(elect, data, cause):
    assert f"a.txt.gz: the gzip data is {cause}" in refusal(elect, elect.write("a.txt.gz", data))


def test_a_gzip_bomb_is_refused(elect):
    bomb = elect.write("a.txt.gz", gzip.compress(b"\n" * 2**20) * 5000)
    assert "past the limit of 128 MiB or 200 times its size" in refusal(elect, bomb)


def test_a_file_past_the_limit_is_refused(elect):
    with open(elect.folder / "a.txt", "wb") as sparse:
        sparse.truncate(4 * 2**30 + 1)
    assert "a.txt is past the limit of 4 GiB" in refusal(elect, "a.txt")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16be", "cp1258"])
def test_an_encoding_must_be_named(elect, encoding):
    name = elect.write("a.edges.gz", gzip.compress("café café\r\ncafé café".encode(encoding)))
    assert "--encoding" in refusal(elect, name)
    assert elect.json("run", name, "--encoding", encoding)["leader"] == "café"


def test_a_wrong_encoding_is_refused(elect):
    name = elect.write("a.edges", b"a b\nb \x81\n")
    assert "a.edges, line 2: byte 0x81 starts no character in cp1252" in refusal(elect, name, "--encoding", "cp1252")
    assert "no encoding 'klingon'" in refusal(elect, name, "--encoding", "klingon")


def test_the_repeat_command_reads_the_file_in_the_same_way(elect):
    name = elect.write("a.csv", "coût,p,q\n5,a,b\n5,b,c\n5,c,d\n".encode("cp1252"))
    options = ["--columns", "p,q", "--encoding", "cp1252"]
    done = elect("trials", name, *options, "-a", "fair-timed", "--as-printed", "--delay", 5, "--seed", 1, "-n", 100)
    assert done.returncode == 1
    assert " ".join(options) in done.stderr
