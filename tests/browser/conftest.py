from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, LAPTOP, launch
from tests.support.server import Server


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server(browser):
    with Server() as running:
        yield running
        assert "Traceback" not in running.log, running.log


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. A console error, exception or request to another host fails."""
    contexts, faults = [], []

    def open_page(path="/", device=LAPTOP, allow_errors=False, **options):
        url = path if path.startswith("http") else server.url + path
        contexts.append(browser.new_context(**device, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        own = ("", urlsplit(url).netloc)
        page.on("request", lambda request: urlsplit(request.url).netloc in own or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        if not allow_errors:
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        faults.extend(context.pages[0].get_by_text("Something went wrong").all_inner_texts())
        context.close()
    assert not faults
