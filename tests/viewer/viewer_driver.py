import json
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from browser import PAINTED, open_replay
from playwright.sync_api import Page

PICTURE = "document.getElementById('network').toDataURL()"


class Viewer:
    """Makes a replay page with the command, and uses it."""

    def __init__(self, elect: Callable[..., CompletedProcess[str]], folder: Path, page: Page) -> None:
        self.elect = elect
        self.folder = folder
        self.file = folder / "replay.html"
        self.page = page

    def open(self, command: str, status: int = 0) -> Any:
        """Returns what the command printed."""
        done = self.elect(*command.split(), "--seed", 2, "--json", "--replay", self.file)
        assert done.returncode == status, done.stderr
        open_replay(self.page, self.file)
        return json.loads(done.stdout)

    def open_edited(self, command: str, edit: Callable[[list[Any]], None]) -> None:
        trace = self.folder / "trace.jsonl"
        self.elect(*command.split(), "--seed", 2, "--trace", trace)
        lines = [json.loads(line) for line in trace.read_text().splitlines()]
        edit(lines)
        trace.write_text("".join(json.dumps(line) + "\n" for line in lines))
        done = self.elect("replay", trace, "-o", self.file)
        assert done.returncode == 0, done.stderr
        open_replay(self.page, self.file)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def text(self, selector: str) -> str:
        self.page.evaluate(PAINTED)
        return self.page.inner_text(selector)

    def step(self) -> int:
        self.page.evaluate(PAINTED)
        return int(self.page.input_value("#scrubber"))

    def picture(self) -> str:
        self.page.evaluate(PAINTED)
        return str(self.page.evaluate(PICTURE))

    def everything(self) -> tuple[str, str]:
        return self.text("main"), self.picture()

    def centre(self) -> tuple[float, float]:
        box = self.page.locator("#network").bounding_box()
        assert box
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
