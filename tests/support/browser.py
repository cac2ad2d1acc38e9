"""Headless Chromium, and what a page did that it should not have."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium(path):
    """Playwright turns off the sandbox unless asked not to. Only root needs that."""
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=path, args=flags, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@contextmanager
def opened(browser, file, width=1200, height=900, **options):
    """Fails on any console message, uncaught error, dialog, or request for anything but the file."""
    faults, url = [], file.as_uri()
    context = browser.new_context(viewport={"width": width, "height": height}, offline=True, **options)
    try:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == url or faults.append(request.url))
        page.goto(url)
        yield page
        assert not faults, faults
    finally:
        context.close()
