import shutil
from pathlib import Path

import numpy as np
import pytest

import bandkin
from analysis.audio.evidence import artist_sound
from analysis.evidence import open_evidence
from crawler.errors import BandkinError
from crawler.records import Tags
from tests.support.audio import song, write


def sound_by_name():
    with open_evidence() as evidence:
        sound = artist_sound(evidence)
        return [evidence.artists.names[row] for row in sound.artists], sound


def test_without_tracks_there_is_no_sound_and_nothing_to_propose():
    assert sound_by_name()[0] == []
    with pytest.raises(BandkinError, match="bandkin import audio"):
        bandkin.audio_propose()


def test_artists_that_no_source_knows_get_neighbours(music):
    bandkin.import_audio(music)
    nearest = bandkin.similar(top=1)
    assert len(nearest) == 9
    sound = bandkin.matrix("audio")
    assert sound.values.shape == (len(sound.rows), len(sound.columns))
    assert all(row.artist.split()[0] == row.neighbour.split()[0] for row in nearest)


def test_an_artist_is_the_mean_of_its_tracks_and_a_lost_cache_is_made_again(music):
    files = [music / "plucks/0.flac", music / "drone/0.flac", write("mute.wav", np.zeros(9))]
    rows = zip(files, ["Duo", "duo", "Mute"], strict=True)
    Path("tracks.csv").write_text("file,artist\n" + "".join(f"{f},{a}\n" for f, a in rows))
    bandkin.import_audio("tracks.csv")
    _, before = sound_by_name()
    shutil.rmtree("state/cache")
    names, sound = sound_by_name()
    assert (names, sound.tracks.tolist()) == (["Duo"], [2])
    assert np.linalg.norm(sound.vectors) == pytest.approx(1, abs=1e-4)
    assert sound.vectors == pytest.approx(before.vectors)


def test_importing_again_follows_the_folder_even_with_odd_names():
    write("music/a.flac", song("drone"), artist="A")
    bandkin.import_audio("music")
    assert sound_by_name()[0] == ["A"]
    Path("music/a.flac").unlink()
    write("b.flac", song("drums"), artist="B").rename("music/caf\udce9.flac")
    bandkin.import_audio("music")
    assert sound_by_name()[0] == ["B"]


def test_proposals_compare_the_tag_with_the_evidence_and_change_no_file(stock):
    for name, genre in (("keep", "Bebop"), ("replace", "Metal"), ("add", "")):
        write(f"music/{name}.flac", song("plucks"), artist="Trio", genre=genre)
    write("music/untagged.flac", song("drums"))
    write("music/mute.flac", np.zeros(999))
    before = {file: file.read_bytes() for file in Path("music").iterdir()}
    stock(["Trio"], tags=[Tags("Trio", ["jazz", "bebop", "cool jazz"], [100, 90, 80])])
    bandkin.import_audio("music")
    rows = {Path(row.file).stem: row for row in bandkin.audio_propose()}
    for change in ("keep", "replace", "add"):
        assert (rows[change].proposed_genre.lower(), rows[change].change) == ("jazz", change)
        assert "Trio" in rows[change].reason
    assert rows["untagged"].reason == "noise, not music"
    assert (rows["mute"].proposed_genre, rows["mute"].reason) == (None, "silent")
    assert before == {file: file.read_bytes() for file in Path("music").iterdir()}


def test_proposals_with_your_model_are_your_models(music):
    shelves = {"drone": "Dinner", "plucks": "Metal", "drums": "Classical"}
    rows = [f"{file},{shelves[file.parent.name]}" for file in music.glob("*/*.flac")]
    Path("labels.csv").write_text("\n".join(["file,genre", *rows]))
    bandkin.audio_train("labels.csv", model="mine.npz")
    bandkin.import_audio(music)
    for row in bandkin.audio_propose(model="mine.npz"):
        assert row.proposed_genre == shelves[row.present_genre]
        assert "by sound alone" in row.reason


def test_a_constant_offset_is_silence():
    assert bandkin.audio_classify(write("dc.wav", np.full(200_000, 0.2)))["skipped"] == ["silent"]
