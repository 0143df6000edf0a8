"""What batching saves and what the fan route recovers, with the sandbox serving real names."""

import random
import tempfile
from collections import Counter
from contextlib import chdir
from unittest import mock

import bandkin
from bandkin.sandbox import Artist, Sandbox, World
from benchmarks.common import DATA
from crawler.sources import musicbrainz
from crawler.sources.listenbrainz import source as listenbrainz
from tests.support.harvesting import configure, everything, rows

NAMES = 10_000
SHARE_WITH_NAMESAKES = SHARE_ASKED_BY_ALIAS = 0.05
PLAYLISTS = DATA / "unveil_playlists/playlists.jsonl"


def batching():
    chance = random.Random(0)
    world = World.from_files(
        tags=DATA / "hetrec/artist_tags.tsv.gz", listens=DATA / "hetrec/user_artists.tsv.gz"
    )
    meant = {}
    for artist in chance.sample([artist for artist in world.artists if artist.tags], NAMES):
        if chance.random() < SHARE_WITH_NAMESAKES:
            world.artists.append(Artist(artist.name, disambiguation="a namesake", popularity=1))
        if chance.random() < SHARE_ASKED_BY_ALIAS:
            artist.aliases = [f"{artist.name[::-1]} project"]
        meant[(*artist.aliases, artist.name)[0]] = artist.mbid

    def harvest(state):
        sandbox.requests.clear()
        configure(
            sandbox,
            "musicbrainz",
            "listenbrainz",
            add=list(meant),
            state=state,
            listenbrainz={"fetch": ["popularity", "tags"]},
        )
        assert bandkin.harvest().complete
        print(
            f"{state}: {len(sandbox.requests):,} requests",
            dict(Counter(r.service for r in sandbox.requests)),
        )
        return everything(state)

    with Sandbox(world) as sandbox:
        batched = harvest("batched")
        with (
            mock.patch.object(musicbrainz, "NAMES_PER_SEARCH", 1),
            mock.patch.dict(listenbrainz.BATCH_SIZES, popularity=1, tags=1),
        ):
            print(
                "the same answers:",
                harvest("one by one") == batched,
                "(target: at most 2,000 requests)",
            )
    members = rows("SELECT name, mbid, status FROM members", "batched")
    wrong = [name for name, mbid, _ in members if mbid and meant.get(name, mbid) != mbid]
    print(
        dict(Counter(status for _, _, status in members)),
        f"{len(wrong)} with another's id",
        wrong[:5],
    )


def fan_route():
    with Sandbox(World.from_files(playlists=PLAYLISTS)) as sandbox:
        names = [artist.name for artist in sandbox.world.artists]
        configure(sandbox, "musicbrainz", "listenbrainz", listenbrainz={"fan_budget": 1_000})
        print(bandkin.harvest().fan_route)
    imported = {"state": "imported"}
    bandkin.add(names, config=imported)
    bandkin.import_playlists(PLAYLISTS, config=imported)
    for measure in ("pachet", "baccigalupo"):
        harvested, from_file = (
            list(bandkin.similar(evidence=["playlists"], measure=measure, top=200, config=config))
            for config in (None, imported)
        )
        print(
            f"{measure}: {len(harvested):,} scores, equal to the imported file's:",
            harvested == from_file,
        )


if __name__ == "__main__":
    for part in (batching, fan_route):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            part()
