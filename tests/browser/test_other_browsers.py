"""Both games, won in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests.support.tools import missing

# Places never move, and a card is free by the time that its centre is clicked.
POINTS = """const places = [...document.querySelectorAll("[data-place]")];
return Object.fromEntries(places.map((place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    return [place.dataset.place, [Math.round(x + width / 2), Math.round(y + height / 2)]];
}));"""


def firefox(stack):
    browser = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    driver = shutil.which("geckodriver") or missing("geckodriver (from conda-forge)")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.set_preference("network.proxy.type", 0)
    return stack.enter_context(webdriver.Firefox(options, webdriver.FirefoxService(driver)))


def webkit(stack):
    driver = shutil.which("WebKitWebDriver") or missing("WebKit (apt install webkit2gtk-driver)")
    xvfb = shutil.which("Xvfb") or missing("Xvfb (apt install xvfb)")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "900x700x24", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    surroundings = {
        "DISPLAY": f":{screen.stdout.readline().strip()}",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    service = webdriver.WebKitGTKService(driver, env=os.environ | surroundings)
    return stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


# Selenium's WebKitGTK class sets off a warning of Selenium's own.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")
@pytest.mark.parametrize("launch", [firefox, webkit])
def test_both_games_are_won(site, launch):
    with ExitStack() as stack:
        browser = launch(stack)

        def shown(selector):
            def found(_):
                return [
                    each for each in browser.find_elements(By.CSS_SELECTOR, selector) if each.text
                ]

            return WebDriverWait(browser, 60, poll_frequency=0.05).until(found)[0]

        for variant in ("pyramid", "heart"):
            browser.get(site.url)
            shown(f'.daily[data-variant="{variant}"] .daily-button').click()
            shown('[data-count="moves"]')
            points = browser.execute_script(POINTS)
            pointer = webdriver.ActionChains(browser, duration=0).w3c_actions
            for step in site.winning_line(browser.current_url.rpartition("/")[2]):
                for place in ["deck"] if step in ("turn", "recycle") else step.split("+"):
                    pointer.pointer_action.move_to_location(*points[place]).click()
            pointer.perform()
            assert "Rank 1 of 1" in shown("#won-note").text
    assert site.count("results") == 2
