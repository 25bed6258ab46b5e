"""Makes the README's picture of the replay page."""

import subprocess
import tempfile
from pathlib import Path

from browser import chromium, open_replay

ROOT = Path(__file__).resolve().parent.parent
RUN = ["run", "ring:12", "-a", "kkm", "--seed", "2"]
STEP = 29


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "replay.html"
        subprocess.run([ROOT / "build/elect", *RUN, "--replay", file], check=True, stdout=subprocess.DEVNULL)
        page = browser.new_page(viewport={"width": 1160, "height": 840}, color_scheme="light")
        open_replay(page, file, STEP)
        page.screenshot(path=ROOT / "docs/images/replay.png")


if __name__ == "__main__":
    main()
