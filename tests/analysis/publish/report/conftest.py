from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import bandkin
from bandkin.sandbox import Artist, Sandbox, World
from crawler.store.imports import store_import
from tests.support.browser import CHROMIUM, chromium
from tests.support.exports import HOSTILE, scenes
from tests.support.page import WATCH_CANVAS

FAMOUS = ["AC/DC", "B.B. King", "Guns N' Roses", "Simon & Garfunkel", "Eagles", "R.E.M.", "The Who"]
FAMOUS += ["Remy", "P!nk", "Ke$ha", "Sly & the Family Stone", "Mötley Crüe"]
FACTS = [("GB", "1985", None), ("US", "1945", "1965"), ("JM", "1968", "1981")]

expect.set_options(timeout=20_000)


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
        store_import(folder / "state", "<b>mine</b>", kind, rows, named=True, credit="<b>me</b>")
    truth = {name: name.split()[0].lower() for name in artists if " Act " in name}
    truth["Jazz Act 0"] = "metal"
    return bandkin.report(folder / "report.html", title="<i>R&B</i>", truth=truth, config=config)


@pytest.fixture(scope="session")
def harvested(tmp_path_factory):
    """The configuration of a store of 156 artists, with ids, articles and facts."""
    groups = [FAMOUS + [f"Rock Act {n}" for n in range(52 - len(FAMOUS))]]
    groups += [[f"{genre} Act {n}" for n in range(52)] for genre in ("Jazz", "Reggae")]
    styles = [("rock", "grunge", "glam rock"), ("jazz", "bebop", "swing"), ("reggae", "dub", "ska")]
    artists = [
        Artist(
            name,
            type="Person" if n == 1 else "Group",
            country=country if n % 4 else None,
            begin=begin,
            end=end,
            popularity=20_000 if n < 10 else 500,
            tags={tags[0]: 10, tags[1 + n % 2]: 9},
            similar={names[(n + step) % 52]: 1 / step for step in (2, 4, 6)},
        )
        for names, tags, (country, begin, end) in zip(groups, styles, FACTS, strict=True)
        for n, name in enumerate(names)
    ]
    config = {"state": str(tmp_path_factory.mktemp("harvested") / "state")}
    bandkin.add([artist.name for artist in artists], config=config)
    with Sandbox(World(artists)) as sandbox:
        bandkin.harvest(config=sandbox.config("musicbrainz", "listenbrainz") | config)
    return config


@pytest.fixture(scope="session")
def harvested_report(harvested, tmp_path_factory):
    return bandkin.report(tmp_path_factory.mktemp("page") / "report.html", config=harvested)


@pytest.fixture
def visit(browser):
    """`visit(path or url, "view=map")`. The page must log nothing and ask no one else."""
    complaints = []

    def visit(place, address="", *, width=1280, height=800, may_complain=False, **options):
        options = {
            "reduced_motion": "reduce",
            "viewport": {"width": width, "height": height},
        } | options
        page = stack.enter_context(browser.new_context(**options)).new_page()
        uri = place if isinstance(place, str) else place.absolute().as_uri()
        folder = uri.rpartition("/")[0]
        if not may_complain:
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", complaints.append)
        page.on("request", lambda sent: sent.url.startswith(folder) or complaints.append(sent.url))
        page.add_init_script(WATCH_CANVAS)
        page.goto(f"{uri}#{address}")
        return page

    with ExitStack() as stack:
        yield visit
    assert complaints == []
