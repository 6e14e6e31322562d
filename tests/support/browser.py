"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

_EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Tests use only loopback.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def launch_chromium(back_forward_cache=False):
    path = next(filter(None, map(shutil.which, _EXECUTABLE_NAMES)), None)
    if path is None:
        pytest.fail("Chromium is not on PATH. Install it; on Debian: apt-get install chromium.")
    with sync_playwright() as playwright:
        ignored = ["--disable-back-forward-cache"] if back_forward_cache else []
        browser = playwright.chromium.launch(
            executable_path=path, args=_FLAGS, ignore_default_args=ignored, timeout=180_000
        )
        try:
            yield browser
        finally:
            browser.close()
