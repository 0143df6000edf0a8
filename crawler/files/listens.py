"""Who played whom: tables of plays, histories with a row for each play, and libraries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import TypeAlias
from unicodedata import normalize

from crawler.files.credits import CreditTable
from crawler.files.formats import LIBRARY_SUFFIXES, Format, identify_all, most_detailed
from crawler.files.grouping import grouped
from crawler.files.inputs import Input, uncompressed
from crawler.files.layout import WrongKind, skipping_other_kinds
from crawler.files.programs import SHORTEST_PLAY_MS
from crawler.files.table import TABLE_SUFFIXES
from crawler.records import Credit, Identified, Listens

SUFFIXES = TABLE_SUFFIXES | LIBRARY_SUFFIXES | {".txt", ".log"}

# The paths of the files into which a service deals one person's history. The group is its folder.
_PARTS_OF_A_HISTORY = {
    "spotify": re.compile(r"(?i)(.*/|)(?:streaming_?history|endsong)[^/]*"),
    "listenbrainz": re.compile(r"(.*/|)(?:19|20)\d\d/\d\d?\.jsonl?"),
}

# Listener; artist (a plain tuple if it has an id, as `grouped` needs) and plays.
_Play: TypeAlias = tuple[str, tuple[str | tuple[str, ...], float]]


def read_listens(sources: Sequence[Input]) -> Iterator[Listens]:
    for listener, rows in grouped(_all_plays(sources)):
        totals: defaultdict[str | tuple[str, ...], float] = defaultdict(float)
        for artist, count in rows:
            totals[artist] += count
        credits: list[Credit] = [a if isinstance(a, str) else Identified(*a) for a in totals]
        yield Listens(listener, credits, list(totals.values()))


def history_of(path: PurePath) -> tuple[str, str]:
    """The folder and the name of the one listener whose file this is, if it names nobody."""
    path = uncompressed(path)
    for service, pattern in _PARTS_OF_A_HISTORY.items():
        if found := pattern.fullmatch(path.as_posix()):
            return found[1].removesuffix("listens/"), service
    return f"{path.parent.as_posix()}/", path.stem


def _all_plays(sources: Sequence[Input]) -> Iterator[_Play]:
    files = list(most_detailed(identify_all(sources)))
    histories = [history_of(source.folder / PurePath(source.name).name) for source, _ in files]
    folders = defaultdict(set)
    for folder, name in histories:
        folders[name].add(folder)
    for (source, form), (folder, name) in zip(files, histories, strict=True):
        # Files of one name in several folders are several people's.
        owner = (
            f"{name} {sorted(folders[name]).index(folder) + 1}" if len(folders[name]) > 1 else name
        )
        with skipping_other_kinds(source):
            rows = _of_songs(source, form) if form else _of_table(source)
            for listener, credits, count in rows:
                for credit in credits:
                    artist = credit if type(credit) is str else tuple(credit)
                    yield listener or owner, (artist, count)


def _of_songs(source: Input, form: Format) -> Iterator[tuple[str, Sequence[Credit], float]]:
    if not form.has_plays:
        raise form.lacks(source, "plays")
    source.tally.note(f"Read {form.title}.")
    for song in form.read(source).songs:
        if song.artists and song.plays:
            yield song.listener, song.artists, song.plays
        else:
            source.tally.skip(song.no_play or "tracks with no artist or no plays")


def _of_table(source: Input) -> Iterator[tuple[str, Sequence[Credit], float]]:
    table = CreditTable(source, (), ("user", "plays", "tag", "listening_time", "isrc"))
    if table.headings.get("tag", "").lower() == "tag" and not source.options.columns:
        raise WrongKind(
            f"{source}: this is a table of tags. Use `bandkin import tags`, or choose the"
            " columns, as in --column plays=HEADING."
        )
    table.note_columns()
    has_users, has_plays = "user" in table.headings, "plays" in table.headings
    if not has_users:
        source.tally.note("With no user column, a file is read as one listener's.")
    if not has_plays:
        source.tally.note("With no plays column, each row counts as one play.")
    number = table.numbers("plays")
    # Deezer's history, one sheet of many in its workbook, gives the seconds that a track ran.
    is_timed = table.headings.keys() >= {"listening_time", "isrc"} and not has_plays
    seconds = table.numbers("listening_time")
    for credits, (user, plays, _, time, _) in table.credited():
        count = number(plays) if has_plays else 1
        if has_users and not user:
            table.skip("rows with no user")
        elif (
            is_timed and time and (time[0] == "-" or 1000 * (seconds(time) or 0) < SHORTEST_PLAY_MS)
        ):
            table.skip(f"plays of under {SHORTEST_PLAY_MS // 1000} seconds")
        elif not count:
            table.skip("rows with no plays")
        else:
            yield normalize("NFC", user), credits, count


def part_of_history(path: PurePath) -> str:
    """Which part of a service's history the file is, as "2024/11.jsonl". Empty if it is none."""
    folder, name = history_of(path)
    return path.as_posix().removeprefix(folder) if name in _PARTS_OF_A_HISTORY else ""


def set_of(path: Path) -> object:
    """The parts of one person's history form one set, also when they are given one by one."""
    folder, name = history_of(path.absolute())
    return (folder, name) if name in _PARTS_OF_A_HISTORY else path
