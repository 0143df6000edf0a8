"""Chromium and Firefox, with none of their own traffic."""

import os
import shutil
from contextlib import contextmanager
from unittest.mock import patch

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Marionette itself turns off updates, telemetry, safe browsing and remote settings.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def firefox(log):
    """Playwright drives only its own build of Firefox, so a stock one is driven by Marionette."""
    from marionette_driver.marionette import Marionette

    # With this, Firefox aborts sooner than connect beyond loopback.
    with patch.dict(os.environ, MOZ_DISABLE_NONLOCAL_CONNECTIONS="1"):
        options = {"headless": True, "port": 0, "gecko_log": str(log), "prefs": FIREFOX_PREFERENCES}
        driver = Marionette(bin=FIREFOX, app="fxdesktop", **options)
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()
