"""The bundled sample: real artists with model-labelled tags, and generated everything else."""

import math
import random
from importlib.resources import files

from bandkin.sandbox.catalog import ranked
from bandkin.sandbox.sample.articles import write_articles
from bandkin.sandbox.sample.fans import Closeness, invent_fans, song_title
from bandkin.sandbox.world import Artist, World, derived_id

DESCRIPTION = (
    "A sample: real artists with model-labelled tags. Their listeners, playlists, similar lists,"
    " songs, ids and articles are generated."
)
SEED = 7
COLUMNS = 8
TYPES = {"g": "Group", "p": "Person"}
#: Each genre has about this share of the votes of the one before it.
VOTE_DECAY = 0.68
OTHER_TAG_SHARE = 0.3
NOISE_TAGS = ("seen live", "favorites", "awesome", "albums i own", "love", "check out", "legend")
RESPELLINGS = {
    "hip hop": "Hip-Hop",
    "trip hop": "trip-hop",
    "r&b": "rnb",
    "synth-pop": "synthpop",
    "electronic": "electronica",
    "rock and roll": "rock n roll",
}
SIMILAR_ARTISTS = 15
TOP_TRACKS = 5
WIKIDATA_GENRES = 3
#: MusicBrainz's tags have about one vote for this many on Last.fm.
VOTES_PER_EDITOR = 8
CORRECTIONS = {"Guns and Roses": "Guns N' Roses", "Bjork": "Björk", "Beatles": "The Beatles"}


def sample_world() -> World:
    """The sample, built afresh and the same each time."""
    chance = random.Random(SEED)
    artists = [_artist(row, chance) for row in _rows()]
    closeness = _closeness(artists)
    for artist in artists:
        near = closeness[artist.mbid]
        blurred = {mbid: score * chance.uniform(0.8, 1) for mbid, score in near.items()}
        nearest = ranked(blurred)[:SIMILAR_ARTISTS]
        artist.similar = {mbid: round(blurred[mbid] / blurred[nearest[0]], 4) for mbid in nearest}
    return World(
        artists,
        fans=invent_fans(artists, closeness, chance),
        documents=write_articles(artists),
        merged={derived_id("retired", artists[0].name): artists[0].mbid},
        corrections=dict(CORRECTIONS),
        genres=sorted({genre for row in _rows() for genre in row[4].split(", ")}),
        description=DESCRIPTION,
    )


def sample_names() -> list[str]:
    """The sample's artists, as a user would list them: a shared name comes once."""
    return list(dict.fromkeys(row[0] for row in _rows()))


def _rows() -> list[list[str]]:
    lines = files(__name__).joinpath("artists.txt").read_text("utf-8").splitlines()
    return [(line.split("|") + [""] * COLUMNS)[:COLUMNS] for line in lines if line[0] != "#"]


def _artist(row: list[str], chance: random.Random) -> Artist:
    name, kind, country, fame, genre_list, tag_list, aliases, disambiguation = row
    genres = genre_list.split(", ")
    votes = {genre: 100 * VOTE_DECAY**place for place, genre in enumerate(genres)}
    votes |= dict.fromkeys(tag_list.split(", "), 100 * OTHER_TAG_SHARE)
    tags = {tag: round(count * chance.uniform(0.8, 1.1)) for tag, count in votes.items()}
    noise = {tag: chance.randint(2, 30) for tag in chance.sample(NOISE_TAGS, 3)}
    noise |= {RESPELLINGS[tag]: tags[tag] // 2 for tag in genres if tag in RESPELLINGS}
    noise[name.lower()] = chance.randint(1, 6)
    return Artist(
        name,
        aliases=aliases.split(";") if aliases else (),
        disambiguation=disambiguation,
        type=TYPES[kind],
        country=country,
        tags=tags | noise,
        musicbrainz_tags={tag: math.ceil(count / VOTES_PER_EDITOR) for tag, count in tags.items()},
        popularity=round(100 * 2 ** (int(fame) + chance.random())),
        top_tracks={
            song_title(number): {tag: n for tag, n in tags.items() if chance.random() < 0.8}
            for number in range(1, TOP_TRACKS + 1)
        },
        genres=genres[:WIKIDATA_GENRES],
        article=f"{name} ({disambiguation})" if disambiguation else name,
    )


def _closeness(artists: list[Artist]) -> Closeness:
    """The cosine of the tags, without the noise."""
    profiles = {}
    for artist in artists:
        profile = artist.musicbrainz_tags or {}
        length = math.hypot(*profile.values())
        profiles[artist.mbid] = {tag: count / length for tag, count in profile.items()}
    return {
        mbid: {
            other: sum(profile[tag] * theirs[tag] for tag in sorted(shared))
            for other, theirs in profiles.items()
            if other != mbid and (shared := profile.keys() & theirs.keys())
        }
        for mbid, profile in profiles.items()
    }
