"""A data set gives its own results."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import bandkin
from bandkin.sandbox import Sandbox, sample_names, sample_world
from crawler.records import Similar, Tags
from crawler.store import sharing
from crawler.store.imports import store_import
from tests.support.harvesting import configure, everything, rows

NAMES = sample_names()[:40]
OPEN_SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "wikipedia")
SETTINGS = """
[tags]
ignore = ["rock"]
aliases = { "büm bap" = "hip hop" }
[profiles.mine]
sites = { notes = 2 }
"""


def file(name, *lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n".join(lines), "utf-8")
    return name


def import_and_decide():
    titles = ["Punk Rock for Ann, and jazz", "Ann's SOUL", "Tuesday", "folk rock"]
    entries = [f'{n % 4},"{titles[n % 4]}","{name}"' for n, name in enumerate(NAMES)]
    bandkin.import_playlists(file("z.csv", "playlist,playlist_title,artist", *entries))
    for name, step in (("b.csv", 11), ("a.csv", 13)):
        plays = [f'u{n * 7 % step},"{name}",{n + 1}' for n, name in enumerate(NAMES * 2)]
        bandkin.import_listens(file(name, "user,artist,plays", *plays), licence="CC0")
    file(f"notes/{NAMES[1]} (American band).txt", "They play doom metal and stoner rock.")
    file(f"notes/{NAMES[2]} (city).txt", f"{NAMES[2]} is known for techno.")
    file("notes/diary.txt", f"{NAMES[3]} and {NAMES[4]} both play reggae music.")
    bandkin.import_documents("notes", licence="CC BY 4.0")
    store_import(Path("state"), "s", "similar", [Similar(NAMES[5], [NAMES[9]], [1])])
    bandkin.correct(NAMES[6], genre="jazz")
    bandkin.resolve({NAMES[7]: "none"})
    bandkin.resolve(NAMES[10], same_as=NAMES[11])


def results(folder):
    files = json.loads(Path(folder, "manifest.json").read_text())["files"]
    return {
        name: facts["sha256"] for name, facts in files.items() if name.endswith((".tsv", ".json"))
    }


def test_a_restored_data_set_gives_the_same_files_offline(cli, tmp_path, monkeypatch):
    with Sandbox(sample_world()) as sandbox:
        configure(sandbox, *OPEN_SOURCES, add=[*NAMES, sample_names()[50]])
        Path("config.toml").write_text(Path("config.toml").read_text() + SETTINGS, "utf-8")
        import_and_decide()
        bandkin.harvest()
        bandkin.counts(pairs=True, sources=["wikipedia"])
        assert bandkin.matrix("hits").values.shape == (len(bandkin.matrix("hits").columns),) * 2
        bandkin.rename_cluster(bandkin.clusters()["label"][0], "my scene")
        genres = ["Punk", ("Rap", "Hip Hop"), "Jazz", "Metal", "Folk"]
        bandkin.run(NAMES, out="set", genres=genres, title="A study", author="Doe, J.")
        assert "my scene" in Path("set/clusters.tsv").read_text("utf-8")
        assert {"listens.tsv", "similar-lists.tsv", "similar.tsv"} < results("set").keys()
        assert json.loads(Path("set/manifest.json").read_text())["withheld"] == []
        assert '"family-names":"Doe"' in Path("set/CITATION.cff").read_text()

        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir(tmp_path / "elsewhere")
        assert "--genres ../set/genre-list.txt" in cli("restore", "../set", cwd=".").stderr
        assert not any(bandkin.load_config().source(name).enabled for name in OPEN_SOURCES)
        assert bandkin.run(out="rerun", genres="../set/genre-list.txt").complete
        assert results("rerun") == results("../set")
        assert ("punk rock etc. jazz",) in rows("SELECT title FROM playlists")
        with pytest.raises(bandkin.BandkinError, match="holds data already"):
            bandkin.restore("../set")

        before = everything()
        configure(sandbox, *OPEN_SOURCES, add=False)
        # One request looks up the artist that the list left out, who is now an outsider.
        assert sum(bandkin.harvest().requests.values()) <= 1
        for table in ("members", "similar", "playlists", "listens", "articles"):
            assert everything()[table] == before[table]


def offline_run(stock):
    stock(NAMES[:3], tags=[Tags(name, ["jazz"]) for name in NAMES[:3]])
    bandkin.import_listens(file("mine.csv", "artist", *NAMES[:2]))
    off = {"enabled": False, "url": "http://127.0.0.1:9"}
    bandkin.run(out="set", config={"sources": dict.fromkeys(OPEN_SOURCES, off)})
    return json.loads(Path("set/manifest.json").read_text())


def test_the_manifest_says_what_is_withheld_and_what_rests_on_it(stock):
    (entry,) = offline_run(stock)["withheld"]
    assert (entry["source"], entry["rows"]) == ("listens-1", ["listens"])
    assert "no licence" in entry["why"]
    assert {"similar", "genres", "clusters"} < set(entry["affects"])
    assert bandkin.restore("set", config={"state": "new"}).withheld == ["listens-1"]
    assert not rows("SELECT * FROM listens", "new")


@pytest.mark.parametrize(
    ("change", "resealed", "message"),
    [
        ("DELETE FROM tags", False, "has changed"),
        (
            "CREATE TRIGGER t AFTER UPDATE ON meta BEGIN DELETE FROM tags; END",
            True,
            "not a database",
        ),
        ("PRAGMA user_version = 99", True, "newer bandkin"),
    ],
)
def test_an_altered_data_set_is_refused_and_leaves_no_store(stock, change, resealed, message):
    manifest, path = offline_run(stock), Path("set/evidence.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(change)
    if resealed:
        manifest["files"][path.name]["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
        Path("set/manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(bandkin.BandkinError, match=message):
        bandkin.restore("set", config={"state": "new"})
    assert not Path("new/bandkin.db").exists()


def test_every_table_is_either_shared_or_kept_at_home():
    tables = {name for (name,) in rows("SELECT name FROM sqlite_master WHERE type = 'table'")}
    named = {*sharing.NEVER_SHARED, *sharing.DECISIONS, *sharing.EVIDENCE}
    assert tables - {"meta", "origins", "queries", "sqlite_sequence"} == named, "see sharing.py"
