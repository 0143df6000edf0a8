"""Looking at the report in a browser."""

import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np

# Notes the texts and round dots that the map's latest picture holds.
WATCH_CANVAS = """
const context = CanvasRenderingContext2D.prototype;
const spy = (name, note) => {
  const original = context[name];
  context[name] = function (...values) {
    note.apply(this, values);
    return original.apply(this, values);
  };
};
spy("setTransform", () => Object.assign(window, { namesOnMap: [], dotsOnMap: [] }));
spy("arc", (x, y) => window.dotsOnMap.push([x, y]));
spy("fillText", function (text, x, y) {
  const height = parseFloat(this.font.match(/[\\d.]+px/)[0]);
  window.namesOnMap.push({ text, x, y, width: this.measureText(text).width, height });
});
"""
FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def settle(page):
    page.wait_for_selector("canvas[width]")
    page.evaluate(FRAMES)


def names_on_map(page):
    """By text, with x and y in the window."""
    settle(page)
    frame = page.locator(".frame").bounding_box()
    return {
        name["text"]: name | {"x": name["x"] + frame["x"], "y": name["y"] + frame["y"]}
        for name in page.evaluate("window.namesOnMap")
    }


def dots_on_map(page):
    """Their centres in the window. With an artist selected, the last is the ring round it."""
    settle(page)
    frame = page.locator(".frame").bounding_box()
    dots = np.array(page.evaluate("window.dotsOnMap")).reshape(-1, 2)
    return dots + np.array([frame["x"], frame["y"]])


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).fragment))


def search(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def part_of(path, name=None):
    """A part of a single file's data; by default its summary."""
    element_id = f"part-{name}" if name else "data"
    element = re.search(rf'id="{element_id}"[^>]*>(.*?)</script>', path.read_text("utf-8"))
    return json.loads(element[1])


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """A static host on loopback; gives the address of the folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
