import tracemalloc
import wave
from pathlib import Path

import numpy as np
import pytest

from analysis.audio.decoding import Unusable, windows
from tests.support.audio import RATE, song, tone, write

OUT = 16_000


def decoded(path):
    return list(windows(str(path), OUT))


def pitch(samples):
    return round(np.abs(np.fft.rfft(samples)).argmax() * OUT / len(samples))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.wav", {}),
        ("a.au", {}),
        ("a.flac", {"rate": 96_000}),
        ("a.MP3", {"rate": 44_100, "cover": True}),
        ("a.ogg", {}),
        ("a.opus", {}),
        ("a.m4a", {}),
        ("a.m4a", {"codec": "alac"}),
    ],
)
def test_every_format_gives_the_same_tone(name, options):
    stereo = np.tile(tone(440, 6, partials=1) / 2, (2, 1))
    (samples,) = decoded(write(name, stereo, **options))
    assert pitch(samples) == 440
    assert len(samples) / OUT == pytest.approx(6, abs=0.1)
    assert samples.std() == pytest.approx(stereo.std(), rel=0.1)


def test_a_tag_that_is_not_utf_8_does_no_harm():
    path = write("a.wav", tone(440, 6, partials=1) / 2, artist="Bj?rk")
    assert b"Bj?rk" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Bj?rk", "Björk".encode("latin-1")))
    (samples,) = decoded(path)
    assert pitch(samples) == 440


def test_ogg_vorbis():
    soundfile = pytest.importorskip("soundfile")
    soundfile.write("a.ogg", tone(440, 6, partials=1) / 2, RATE)
    assert pitch(decoded("a.ogg")[0]) == 440


@pytest.mark.parametrize("name", ["http:a.wav", "100% a?.wav", "caf\udce9.wav"])
def test_a_name_is_only_a_name(name):
    write("a.wav", tone(440, 6) / 4).rename(name)
    assert pitch(decoded(name)[0]) == 440


def test_a_long_track_is_sampled_at_three_places():
    parts = [tone(hertz, 50, partials=1, rate=8_000) / 2 for hertz in (300, 400, 500)]
    path = write("a.flac", np.concatenate(parts), rate=8_000, source_rate=8_000)
    assert [(pitch(w), round(len(w) / OUT)) for w in decoded(path)] == [
        (300, 30),
        (400, 30),
        (500, 30),
    ]


def test_memory_does_not_grow_with_a_three_hour_mix():
    minute = (tone(440, 60, partials=1, rate=4_000) * 100 + 128).astype(np.uint8).tobytes()
    with wave.open("mix.wav", "wb") as file:
        file.setparams((1, 1, 4_000, 0, "NONE", ""))
        for _ in range(180):
            file.writeframes(minute)
    tracemalloc.start()
    lengths = [len(window) for window in windows("mix.wav", OUT)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(lengths) == 3
    assert peak < 20e6


@pytest.mark.parametrize(("before", "after"), [(40, 0), (0, 200), (28, 28)])
def test_sound_is_found_among_silence(before, after):
    sound = tone(440, 8, partials=1, rate=8_000) / 2
    padded = np.pad(sound, (before * 8_000, after * 8_000))
    found = decoded(write("a.flac", padded, rate=8_000, source_rate=8_000))
    assert [pitch(window) for window in found] == [440]


def test_channels_that_cancel_are_still_heard():
    left = song("plucks")
    (samples,) = decoded(write("a.wav", [left, -left]))
    assert samples.std() == pytest.approx(left.std(), rel=0.05)


def test_a_truncated_download_gives_what_it_holds():
    path = write("a.mp3", tone(440, 100, partials=1, rate=8_000) / 2, rate=8_000, source_rate=8_000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 14])
    assert [pitch(window) for window in decoded(path)] == [440]


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(30 * RATE), "^silent$"),
        (tone(440, 0.02) / 4, "too short: .* the minimum is 5 s"),
        (tone(440, 2) / 4, "too short: .* the minimum is 5 s"),
        (np.full(6 * RATE, np.nan), "not numbers"),
    ],
)
def test_sound_that_cannot_be_analysed_has_a_reason(samples, reason):
    with pytest.raises(Unusable, match=reason):
        decoded(write("a.wav", samples, codec="pcm_f32le"))


def test_a_playlist_in_disguise_is_not_followed():
    write("real.wav", song("drone"))
    Path("list.mp3").write_text("ffconcat version 1.0\nfile real.wav\n")
    with pytest.raises(Unusable, match="not readable as audio"):
        decoded("list.mp3")
