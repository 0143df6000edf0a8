"""The main paths in Firefox, in one file and in a site."""

import pytest

import bandkin
from tests.support.browser import FIREFOX, firefox
from tests.support.page import hosting

marionette = pytest.importorskip("marionette_driver", reason="needs marionette-driver")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox on the PATH")

ENTER, LEFT = "\ue007", "\ue012"
WAIT_SECONDS = 20


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def until(self, expression):
        wait = marionette.Wait(self.driver, timeout=WAIT_SECONDS, interval=0.05)
        return wait.until(lambda _: self.value(expression), message=expression)

    def find(self, selector):
        return self.until(f"document.querySelector({selector!r})")

    def shows(self, selector, text):
        self.until(f"document.querySelector({selector!r})?.textContent.includes({text!r})")

    def position(self, other_than=None):
        at = "new URLSearchParams(location.hash.slice(1)).get('at')"
        return self.until(f"{at} !== {other_than or ''!r} && {at}")

    def mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox") / "log") as driver:
        driver.set_window_rect(width=1280, height=850)
        yield Tab(driver)


@pytest.fixture(params=["file", "hosted site", "site on disk"])
def url(request, harvested, harvested_report):
    if request.param == "file":
        yield harvested_report.as_uri()
        return
    index = bandkin.report("site/", config=harvested).absolute()
    with hosting(index.parent) as root:
        yield root if request.param == "hosted site" else index.as_uri()


def test_search_move_pick_and_go_back(tab, url):
    tab.driver.navigate(url)
    canvas = tab.find("canvas[width]")
    tab.find("#search").send_keys(f"guns n roses{ENTER}")
    tab.shows("#panel .why", "rock")
    centred = tab.position()

    drag = tab.mouse().pointer_move(0, 0, origin=canvas).pointer_down()
    drag.pointer_move(60, 40, origin=canvas).pointer_up().perform()
    dragged = tab.position(other_than=centred)
    tab.driver.actions.sequence("key", "keys").send_keys(LEFT).perform()
    tab.position(other_than=dragged)

    tab.find("#panel .bars a").click()
    tab.until("!document.title.startsWith('Guns')")
    tab.driver.go_back()
    tab.shows("#panel h2", "Guns N' Roses")
    # The artist is where the drag and the key left it, with or without the panel.
    box = canvas.rect
    x, y = box["x"] + box["width"] / 2 + 60 + 70, box["y"] + box["height"] / 2 + 40
    tab.find("#panel [aria-label=Close]").click()
    tab.until("document.getElementById('panel').hidden")
    tab.mouse().pointer_move(round(x), round(y)).click().perform()
    tab.shows("#panel h2", "Guns N' Roses")


def test_every_view_opens(tab, full_report):
    tab.driver.navigate(full_report.as_uri())
    tab.find("canvas[width]")
    contents = {
        "Similar": ".card .bars a",
        "Compare": ".card .bars a",
        "Genres": ".card h3 a",
        "Clusters": "summary",
        "Discover": ".because a",
        "Accuracy": ".matrix button",
        "Sources": ".terms",
    }
    for title, selector in contents.items():
        tab.driver.find_element("link text", title).click()
        assert tab.find(f".view:not([hidden]) {selector}").is_displayed()
