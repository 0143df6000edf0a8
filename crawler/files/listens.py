"""Who played whom: tables of plays, histories with a row for each play, and iTunes libraries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from crawler.files.credits import cell_credit
from crawler.files.grouping import grouped
from crawler.files.headings import plain
from crawler.files.inputs import Input
from crawler.files.itunes import read_library
from crawler.files.layout import NoHeader, passing_over
from crawler.files.markup import is_xml
from crawler.files.table import TABLE_SUFFIXES, TableReader
from crawler.records import Listens

SUFFIXES = TABLE_SUFFIXES | {".txt", ".xml"}

_Play = tuple[str, tuple[str, str, float]]  # listener; artist, MusicBrainz id and plays


def read_listens(sources: Sequence[Input]) -> Iterator[Listens]:
    for listener, rows in grouped(_all_plays(sources)):
        totals: defaultdict[tuple[str, str], float] = defaultdict(float)
        for artist, mbid, count in rows:
            totals[artist, mbid] += count
        yield Listens(listener, [cell_credit(*artist) for artist in totals], list(totals.values()))


def _all_plays(sources: Sequence[Input]) -> Iterator[_Play]:
    for source in sources:
        with passing_over(source):
            yield from _plays(source)


def _plays(source: Input) -> Iterator[_Play]:
    """A file that names no listener is the history of one, who is named after the file."""
    # Spotify deals one person's history into numbered files.
    owner = "spotify" if plain(source.stem).startswith("streaminghistory") else source.stem
    if is_xml(source):
        for song in read_library(source).songs.values():
            if song.artist and song.plays:
                yield owner, (song.artist, "", song.plays)
            else:
                source.tally.skip("tracks with no artist or no plays")
        return
    table = TableReader(source, ("artist",), ("user", "plays", "mbid", "tag"))
    if table.headings.get("tag", "").lower() == "tag" and not source.options.columns:
        raise NoHeader(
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
    for artist, user, plays, mbid, _ in table:
        count = number(plays) if has_plays else 1
        if has_users and not user:
            table.skip("rows with no user")
        elif not count:
            table.skip("rows with no plays")
        else:
            yield normalize("NFC", user) or owner, (artist, mbid, count)
