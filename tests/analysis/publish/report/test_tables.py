"""The report's accuracy, hit counts and sources, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bandkin
from bandkin.sandbox import Artist, Document, Sandbox, World, dumps
from crawler import records
from tests.support.exports import scenes
from tests.support.harvesting import configure
from tests.support.page import search

TEXTS = ["Alpha plays jazz"] * 3 + ["Alpha and Beta play rock", "Beta plays rock"]


@pytest.fixture
def sandbox():
    documents = [Document(f"Page {number}", text) for number, text in enumerate(TEXTS)]
    with Sandbox(World([Artist("Alpha"), Artist("Beta")], documents=documents)) as sandbox:
        configure(sandbox, "wikipedia", "mojeek", mojeek={"storage_rights": True})
        yield sandbox


def test_a_cell_and_a_confusion_lead_to_their_artists(visit, full_report):
    page = visit(full_report, "view=accuracy")
    artists = page.locator(".cell-artists li")
    page.get_by_role("button", name="metal taken for jazz: 1").click()
    expect(artists).to_have_text(["Jazz Act 0metal"])
    page.locator(".matrix tbody tr").nth(2).get_by_role("button").click()
    expect(artists).to_have_count(12)
    artists.get_by_text("Reggae Act 5").click()
    expect(page.locator("#panel h2")).to_have_text("Reggae Act 5")
    search(page, "metal act 3")
    expect(page.locator(".found a")).to_have_text("Metal Act 3")


def test_labelled_artists_outside_the_collection_are_told_apart(visit, stock):
    stock(**scenes(6))
    truth = {f"{genre} Act {n}": genre for genre in ("Jazz", "Metal") for n in range(50)}
    page = visit(bandkin.report(truth=truth), "view=accuracy")
    expect(page.locator(".tiles dd").first).to_have_text("100.0%")
    expect(page.locator(".notice")).to_contain_text("Not scored: 88 labelled artists")


def test_hit_counts_alone_can_be_evaluated(visit, sandbox):
    bandkin.counts(against=["jazz", "rock"])
    page = visit(bandkin.report(truth={"Alpha": "jazz", "Beta": "rock"}), "view=accuracy")
    expect(page.locator(".tiles dd").first).to_have_text("100.0%")


def test_headings_stay_in_view_on_a_phone(visit, stock):
    genres = "jazz,blues,rock,metal,punk,pop,folk,country,reggae,hip hop,soul,funk,techno,house"
    truth = {f"Act {n}": genre for n, genre in enumerate(genres.split(","))}
    stock(truth, tags=[records.Tags(name, [genre]) for name, genre in truth.items()])
    page = visit(bandkin.report(truth=truth), "view=accuracy", width=340, height=520)
    matrix = page.get_by_role("region", name="Confusion matrix")
    matrix.scroll_into_view_if_needed()
    assert min(matrix.evaluate("n => (n.scrollTo(1e4, 1e4), [n.scrollLeft, n.scrollTop])")) > 0
    for heading in (matrix.locator("thead th").last, matrix.locator("tbody th").last):
        expect(heading).to_be_in_viewport(ratio=0.9)
    rates = page.get_by_role("region", name="Rates by genre")
    assert rates.evaluate("node => node.scrollWidth - node.clientWidth") == 0


def test_hit_counts_mark_each_best_and_withhold_raw_counts(visit, sandbox):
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
    withheld.locator("td").nth(1).hover()
    expect(withheld.get_by_role("status")).to_contain_text('"Alpha" "Beta" · count withheld')


def test_the_ring_follows_the_score_that_was_asked_for(visit, sandbox):
    for score, rings in [("conditional", [1, 0]), ("reverse-conditional", [0, 1])]:
        bandkin.counts(terms=["Alpha"], against=["plays", "and"], score=score)
        page = visit(bandkin.report(), "view=counts")
        expect(page.locator(".toolbar")).to_contain_text(f"Scored by {score}.")
        assert [cell.locator(".best").count() for cell in page.locator("td").all()] == rings


def test_an_unfinished_row_has_no_ring(visit):
    documents = [Document(f"Page {number}", text) for number, text in enumerate(TEXTS)]
    with Sandbox(World([Artist("Alpha"), Artist("Beta")], documents=documents)) as sandbox:
        configure(sandbox, "wikipedia", list_up_to=0, daily_quota=7)
        assert not bandkin.counts(against=["jazz", "rock"], wait=False).complete
    rows = visit(bandkin.report(), "view=counts").locator("tbody tr")
    expect(rows).to_have_count(2)
    seen = {("–" in row.text_content(), row.locator(".best").count()) for row in rows.all()}
    assert seen == {(False, 1), (True, 0)}


def test_every_row_of_a_wide_table_has_its_best_and_every_cell_its_query(visit, stock):
    names = [f"Band{number:02}" for number in range(80)]
    texts = [f"{names[n]} met {names[-1 - n]}." for n in range(40)]
    stock(names, documents=[records.Document(text, "", text) for text in texts])
    bandkin.counts(pairs=True, sources=["corpus"], literal=True, top=1)
    page = visit(bandkin.report(), "view=counts")
    expect(page.locator("tbody tr:has(.best)")).to_have_count(80)
    expect(page.locator("tbody td").first).to_contain_text("Band79")
    detail = page.get_by_role("status")
    page.locator("tbody td").first.hover()
    expect(detail).to_contain_text('"Band00" "Band79" · documents: 1')
    page.locator("td:has(.best)").last.click()
    expect(detail).to_contain_text('"Band79" "Band00" · documents: 1')
    page.keyboard.press("ArrowRight")
    expect(detail).to_contain_text('"Band79" "Band01" · documents: 0')
    search(page, "band40")
    expect(page.locator(".found")).to_be_in_viewport()


def test_sources_say_whether_the_page_may_be_published(visit, harvested_report, harvested):
    terms = visit(harvested_report, "view=sources").locator(".terms")
    expect(terms).to_contain_text("may be published if the use is not commercial (MusicBrainz")
    expect(terms).to_contain_text("Artist identities and tags from MusicBrainz")
    expect(terms.get_by_role("link", name="CC BY-NC-SA 3.0").first).to_have_attribute(
        "href", "https://creativecommons.org/licenses/by-nc-sa/3.0/"
    )
    page = visit(bandkin.report(private=True, config=harvested), "view=sources")
    expect(page.locator(".terms")).to_contain_text("not for publishing")


def test_a_dump_has_its_date_and_licence(visit, sandbox):
    Path("artists.tar.xz").write_bytes(dumps.artist_dump(sandbox.world))
    bandkin.import_dump("artists.tar.xz")
    card = visit(bandkin.report(), "view=sources").locator(".card:has(.quiet:text-is('dump'))")
    expect(card).to_contain_text(re.compile(r"MusicBrainz.*Made\d{4}-\d\d-\d\d"))
    expect(card.get_by_role("link", name="CC0")).to_be_visible()
