from contextlib import ExitStack

import pytest

import bandkin
from crawler.store.imports import store_import
from tests.support.browser import CHROMIUM, chromium
from tests.support.exports import HOSTILE, scenes

# Notes the box of each text that the map's latest picture holds.
WATCH_NAMES = """
const { fillRect, fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillRect = function (...box) {
  window.namesOnMap = [];
  fillRect.apply(this, box);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const height = parseFloat(this.font.match(/[\\d.]+px/)[0]);
  window.namesOnMap.push({ text, x, y, width: this.measureText(text).width, height });
  fillText.call(this, text, x, y);
};
"""


# Playwright holds an event loop open, which must not outlast the tests that use it.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def full_report(tmp_path_factory):
    """Three scenes, one of them with hostile names, and a truth."""
    folder = tmp_path_factory.mktemp("report")
    config, records = {"state": str(folder / "state")}, scenes(extra=HOSTILE)
    artists = records.pop("artists")
    bandkin.add([*artists, "Nobody Knows"], config=config)
    for kind, rows in records.items():
        store_import(folder / "state", "<b>mine</b>", kind, rows)
    truth = {name: name.split()[0].lower() for name in artists if " Act " in name}
    truth["Jazz Act 0"] = "metal"
    return bandkin.report(folder / "report.html", title="<i>R&B</i>", truth=truth, config=config)


@pytest.fixture
def visit(browser):
    """`visit(path, "view=map")` opens a page. It must log nothing and ask for nothing."""
    complaints = []

    def visit(path, address="", *, width=1280, height=800, **options):
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, reduced_motion="reduce", **options)
        page = stack.enter_context(context).new_page()
        uri = path.absolute().as_uri()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda sent: sent.url.startswith(uri) or complaints.append(sent.url))
        page.add_init_script(WATCH_NAMES)
        page.goto(f"{uri}#{address}")
        return page

    with ExitStack() as stack:
        yield visit
    assert complaints == []
