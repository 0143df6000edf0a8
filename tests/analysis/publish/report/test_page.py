"""The report in a real browser: its search, panel, lists and layout."""

import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import bandkin
from crawler.records import Artist, Tags
from tests.support.exports import HOSTILE, scenes
from tests.support.page import address, part_of, search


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


def test_hostile_names_stay_text_in_every_view(visit, full_report):
    page = visit(full_report)
    expect(page.locator("h1")).to_have_text("<i>R&B</i>")
    for name in HOSTILE:
        search(page, name)
        expect(page.locator("#panel h2")).to_have_text(name)
    for tab in page.locator("#tabs a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
    expect(page.locator("#view-sources")).to_contain_text("<b>mine</b>")
    assert page.locator("img, b, h1 i").count() == 0
    assert page.evaluate("window.broken") is None
    assert page.locator("script:not([type='application/json'])").count() == 1


def test_the_legend_narrows_the_wall(visit, full_report):
    page = visit(full_report, "view=similar")
    page.get_by_role("button", name="Genres").click()
    page.get_by_role("button", name="reggae").click()
    expect(page.locator(".card")).to_have_count(12)
    expect(page.locator(".card").first.locator(".bars a")).to_have_count(5)
    page.select_option("[name=measure]", "pachet")
    expect(page.locator(".toolbar")).to_contain_text("How often two artists occur together")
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
    assert sum(map(int, sizes.all_text_contents())) == 37 + len(HOSTILE)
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


def test_search_forgives_punctuation_and_articles(visit, harvested_report):
    page = visit(harvested_report)
    for typed, meant in {
        "acdc": "AC/DC",
        "guns n roses": "Guns N' Roses",
        "guns and roses": "Guns N' Roses",
        "bb king": "B.B. King",
        "b b king": "B.B. King",
        "simon and garfunkel": "Simon & Garfunkel",
        "simon an": "Simon & Garfunkel",
        "garfunkel simon": "Simon & Garfunkel",
        "the eagles": "Eagles",
        "rem": "R.E.M.",
        "who, the": "The Who",
        "pink": "P!nk",
        "kesha": "Ke$ha",
        "sly family stone": "Sly & the Family Stone",
        "motley crue": "Mötley Crüe",
    }.items():
        page.fill("#search", typed)
        assert page.locator("[role=option] .name").first.text_content() == meant


def test_search_finds_genres_styles_and_clusters(visit, harvested_report):
    page = visit(harvested_report)
    cluster = part_of(harvested_report)["clusters"][-1]["label"]
    for typed, kind in [("jazz", "genre of 52"), (cluster, "cluster of"), ("bebop", "style of 26")]:
        page.fill("#search", typed)
        page.get_by_role("option").filter(has_text=kind).first.click()
        expect(page.locator(".entries [aria-pressed=true]")).to_contain_text(typed)
        assert address(page)["group"].startswith(kind.split()[0])


@pytest.mark.parametrize("view", ["similar", "genres", "clusters"])
def test_search_leads_to_the_artist_in_the_open_view(visit, harvested_report, view):
    page = visit(harvested_report, f"view={view}&country=GB")
    for name in ("Reggae Act 49", "Jazz Act 47", "Jazz Act 47"):
        page.locator(".scrolls").evaluate("node => node.scrollTo(0, 0)")
        search(page, name)
        expect(page.locator(".found a").first).to_have_text(name)
        expect(page.locator(".found")).to_be_in_viewport()
        expect(page.locator(".found")).to_be_focused()
        assert address(page)["view"] == view


def test_the_wall_grows_both_ways_and_a_new_one_starts_at_the_top(visit, harvested_report):
    page = visit(harvested_report, "view=similar")
    search(page, "Reggae Act 49")
    while page.get_by_text("Show earlier").is_visible():
        page.get_by_text("Show earlier").click()
    page.locator(".scrolls").evaluate("node => node.scrollTo(0, 1e6)")
    expect(page.locator(".card h3")).to_have_count(156)
    assert len(set(page.locator(".card h3").all_text_contents())) == 156
    page.locator(".entries button").first.click()
    expect(page.locator("h2", has_text="Who is like whom")).to_be_in_viewport()


def test_the_panel_and_a_comparison_start_at_the_top(visit, harvested_report):
    for view, scroller in (("map", "#panel"), ("compare", ".scrolls")):
        page = visit(harvested_report, f"view={view}", width=390, height=600)
        search(page, "acdc")
        page.locator(f"{scroller} .bars a").last.click()
        expect(page.locator(f"{scroller} h2")).not_to_contain_text("AC/DC")
        expect(page.locator(f"{scroller} h2")).to_be_in_viewport()


def test_a_genre_and_a_style_have_their_artists(visit, harvested_report):
    page = visit(harvested_report, "view=genres")
    page.locator(".card h3").get_by_text("jazz").click()
    expect(page.locator(".names li")).to_have_count(52)
    page.locator(".sheet .chips").get_by_text("bebop").click()
    expect(page.locator(".names li")).to_have_count(26)
    page.get_by_role("link", name="Jazz Act 2", exact=True).click()
    genre = page.locator("#panel dd").first
    expect(genre).to_have_text(re.compile(r"^jazz\s\d+%\sconfidence$"))


def test_an_artist_has_its_facts_and_plain_links(visit, harvested_report):
    page = visit(harvested_report)
    search(page, "simon garfunkel")
    expect(page.locator(".byline")).to_have_text(
        "Group · United Kingdom · since 1985 · 20,000 listeners"
    )
    links = page.locator("#panel .outside")
    expect(links).to_have_text(["MusicBrainz", "Wikipedia", "Listen"])
    # The sandbox's ids would lead nowhere, so these are searches.
    assert all(a.get_attribute("href").endswith("=Simon%20%26%20Garfunkel") for a in links.all())


def test_a_known_id_is_linked_itself(visit, stock):
    stock([Artist("Can", mbid := "13501c7d-d181-45ba-af52-5f101d8516a0")])
    page = visit(bandkin.report(), f"artist={mbid}")
    expect(page.get_by_role("link", name="MusicBrainz")).to_have_attribute(
        "href", f"https://musicbrainz.org/artist/{mbid}"
    )


def test_what_is_missing_says_why(visit, full_report):
    page = visit(full_report, "artist=n0&measure=dice")
    expect(page.get_by_role("alert")).to_contain_text("an artist and a measure that this page")
    page.get_by_label("Dismiss").click()
    expect(page.locator("#problem")).to_be_hidden()
    search(page, "nobody knows")
    expect(page.locator("#panel")).to_contain_text("Not on the map: nothing is known")
    page.get_by_role("link", name="Clusters").click()
    expect(page.locator("details", has_text="in no cluster")).to_contain_text("too little")


def test_an_empty_measure_says_why(visit, stock):
    records = scenes(6)
    records["artists"].append("Unplayed")
    records["tags"].append(Tags("Unplayed", ["jazz", "bebop"]))
    stock(**records)
    page = visit(bandkin.report(), "view=compare")
    search(page, "unplayed")
    expect(page.locator(".card", has_text="Pachet")).to_contain_text(
        "this measure reads playlists, and this artist has none"
    )


def test_the_theme_is_remembered(visit, full_report):
    page = visit(full_report, color_scheme="light")
    page.click("#theme")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


CUT_OFF = """(selector) => [...document.querySelectorAll(selector)].filter((node) => {
  const boxes = [...node.getClientRects()];
  const outside = boxes.some((box) => box.left < 0 || box.right > innerWidth + 0.5);
  return outside || node.scrollWidth > node.clientWidth + 1;
}).map((node) => node.textContent)"""


def test_no_tab_credit_or_name_is_cut_off(visit, full_report, harvested_report):
    for report in (full_report, harvested_report):
        page = visit(report, "view=similar")
        expect(page.locator(".card").first).to_be_visible()
        for width, height in [(1280, 800), (1024, 768), (870, 700), (667, 375), (320, 568)]:
            page.set_viewport_size({"width": width, "height": height})
            shown = "#tabs, #tabs a, footer, footer a, .card h3 a, .card .name"
            assert page.evaluate(CUT_OFF, shown) == [], width


def test_styles_other_genres_and_corrections(visit, stock):
    stock(**scenes(6))
    bandkin.correct("Jazz Act 1", genre="metal", style=["thrash metal", "<b>mine</b>"])
    page = visit(bandkin.report(genres=["jazz", "metal"]))
    facts = page.locator("#panel dd")
    search(page, "jazz act 1")
    expect(facts.nth(0)).to_have_text("metal corrected")
    expect(facts.nth(1)).to_have_text("thrash metal, <b>mine</b> corrected")
    facts.get_by_text("thrash metal").first.click()
    expect(page.locator(".names li")).to_have_count(7)
    search(page, "reggae act 1")
    expect(facts.nth(0)).to_have_text("None of those listed; closest: reggae")
    expect(facts.nth(1)).to_have_text(re.compile(r"^dub\s\d+%"))


def test_discoveries_have_reasons_and_can_be_found(visit, full_report):
    page = visit(full_report)
    search(page, "an outsider")
    card = page.locator(".discovery.found")
    expect(card).to_contain_text(re.compile(r"An Outsider.*Like .*\d playlists"))
    expect(card.locator(".outside")).to_have_count(3)
    liked = card.locator(".because a").first
    liked.click()
    expect(page.locator("#panel h2")).to_have_text(liked.text_content())
