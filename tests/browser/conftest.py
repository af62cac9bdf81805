"""Playwright fixtures on the Chromium that is installed on the machine."""

import pytest
from chromium import open_chromium


@pytest.fixture(scope="session")
def browser():
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()
