"""Finds a Chromium for the browser tests. Run as a module, it exits with 1 if there is none."""

import os
import shutil

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find(playwright):
    candidates = [*map(shutil.which, NAMES), playwright.chromium.executable_path]
    return next((path for path in candidates if path and os.path.exists(path)), None)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        raise SystemExit(find(playwright) is None)
