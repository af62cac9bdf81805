"""Start the machine's own Chromium, for the PDF edition and the browser tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-gpu", "--disable-quic"]


@contextmanager
def open_chromium() -> Iterator[Browser]:
    """A headless browser: the one that $CHROMIUM names, or else the one on PATH."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise FileNotFoundError(
            f"Found no {' or '.join(names)}. Install Chromium, or set CHROMIUM to the "
            "path of a Chromium or Chrome program."
        )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()
