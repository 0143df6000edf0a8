from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.evidence import open_evidence
from analysis.evidence.playlists import playlist_texts, playlists
from crawler.records import Playlist
from crawler.store.imports import store_import

ARTISTS_OF = {
    "A": ["A"],
    "b": ["b"],
    "Various Artists": [],
    "A feat. C": ["A", "C"],
    "C feat. b ft. A": ["C", "b", "A"],
}


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(list(ARTISTS_OF)), max_size=6), max_size=5))
def test_entries_are_those_of_a_plain_loop(tmp_path_factory, lists):
    state = tmp_path_factory.mktemp("state")
    records = [
        Playlist(str(n), credits, [f"song {p}" for p in range(len(credits))])
        for n, credits in enumerate(lists)
    ]
    store_import(state, "test", "playlists", records)
    expected = [
        [(name, place) for place, credit in enumerate(credits) for name in ARTISTS_OF[credit]]
        for credits in lists
    ]
    with open_evidence({"state": state}) as evidence:
        loaded, names = playlists(evidence), evidence.artists.names
        texts = list(playlist_texts(evidence))
    entries = list(zip([names[a] for a in loaded.artists], loaded.positions, strict=True))
    assert len(loaded) == len(lists)
    for number, wanted in enumerate(expected):
        assert entries[loaded.starts[number] : loaded.starts[number + 1]] == wanted
        assert texts[number].songs == [f"song {place}" for _, place in wanted]
        held = loaded.holders.toarray()[:, number]
        assert list(held) == [any(name == entry for entry, _ in wanted) for name in names]


def test_original_positions_and_lengths_are_kept(stock):
    stock(playlists=[Playlist("p", ["A", "B", "C"], positions=[2, 5, 6], length=9)])
    with open_evidence() as evidence:
        loaded = playlists(evidence)
    assert (loaded.positions.tolist(), loaded.lengths.tolist()) == ([2, 5, 6], [9])
    without_b = loaded.entries(loaded.artists != 1)
    assert (without_b.positions.tolist(), without_b.starts.tolist()) == ([2, 6], [0, 2])
