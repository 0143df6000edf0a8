"""A world with what makes identities hard, and archives made by hand."""

import io
import tarfile
from pathlib import Path

import bandkin
from bandkin.sandbox import Artist, Document, Fan, World

NAMES = [
    "Low",
    "nirvana",
    "Twin",
    "Bjork",
    "Dylan, Bob",
    "Victory Rose",
    "!!!",
    "Newcomer",
    "Nobody",
]


def hard_world():
    artists = [
        Artist("Low", type="Group", country="US", begin="1993", end="2022", popularity=30,
               tags={"slowcore": 9, "rock": 2, "polka": -1}, genres=["slowcore"], article="Low"),
        Artist("Nirvana", disambiguation="US", popularity=90, tags={"grunge": 4}),
        Artist("Nirvana", disambiguation="UK", popularity=2, tags={"psychedelic": 40}),
        Artist("Twin", disambiguation="a", popularity=25, tags={"pop": 1}),
        Artist("Twin", disambiguation="b", popularity=20, tags={"dub": 1}),
        Artist("Björk", type="Person", country="IS", popularity=9, tags={"art pop": 3}),
        Artist("Bob Dylan", popularity=8, tags={"folk": 7}),
        Artist("Sigur Rós", aliases=["Victory Rose"], popularity=7, tags={"post-rock": 5}),
        Artist("!!!", popularity=0),
        Artist("Newcomer", popularity=1, tags={"drill": 1}, absent_from={"dumps"}),
        Artist("Codeine", country="US", begin="1989", popularity=3, tags={"slowcore": 2}),
        Artist("Tape Hiss", popularity=0, absent_from={"musicbrainz"}),
    ]  # fmt: skip
    fans = [Fan("ann", top_artists={"Low": 50, "Codeine": 9, "Tape Hiss": 3})]
    return World(artists, fans=fans, documents=[Document("Low", "Low were a rock band.")])


def identities_and_tags(config=None):
    return [bandkin.export(what, config=config).to_dict() for what in ("artists", "tags")]


def saved(name, content):
    Path(name).write_bytes(content)
    return name


def tar(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return packed.getvalue()
