import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.app import App
from support.server import Reply

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        flags = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def outside():
    """The addresses on other hosts that a page asked for. None is ever fetched."""
    return []


@pytest.fixture
def visitor(browser, outside, request):
    """Opens a page with cookies of its own. TARAB_TEST_SCREENSHOTS names a folder for their last looks."""
    contexts = []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    def open_page(width=1280, height=900):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": height}))
        context.set_default_timeout(90_000)
        context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", block)
        return context.new_page()

    yield open_page
    for number, context in enumerate(contexts):
        if folder := os.environ.get("TARAB_TEST_SCREENSHOTS"):
            context.pages[0].screenshot(path=f"{folder}/{request.node.name}-{number}.png")
        context.close()


@pytest.fixture
def launch(tmp_path, serve):
    """Starts the app. Its first download finds a server that has nothing."""
    apps, empty = [], serve(lambda call: Reply(status=404))

    def start(*arguments, **options):
        apps.append(App(tmp_path / "app.log", *arguments, TARAB_TROMPA_URL=empty.url, **options))
        return apps[-1]

    yield start
    for app in apps:
        app.kill()
        assert "Traceback" not in app.log.read_text()
