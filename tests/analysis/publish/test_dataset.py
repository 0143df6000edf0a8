"""The folder of `run --out`."""

import hashlib
import json
from pathlib import Path

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.publish.dataset import write_dataset
from analysis.publish.folder import DATA_SET, refuse_overwriting
from bandkin.sandbox import Artist, Fan, Playlist, Sandbox, World
from tests.support.exports import scenes
from tests.support.harvesting import configure
from tests.support.page import part_of

SECRET = "0123secretkey4567"


def written(folder="out"):
    with open_evidence() as evidence:
        return write_dataset(evidence, Path(folder))


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_manifest_lists_every_file_and_the_bytes_repeat(stock):
    stock(**scenes())
    dataset = written()
    assert list(dataset.tables) == [
        "artists",
        "tags",
        "playlists",
        "similar",
        "discoveries",
        "genres",
        "styles",
        "clusters",
    ]
    files = contents()
    manifest = json.loads(files.pop("manifest.json"))
    assert {name: facts["sha256"] for name, facts in manifest["files"].items()} == {
        name: hashlib.sha256(content).hexdigest() for name, content in files.items()
    }
    assert manifest["files"]["genres.tsv"]["rows"] == manifest["artists"] == 36
    assert manifest["software"]["bandkin"] == "0.1.0"
    written("second")
    assert contents("second") == contents()


@pytest.mark.parametrize("artists", [[], ["Can"], ["Can", "Neu!"]])
def test_without_evidence_it_says_what_is_missing(stock, artists):
    stock(artists)
    dataset = written()
    assert "similar" not in dataset.tables
    assert dataset.tables["artists"]["artist"] == artists
    assert any("bandkin harvest" in note for note in dataset.notes)
    assert dataset.report.is_file()


def test_results_of_an_earlier_run_go_but_the_users_edits_never_do(stock):
    stock(**scenes())
    written()
    Path("out/genres.tsv").write_text("my corrections")
    before = contents()
    with pytest.raises(bandkin.BandkinError, match=r"genres\.tsv has changed"):
        written()
    assert contents() == before
    Path("out/genres.tsv").rename("out/mine.tsv")
    bandkin.purge("test")
    written()
    assert "similar.tsv" not in contents()
    assert "mine.tsv" in contents()


def test_the_users_own_files_are_not_replaced(stock):
    stock(["Can"])
    Path("artists.tsv").write_text("Can")
    with pytest.raises(bandkin.BandkinError, match=r"artists\.tsv is not from an earlier run"):
        written(".")
    with pytest.raises(bandkin.BandkinError, match="not a folder"):
        written("artists.tsv")
    written()
    with pytest.raises(bandkin.BandkinError, match="would replace the input"):
        refuse_overwriting(Path("out"), DATA_SET, inputs=[Path("out/../out/artists.tsv")])


@pytest.mark.parametrize("renames", [0, 3, 14])
def test_an_interrupted_run_can_be_repeated_and_forgets_no_edit(stock, monkeypatch, renames):
    stock(**scenes(5))
    written()
    stock(["Can"])
    left, replace = iter(range(renames)), Path.replace

    def interrupting(path, target):
        if Path(target).parent == Path("out") and next(left, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupting)
        written()
    assert json.loads(contents()["manifest.json"]).get("unfinished", False) == (renames > 0)
    for name in ("artists.tsv", "similar.tsv", "report.html", "manifest.json"):
        before = contents()[name]
        Path("out", name).write_bytes(before.replace(b"a", b"b", 1))
        with pytest.raises(bandkin.BandkinError, match=f"{name} .* would be lost"):
            written()
        Path("out", name).write_bytes(before)
    written()
    written("fresh")
    assert contents() == contents("fresh")


def test_withheld_rows_keys_and_people_stay_out(tmp_path):
    names = [f"Band {letter}" for letter in "ABCDEF"]
    tags = {"tags": {"jazz": 100, "vaporwave": 3}, "musicbrainz_tags": {"jazz": 5}}
    mix = Playlist(names, "From marigold77 to tamsin_k")
    world = World(
        [Artist(name, **tags) for name in names],
        fans=[Fan("marigold77", top_artists=dict.fromkeys(names, 50), playlists=[mix])],
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", "lastfm", lastfm={"api_key": SECRET})
        bandkin.harvest()
    dataset = written()
    assert set(dataset.tables["tags"]["source"]) == {"musicbrainz"}
    assert len(dataset.tables["playlists"]) == len(names)
    files = contents()
    contact = bandkin.load_config().contact
    for private in (SECRET, contact, "marigold77", "tamsin_k", "127.0.0.1", str(tmp_path)):
        assert not [name for name, content in files.items() if private.encode() in content]
    assert b"Raw rows from Last.fm are left out" in files["manifest.json"]
    assert b"Raw rows from Last.fm are left out" in files["report.html"]

    def page_tags(path):
        part = part_of(path, "details-0")
        return sorted({part["phrases"][tag] for tags in part["tags"] for tag in tags})

    assert page_tags(dataset.report) == ["jazz"]
    assert page_tags(bandkin.report(private=True)) == ["jazz", "vaporwave"]
    assert "vaporwave" in bandkin.export("tags")["tag"]
    assert set(bandkin.export("listens")["listener"]) == {"listenbrainz listener 1"}
