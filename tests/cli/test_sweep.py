import csv
import io
import json
import math
import os
import pty
import select
import shlex
import signal
import subprocess

import pytest

FIRST_COLUMNS = (
    "family,size,nodes,edges,algorithm,delay,trials,"
    "messages_mean,messages_ci95,messages_min,messages_max,message_bound,duration_mean,"
)


def table(done, status=0):
    assert done.returncode == status, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def column(rows, name):
    return [row[name] for row in rows]


def json_rows(elect, arguments):
    done = elect("sweep", *arguments.split(), "--seed", 1, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_row_is_what_trials_gives_for_the_seed_shown(elect):
    done = elect("sweep", "grid", "--sizes", "3,5", "-a", "kkm,fair", "-n", 200)
    rows = table(done)
    assert done.stdout.startswith(FIRST_COLUMNS)
    assert column(rows, "nodes") == ["9", "9", "25", "25"]
    assert column(rows, "algorithm") == ["kkm", "fair"] * 2
    for row in rows:
        assert done.stderr == f"seed: {row['seed']}\n"
        options = ["-a", row["algorithm"], "-n", 200, "--seed", row["seed"], "--engine", "events"]
        batch = elect.json("trials", "grid:{size}x{size}".format(**row), *options)
        for statistic in ("min", "mean", "max"):
            assert float(row[f"messages_{statistic}"]) == batch["messages"][statistic]
        assert float(row["duration_mean"]) == batch["duration"]["mean"]
        assert float(row["fairness_p"]) == batch["fairness_p"]
        assert int(row["message_bound"]) == batch["message_bound"]


def test_json_has_the_same_cells_as_csv(elect):
    arguments = "ring --sizes 1,8 -a kkm -n 1"
    cells = [{name: "" if v is None else str(v) for name, v in row.items()} for row in json_rows(elect, arguments)]
    assert cells == table(elect("sweep", *arguments.split(), "--seed", 1))
    assert column(cells, "messages_ci95") == ["", ""]


def test_intervals_are_students(elect):
    # With one degree of freedom the law is Cauchy's, and the standard error is half the range.
    (row,) = json_rows(elect, "ring --sizes 500 -a kkm -n 2")
    spread = row["messages_max"] - row["messages_min"]
    assert spread > 0
    assert row["messages_ci95"] == pytest.approx(math.tan(0.475 * math.pi) * spread / 2)


def test_a_lone_initiator_laps_once_and_always_wins(elect):
    for row in json_rows(elect, "ring --sizes 5,10 -a kkm --initiators 0 --delay const:2 -n 1000"):
        nodes = row["nodes"]
        assert (row["messages_mean"], row["messages_ci95"], row["duration_mean"]) == (nodes, 0, 2 * nodes)
        assert row["unfairness"] == pytest.approx(math.sqrt(nodes - 1))


def test_delays_mix_numbers_and_laws(elect):
    rows = table(elect("sweep", "path:4", "--delays", "0,uniform:1,2,3,exp:0.5"))
    assert column(rows, "delay") == ["0", "uniform:1,2", "3", "exp:0.5"]
    assert {(row["family"], row["size"]) for row in rows} == {("path:4", "")}


def test_latency_biases_only_the_timed_election(elect):
    rows = json_rows(elect, "path:9 --delays 0,5 -a fair,fair-timed -n 5000")
    assert [row["unfairness"] > 3 * row["unfairness_noise"] for row in rows] == [False, False, False, True]


def test_a_file_name_is_no_formula(elect):
    (row,) = table(elect("sweep", elect.write("=1+1,.edges", "a b\n"), "--delays", 1))
    assert row["family"] == "'=1+1,.edges"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ring", "--sizes"),
        ("ring:5 --sizes 5", "bare name"),
        ("ring --sizes 5,x", "--sizes must be a whole number"),
        ("ring --sizes 5,0", "no nodes"),
        ("ring --sizes 5,5", "twice"),
        ("clique --sizes 5,1e6", "past the limit"),
        ("ring --sizes 5 -a kkm,nobody", "no algorithm 'nobody'"),
        ("ring --sizes 5 -a kkm,", "empty item"),
        ("ring --sizes 5 --delays 1,uniform:2", "uniform:A,B"),
        ("ring --sizes 5 --delays 1 --delay 2", "not both"),
        ("ring --sizes 5,6 --traversal nowhere", "nowhere"),
        ("ring --sizes 5,6 --rate fast", "--rate"),
        ("ring --sizes 5,6 --engine kernel", "vector kernel"),
        ("ring --sizes 5,6 -a fair-timed", "needs a tree"),
    ],
)
def test_bad_options_are_refused_before_any_work(elect, arguments, cause):
    done = elect("sweep", *arguments.split(), "-n", "1e15")
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert cause in message


