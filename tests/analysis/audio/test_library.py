"""The model that is learned from the library. To it, drones are folk and drums are techno."""

import shutil

import numpy as np
import pytest

import bandkin
from analysis.audio import library
from analysis.audio.extraction import Extractor
from analysis.audio.features import FULL
from analysis.evidence import open_evidence
from analysis.genres import classify
from crawler.records import Tags
from tests.support.audio import STYLES, song, write

GENRE_OF = {"drone": "folk", "plucks": "jazz", "drums": "electronic"}
KNOWN = {f"{style} {number}": style for style in STYLES for number in range(5)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two tracks by each known artist, and by some that no source knows; with their features."""
    folder = tmp_path_factory.mktemp("library")
    for seed, (artist, style) in enumerate([*KNOWN.items(), ("Unsigned", "drums")] * 2):
        write(folder / f"music/{artist}/{seed}.flac", song(style, seed), artist=artist)
    write(folder / "music/Mute/0.flac", np.zeros(200_000), artist="Mute")
    Extractor(folder).extract(list(folder.glob("music/*/*")), FULL)
    return folder


@pytest.fixture
def tagged(folder, stock):
    def tagged(genres):
        shutil.copytree(folder / "cache", "state/cache")
        stock(tags=[Tags(artist, [genre], [100]) for artist, genre in genres.items()])
        bandkin.import_audio(folder / "music")

    return tagged


def sound_vote(artist):
    (vote,) = [v for v in bandkin.explain(artist).votes if v.source.startswith("sound")]
    return vote


def test_an_artist_that_no_source_knows_gets_a_genre_of_the_library(tagged):
    tagged({artist: GENRE_OF[style] for artist, style in KNOWN.items()})
    genres = {row.artist: row.genre for row in bandkin.classify()}
    assert (genres["Unsigned"], genres["Mute"]) == ("electronic", None)
    assert sound_vote("Unsigned").source == "sound: a model of your library"
    assert (sound_vote("Mute").genres, sound_vote("Mute").terms) == ({}, {"silent": 1})

    with open_evidence() as evidence:
        result = classify(evidence, [("folk",), ("jazz",), ("rock",)])
        sound = result.sound
    rows = {name: [] for name in [*KNOWN, "Unsigned", "Mute"]}
    for row, track in enumerate(sound.tracks):
        rows[track.file.parent.name].append(row)
    assert sound.verdict(rows["drone 0"]).label == 0
    assert sound.verdict(rows["Unsigned"]).reason == "it sounds like none of the listed genres"
    assert [sound.knows(label) for label in range(3)] == [True, True, False]


def test_an_artist_s_own_genre_never_comes_back_as_its_sound(tagged):
    tagged({artist: GENRE_OF[style] for artist, style in KNOWN.items()} | {"Unsigned": "folk"})
    vote = sound_vote("Unsigned")
    assert vote.source == "sound: a model of your library"
    assert next(iter(vote.genres)) == "electronic"
    assert vote.genres.get("folk", 0) < 0.15


def test_genres_that_have_no_sound_of_their_own_teach_nothing(tagged):
    tagged({artist: ["folk", "jazz"][int(artist[-1]) % 2] for artist in KNOWN})
    assert sound_vote("Unsigned").source == "sound: the built-in model"
    assert bandkin.explain("Unsigned").genre is None


def test_labels_alone_can_teach_it(tagged):
    tagged({})
    shelves = {"drone": "Sleep", "plucks": "Dinner", "drums": "Gym"}
    table = bandkin.classify(train={artist: shelves[style] for artist, style in KNOWN.items()})
    assert {row.artist: row.genre for row in table}["Unsigned"] == "Gym"


def test_a_large_library_is_sampled_evenly_by_genre_and_artist(monkeypatch):
    monkeypatch.setattr(library, "MOST_TRACKS", 12)
    artists, labels = np.repeat([0, 1, 2, 3], [100, 5, 50, 2]), np.array([0, 0, 1, 1])
    chosen = library._sample(np.arange(len(artists)), artists, labels)
    assert np.bincount(artists[chosen]).tolist() == [3, 3, 4, 2]


def test_retag_lets_sound_fill_an_empty_tag_but_never_replace_one(tagged):
    tagged({artist: GENRE_OF[style] for artist, style in KNOWN.items()})
    for seed in range(3):
        write(f"more/beats/{seed}.flac", song("drums", seed + 90), artist="drone 0", album="Beats")
    write("more/tagged/0.flac", song("drums", 99), artist="Unsigned", album="Old", genre="Folk")
    write("more/untagged/0.flac", song("drums", 98), artist="Unsigned", album="New")
    write("more/usual/0.flac", song("drone", 97), artist="drone 0", album="Usual")
    bandkin.import_audio("more", workers=1)
    rows = {row.album: (row.proposed_genre, row.change) for row in bandkin.retag("more", styles=0)}
    assert rows == {
        "Beats": ("Electronic", "add"),
        "Old": ("Electronic", "keep"),
        "New": ("Electronic", "add"),
        "Usual": ("Folk", "add"),
    }
