"""Fixtures for tests in a real browser."""

import shutil
from urllib.parse import urlsplit

import pytest

PATIENCE_MS = 30_000


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def wait_for_step(page, step):
    page.wait_for_selector(f'#step[data-step="{step}"]', state="attached")


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        pytest.skip("no Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def page(browser, serve):
    """A tab. The test fails on any console error, and on any request to another machine."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def watch_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            faults.append(f"request to {request.url}")

    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", watch_request)
    yield context.new_page()
    seen = list(faults)
    context.close()
    assert seen == []


@pytest.fixture
def serve():
    """Start the app on traces, in a thread of this process. The result has `url` and `workspace`."""
    import treeviz

    servers = []

    def start(*traces, **options):
        servers.append(treeviz.view(*traces, port=0, browser=False, block=False, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
