"""Awkward names, and a small collection with every kind of list."""

import random

from crawler.records import Listens, Playlist, Tags

HOSTILE = [
    "</script><script>window.broken = 1</script>",
    "<!--<script>",
    '<img src="http://127.0.0.1:9/x" onerror="window.broken = 1">',
    "R&B <All> Stars",
    "Rock 'n' \"Roll\"",
    "back\\slash, {brace} 100%",
    "=cmd|' /C calc'!A0",
    "+44",
    "'@home",
    "311",
    "__proto__",
    "[bold red]Björk",
    "坂本龍一",
]
STYLES = {"jazz": "bebop", "metal": "thrash metal", "reggae": "dub"}


def scenes(size=12, extra=()):
    """Arguments for `stock`: three scenes whose artists share tags, playlists and listeners."""
    chance = random.Random(1)
    members = {genre: [f"{genre.title()} Act {n}" for n in range(size)] for genre in STYLES}
    members["jazz"] += extra
    tags, playlists, listens = [], [], []
    for genre, names in members.items():
        tags += [
            Tags(name, [genre, STYLES[genre]], [100, chance.randint(20, 90)]) for name in names
        ]
        for number in range(2 * len(names)):
            played = [*chance.sample(names, 5), "An Outsider"]
            chance.shuffle(played)
            titles = [f"Song {chance.randrange(9)}" for _ in played]
            playlists.append(Playlist(f"{genre}-{number}", played, titles, f"Best {genre}"))
            listens.append(Listens(f"{genre} fan {number}", played[:4], [9, 5, 3, 1]))
    artists = [name for names in members.values() for name in names]
    return {"artists": artists, "tags": tags, "playlists": playlists, "listens": listens}
