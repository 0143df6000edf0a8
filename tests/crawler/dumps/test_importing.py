"""`import dump`: each dump is known by its content, and a bad file changes nothing."""

import gzip
import lzma
import random
import shutil
from pathlib import Path

import orjson
import pytest
import zstandard

import bandkin
from bandkin.sandbox import Artist, Sandbox, World, dumps
from crawler.dumps import archives, statistics
from tests.support.dumps import NAMES, hard_world, identities_and_tags, saved, tar
from tests.support.harvesting import configure, everything, rows, state_bytes

WORLD = hard_world()
ARTISTS, MASTERS = dumps.artist_dump(WORLD), dumps.masters_dump(WORLD)
STATISTICS = dumps.statistics_dump(WORLD, other_bytes=10)
LINE = {"id": WORLD.artists[0].mbid, "name": "Low", "sort-name": "Low", "gender": None}


def tags_from(source):
    found = {}
    for row in bandkin.export("tags"):
        if row.source == source:
            found.setdefault(row.artist, []).append(row.tag)
    return found


def test_each_dump_is_known_whatever_its_name(cli):
    bandkin.add(NAMES)
    files = saved("a", MASTERS), saved("b.zip", STATISTICS), saved("c.txt", ARTISTS)
    told = cli("import", "dump", *files).stderr
    assert "MusicBrainz's artist dump of 2026-12-30: 10 artists are in the catalogue" in told
    assert "skipped 1 entry without an artist's id" in told
    assert bandkin.status().identities == {
        "resolved": 3,
        "chosen": 3,
        "ambiguous": 1,
        "unresolved": 2,
    }
    assert [dump.name for dump in bandkin.status().dumps] == [
        "discogs-masters",
        "listenbrainz-statistics",
        "musicbrainz-artists",
    ]


def test_the_catalogue_answers_for_a_disabled_source_and_for_another_project():
    bandkin.import_dump(saved("dump", ARTISTS))
    with Sandbox(WORLD) as sandbox:
        other = sandbox.config("wikidata") | {"state": "other", "dumps": "state/dumps"}
        bandkin.add(["Low", "Björk"], config=other)
        assert bandkin.harvest(config=other).identities == {"resolved": 2}
    (asked,) = sandbox.requests
    assert WORLD.artist("Low").mbid in asked.params["query"]
    assert WORLD.artist("Björk").mbid not in asked.params["query"]  # it has no link to Wikidata
    assert not Path("other/dumps").exists()


@pytest.mark.parametrize("seed", range(3))
def test_the_catalogue_gives_the_records_of_the_service(seed):
    chance = random.Random(seed)
    words = ["The", "Blue", "Night,", "Émile", "Emile", "&", "and", "Wolf", "WOLF!", "???", "月"]

    def name():
        return " ".join(chance.choices(words, k=chance.randint(1, 3)))

    world = World(
        [
            Artist(name(), disambiguation=str(n), aliases=[name()], tags={"rock": n % 7 * 20})
            for n in range(90)
        ]
    )
    asked = [name() for _ in range(60)]
    with Sandbox(world) as sandbox:
        for state in ("asked", "dumped"):
            configure(sandbox, "musicbrainz", add=asked, state=state)
            if state == "dumped":
                bandkin.import_dump(saved("dump", dumps.artist_dump(world)))
            assert bandkin.harvest().complete
    assert everything("dumped") == everything("asked")
    for columns in (
        "key, mbid, description, closeness, tag_votes FROM candidates",
        "mbid, name FROM aliases",
    ):
        assert set(rows(f"SELECT {columns}", "dumped")) == set(rows(f"SELECT {columns}", "asked"))


