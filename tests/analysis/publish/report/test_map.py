"""Pointing at the map and moving it, by mouse, keys and touch."""

from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import address, dots_on_map, names_on_map, part_of, search, settle

PHONE = {"width": 390, "height": 760, "has_touch": True, "is_mobile": True}
CLICK_WAIT_MS = 400  # longer than the page waits for a second click


def spread(before, after):
    """How much farther apart the same names now lie."""
    both = [text for text in before if text in after]
    places = (np.array([(n[text]["x"], n[text]["y"]) for text in both]) for n in (before, after))
    was, now = (np.linalg.norm(xy - xy.mean(axis=0)) for xy in places)
    return now / was


def extent(dots):
    return np.linalg.norm(np.ptp(dots, axis=0))


def in_frame(page, dot):
    box = page.locator(".frame").bounding_box()
    return 0 < dot[0] - box["x"] < box["width"] and 0 < dot[1] - box["y"] < box["height"]


def turn_wheel(page, amount):
    """Playwright returns before the page has had the event."""
    page.evaluate("() => { window.turned = new Promise((r) => addEventListener('wheel', r)) }")
    page.mouse.wheel(0, amount)
    page.evaluate("window.turned.then(() => null)")


def wait_in_page(page, milliseconds):
    """The page's own shorter timers fire first, however busy the machine is."""
    page.evaluate("(wait) => new Promise((done) => setTimeout(done, wait))", milliseconds)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def test_a_click_on_the_map_selects_and_a_drag_does_not(visit, full_report):
    page = visit(full_report)
    names, dots = names_on_map(page), dots_on_map(page)
    text, name = max(
        (item for item in names.items() if " Act " in item[0]),
        key=lambda item: np.linalg.norm(dots - [item[1]["x"], item[1]["y"]], axis=1).min(),
    )
    x, y = name["x"], name["y"]
    page.mouse.move(x, y)
    expect(page.locator(".tip strong")).to_have_text(text)
    page.mouse.down()
    page.mouse.move(x + 15, y + 9, steps=3)
    page.mouse.up()
    assert names_on_map(page)[text]["x"] == pytest.approx(name["x"] + 15, abs=1)
    expect(page.locator("#panel")).to_be_hidden()
    page.mouse.click(x + 15, y + 9)
    expect(page.locator("#panel h2")).to_have_text(text)


def test_the_wheel_and_buttons_zoom_and_names_never_overlap(visit, full_report):
    page = visit(full_report)
    whole = names_on_map(page)
    page.locator(".frame").hover()
    turn_wheel(page, 150)
    smaller = names_on_map(page)
    assert spread(whole, smaller) < 0.9
    page.get_by_label("Zoom in").click()
    larger = names_on_map(page)
    assert spread(smaller, larger) > 1.3
    page.get_by_label("Show the whole map").click()
    assert names_on_map(page) == whole
    for names in (whole, smaller, larger):
        assert len(names) > 5
        for a, b in combinations(names.values(), 2):
            assert (
                abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
                or abs(a["y"] - b["y"]) >= (a["height"] + b["height"]) / 2
            )


