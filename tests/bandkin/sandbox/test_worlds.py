import gzip
import itertools
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from bandkin.sandbox import Artist, Sandbox, World, sample_names, sample_world
from bandkin.sandbox.__main__ import LAST_LINE
from tests.support.sandbox import fetch, lastfm, listenbrainz, wikipedia

COMMAND = [sys.executable, "-m", "bandkin.sandbox"]


def test_config_points_every_default_source_at_the_sandbox(sandbox):
    sources = sandbox.config("lastfm", "serpapi")["sources"]
    assert len(sources) == 6
    assert {name for name in sources if sources[name]["enabled"]} == {"lastfm", "serpapi"}
    assert all(source["url"].startswith("http://127.0.0.1:") for source in sources.values())
    assert all(source["enabled"] for source in sandbox.config()["sources"].values())


def test_reload_serves_a_changed_world(sandbox):
    sandbox.world.artists.append(Artist("Newcomer"))
    sandbox.reload()
    assert lastfm(sandbox, artist="Newcomer").json["toptags"]["tag"] == []


def test_a_world_from_files():
    Path("tags.tsv.gz").write_bytes(
        gzip.compress(b'artist\ttag\tcount\n"A\trock\t2\n"a\trock\t1\n')
    )
    Path("listens.tsv").write_bytes(
        b'\xef\xbb\xbfuser\tartist\tplays\r\n1\t"A\t5\r\n1\tB\t1\r\n1\tC\t1\r\n2\t"A\t1\r\n2\tB\t1\r\n'
    )
    Path("pages").mkdir()
    Path("pages/0.jsonl").write_text('{"id": 9, "title": "B", "text": "x\u2028y"}\n\n', "utf-8")
    world = World.from_files(tags="tags.tsv.gz", listens=["listens.tsv"], documents=Path("pages"))
    assert world.artist('"A').tags == {"rock": 3}
    assert dict(world.artist('"A').similar) == pytest.approx({"B": 1, "C": 0.5**0.5})
    assert world.artist("B").article == "B"
    assert [fan.top_artists['"A'] for fan in world.fans] == [5, 1]


def test_any_artist_of_a_given_playlist_leads_to_it():
    playlists = [{"id": n, "artists": ["Everywhere", f"Rare {n}"]} for n in range(40)]
    Path("lists.jsonl").write_text("\n".join(map(json.dumps, playlists)))
    rows = (f"{user}\tEverywhere\t9999" for user in range(20))
    Path("listens.tsv").write_text("\n".join(["user\tartist\tplays", *rows]))
    world = World.from_files(playlists="lists.jsonl", listens="listens.tsv")
    with Sandbox(world) as sandbox:
        path = f"/1/stats/artist/{world.artist('Everywhere').mbid}/listeners"
        titles = [
            row["playlist"]["title"]
            for fan in listenbrainz(sandbox, path).json["payload"]["listeners"]
            for page in [listenbrainz(sandbox, f"/1/user/{fan['user_name']}/playlists")]
            for row in page.json["playlists"]
        ]
    assert sorted(titles) == sorted(f"Playlist {n}" for n in range(40))


def test_the_sample_is_whole_and_says_what_it_is():
    world = sample_world()
    assert world == sample_world()
    assert "sample" in world.description
    assert {"AC/DC", "Sigur Rós", "+44", "Florence + the Machine"} <= set(sample_names())
    assert len({artist.mbid for artist in world.artists}) == len(sample_names()) + 1
    assert all(artist.tags and len(artist.similar) >= 5 for artist in world.artists)
    assert all("sample text" in page.text for page in world.documents)
    assert len({page.title for page in world.documents}) == len(world.documents)
    with Sandbox(world) as sandbox:
        for artist in world.artists:
            (page,) = wikipedia(sandbox, titles=artist.article).json["query"]["pages"]
            assert "pageid" in page


def test_the_command_prints_a_config_and_serves_until_told_to_stop():
    arguments = ["--source", "lastfm", "--limit", "lastfm=1/60"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = itertools.takewhile(lambda line: LAST_LINE not in line, process.stdout)
            config = tomllib.loads("".join(lines))
            source = config["sources"]["lastfm"]
            params = {"method": "artist.getTopTags", "artist": "AC/DC", "format": "json"}
            answers = [fetch(source["url"], params | {"api_key": source["api_key"]}) for _ in "12"]
        finally:
            process.terminate()
    assert answers[0].json["toptags"]["tag"][0]["name"] == "hard rock"
    assert answers[1].status == 429
    assert process.returncode == 0


def test_the_command_explains_mistakes(sandbox):
    Path("tags.tsv").write_text("artist\ttag\nA\trock\n")
    for arguments, complaint in [
        (["--tags", "tags.tsv"], "tags.tsv: a row has no field 'count'"),
        (["--tags", "absent.tsv"], "absent.tsv: cannot be read"),
        (["--port", str(sandbox.port)], "Choose another --port"),
    ]:
        ended = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)
        assert ended.returncode == 1
        assert complaint in ended.stderr
        assert "Traceback" not in ended.stderr
