"""The report in a real browser."""

from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import bandkin
from bandkin.sandbox import Artist, Document, Sandbox, World
from tests.support.exports import HOSTILE, scenes
from tests.support.harvesting import configure

expect.set_options(timeout=20_000)
FRAMES = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200)))"


def names_on_map(page):
    page.wait_for_selector("canvas[width]")
    page.evaluate(FRAMES)
    return {name["text"]: name for name in page.evaluate("window.namesOnMap")}


def search(page, text):
    page.fill("#search", text)
    page.keyboard.press("Enter")


def spread(before, after):
    """How much farther apart the same names now lie."""
    both = [text for text in before if text in after]
    places = (np.array([(n[text]["x"], n[text]["y"]) for text in both]) for n in (before, after))
    was, now = (np.linalg.norm(xy - xy.mean(axis=0)) for xy in places)
    return now / was


def test_search_follow_and_go_back(visit, full_report):
    page = visit(full_report)
    heading = page.locator("#panel h2")
    search(page, "reggae act 3")
    expect(heading).to_have_text("Reggae Act 3")
    expect(page.locator("#panel .facts")).to_contain_text("reggae")
    expect(page.locator("#panel .why").first).to_contain_text("playlist")
    first = page.locator("#panel .bars .name").first
    neighbour = first.text_content()
    assert neighbour.startswith("Reggae")
    first.click()
    expect(heading).to_have_text(neighbour)
    page.reload()
    expect(heading).to_have_text(neighbour)
    page.go_back()
    expect(heading).to_have_text("Reggae Act 3")


def test_search_ignores_accents_and_admits_defeat(visit, full_report):
    page = visit(full_report)
    page.fill("#search", "BJORK")
    expect(page.locator("[role=option] .name")).to_have_text(["[bold red]Björk"])
    page.fill("#search", "zzz")
    expect(page.locator("#matches")).to_have_text("Nothing here has that name.")


def test_a_click_on_the_map_selects_and_a_drag_does_not(visit, full_report):
    page = visit(full_report)
    text, name = next(item for item in names_on_map(page).items() if " Act " in item[0])
    frame = page.locator(".frame").bounding_box()
    x, y = frame["x"] + name["x"], frame["y"] + name["y"]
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
    page.mouse.wheel(0, 150)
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


def test_hostile_names_stay_text_in_every_view(visit, full_report):
    page = visit(full_report)
    expect(page.locator("h1")).to_have_text("<i>R&B</i>")
    for name in HOSTILE:
        search(page, name)
        expect(page.locator("#panel h2")).to_have_text(name)
    for tab in page.locator("#tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
    expect(page.locator("#view-sources h3").first).to_contain_text("<b>mine</b>")
    assert page.locator("img, b, h1 i").count() == 0
    assert page.evaluate("[window.broken ?? null, document.scripts.length]") == [None, 2]


def test_the_legend_narrows_the_wall(visit, full_report):
    page = visit(full_report, "view=similar")
    page.get_by_role("button", name="Genres").click()
    page.get_by_role("button", name="reggae").click()
    expect(page.locator(".card")).to_have_count(12)
    expect(page.locator(".card").first.locator(".bars a")).to_have_count(5)
    page.select_option("select", "pachet")
    assert "measure=pachet" in page.url


def test_measures_tree_and_accuracy(visit, full_report):
    page = visit(full_report, "view=compare")
    search(page, "metal act 2")
    expect(page.locator("#view-compare h2")).to_contain_text("Metal Act 2")
    titles = ["All evidence", "Cosine", "Pachet", "Baccigalupo"]
    expect(page.locator("#view-compare h3")).to_have_text(titles)
    page.get_by_role("link", name="Clusters").click()
    sizes = page.locator(".tree > details > summary .number")
    expect(sizes.first).to_be_visible()
    assert sum(map(int, sizes.all_text_contents())) == 36 + len(HOSTILE)
    page.get_by_role("link", name="Accuracy").click()
    expect(page.locator(".tiles dd").first).to_have_text("97.2%")
    expect(page.locator(".matrix tbody tr").nth(1).locator("td")).to_have_text(["1", "12", ""])
    expect(page.locator(".curve circle")).to_have_count(11)


def test_no_view_is_wider_than_a_phone(visit, full_report):
    page = visit(full_report, width=360, height=720, has_touch=True, is_mobile=True)
    search(page, "script")
    for tab in page.locator("#tabs a").all():
        tab.tap()
        expect(tab).to_have_attribute("aria-current", "page")
        widths = "[...document.querySelectorAll('html, .scrolls, #panel')].map(n => n.scrollWidth)"
        assert max(page.evaluate(widths)) == 360


# Machado, Oliveira and Fernandes 2009, at full severity, on linear RGB.
SIGHTS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
COLOURS = """(names) => names.map((name) => {
  document.body.style.outlineColor = `var(${name})`;
  return getComputedStyle(document.body).outlineColor.match(/\\d+/g).map(Number);
})"""


def cielab(colours, sight):
    linear = np.clip((np.array(colours) / 255) ** 2.2 @ np.transpose(sight), 0, 1)
    to_xyz = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]
    x, y, z = np.cbrt(to_xyz @ linear.T)
    return np.column_stack((116 * y, 500 * (x - y), 200 * (y - z)))


