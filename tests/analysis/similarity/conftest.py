import pytest

import bandkin
from crawler.records import Playlist


@pytest.fixture
def stock_lists(stock):
    """`stock_lists("ABC", "AB")`: a playlist for each word, an artist for each letter."""

    def stock_lists(*words, artists=(), name="test"):
        lists = [Playlist(str(number), list(word)) for number, word in enumerate(words)]
        return stock(artists, name=name, playlists=lists)

    return stock_lists


@pytest.fixture
def ranked():
    """The result of `bandkin.similar` as {artist: {neighbour: score}}, in order of rank."""

    def ranked(*args, **options):
        found = {}
        for row in bandkin.similar(*args, **options):
            found.setdefault(row.artist, {})[row.neighbour] = row.score
        return found

    return ranked
