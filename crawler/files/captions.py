"""Artist and title from captions such as "03 Low - Words". A list's captions are read together."""

import re
from collections.abc import Sequence

from crawler.files.headings import plain
from crawler.files.songs import Song
from crawler.files.values import split_values
from crawler.names import is_placeholder, name_key

DASH = re.compile(r"\s[-–—]\s")
_NUMBER_AND_MARK = re.compile(r"(?:\d{1,2}(?:-\d\d)?|0\d\d)(?:\.\s+|\s[-–]\s)|\d-\d\d\s")
_BARE_NUMBER = re.compile(r"(\d{2,3})[\s._]+(?=\S)")
_VERSION = re.compile(
    r"(\d{4} )?(digital )?remaster(ed)?( \d{4})?( version)?|(radio|single|album) (edit|version)",
    re.I,
)
_FEWEST_TO_COMPARE = 6  # chosen: captions, before repeats say which side is the artist


def captioned_songs(captions: Sequence[str], locations: Sequence[str] = ()) -> list[Song]:
    """A Song for each caption; an empty one where it does not name the artist."""
    captions = without_numbers(captions)
    parts = [DASH.split(caption) for caption in captions]
    # Where few captions have a dash, it is part of a title, as in "Theme - Reprise".
    if 2 * sum(len(each) > 1 for each in parts) < len(parts):
        return [Song()] * len(parts)
    if _title_comes_first(parts, locations):
        parts = [[each[-1], *each[:-1]] for each in parts]
    return list(map(_song, parts))


def without_numbers(captions: Sequence[str]) -> list[str]:
    """A bare number is a track's only if the list is numbered: "03 Greedo" is an artist."""
    marked = [_NUMBER_AND_MARK.match(caption) for caption in captions]
    bare = [_BARE_NUMBER.match(caption) for caption in captions]
    numbers = [found[1] for found, mark in zip(bare, marked, strict=True) if found and not mark]
    padded = {number for number in numbers if number.startswith("0")}
    numbered = 2 * len(numbers) > len(captions) and (len(padded) > 1 or padded == {"01"})
    return [
        caption[found.end() :] if (found := mark or (number if numbered else None)) else caption
        for caption, mark, number in zip(captions, marked, bare, strict=True)
    ]


def _title_comes_first(parts: list[list[str]], locations: Sequence[str]) -> bool:
    """As in what iTunes exports. Paths show it, as Artist/Album/01 Title; else, artists repeat."""
    votes = 0
    for each, location in zip(parts, locations, strict=False):
        *parents, name = location.replace("\\", "/").split("/")[-4:]
        stem, folders = plain(name.rpartition(".")[0]), set(map(plain, parents))
        first, last = plain(each[0]), plain(each[-1])
        if first and last and first != last:
            votes += (last in folders) - (first in folders)
            votes += (first in stem) - (last in stem)
    pairs = [each for each in parts if len(each) == 2 and not _VERSION.fullmatch(each[1])]
    if votes or len(pairs) < _FEWEST_TO_COMPARE:
        return votes > 0
    firsts, lasts = (len(set(side)) for side in zip(*pairs, strict=True))
    return firsts > 0.9 * len(pairs) and 2 * lasts <= firsts


def _song(parts: list[str]) -> Song:
    artist, title = parts[0], " - ".join(parts[1:])
    if not title or _VERSION.fullmatch(title):
        return Song()
    if is_placeholder(name_key(artist.replace("_", " "))):
        # The caption of a compilation's track may go on to name the real artist.
        parts = re.split(rf"{DASH.pattern}|:\s", title, maxsplit=1)
        artist, title = parts if len(parts) > 1 else ("", title)
    return Song(split_values([artist]), title.strip())
