"""Artist and title from captions such as "03 Low - Words". A list's captions are read together."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PureWindowsPath

from crawler.files.headings import plain
from crawler.files.songs import Song
from crawler.files.values import split_values
from crawler.names import is_placeholder, name_key

DASH = re.compile(r"\s[-–—]\s")
_NUMBER_AND_MARK = re.compile(r"(?:\d{1,2}(?:-\d\d)?|0\d\d)(?:\.\s+|\s[-–]\s)|\d-\d\d\s")
_BARE_NUMBER = re.compile(r"(\d{2,3})[\s._]+(?=\S)")
_PADDED_NUMBER = re.compile(r"0\d\s(?![-–]\s)")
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


def file_captions(locations: Sequence[str]) -> list[str]:
    """The names of files as captions.

    Here "03 " is a track's number, unless the name with it is a folder's or has several tracks.
    """
    paths = [PureWindowsPath(location) for location in locations]
    stems = [path.stem.replace("_", " ") if "_-_" in path.name else path.stem for path in paths]
    artists = Counter(DASH.split(stem)[0] for stem in set(stems))
    if _is_numbered(stems):
        return stems
    captions = []
    for path, stem in zip(paths, stems, strict=True):
        number, artist = _PADDED_NUMBER.match(stem), DASH.split(stem)[0]
        is_name = artists[artist] > 1 or artist in path.parts[:-1]
        captions.append(stem[number.end() :] if number and not is_name else stem)
    return captions


def without_numbers(captions: Sequence[str]) -> list[str]:
    """A bare number is a track's only if the list is numbered: "03 Greedo" is an artist."""
    numbered = _is_numbered(captions)
    marks = (_NUMBER_AND_MARK.match(c) or (numbered and _BARE_NUMBER.match(c)) for c in captions)
    return [c[mark.end() :] if mark else c for c, mark in zip(captions, marks, strict=True)]


def _is_numbered(captions: Sequence[str]) -> bool:
    bare = (_BARE_NUMBER.match(c) for c in captions if not _NUMBER_AND_MARK.match(c))
    numbers = [found[1] for found in bare if found]
    padded = {number for number in numbers if number.startswith("0")}
    return 2 * len(numbers) > len(captions) and (len(padded) > 1 or padded == {"01"})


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