def test_a_refused_combination_gets_a_note_and_no_row(elect):
    done = elect("sweep", "ring", "--sizes", "5,6", "-a", "fair-timed,kkm", "--seed", 1)
    assert column(table(done), "algorithm") == ["kkm", "kkm"]
    notes = [line.split(" with ")[0] for line in done.stderr.splitlines()]
    assert notes == ["refused: fair-timed on ring:5", "refused: fair-timed on ring:6"]


def test_failed_trials_are_left_out_and_can_be_repeated(elect):
    options = ["-a", "fair-timed", "--as-printed", "--seed", 3, "-n", 500]
    done = elect("sweep", "path", "--sizes", 4, "--delays", "0.1,0", *options)
    slow, instant = table(done, status=1)
    batch = json.loads(elect("trials", "path:4", "--delay", 0.1, *options, "--json").stdout)
    assert (int(slow["failures"]), int(instant["failures"])) == (batch["failures"], 0)
    assert float(slow["duration_mean"]) == batch["duration"]["mean"]

    _, reason, advice = done.stderr.splitlines()
    again = elect(*shlex.split(advice.removeprefix("repeat it with: "))[1:])
    assert (again.returncode, again.stderr.splitlines()) == (1, [reason, advice])


def test_ctrl_c_keeps_the_finished_rows(elect):
    screen, terminal = pty.openpty()
    command = [elect.path, "sweep", "ring", "--sizes", "3,1e4", "-a", "kkm", "-n", "1e5", "--plot", "rows.svg"]
    with subprocess.Popen(command, cwd=elect.folder, stdout=subprocess.PIPE, stderr=terminal, text=True) as child:
        try:
            shown = b""
            while b"row 2, kkm on ring:10000" not in shown:
                assert select.select([screen], [], [], 60)[0]
                shown += os.read(screen, 1000)
            assert select.select([child.stdout], [], [], 0)[0], "the first row was held back"
            child.send_signal(signal.SIGINT)
            output = child.communicate(timeout=60)[0]
        finally:
            child.kill()
            os.close(screen)
            os.close(terminal)
    assert child.returncode == 3
    assert column(csv.DictReader(io.StringIO(output)), "size") == ["3"]
    assert (elect.folder / "rows.svg").exists()


def test_few_trials_show_that_every_other_node_never_wins(elect):
    initiators = ",".join(map(str, range(0, 100, 2)))
    row = elect.json("sweep", "ring:100", "-a", "chang-roberts", "--initiators", initiators, "--seed", 2)
    assert row["fairness_p"] < 0.001
    assert row["unfairness"] > row["unfairness_noise"]


def test_too_few_trials_say_how_many_are_needed(elect):
    # 46 trials make 1,035 pairs, of which ten should share a winner; 45 make 990.
    for command in "sweep", "trials":
        few, enough = (elect.json(command, "ring:100", "-n", trials) for trials in (45, 46))
        assert (few["fairness_p"], few["fairness_trials_needed"]) == (None, 46)
        assert enough["fairness_p"] > 0 and enough["fairness_trials_needed"] is None