def test_a_new_catalogue_replaces_the_answers_of_the_last():
    bandkin.add(["Low"])
    bandkin.import_dump(saved("s", STATISTICS), saved("a", ARTISTS))
    changed = hard_world()
    changed.artist("Low").tags, changed.artist("Codeine").tags = {"drone": 1}, {"sadcore": 1}
    bandkin.import_dump(saved("a", dumps.artist_dump(changed)))
    tags = {(row.artist, row.tag) for row in bandkin.export("tags", everyone=True)}
    assert {pair for pair in tags if pair[0] in ("Low", "Codeine")} == {
        ("Low", "drone"),
        ("Codeine", "sadcore"),
    }


def test_listeners_ids_are_hashed_and_the_statistics_give_popularity():
    bandkin.import_dump(saved("s", STATISTICS))
    assert rows(f"SELECT listeners, listens FROM popularity WHERE mbid = '{LINE['id']}'") == [
        (30, 79)
    ]
    assert b"1000001" not in state_bytes()
    assert bandkin.purge("listenbrainz-statistics") == ["listens"]
    assert not bandkin.status().dumps


@pytest.mark.parametrize("first", ["masters", "artists"])
def test_discogs_joins_through_links_in_either_order(first):
    bandkin.add(["Low", "Nirvana"])
    files = [saved("masters", MASTERS), saved("artists", ARTISTS)]
    bandkin.import_dump(saved("s", STATISTICS), *sorted(files, key=first.__ne__))
    assert tags_from("discogs-masters") == {
        "Low": ["Polka", "Rock", "Slowcore"],
        "Nirvana": ["Grunge"],
    }


def test_discogs_joins_by_name_only_where_that_is_one_artist():
    bandkin.add(["Low", "Nirvana", "Codeine", "Björk"])
    bandkin.import_dump(saved("masters", MASTERS))
    assert set(tags_from("discogs-masters")) == {"Low", "Codeine", "Björk"}
    # Here Low links to another of Discogs' artists, and two bands are called Codeine.
    unlinked = {"absent_from": {"discogs"}}
    others = [Artist("Codeine", disambiguation=place, **unlinked) for place in "ab"]
    world = World([Artist("Low", disambiguation="other"), Artist("Björk", **unlinked), *others])
    bandkin.import_dump(saved("artists", dumps.artist_dump(world)))
    assert set(tags_from("discogs-masters")) == {"Björk"}


def test_the_real_discogs_sample(shared):
    samples = shared / "data/dump_samples"
    bandkin.add(["Vince Watson"])
    (imported,) = bandkin.import_dump(samples / "discogs_20200806_masters.xml.gz")
    assert (imported.date, imported.licence) == ("2020-08-06", "CC0")
    assert {"Electronic", "Techno"} <= set(tags_from("discogs-masters")["Vince Watson"])
    assert rows("SELECT first_year FROM artist_facts WHERE key = 'vince watson'")[0][0] <= 2002
    for other in ("artists", "releases"):
        with pytest.raises(bandkin.BandkinError, match="no dump that bandkin reads"):
            bandkin.import_dump(samples / f"discogs_20200806_{other}.xml.gz")


@pytest.mark.parametrize(
    "content",
    [
        lzma.decompress(ARTISTS),
        b"".join(
            lzma.compress(lzma.decompress(ARTISTS)[n : n + 999], preset=0)
            for n in range(0, 30_000, 999)
        ),
        orjson.dumps(LINE) + b"\r\n\r\n",
        gzip.compress(tar({"../../escaped": b"x", "./dump/mbdump/artist": orjson.dumps(LINE)})),
    ],
    ids=["unpacked", "many streams", "the member alone", "packed again"],
)
def test_other_packings_of_the_artist_dump(content, monkeypatch, tmp_path):
    monkeypatch.setattr(archives, "CHUNK_BYTES", 700)
    bandkin.add(["Low"])
    bandkin.import_dump(saved("dump", content))
    assert bandkin.status().identities == {"resolved": 1}
    assert not list(tmp_path.parent.glob("escaped")) + list(tmp_path.rglob("escaped"))


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 255]) + content[middle + 1 :]


