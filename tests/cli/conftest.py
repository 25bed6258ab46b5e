import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Elect:
    """The command, run in an empty folder."""

    def __init__(self, folder):
        self.path = Path(os.environ.get("ELECT", ROOT / "build/elect")).resolve()
        self.folder = folder

    def __call__(self, *arguments, stdin=""):
        command = [self.path, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=300)

    def json(self, *arguments, stdin=""):
        done = self(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name


@pytest.fixture
def elect(tmp_path):
    return Elect(tmp_path)


@pytest.fixture
def real_network():
    """Finds a published network. Their licences keep them out of the repository."""

    def find(name):
        path = Path(os.environ.get("ELECT_NETWORKS", ROOT.parent / "shared/networks/real")) / name
        if not path.exists():
            pytest.skip(f"set ELECT_NETWORKS to a folder that has {name}")
        return path.resolve()

    return find
