"""Finds the programs that some tests need."""

import os
import shutil

import pytest


def missing(what):
    """Skips the test, unless this is CI, where nothing may go untested."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}", pytrace=False)
    pytest.skip(f"To run this test, install {what}")


def program(name):
    """The path of a program that Debian has in a package of the same name."""
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=folders) or missing(f"{name} (apt install {name})")


def chromium_path():
    # The headless shell is the same engine, at a third of the CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
    mac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    found = (shutil.which(name) for name in (os.environ.get("CHROMIUM", ""), *names, mac))
    return next(filter(None, found), None) or missing(
        "Chromium (apt install chromium), or set CHROMIUM to its path"
    )
