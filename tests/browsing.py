"""Headless Chromium for the tests of pages: `from tests.browsing import chromium, tab  # noqa: F401`."""

import shutil
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page, sync_playwright

LOCAL_HOSTS = (None, "localhost", "127.0.0.1")


@dataclass
class Tab:
    """A page, with the outside addresses that it asked for (none is contacted) and its script errors."""

    page: Page
    outside: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def watch(self):
        self.page.context.route(lambda url: urlsplit(url).hostname not in LOCAL_HOSTS, self._refuse)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)
        return self

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def _note(self, message):
        if message.type == "error":
            self.errors.append(message.text)


# Playwright runs an event loop in this thread while it is open, so it does not outlast a test module.
@pytest.fixture(scope="module")
def chromium():
    """The system's Chromium."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("no chromium on the path")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """A watched tab with no history."""
    with chromium.new_context(viewport={"width": 1400, "height": 1000}) as context:
        yield Tab(context.new_page()).watch()
