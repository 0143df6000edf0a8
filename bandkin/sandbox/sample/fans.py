"""Generated listeners, each with a taste centred on one artist, and their playlists."""

import random
from typing import TypeAlias

from bandkin.sandbox.world import Artist, Fan, Playlist, Track, derived_id

#: Id → id → a score from 0 to 1.
Closeness: TypeAlias = dict[str, dict[str, float]]

#: The higher, the more a fan keeps to the artists nearest its favourite.
CLOSENESS_EXPONENT = 3
#: The weight of an artist who has nothing in common with the favourite.
BASE_WEIGHT = 0.002
LISTENING_SESSIONS = 60
PLAYLIST_COUNTS = (0, 1, 2, 2, 3, 4)
PLAYLIST_LENGTHS = (8, 20)
SONGS = 5
UNRESOLVED_SHARE = 0.02
#: One fan in this many also has a machine-made list and a copy, which a harvest should drop.
UNWANTED_LISTS_EVERY = 12


def song_title(number: int) -> str:
    return f"Sample song {number}"


def invent_fans(artists: list[Artist], closeness: Closeness, chance: random.Random) -> list[Fan]:
    ids = [artist.mbid for artist in artists]
    fans = []
    for number, favourite in enumerate(ids, 1):
        near = closeness[favourite] | {favourite: 1}
        taste = [
            (near.get(artist.mbid, 0) ** CLOSENESS_EXPONENT + BASE_WEIGHT) * artist.popularity**0.25
            for artist in artists
        ]
        plays = {favourite: chance.randint(200, 400)}
        for mbid in chance.choices(ids, taste, k=LISTENING_SESSIONS):
            plays[mbid] = plays.get(mbid, 0) + chance.randint(5, 40)
        playlists = [
            Playlist(
                _tracks(chance.choices(ids, taste, k=chance.randint(*PLAYLIST_LENGTHS)), chance),
                f"Sample playlist {number}.{place}",
                mbid=derived_id("sample playlist", number, place),
            )
            for place in range(1, chance.choice(PLAYLIST_COUNTS) + 1)
        ]
        if playlists and number % UNWANTED_LISTS_EVERY == 0:
            first = playlists[0]
            playlists += [
                Playlist(first.tracks, f"Copy of {first.title}", copied_from=first.mbid),
                Playlist(chance.sample(ids, PLAYLIST_LENGTHS[1]), "Daily mix", machine_made=True),
            ]
        fans.append(Fan(f"fan-{number:03}", top_artists=plays, playlists=playlists))
    return fans


def _tracks(artists: list[str], chance: random.Random) -> list[Track]:
    return [
        Track(None if chance.random() < UNRESOLVED_SHARE else mbid, song_title(song))
        for mbid in dict.fromkeys(artists)
        for song in [chance.randint(1, SONGS)]
    ]
