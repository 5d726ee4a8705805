"""Headless Chromium, for the tests of pages.

A test file gets the `browser` fixture by `pytest_plugins = ["browser"]`. One Chromium serves the
whole session, and a test fails if its pages log an error or a warning to the console.
"""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--window-size=1280,900"]


def find_program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not on PATH")


class Browser:
    """Elements are named by CSS selectors. `driver` is Selenium's, for anything else."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        self.driver.get("about:blank")  # a change of fragment alone would load nothing
        self.driver.get(Path(path).resolve().as_uri() + (f"#{fragment}" if fragment else ""))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def texts(self, selector):
        return [element.get_attribute("textContent") for element in self.find_all(selector)]

    def click(self, selector):
        self.find(selector).click()

    def choose(self, selector, text):
        Select(self.find(selector)).select_by_visible_text(text)

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, condition):
        """Polls `condition()` until it is true, and returns its value."""
        return WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def emulate(self, width=0, media="", dark=False):
        """A window's width, "print", or a dark system. What is left out is as it really is."""
        features = [{"name": "prefers-color-scheme", "value": "dark" if dark else ""}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"media": media, "features": features})
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 0, "deviceScaleFactor": 0, "mobile": False})

    def errors(self):
        """The console's errors and warnings since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium", "chromium-browser")
    for flag in [*FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with its sandbox
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
    yield driver
    driver.quit()


@pytest.fixture
def browser(chromium):
    page = Browser(chromium)
    yield page
    errors = page.errors()
    chromium.get("about:blank")  # stops whatever still plays
    page.emulate()
    assert errors == []
