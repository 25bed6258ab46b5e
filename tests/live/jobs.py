"""Jobs that keep their own record, so that tests judge the daemons by what really ran."""

import contextlib
import itertools
from collections import namedtuple

from live_nodes import wait_for, whole_lines

Beat = namedtuple("Beat", "token node")

# Appends are atomic, so the file's order is that of time. Two jobs at once would alternate in it.
BEATING = 'while :; do echo "$ELECT_TOKEN $ELECT_NODE" >> beats; read -t 0.01 <> <(:); done'


def beating_job(folder, stop=""):
    """`stop` runs on SIGTERM, and the job beats on until it exits."""
    path = folder / "beating.sh"
    path.write_text(f"#!/bin/bash\ncd {folder}\n{f'''trap '{stop}' TERM''' if stop else ''}\n{BEATING}\n")
    path.chmod(0o755)
    return path


class Record:
    def __init__(self, folder):
        self.path = folder / "beats"

    @property
    def beats(self):
        return [Beat(int(token), node) for token, node in (line.split(" ", 1) for line in whole_lines(self.path))]

    @property
    def terms(self):
        return [term for term, _ in itertools.groupby(self.beats)]

    @property
    def size(self):
        with contextlib.suppress(FileNotFoundError):
            return self.path.stat().st_size
        return 0

    def last_node(self):
        with self.path.open("rb") as beats:
            beats.seek(max(0, self.size - 100))
            return int(beats.read().split()[-1])

    def running(self, but=None):
        """The term of the next beat, once that is not `but`'s."""
        size = self.size
        return wait_for(lambda: self.size > size and self.beats[-1] != but and self.beats[-1])

    def assert_exclusive(self):
        tokens = [term.token for term in self.terms]
        assert tokens == sorted(set(tokens)), self.terms
