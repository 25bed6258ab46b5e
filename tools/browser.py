"""The system's Chromium, for the replay page's tests, benchmark and screenshot."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

# Playwright itself turns off Chromium's background networking, updates and sync.
FLAGS = ["--disable-gpu", "--disable-quic"]

# A task queued from a frame's callback runs once that frame is painted.
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        raise FileNotFoundError("chromium is not on PATH; please install it")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
        yield browser


def open_replay(page: Page, file: Path, step: int = 0) -> None:
    page.goto(f"{file.as_uri()}#step={step}")
    page.wait_for_function("() => !document.getElementById('replay').hidden")
    page.evaluate(PAINTED)
