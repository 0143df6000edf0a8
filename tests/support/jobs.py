"""The how-tos against the sandbox, with checks. `share` is the part of their full size."""

import csv
import hashlib
import json
import re
import shutil
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path

import networkx
import numpy as np
from pyarrow import parquet
from scipy import sparse

import bandkin
from bandkin.sandbox import Fan, Playlist, Sandbox, Track
from bandkin.sandbox.server import DEFAULT_SOURCES
from crawler.files.music import read_song
from tests.support.audio import STYLES, song, write
from tests.support.command import start_bandkin
from tests.support.files import music_file
from tests.support.harvesting import configure, counts, wait_until
from tests.support.howto import EXAMPLE_ARTIST, PAGES
from tests.support.scenes import GENRES, Scenes

FAST = {"rate": 100_000, "concurrency": 16}
DAY = 86_400


def save(path, **columns):
    bandkin.Table("input", columns).save(path)


def read(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.endswith(".tsv") else ","))


def use(sandbox, *sources, **settings):
    configure(sandbox, *sources or DEFAULT_SOURCES, add=False, **FAST, **settings)


def key_free():
    return [source for source in DEFAULT_SOURCES if source != "lastfm"]


def days_later(days):
    return f"import time; now = time.time; time.time = lambda: now() + {days * DAY}"


def publish_a_data_set(page, share):
    size, quota = round(20_000 * share), round(15_000 * share)
    scenes = Scenes(size)
    save("names.csv", artist=scenes.names)
    page.step("init")
    page.step("add")
    with Sandbox(scenes.world(namesakes_every=50)) as sandbox:
        far_off = f"{datetime.now(UTC) + timedelta(hours=12):%H:%M:%S}"
        use(sandbox, lastfm={"daily_quota": quota, "quota_resets": far_off})
        page.step("check")
        assert f"{2 * size:,}" in page.step("plan").stdout

        harvest = page.take("harvest")
        with start_bandkin(*harvest, cwd=Path.cwd()) as process:
            wait_until(lambda: len(sandbox.requests) > quota // 2)
            process.kill()
        for day, status in enumerate((75, 75, 0)):
            before = 0 if day == 0 else len(sandbox.requests_to("lastfm"))
            page.run(*harvest, prelude=days_later(day), expect=status)
            assert len(sandbox.requests_to("lastfm")) - before <= quota
        assert counts().done == 2 * size
        assert f"{size // 50:,} ambiguous" in page.step("status").stdout

        page.step("resolve -o")
        review = read("review.csv")
        for row in review:
            row["choose"] = "" if "namesake" in row["description"] else "x"
        save("review.csv", **{name: [row[name] for row in review] for name in review[0]})
        page.step("resolve --from")
        page.step("run", prelude=days_later(2))

    meant = {a.name: a.mbid for a in sandbox.world.artists if not a.disambiguation}
    assert {row["artist"]: row["mbid"] for row in read("dataset/artists.tsv")} == meant
    sources = {row["source"] for row in read("dataset/tags.tsv")}
    assert "musicbrainz" in sources
    assert "lastfm" not in sources
    files = json.loads(Path("dataset/manifest.json").read_bytes())["files"]
    assert files["genres.tsv"]["rows"] == size
    for name, facts in files.items():
        assert hashlib.sha256(Path("dataset", name).read_bytes()).hexdigest() == facts["sha256"]


def compare_genre_methods(page, share):
    scenes = Scenes(round(5_000 * share))
    genres = list(map(scenes.genre, range(len(scenes.names))))
    save("labels.csv", artist=scenes.names, genre=genres)
    Path("genres.txt").write_text("\n".join(dict.fromkeys(genres)))
    page.swaps[EXAMPLE_ARTIST] = scenes.names[0]
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox, *key_free())
        page.step("add")
        page.step("harvest")
        table = page.step("evaluate genres").stdout
        assert all(f"\n{m} " in table for m in ("fused", "trained", "top-tag", "tag-rank"))
        sent = len(sandbox.requests)
        page.step("counts --against genres.txt --plan")
        assert len(sandbox.requests) == sent
        page.step("counts")
        page.step("counts")
    assert len(read("no-shops.tsv")) == len(genres) * len(set(genres))
    scored = json.loads(page.step("evaluate genres").stdout)["methods"]
    assert [(m["method"], m["profile"]) for m in scored] == [
        (method, profile) for method in ("pcm", "jwebminer") for profile in ("plain", "no-shops")
    ]
    assert "neighbours voting" in page.step("evaluate genres").stdout
    assert page.step("explain").stdout.startswith(f"{scenes.names[0]}: {genres[0]}")
    page.step("report")
    assert "Genres of artists" in Path("methods.html").read_text("utf-8")


