"""A marker in every personal field and path reaches nothing that is meant for publishing."""

import gzip
import json
from pathlib import Path

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.publish.dataset import write_dataset
from analysis.publish.licences import is_open
from bandkin.sandbox import Artist, Fan, Playlist, Sandbox, World
from tests.support import audio
from tests.support.harvesting import configure

MARK = "zqxmark"
NAMES = [f"Band {letter}" for letter in "ABCDEFGH"]
HOME = Path(f"{MARK}home")


def file(name, header, lines=()):
    path = HOME / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([header, *lines]), "utf-8")
    return path


def published():
    with open_evidence() as evidence:
        write_dataset(evidence, Path("out/data"))
    bandkin.report("out/page.html")
    bandkin.report("out/site/")
    files = [path for path in Path("out").rglob("*") if path.is_file()]
    unpack = {".gz": gzip.decompress}
    return {str(p): unpack.get(p.suffix, bytes)(p.read_bytes()).lower() for p in files}


def holding(text, files):
    return {name: c[c.index(text) - 60 :][:120] for name, c in files.items() if text in c}


def harvest_from_a_fan():
    mix = Playlist(NAMES, f"Jazz for {MARK}friend")
    fan = Fan(f"{MARK}fan", top_artists=dict.fromkeys(NAMES, 50), playlists=[mix])
    with Sandbox(World([Artist(name, tags={"jazz": 9}) for name in NAMES], fans=[fan])) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", "lastfm", lastfm={"api_key": MARK})
        settings = Path("config.toml")
        contact = bandkin.load_config().contact
        settings.write_text(settings.read_text().replace(contact, f"{MARK}@bandkin-tests.org"))
        bandkin.add([f"Ann {MARK}"])  # by mistake
        bandkin.harvest()
        bandkin.remove(f"Ann {MARK}")


def import_every_kind():
    free = {"licence": "CC0"}
    for folder in ("first", "second"):  # the second set is named after its folder too
        tags = [f"{name},{folder} wave" for name in NAMES]
        bandkin.import_tags(file(f"{MARK}{folder}/{MARK}.csv", "artist,tag", tags))
    entries = [f"{MARK}user,{MARK}list{n % 2},{MARK} rock,{a}" for n, a in enumerate(NAMES)]
    table = file(f"{MARK}lists.csv", "user,playlist,playlist_title,artist", entries)
    bandkin.import_playlists(table, name=f"{MARK}owner", **free)
    tracks = [f"#EXTINF:1,{name} - Song\n/{MARK}/{name}.mp3" for name in NAMES]
    bandkin.import_playlists(file(f"{MARK}mix.m3u", f"#EXTM3U\n#PLAYLIST:{MARK}", tracks))
    plays = [f"{MARK}{n % 3},{name},{n + 1}" for n, name in enumerate(NAMES * 2)]
    bandkin.import_listens(file(f"{MARK}plays.csv", "user,artist,plays", plays), **free)
    bandkin.import_listens(file(f"{MARK}person.csv", "artist", NAMES[:5]), **free)
    file(f"{MARK}notes/{MARK}diary.txt", "Band A and Band B play jazz, as does Band C.")
    file(f"{MARK}notes/{MARK}more/Band D.txt", "Band D is a rock band, like Band E.")
    bandkin.import_documents(HOME / f"{MARK}notes", **free)
    for seed, name in enumerate(NAMES[:2]):
        audio.write(HOME / f"{MARK}music/{MARK}{seed}.flac", audio.song("drone", seed), artist=name)
    bandkin.import_audio(HOME / f"{MARK}music")


def test_no_person_title_or_path_is_published():
    harvest_from_a_fan()
    import_every_kind()
    settings = Path("config.toml")
    settings.write_text(f'{settings.read_text()}\n[profiles.own]\nsites = ["{MARK}notes"]\n')
    bandkin.counts(pairs=True, sources=["corpus"], profile="own")
    files = published()
    assert holding(b"second wave", files)
    assert not holding(MARK.encode(), files)
    assert not holding(str(Path.cwd()).lower().encode(), files)


@pytest.mark.parametrize(
    "terms", [{"private": True, "licence": "CC0"}, {"licence": "Research only"}]
)
def test_rows_that_may_not_be_passed_on_stay_out(terms):
    bandkin.add(NAMES)
    tags = [f"{name},{tag}" for name in NAMES for tag in ("jazz", "bebop")]
    bandkin.import_tags(file("a.csv", "artist,tag", tags), name="survey", credit="Our 2026 survey")
    secret = [f"{name},{MARK}" for name in NAMES[:4]]
    bandkin.import_tags(file("b.csv", "artist,tag", secret), **terms)
    bandkin.import_playlists(file("c.csv", "artist,title", secret), **terms)
    files = published()
    assert not holding(MARK.encode(), files)
    assert holding(b"our 2026 survey", files).keys() >= {"out/data/manifest.json", "out/page.html"}
    sources = json.loads(files["out/data/manifest.json"])["sources"]
    assert {s["name"]: s["shareable"] for s in sources} == {
        "survey": True,
        "tags-1": False,
        "playlists-1": False,
    }
    assert MARK in bandkin.export("tags")["tag"]


def test_an_artist_that_only_a_private_set_knows_is_not_offered():
    bandkin.add(NAMES)
    for name, outsider in (("open", "Known Act"), ("secret", f"{MARK} demo")):
        rows = [f"{n},{artist}" for n in range(4) for artist in (*NAMES[n : n + 3], outsider)]
        bandkin.import_playlists(
            file(f"{name}.csv", "playlist,artist", rows), private=name == "secret"
        )
    assert f"{MARK} demo" in bandkin.recommend()["artist"]
    files = published()
    assert b"known act" in files["out/data/discoveries.tsv"]
    assert not holding(MARK.encode(), files)


def test_only_a_known_open_licence_lets_rows_out():
    allowed = "CC0;cc0-1.0;CC BY-NC-SA 4.0;CC-BY, non-commercial;ODbL;Public domain;MIT;GPLv3"
    refused = (
        "All rights reserved;Do not redistribute;CC BY, not to be passed on;CC BY-NC-ND;"
        "Last.fm terms;limited use;non-commercial;CC BY, don't share;submitted by fans;?"
    )
    assert [licence for licence in allowed.split(";") if not is_open(licence)] == []
    assert [licence for licence in refused.split(";") if is_open(licence)] == []
