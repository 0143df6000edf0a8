"""Deciding a name after its harvest gives what deciding it first gives."""

import pytest

import bandkin
from bandkin.sandbox import Artist, Document, Sandbox, World
from tests.support.harvesting import configure, everything, rows


def world(*, linked):
    famous = Artist(
        "Nirvana",
        disambiguation="US",
        popularity=9000,
        tags={"grunge": 9},
        genres=["grunge"],
        similar={"Low": 1},
        article="Nirvana (band)" if linked else None,
    )
    other = Artist("Nirvana", disambiguation="UK", popularity=9, tags={"baroque pop": 2})
    text = "Nirvana was an American grunge band. Nirvana played grunge and punk rock."
    return World([famous, other, Artist("Low")], documents=[Document("Nirvana (band)", text)])


@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize("choice", ["namesake", "none"])
def test_a_rejected_band_no_longer_votes(linked, choice):
    sources = ("musicbrainz", "listenbrainz", "wikidata", "wikipedia")
    with Sandbox(world(linked=linked)) as sandbox:
        chosen = sandbox.world.artists[1].mbid if choice == "namesake" else choice
        for when in ("first", "later"):
            options = {"file": f"{when}.toml", "state": when, "listenbrainz": {"fan_budget": 0}}
            config = configure(sandbox, *sources, add=["Nirvana", "Low"], **options)
            if when == "later":
                bandkin.harvest(config=config)
                assert rows("SELECT title FROM documents", when) == [("Nirvana (band)",)]
            bandkin.resolve({"Nirvana": chosen}, config=config)
            assert bandkin.harvest(config=config).complete
    assert not rows("SELECT title FROM documents", "later")
    for table in ("members", "similar", "articles"):
        assert everything("later")[table] == everything("first")[table]
    tags = [
        list(bandkin.export("tags", everyone=True, config=f"{w}.toml")) for w in ("later", "first")
    ]
    assert tags[0] == tags[1]
    assert list(bandkin.classify(config="later.toml")) == list(
        bandkin.classify(config="first.toml")
    )
