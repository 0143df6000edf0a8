"""A generated world of any size, whose artists live in scenes. It shows cost, never accuracy."""

import random
from itertools import islice, product

from bandkin.sandbox import Artist, Document, Fan, Playlist, World

GENRES = [
    *("blues", "classical", "country", "disco", "hip hop", "jazz", "metal", "pop", "reggae"),
    *("rock", "ambient", "bluegrass", "drum and bass", "flamenco", "folk", "funk", "gospel"),
    *("house", "punk", "salsa", "ska", "soul", "tango", "techno", "trance"),
]
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_SURNAMES = ["Quill", "Vantor", "Osprel", "Tindrel", "Zembla", "Korvat", "Umbrel"]
LARGEST_SCENE = 200
NEIGHBOURS = 20


def generated_names(count):
    words = islice(map("".join, product(_SYLLABLES, repeat=3)), count)
    return [f"{word.title()} {_SURNAMES[n % len(_SURNAMES)]}" for n, word in enumerate(words)]


class Scenes:
    """Artist `n` lives in scene `n % count`; the lower its number, the better known it is."""

    def __init__(self, size, seed=0):
        self.names = generated_names(size)
        self.count = max(size // LARGEST_SCENE, min(size // 10, len(GENRES)), 1)
        self.chance = random.Random(seed)

    def genre(self, number):
        return GENRES[number % self.count % len(GENRES)]

    def near(self, number, count):
        """Names from the artist's scene, and a fifth from the next; famous ones more often."""
        size, drawn = len(self.names), []
        for _ in range(count):
            scene = (number + (self.chance.random() < 0.2)) % self.count
            rank = int(size // self.count * self.chance.random() ** 2)
            drawn.append(self.names[rank * self.count + scene])
        return drawn

    def tags(self, number):
        pick = self.chance.randrange
        stray = {GENRES[pick(len(GENRES))]: 10, "seen live": 20, f"{1950 + 10 * pick(7)}s": 15}
        local = {f"scene {number % self.count} sound {pick(30)}": 5 + pick(50) for _ in range(8)}
        return stray | local | {self.genre(number): 100}

    def article(self, number):
        name, genre = self.names[number], self.genre(number)
        tours = (f"In {1960 + n} they toured with {o}." for n, o in enumerate(self.near(number, 8)))
        return f"{name} is a {genre} band. {' '.join(tours)}"

    def world(self, *, namesakes_every=None):
        artists, documents = [], []
        for number, name in enumerate(self.names):
            others = [other for other in self.near(number, NEIGHBOURS) if other != name]
            listeners = 100 + 100_000 // (number + 1)
            artists.append(
                Artist(
                    name,
                    tags=self.tags(number),
                    similar={other: 1 / place for place, other in enumerate(others, 1)},
                    popularity=listeners,
                    genres=[self.genre(number)],
                    article=name if number % 2 == 0 else None,
                )
            )
            if number % 2 == 0:
                documents.append(Document(name, self.article(number)))
            if namesakes_every and number % namesakes_every == 1:
                artists.append(Artist(name, disambiguation="a namesake", popularity=listeners - 1))
        fans = [
            Fan(
                f"fan-{number}",
                top_artists=dict.fromkeys(self.near(number, 20), 5),
                playlists=[Playlist(self.near(number, 15))],
            )
            for number in range(min(len(self.names) // 10, 200))
        ]
        return World(artists, fans=fans, documents=documents, genres=GENRES)
