"""The report as a folder, on a static host and from a disk."""

import random
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import bandkin
from crawler.records import Tags
from crawler.store.imports import store_import
from tests.support.exports import HOSTILE, STYLES, scenes
from tests.support.page import address, hosting, search, settle

URL = "https://example.org/music/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Enough artists for several parts, and for the map to draw its dots as pixels."""
    folder, chance = tmp_path_factory.mktemp("site"), random.Random(0)
    tags = [
        Tags(name, [genre, style, *(f"{genre} scene {n}" for n in chance.sample(range(30), 3))])
        for genre, style in STYLES.items()
        for name in [f"{genre} act {n}" for n in range(700)] + HOSTILE * (genre == "jazz")
    ]
    store_import(folder / "state", "mine", "tags", tags)
    options = {"title": "R&B", "url": URL, "config": {"state": str(folder / "state")}}
    return bandkin.report(f"{folder}/www/music/", measures=["fused"], **options)


@pytest.fixture(scope="module")
def hosted(site):
    with hosting(site.parents[1]) as root:
        yield f"{root}music/"


def parts_loaded(page):
    names = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    return [name.rpartition("/")[2].partition(".")[0] for name in names]


def test_data_is_loaded_on_demand(visit, hosted):
    page = visit(hosted)
    settle(page)
    assert parts_loaded(page) == ["artists"]
    search(page, "metal act 650")
    expect(page.locator("#panel .bars a")).to_have_count(10)
    assert len(parts_loaded(page)) == 2
    page.get_by_role("link", name="Similar").click()
    expect(page.locator(".found .bars .name").first).to_contain_text("metal act")


def test_it_works_from_a_disk_and_names_stay_text(visit, site):
    page = visit(site)
    for name in HOSTILE:
        search(page, name)
        expect(page.locator("#panel h2")).to_have_text(name)
    expect(page.locator("#panel .bars a")).to_have_count(10)


def test_a_part_that_does_not_come_is_reported_and_tried_again(visit, hosted):
    page = visit(hosted, may_complain=True)
    page.route("**/details-*", lambda route: route.abort())
    search(page, "metal act 1")
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    page.unroute("**/details-*")
    search(page, "metal act 1")
    expect(page.locator("#panel .bars a")).to_have_count(10)


def test_a_dense_map_is_drawn_anew_in_each_frame_and_its_dots_can_be_picked(visit, hosted):
    page = visit(hosted, "at=0.5_0.5_4")
    settle(page)
    picture = """() => new Promise((done) => {
      const canvas = document.querySelector("canvas");
      canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: 900, clientX: 760, clientY: 410 }));
      requestAnimationFrame(() => done([canvas.toDataURL(), window.dotsOnMap.length]));
    })"""
    at_once, paths = page.evaluate(picture)
    page.wait_for_timeout(400)
    assert page.evaluate("document.querySelector('canvas').toDataURL()") == at_once
    assert paths == 0
    pixels = np.asarray(Image.open(BytesIO(page.screenshot())).convert("RGB"), int)[80:700, 260:]
    rows, columns = np.nonzero(np.ptp(pixels, axis=2) > 100)  # only dots are so saturated
    assert len(rows) > 2_000
    page.mouse.click(260.5 + columns[len(rows) // 2], 80.5 + rows[len(rows) // 2])
    expect(page.locator("#panel h2")).to_be_visible()
    assert "artist" in address(page)


def test_a_shared_link_has_a_title_description_and_picture(visit, site):
    page = visit(site)
    shared = {
        meta.get_attribute("property"): meta.get_attribute("content")
        for meta in page.locator("meta[property]").all()
    }
    assert (shared["og:title"], shared["og:image"]) == ("R&B", f"{URL}preview.png")
    assert "2,110 other artists" in shared["og:description"]
    with Image.open(site.with_name("preview.png")) as picture:
        assert picture.size == (1200, 630)
        assert (np.ptp(np.asarray(picture), axis=2) > 100).mean() > 0.01


def test_writing_again_replaces_only_the_site(stock, cli):
    stock(**scenes(6))
    assert "Wrote my.site/index.html" in cli("report", "-o", "my.site/").stderr
    Path("my.site/CNAME").write_text("example.org")
    before = set(Path("my.site/data").iterdir())
    bandkin.report("my.site", limit=5)
    assert not before & set(Path("my.site/data").iterdir())
    assert Path("my.site/CNAME").exists()

    Path("blog").mkdir()
    Path("blog/index.html").write_text("Mine")
    with pytest.raises(bandkin.BandkinError, match="would be lost"):
        bandkin.report("blog/")
    assert [path.read_text() for path in Path("blog").iterdir()] == ["Mine"]
