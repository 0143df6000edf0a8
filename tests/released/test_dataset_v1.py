"""A data set in its first restorable form, less its results. Never record it again."""

from pathlib import Path

import bandkin

RECORDED = Path(__file__).with_name("dataset-v1")


def test_it_is_restored_whole():
    restored = bandkin.restore(RECORDED)
    assert (restored.artists, restored.withheld) == (3, [])
    assert bandkin.load_config().tags.ignore == ("seen live",)
    assert bandkin.export("tags")["tag"] == ["krautrock", "indie rock", "krautrock"]
    assert bandkin.export("listens")["plays"] == [3, 2, 1]
    assert bandkin.export("playlists")["artist"] == ["Can", "Low", "Neu!"]
    assert bandkin.correct()["genre"] == ["slowcore"]