def test_the_keyboard_alone_will_do(visit, full_report):
    page = visit(full_report)
    names_on_map(page)
    page.locator("canvas").focus()
    for key in ("+", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden()
    page.keyboard.type("/metal act")
    page.keyboard.press("ArrowDown")
    second = page.locator("[role=option] .name").nth(1).text_content()
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_have_text(second)
    page.locator("#panel .bars a").first.press("Enter")
    expect(page.locator("#panel h2")).not_to_have_text(second)
    expect(page.locator("#panel h2")).to_be_focused()


def test_a_click_on_any_dot_selects_it_though_a_name_covers_it(visit, harvested_report):
    page = visit(harvested_report, "at=0.5_0.5_0.7", width=900, height=560)
    page.evaluate("""() => {
      const wait = setTimeout;
      window.setTimeout = (work) => wait(work, 0);
      document.getElementById("panel").style.cssText = "position: fixed; visibility: hidden";
      document.querySelector(".legend").style.display = "flex";
    }""")
    # Where each artist must be follows from the data and the corners of the picture.
    dots, index = dots_on_map(page), part_of(harvested_report, "artists")
    places = np.array([index["x"], index["y"]]).T
    places = (places - places.min(0)) / np.ptp(places, axis=0) * np.ptp(dots, axis=0) + dots.min(0)
    assert len(dots) == len(places) == 156
    covered = [
        name
        for text, box in names_on_map(page).items()
        for name, (x, y) in zip(index["name"], places, strict=True)
        if abs(x - box["x"]) < box["width"] / 2 and abs(y - box["y"]) < box["height"] / 2
        if name != text
    ]
    assert covered
    for name, place in zip(index["name"], places, strict=True):
        page.mouse.click(*place)
        title = page.evaluate("() => new Promise((r) => setTimeout(() => r(document.title)))")
        assert title.startswith(f"{name} ·")


def test_a_click_near_the_panel_only_pans_and_back_and_reload_restore(visit, harvested_report):
    page = visit(harvested_report)
    drag(page, dots_on_map(page)[-1], (1250, 400))
    turn_wheel(page, -300)
    before = dots_on_map(page)
    page.mouse.click(1250, 400)
    expect(page.locator("#panel h2")).to_be_visible()
    after = dots_on_map(page)
    assert in_frame(page, after[-1])
    assert after[-1][1] == pytest.approx(400, abs=1)
    moved = before + (after[-1] - [1250, 400])
    gaps = np.linalg.norm(moved[:, None] - after, axis=2).min(axis=1)
    assert gaps[[in_frame(page, dot) for dot in moved]].max() < 1

    wait_in_page(page, CLICK_WAIT_MS)
    page.reload()
    assert dots_on_map(page) == pytest.approx(after, abs=0.5)
    assert dots_on_map(visit(harvested_report, page.url.partition("#")[2])) == pytest.approx(
        after, abs=0.5
    )
    page.go_back()
    expect(page.locator("#panel")).to_be_hidden()
    assert dots_on_map(page) == pytest.approx(before, abs=0.5)


def test_back_from_a_search_shows_the_whole_map_again(visit, harvested_report):
    page = visit(harvested_report)
    whole = dots_on_map(page)
    search(page, "acdc")
    assert "AC/DC" in names_on_map(page)
    page.go_back()
    assert dots_on_map(page) == pytest.approx(whole, abs=0.5)


def test_search_flies_back_to_the_selected_artist(visit, harvested_report):
    page = visit(harvested_report, reduced_motion="no-preference")
    at_centre = """() => {
      const { clientWidth, clientHeight } = document.querySelector("canvas");
      const [x, y] = window.dotsOnMap?.at(-1) ?? [];
      return Math.hypot(x - clientWidth / 2, y - clientHeight / 2) < 0.01;
    }"""
    for _ in range(2):
        search(page, "acdc")
        page.wait_for_function(at_centre)
        drag(page, (500, 400), (800, 600))
        settle(page)
        assert not page.evaluate(at_centre)


def test_keys_work_after_the_wheel_a_button_or_a_search(visit, harvested_report):
    page = visit(harvested_report)

    def wheel():
        page.focus("#search")
        page.mouse.move(700, 400)
        turn_wheel(page, -50)

    for before_the_key in (wheel, page.get_by_label("Zoom in").click, lambda: search(page, "rem")):
        before_the_key()
        was = names_on_map(page)
        page.keyboard.press("ArrowLeft")
        now = names_on_map(page)
        shifts = [now[text]["x"] - was[text]["x"] for text in was.keys() & now.keys()]
        assert np.median(shifts) == pytest.approx(70)


@pytest.mark.parametrize("pause", [0, CLICK_WAIT_MS])
def test_a_double_click_zooms_and_does_not_select(visit, harvested_report, pause):
    page = visit(harvested_report)
    dots = dots_on_map(page)
    dot = dots[np.linalg.norm(dots - [600, 400], axis=1).argmin()]
    page.mouse.click(*dot)
    wait_in_page(page, pause)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_in_page(page, CLICK_WAIT_MS)
    expect(page.locator("#panel")).to_be_hidden()
    assert float(address(page)["at"].split("_")[2]) == pytest.approx(1.7)


def test_the_legend_shows_whatever_is_lit(visit, harvested_report):
    page = visit(harvested_report, **PHONE)
    lit = page.locator(".entries [aria-pressed=true]")
    smallest = part_of(harvested_report)["clusters"][-1]["id"]
    for group in ("genre:reggae", "style:dub", f"cluster:{smallest}", "cluster:b3"):
        page.evaluate("group => { location.hash = `group=${group}` }", group)
        expect(lit).to_have_attribute("value", group)
        expect(lit).to_be_in_viewport(ratio=0.9)
    lit.tap()
    expect(lit).to_have_count(0)


def test_filters_narrow_the_map_and_say_what_they_cannot_know(visit, harvested_report):
    page = visit(harvested_report)
    page.get_by_label("Country").select_option(label="Jamaica")
    assert len(dots_on_map(page)) == 39
    expect(page.locator(".caption")).to_have_text(
        "39 of 156 match. 39 left out for unknown country."
    )
    page.get_by_label("Country").select_option("")
    # One of each genre is a person, who begins at birth and so is active 15 years later.
    for decade, size in [("1940s", 51), ("1960s", 103), ("1980s", 103), ("2010s", 52)]:
        page.get_by_label("Decade").select_option(label=decade)
        assert len(dots_on_map(page)) == size
    page.get_by_label("Popularity").select_option(label="10,000 listeners or more")
    page.reload()
    assert len(dots_on_map(page)) == 10
    page.get_by_role("link", name="Similar").click()
    expect(page.locator(".card")).to_have_count(10)


def test_by_touch(visit, harvested_report):
    page = visit(harvested_report, **PHONE)
    devtools = page.context.new_cdp_session(page)

    def touch(*steps):
        for kind, points in zip(("touchStart", "touchMove", "touchEnd"), (*steps, []), strict=True):
            fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    whole = dots_on_map(page)
    touch([(95, 400), (295, 400)], [(115, 400), (275, 400)])
    smaller = dots_on_map(page)
    assert extent(smaller) / extent(whole) == pytest.approx(0.8, abs=0.01)
    touch([(200, 400)], [(200, 440)])
    dots = dots_on_map(page)
    assert dots - smaller == pytest.approx(np.tile([0, 40], (len(dots), 1)), abs=0.5)
    expect(page.locator("#panel")).to_be_hidden()

    page.touchscreen.tap(*dots[dots[:, 1].argmax()])  # where the panel will open
    expect(page.locator("#panel h2")).to_be_visible()
    assert in_frame(page, dots_on_map(page)[-1])
    page.locator("#panel .bars a").first.tap()
    for width, height in [(760, 360), (390, 760), (667, 320)]:
        page.set_viewport_size({"width": width, "height": height})
        assert in_frame(page, dots_on_map(page)[-1])
        frame = page.locator(".frame").bounding_box()
        assert frame["width"] * frame["height"] > 0.35 * width * height
