"""No redirection, interruption or lack of room costs the user a file, or ends in an abort."""

import os
import resource
import subprocess

import pytest

NETWORK = "a b\nb c\n"


def in_shell(elect, line, **options):
    """Runs a line in which "$0" is the command."""
    command = ["bash", "-c", line, elect.path]
    return subprocess.run(command, cwd=elect.folder, capture_output=True, text=True, timeout=120, **options)


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("trials path:3 -n 3 --samples /dev/stdout >> log", "trial,"),
        ("trials path:3 -n 3 --samples log >> log", "trial,"),
        ("run path:3 --trace /dev/stderr 2>> log", "{"),
        ("run path:3 --trace /dev/fd/3 3>> log", "{"),
    ],
)
def test_a_redirected_output_is_added_to_its_log(elect, line, written):
    log = elect.folder / elect.write("log", "earlier\n")
    assert in_shell(elect, f'"$0" {line}').returncode == 0
    assert log.read_text().startswith("earlier\n" + written)


@pytest.mark.parametrize(
    ("line", "content"),
    [
        ("run - --trace n.edges", NETWORK),
        ("run /dev/stdin --format edgelist --trace n.edges", NETWORK),
        ("run - --trace /dev/stdin", NETWORK),
        ("run - --trace /dev/fd/0", NETWORK),
        ("info - -o n.edges", NETWORK),
        ("trials - --samples n.edges", NETWORK),
        ("run path:3 --faults - --trace n.edges", "5 crash 0\n"),
    ],
)
def test_standard_input_is_not_replaced(elect, line, content):
    path = elect.folder / elect.write("n.edges", content)
    done = in_shell(elect, f'"$0" {line} < n.edges')
    assert done.returncode == 2
    assert "n.edges" in done.stderr or "/dev/" in done.stderr, done.stderr
    assert (path.read_text(), os.listdir(elect.folder)) == (content, ["n.edges"])


def test_an_interrupted_command_keeps_existing_files(elect):
    samples, taken = (elect.folder / elect.write(name, "earlier\n") for name in ("s.csv", "s.partial.csv"))
    _, result = elect.interrupt("trials", "ring:1e5", "-n", "1e9", "--samples", samples)
    assert samples.read_text() == taken.read_text() == "earlier\n"
    assert len((elect.folder / "s.partial2.csv").read_text().splitlines()) == 1 + result["trials"]


def test_a_closed_standard_output_is_not_mistaken_for_a_file(elect):
    done = in_shell(elect, '"$0" trials path:3 -n 30 --plot wins.svg >&-')
    assert (done.returncode, os.listdir(elect.folder)) == (2, [])
    assert "cannot write the result" in done.stderr


@pytest.mark.parametrize("line", ["run path:3", "run missing.txt", "--help", ""])
def test_a_full_disk_is_an_error(elect, line):
    assert in_shell(elect, f'"$0" {line} > /dev/full 2>&1').returncode == 2


def test_a_note_that_cannot_be_shown_stops_nothing(elect):
    assert in_shell(elect, '"$0" run - 2> /dev/full', input="a b\nb a\n").returncode == 0


def test_a_limit_on_file_size_leaves_no_draft(elect):
    assert in_shell(elect, 'ulimit -c 0 -f 1; "$0" trials path:3 -n 1e4 --samples s.csv').returncode != 0
    assert os.listdir(elect.folder) == []


def test_more_threads_than_memory_allows_is_no_abort(elect):
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))

    if in_shell(elect, '"$0" --version', preexec_fn=cap_memory).returncode != 0:
        pytest.skip("sanitizers need more address space")
    done = in_shell(elect, '"$0" trials ring:30 -n 1e5 --threads 4096 --samples s.csv', preexec_fn=cap_memory)
    assert (done.returncode, os.listdir(elect.folder)) == (0, ["s.csv"]), done.stderr