def retag_a_library(page, share):
    """Five tracks an artist, and one more by an artist that no service knows."""
    scenes = Scenes(round(1_000 * share))
    songs = [song(style, seconds=6 if share < 1 else 30) for style in STYLES]
    for number, name in enumerate(scenes.names):
        for track in range(5):
            present = {"genre": scenes.genre(number)} if track else {}
            write(f"Music/{name}/{track}.flac", songs[number % 3], artist=name, **present)
    write("Music/demo tape.flac", songs[0], artist="Unheard Of")
    before = {path: path.stat().st_mtime_ns for path in Path("Music").rglob("*")}
    Path("my-genres.txt").write_text("\n".join(genre.title() for genre in GENRES))
    page.swaps[EXAMPLE_ARTIST] = first = scenes.names[0]
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox, *key_free())
        page.step("add")
        page.step("harvest")
    page.step("import audio")
    page.step("retag")
    albums = read("sheet.csv")
    assert sum(int(row["tracks"]) for row in albums) == 5 * len(scenes.names) + 1
    assert all(row["reason"] for row in albums)
    assert all(row["proposed_genre"] for row in albums if row["artist"] in scenes.names)
    own = {row["change"]: row for row in albums if row["artist"] == first}
    assert {change: row["tracks"] for change, row in own.items()} == {"add": "1", "keep": "4"}
    assert "sound" in page.step("explain").stdout
    assert {path: path.stat().st_mtime_ns for path in Path("Music").rglob("*")} == before

    own["add"]["proposed_genre"] = "Tango"
    save("sheet.csv", **{name: [row[name] for row in albums] for name in albums[0]})
    page.step("retag")
    untagged = [Path(f"Music/{name}/0.flac") for name in scenes.names]
    assert read_song(untagged[0]).genres == ["Tango"]
    assert all(read_song(file).genres for file in untagged)
    page.step("retag")
    assert not any(read_song(file).genres for file in untagged)


def neighbours_for_a_recommender(page, share):
    size, more = round(100_000 * share), round(1_000 * share)
    scenes = Scenes(size + more)
    save("catalogue.csv", artist=scenes.names[:size])
    save("newcomers.csv", artist=scenes.names[size:])
    plays = [(user, name) for user in range(size // 2) for name in scenes.near(user, 20)]
    users, played = zip(*plays, strict=True)
    save("plays.csv", user=users, artist=played, plays=[3] * len(plays))
    page.swaps[EXAMPLE_ARTIST] = scenes.names[0]
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox, *key_free())
        for command in ("add", "import listens", "plan", "harvest", "similar"):
            page.step(command)
        with Path("neighbours.tsv").open("rb") as table:
            assert sum(1 for _ in table) == 1 + 50 * size

        sandbox.requests.clear()
        page.step("add")
        page.step("harvest")
    new_ids = {artist.mbid for artist in sandbox.world.artists[size:]}
    asked = [r.params["artist_mbids"] for r in sandbox.requests if "similar-artists" in r.path]
    assert sorted(asked) == sorted(new_ids)
    assert len(sandbox.requests) <= 1.25 * more + 10

    page.step("similar")
    matrix = sparse.load_npz("neighbours.npz")
    assert np.diff(matrix.indptr).tolist() == [50] * (size + more)
    assert len(page.step("similar").stdout.splitlines()) == 1 + 10
    page.step("export artists")
    ids = [row["artist_id"] for row in read("artists.tsv")]
    assert ids == np.load("neighbours.npz")["row_ids"].tolist()
    assert "als" in page.step("evaluate recommend").stdout.lower()
    page.step("export vectors")
    assert parquet.read_table("vectors.parquet")["artist_id"].to_pylist() == ids


def shortlist_for_a_festival(page, share):
    scenes = Scenes(max(round(10_000 * share), 400))
    booked = [scenes.names[scene + scenes.count * n] for scene in range(5) for n in range(5)]
    Path("booked.txt").write_text("\n".join(booked))
    world, fitting = scenes.world(), set()
    for number, artist in enumerate(world.artists):
        turn = number // scenes.count
        artist.country, artist.begin = "SE" if turn % 2 else "NO", "2001"
        artist.end = "2010" if turn % 3 == 0 else None
        if scenes.genre(number) == "jazz" and turn % 2 and turn % 3:
            fitting.add(artist.name)
    with Sandbox(world) as sandbox:
        use(sandbox, *key_free())
        page.step("run")
    page.step("recommend")
    shortlist = read("shortlist.csv")
    assert len(shortlist) >= 3
    assert {row["artist"] for row in shortlist} <= fitting - {*booked}
    assert all(row["because"] for row in shortlist)


def find_new_artists(page, share):
    """A library with one large scene and two small ones, among ten times as many artists."""
    scenes = Scenes(max(round(10_000 * share), 400))
    size = len(scenes.names) // scenes.count
    owned = [
        scene + scenes.count * n for scene in range(3) for n in range(2 if scene else size // 2)
    ]
    library = [scenes.names[number] for number in owned]
    for number, name in enumerate(library):
        music_file(f"Music/{number}.flac", artist=name, title="Song")
    page.swaps |= {EXAMPLE_ARTIST: library[0], "Slayer": library[-3], "jazz": scenes.genre(1)}
    world = scenes.world()
    for number, fan in enumerate(world.fans):
        fan.playlists = [Playlist([Track(name, "Hit") for name in scenes.near(number, 15)])]
    with Sandbox(world) as sandbox:
        use(sandbox, *key_free())
        page.step("add")
        page.step("harvest")

    def genres_of(names):
        return {scenes.genre(scenes.names.index(name)) for name in names}

    offers = [line.split("  ")[0] for line in page.step("recommend").stdout.splitlines()[1:]]
    assert len(offers) == 20
    assert not {*offers} & {*library}
    assert genres_of(offers) >= genres_of(library)
    page.step("recommend")
    assert genres_of(row["artist"] for row in read("to-try.csv")) == {scenes.genre(1)}
    page.step("recommend")
    assert Path("to-try.xspf").read_text().count("<title>Hit</title>") >= 5
    page.step("path")
    files = [line for line in Path("journey.m3u").read_text().splitlines() if line[0] != "#"]
    assert len(files) >= 2
    assert all(Path(file).is_file() for file in files)


def map_a_scene(page, share):
    size, seeds = round(2_000 * share), max(round(30 * share), 3)
    scenes = Scenes(5 * size)
    Path("seeds.txt").write_text("\n".join(scenes.names[:seeds]))
    page.swaps |= {"2000": size, EXAMPLE_ARTIST: scenes.names[0]}
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox)
        for command in ("add", "grow", "harvest"):
            page.step(command)
    assert bandkin.status().artists == size
    assert scenes.genre(1) in page.step("clusters").stdout
    page.step("remove")
    page.step("report")
    assert "<title>A map of the scene" in Path("index.html").read_text("utf-8")
    page.step("export similar")
    nodes = networkx.read_gexf("map.gexf").nodes
    assert len(nodes) == size - 1
    assert all(node["cluster_label"] and node["viz"]["position"] for node in nodes.values())


def publish_a_site(page, share):
    scenes = Scenes(round(5_000 * share))
    Path("artists.txt").write_text("\n".join(scenes.names))
    page.swaps[EXAMPLE_ARTIST] = scenes.names[0]
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox, *key_free())
        for command in ("add", "harvest", "report", "correct", "rename-cluster", "report"):
            page.step(command)
    index = Path("site/index.html").read_text("utf-8")
    assert all(text in index for text in ("Main stage", "https://example.org/map/preview.png"))
    (artists,) = Path("site/data").glob("artists.*.js")
    assert all(name in artists.read_text("utf-8") for name in scenes.names)


