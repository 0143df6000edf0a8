"""Stores of real evidence for the benchmarks: harvested through the sandbox, imported, or both.

python -m benchmarks.evidence harvest|research|both ARTISTS FOLDER
"""

import argparse
import csv
import gzip
import re
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import orjson

import bandkin
from bandkin.sandbox import Artist, Document, Sandbox, World
from benchmarks.common import DATA
from crawler.names import name_key

KINDS = ("harvest", "research", "both")
KEYLESS_SOURCES = ("musicbrainz", "listenbrainz", "wikidata", "wikipedia")
_CLOSING_BRACKET = re.compile(r" \([^()]*\)$")
_ACCENT_OR_QUOTE = re.compile("[\u0300-\u036f'\"]")


def build_evidence(folder: Path, artists: Path | list[str], kind: str) -> dict[str, object]:
    """The configuration of a store in `folder` with these artists and this kind of evidence."""
    config: dict[str, object] = {"state": str(folder / "state")}
    if artists:  # with none, the collection is everyone in the evidence
        bandkin.add(artists, config=config)
    if kind != "research":
        _harvest(config)
    if kind != "harvest":
        _import_research(config)
    return config


def _import_research(config: dict[str, object]) -> None:
    for name in ("hetrec", "yes_radio"):
        bandkin.import_tags(DATA / name / "artist_tags.tsv.gz", name=name, config=config)
    for name in ("rage_tv", "yes_radio"):
        bandkin.import_playlists(DATA / name / "playlists.jsonl.gz", name=name, config=config)
    bandkin.import_listens(DATA / "hetrec/user_artists.tsv.gz", name="hetrec", config=config)
    bandkin.import_documents(DATA / "wikipedia_musicians", name="biographies", config=config)


def _harvest(config: dict[str, object]) -> None:
    world = harvest_world(list(bandkin.export("artists", config=config)["artist"]))
    with Sandbox(world, log=False) as sandbox:
        settings = sandbox.config(*KEYLESS_SOURCES) | config
        settings["sources"]["listenbrainz"]["fan_budget"] = 0
        bandkin.harvest(config=settings)


def harvest_world(names: list[str]) -> World:
    """What the key-free services know of these artists, by `DATA/harvest`.

    MusicBrainz gives its tags, ListenBrainz Last.fm's similar lists, Wikidata DBpedia's genres, and
    Wikipedia the artist's article. Everyone is equally popular, and there are no fans.
    """
    spellings = defaultdict(list)
    for name in names:
        spellings[_fold(name)].append(name)
    spelled = {key: own[0] for key, own in spellings.items()}
    articles = {key: _articles()[key] for key in spellings if key in _articles()}
    tags, genres = _rows("musicbrainz_tags/artist_tags"), _rows("dbpedia_genres/artist_tags")
    artists = [
        Artist(
            name,
            aliases=aliases,
            tags={row["tag"]: int(row["count"]) for row in tags[key]},
            genres=list(dict.fromkeys(row["tag"] for row in genres[key])),
            similar={
                spelled.setdefault(_fold(row["similar"]), row["similar"]): float(row["score"])
                for row in _rows("lastfm_similar/similar")[key]
            },
            article=articles[key].title if key in articles else None,
        )
        for key, (name, *aliases) in spellings.items()
    ]
    return World(artists, documents=list(articles.values()))


@cache
def _articles() -> dict[str, Document]:
    """The article of each artist whose name is exactly one title, less a closing bracket."""
    pages = defaultdict(dict)
    for folder in ("harvest/wikipedia_artists", "wikipedia_musicians"):
        for part in sorted((DATA / folder).glob("part-*.jsonl.gz")):
            with gzip.open(part) as lines:
                for page in map(orjson.loads, lines):
                    title = page["title"].strip()
                    key = _fold(_CLOSING_BRACKET.sub("", title))
                    pages[key].setdefault(_fold(title), Document(title, page["text"]))
    return {key: found.popitem()[1] for key, found in pages.items() if len(found) == 1}


@cache
def _rows(file: str) -> dict[str, list[dict[str, str]]]:
    with gzip.open(DATA / f"harvest/{file}.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        rows = defaultdict(list)
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows[_fold(row["artist"])].append(row)
    return rows


def _fold(name: str) -> str:
    """Equal for spellings that differ in case, accents, quotes or hyphens."""
    plain = _ACCENT_OR_QUOTE.sub("", unicodedata.normalize("NFD", name_key(name)))
    return " ".join(plain.replace("-", " ").split()) or name


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("artists", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    build_evidence(options.folder, options.artists, options.kind)