def test_both_themes_suit_colour_blind_readers(visit, full_report):
    page = visit(full_report, color_scheme="dark")
    variables = ["--paper", *(f"--colour-{number}" for number in range(1, 9))]
    dark = page.evaluate(COLOURS, variables)
    page.click("#theme")
    light = page.evaluate(COLOURS, variables)
    assert max(dark[0]) < 40 < 220 < min(light[0])
    for colours in (dark, light):
        for name, sight in SIGHTS.items():
            pairs = combinations(cielab(colours, sight), 2)
            assert min(np.linalg.norm(a - b) for a, b in pairs) > 14, name


def test_past_the_limit_it_shows_the_most_prominent_and_says_so(visit, stock):
    stock(**scenes())
    bandkin.add(["Nobody Knows"])
    page = visit(bandkin.report(limit=20), "view=similar")
    expect(page.locator("footer")).to_contain_text("the 20 most prominent of 37 artists")
    expect(page.locator(".card")).to_have_count(20)
    assert set(page.locator(".bars .name").all_text_contents()) <= set(
        page.locator(".card h3").all_text_contents()
    ) - {"Nobody Knows"}


def test_without_evidence_it_says_what_to_do(visit, stock):
    stock(["Can"])
    page = visit(bandkin.report(), "view=map&artist=unknown&group=cluster:9")
    expect(page.locator("#tabs a")).to_have_text(["Sources"])
    expect(page.locator(".notice").first).to_contain_text("bandkin harvest")
    search(page, "can")
    expect(page.locator("#panel")).to_contain_text("No similar artists")


def test_hit_counts_mark_each_best_and_withhold_raw_counts(visit):
    texts = ["Alpha plays jazz"] * 3 + ["Alpha and Beta play rock", "Beta plays rock"]
    documents = [Document(f"Page {number}", text) for number, text in enumerate(texts)]
    with Sandbox(World([Artist("Alpha"), Artist("Beta")], documents=documents)) as sandbox:
        configure(sandbox, "wikipedia", "mojeek", mojeek={"storage_rights": True})
        bandkin.counts(against=["jazz", "rock"], sources=["wikipedia"])
        bandkin.counts(pairs=True, sources=["mojeek"])
    page = visit(bandkin.report(), "view=counts")
    shared, withheld = (page.locator("section", has_text=name) for name in ("wikipedia", "mojeek"))
    expect(withheld.get_by_role("button")).to_have_text(["Scores", "Settings"])
    expect(shared.locator(".best")).to_have_count(2)
    assert [cell.locator(".best").count() for cell in shared.locator("td").all()] == [1, 0, 0, 1]
    shared.get_by_role("button", name="Counts").click()
    expect(shared.locator("td")).to_have_text(["3", "1", "0", "2"])
    shared.get_by_role("button", name="Queries").click()
    expect(shared.locator("tbody")).to_contain_text('"Alpha"')
