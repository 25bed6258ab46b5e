from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from browser import chromium
from playwright.sync_api import Browser, BrowserContext
from viewer_driver import Viewer


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def context(browser: Browser) -> BrowserContext:
    return browser.new_context(viewport={"width": 1000, "height": 700}, reduced_motion="reduce", offline=True)


@pytest.fixture
def viewer(context: BrowserContext, elect: Callable[..., CompletedProcess[str]], tmp_path: Path) -> Iterator[Viewer]:
    """Every test also shows that the page logs no error, opens no dialog and asks for nothing but itself."""
    problems: list[object] = []
    requests: list[str] = []
    with context.new_page() as page:
        page.on("console", lambda message: problems.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: requests.append(request.url))
        driver = Viewer(elect, tmp_path, page)
        yield driver
    assert problems == []
    assert [url for url in requests if not url.startswith(("data:", driver.file.as_uri()))] == []
