import json
import os
import pty
import select
import signal
import subprocess
import uuid
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

# A shell's background job ignores Ctrl-C, and so would the tests and all that they start.
signal.signal(signal.SIGINT, signal.default_int_handler)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class Elect:
    """The command, run in an empty folder."""

    def __init__(self, folder):
        self.path = Path(os.environ.get("ELECT", ROOT / "build/elect")).resolve()
        self.folder = folder

    def __call__(self, *arguments, stdin=""):
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=as_bytes(stdin), capture_output=True, timeout=300)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def json_lines(self, *arguments, stdin=""):
        done = self(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def json(self, *arguments, stdin=""):
        (result,) = self.json_lines(*arguments, stdin=stdin)
        return result

    def interrupt(self, *arguments):
        """Presses Ctrl-C once progress shows on the terminal. Gives that progress line and the partial result."""
        screen, terminal = pty.openpty()
        command = [self.path, *map(str, arguments), "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as child:
            try:
                assert select.select([screen], [], [], 60)[0]
                progress = os.read(screen, 1000).decode()
                child.send_signal(signal.SIGINT)
                result = json.loads(child.communicate(timeout=60)[0])
            finally:
                child.kill()
                os.close(screen)
                os.close(terminal)
        assert child.returncode == 3
        return progress, result

    def write(self, name, content):
        (self.folder / name).write_bytes(as_bytes(content))
        return name


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """So that no daemon keeps its votes in the user's home."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state" / uuid.uuid4().hex))
    monkeypatch.delenv("STATE_DIRECTORY", raising=False)


@pytest.fixture
def elect(tmp_path):
    return Elect(tmp_path)


@pytest.fixture
def real_network():
    """Finds a published network. Their licences keep them out of the repository."""

    def find(name):
        path = Path(os.environ.get("ELECT_NETWORKS", ROOT / "tests/published")) / name
        if not path.exists():
            pytest.skip(f"set ELECT_NETWORKS to a folder that has {name}")
        return path.resolve()

    return find
