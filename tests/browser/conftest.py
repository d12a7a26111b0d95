import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import HOST, Tab
from tests.support.tools import chromium_path

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    path = chromium_path()
    # Most tests use plain http under a name, as a phone on a home network does.
    arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    # With no GPU, emulating one costs more than drawing the page.
    arguments += ["--disable-gpu", "--disable-gpu-compositing", "--in-process-gpu"]
    # No test reads pixels, so none are filled in, and the warnings about that are muted.
    # Take these two out to get a screenshot.
    arguments += ["--force-gpu-mem-available-mb=0", "--log-level=3"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
def open_tab(browser, site):
    """Opens a new profile. Afterwards, none may have logged an error or asked another host."""
    tabs = []

    def open_one(**options):
        tabs.append(Tab(browser, site, **options))
        return tabs[-1]

    yield open_one
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(open_tab):
    return open_tab()


@pytest.fixture(params=["mouse", "touch"])
def hand(open_tab, request):
    """A tab with its motion on, once with each kind of pointer."""
    return open_tab(pointer=request.param, motion="no-preference")