LONG_STATISTICS = dumps.statistics_dump(World([Artist("A", popularity=9_000)]), other_bytes=0)
BAD = {
    "cut artists": (ARTISTS[:-30], "cut short"),
    "changed artists": (flipped(ARTISTS), "damaged"),
    "cut tar": (lzma.decompress(ARTISTS)[:7_000], "cut short"),
    "cut statistics": (LONG_STATISTICS[: len(LONG_STATISTICS) // 2], "cut short"),
    "cut masters": (MASTERS[:-20], "cut short"),
    "cut XML": (gzip.decompress(MASTERS)[:-11], "cut short"),
    "broken XML": (gzip.decompress(MASTERS).replace(b"</year>", b"", 1), "damaged"),
    "entities": (b'<!DOCTYPE m [<!ENTITY a "a">]><masters></masters>', "no dump"),
    "empty": (b"", "no dump"),
    "a page": (b"<html>Not found</html>", "no dump"),
    "labels": (tar({"mbdump/label": orjson.dumps(LINE)}), "no dump"),
    "PostgreSQL": (tar({"mbdump/artist": b"1\tabc\tLow\n"}), "not laid out"),
    "no artists": (tar({"mbdump/artist": b""}), "holds no artist"),
    "other fields": (tar({"x/statistics/artists_all_time.jsonl": b'{"user": 1}'}), "user_id"),
    "endless line": (zstandard.compress(tar({"mbdump/artist": b" " * (9 << 20)})), "longer than"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_gets_a_clear_error_and_changes_nothing(case, monkeypatch):
    monkeypatch.setattr(archives, "LONGEST_RECORD", 1 << 20)
    bandkin.add(NAMES)
    bandkin.import_dump(saved("a", ARTISTS), saved("s", STATISTICS), saved("m", MASTERS))
    before = identities_and_tags(), everything(), sorted(Path("state/dumps").iterdir())
    content, message = BAD[case]
    with pytest.raises(bandkin.BandkinError, match=f"^bad.*{message}"):
        bandkin.import_dump(saved("bad", content))
    assert (identities_and_tags(), everything(), sorted(Path("state/dumps").iterdir())) == before


def test_a_damaged_catalogue_says_how_to_mend_it(cli):
    bandkin.import_dump(saved("a", ARTISTS))
    shutil.copy("a", "state/dumps/musicbrainz-catalogue.db")
    assert "Delete it" in cli("plan", expect=1).stderr
    cli("import", "dump", "a")
    assert "no such file" in cli("import", "dump", "absent", expect=1).stderr.lower()


def test_the_statistics_are_stored_as_a_plain_reading_gives_them(monkeypatch):
    monkeypatch.setattr(statistics, "CACHE_SLOTS", 8)  # so that ids share slots
    chance = random.Random(0)
    ids = [None, *(Artist(str(n)).mbid for n in range(40))]
    users = [[(chance.choice(ids), chance.randrange(9)) for _ in range(n)] for n in range(30)]
    lines = (
        {
            "user_id": n,
            "data": [{"artist_name": m, "artist_mbid": m, "listen_count": c} for m, c in top],
        }
        for n, top in enumerate(users)
    )
    member = {"x/statistics/artists_all_time.jsonl": b"\n".join(map(orjson.dumps, lines))}
    bandkin.import_dump(saved("s", tar(member)))
    kept = list(filter(None, ([(m, c) for m, c in top if m and c] for top in users)))
    stored = [
        [
            (mbid, plays)
            for (_, mbid), plays in zip(credits, memoryview(packed).cast("f"), strict=True)
        ]
        for credits, packed in everything()["listens"]
    ]
    assert sorted(stored) == sorted(kept)
    for mbid, listeners, listens in rows("SELECT mbid, listeners, listens FROM popularity"):
        assert listeners == sum(mbid in dict(top) for top in kept)
        assert listens == sum(c for top in kept for m, c in top if m == mbid)
