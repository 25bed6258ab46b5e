"""Times the replay page in Chromium, drawing in software."""

import statistics
import tempfile
import time
from pathlib import Path

from browser import PAINTED, chromium, open_replay
from measure import ELECT, measure
from playwright.sync_api import Browser, CDPSession

RUNS = [
    ["grid:100x100", "-a", "extinction", "--initiators", "random:400"],
    ["torus:100x100", "-a", "kkm"],
    ["tree:10000", "-a", "kkm"],
]
SEEKS = 20
SEEK = f"""async (step) => {{
  const scrubber = document.getElementById("scrubber");
  const started = performance.now();
  scrubber.value = step;
  scrubber.dispatchEvent(new Event("input"));
  await {PAINTED};
  return performance.now() - started;
}}"""


def cpu_seconds(session: CDPSession) -> float:
    """Of all of Chromium's processes. Unlike the wall clock, it barely grows on a busy machine."""
    return float(sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"]))


def time_page(browser: Browser, file: Path) -> tuple[float, str]:
    """The time to open, for ranking rounds, and the report."""
    session = browser.new_browser_cdp_session()
    with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.wait_for_timeout(2000)  # A new window keeps Chromium busy for a while.
        started, cpu_at_start = time.perf_counter(), cpu_seconds(session)
        open_replay(page, file)
        opening, cpu_when_open = time.perf_counter() - started, cpu_seconds(session)
        events = int(page.get_attribute("#scrubber", "max") or 0)
        # Long jumps in both directions, which visit every twentieth of the run.
        seeks = [page.evaluate(SEEK, events * (i * 9 % SEEKS + 1) // SEEKS) for i in range(SEEKS)]
        seek_cpu = 1000 * (cpu_seconds(session) - cpu_when_open) / SEEKS
    return opening, (
        f"{events:7} events {file.stat().st_size / 1e6:4.1f} MB  "
        f"opens in {opening:.2f} s (CPU {cpu_when_open - cpu_at_start:.2f})  "
        f"seeks in {statistics.median(seeks):.0f} ms (worst {max(seeks):.0f}, mean CPU {seek_cpu:.0f})"
    )


def replay() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "replay.html"
        for run in RUNS:
            measure(ELECT, "run", *run, "--seed", 1, "--replay", file)
            _, report = min(time_page(browser, file) for _ in range(3))
            print(f"{run[2] + ' ' + run[0]:24} {report}")