def map_the_most_listened(page, share):
    size = round(100_000 * share)
    scenes = Scenes(size + size // 2)
    page.swaps["100000"] = str(size)
    world = scenes.world()
    for number, name in enumerate(scenes.names):
        plays = dict.fromkeys([name, *scenes.near(number, 9)], 3)
        world.fans.append(Fan(f"listener-{number}", top_artists=plays))
    page.step("init")
    with Sandbox(world) as sandbox:
        use(sandbox, *key_free())
        for command in ("harvest", "add", "plan", "harvest", "export", "report"):
            page.step(command)
    assert not any("similar" in request.path for request in sandbox.requests)
    assert len(sandbox.requests) < 320 + size / 39
    artists = read("artists.tsv")
    assert len(artists) == size
    assert all(int(artist["listeners"]) > 0 and artist["mbid"] for artist in artists)
    (data,) = Path("map/data").glob("artists.*.js")
    assert artists[-1]["artist"] in data.read_text("utf-8")


def try_your_own_method(page, share):
    scenes = Scenes(round(5_000 * share))
    numbers = range(len(scenes.names))
    save("labels.csv", artist=scenes.names, genre=list(map(scenes.genre, numbers)))
    users, played = zip(*((n, name) for n in numbers for name in scenes.near(n, 8)), strict=True)
    save("plays.csv", user=users, artist=played)
    with Sandbox(scenes.world()) as sandbox:
        use(sandbox, *key_free())
        for command in ("add", "import listens", "harvest", "run"):
            page.step(command)
    (script,) = re.findall(
        r"```python\n(.*?)```", (PAGES / "try-your-own-method.md").read_text("utf-8"), re.DOTALL
    )
    exec(script, {})
    assert [row["against"] for row in read("differences.csv")] == ["fused", "trained"]

    Path("elsewhere").mkdir()
    shutil.copy("labels.csv", "elsewhere")
    with chdir("elsewhere"):
        page.step("restore")
        page.step("run")
        exec(script, {})
    assert read("elsewhere/differences.csv") == read("differences.csv")
    for table in Path("dataset").glob("*.tsv"):
        assert Path("elsewhere/rerun", table.name).read_bytes() == table.read_bytes()


JOBS = {
    job.__name__.replace("_", "-"): job
    for job in (
        publish_a_data_set,
        compare_genre_methods,
        try_your_own_method,
        retag_a_library,
        neighbours_for_a_recommender,
        find_new_artists,
        shortlist_for_a_festival,
        map_a_scene,
        publish_a_site,
        map_the_most_listened,
    )
}
