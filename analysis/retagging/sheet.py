"""The sheet: a row for each album, to be edited in a spreadsheet and given back."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from analysis.evidence import Evidence
from analysis.retagging.albums import Album
from analysis.retagging.proposals import Proposal, choice
from analysis.table import Table
from analysis.tags import tag_key
from analysis.tags.corrections import Correction, store_corrections
from crawler.files.headings import headings
from crawler.files.inputs import PathLike, shown
from crawler.files.table import TableReader
from crawler.files.values import split_values
from crawler.identity.artists import NOBODY
from crawler.progress import log
from crawler.store.album_genres import Choices, store_album_genres
from crawler.store.database import writing
from crawler.wording import counted

JOINT = "; "
_COLUMNS = (
    *("artist", "album", "tracks", "present_genre", "proposed_genre", "change", "confidence"),
    *("reason", "folder", "id"),
)
_HEADINGS = {role: headings(role) for role in ("id", "proposed_genre", "change")}
_KEEP_WORDS = frozenset({"keep", "no", "n", "skip", "leave"})
_WRITE_WORDS = frozenset({"", "add", "extend", "replace", "yes", "y", "x", "write"})


class Row(NamedTuple):
    album: Album
    proposal: Proposal
    edited: bool = False


def sheet_table(rows: Sequence[Row]) -> Table:
    cells = [
        (
            *(album.artist_name or None, album.title or None, len(album.files)),
            *(JOINT.join(album.genres) or None, JOINT.join(new.genres) or None, new.change.value),
            *(new.confidence, new.reason, shown(album.folder)),
            "-".join([_album_id(album), _digest(album.genres), _digest(new.genres), new.change[0]]),
        )
        for album, new, _ in rows
    ]
    return Table("retag", {name: [row[n] for row in cells] for n, name in enumerate(_COLUMNS)})


def read_sheet(file: PathLike, albums: Sequence[Album]) -> list[Row]:
    """The albums that the sheet has rows for, each with what its row says.

    A row's id holds digests of the album, of the genres it had, and of what was proposed. So the
    rows may be sorted and filtered, and an edit is known for one whatever the evidence says now.
    """
    table = TableReader(file, ["id"], ["proposed_genre", "change"], names=_HEADINGS)
    if "proposed_genre" not in table.headings:
        raise table.source.error("it needs the column `proposed_genre` that `retag -o` wrote.")
    by_id = defaultdict(list)
    for album in albums:
        by_id[_album_id(album)].append(album)
    rows: dict[int, Row] = {}
    outdated = 0
    for id_, cell, change in table:
        if id_.count("-") != 3:
            raise table.error(f"{id_!r} is not an id that `retag -o` wrote. Nothing was changed.")
        album_id, had, proposed, proposed_change = id_.lower().split("-")
        if change.lower() not in _KEEP_WORDS | _WRITE_WORDS:
            raise table.error(f"`change` must be keep, add or replace, not {change!r}.")
        genres = split_values([cell])
        retyped = _digest(genres) != proposed
        # Typing another genre is enough, in a row that said to keep the present one.
        keeps = change.lower() in _KEEP_WORDS or (not change and proposed_change == "k")
        keeps = not genres or (keeps and not (retyped and proposed_change == "k"))
        edited = (retyped and bool(genres)) or keeps != (proposed_change == "k")
        found = [album for album in by_id[album_id] if _digest(album.genres) == had]
        done = [album for album in by_id[album_id] if album.genres == tuple(genres)]
        outdated += not (found or done)
        for album in found or done:
            reason = "your choice in the sheet" if edited else "as the sheet proposed"
            new = choice(album, () if keeps else genres, reason)
            if found or id(album) not in rows:
                rows[id(album)] = Row(album, new._replace(confidence=None), edited)
    for line in table.source.tally.lines():
        log.info("%s", line)
    if outdated and not rows:
        raise table.source.error("none of its albums is in this folder with the tags it had then.")
    if outdated:
        log.warning(
            "Left out %s of the sheet: the album has gone, or was retagged since.",
            counted(outdated, "row"),
        )
    return [rows[id(album)] for album in albums if id(album) in rows]


def store_choices(evidence: Evidence, rows: Sequence[Row]) -> None:
    """An edit holds for its album. Made to most of an artist's albums, it corrects the artist.

    The artist's other albums then keep what the sheet says of them.
    """
    settled = [row for row in rows if row.edited]
    ordinary = defaultdict(list)
    for row in rows:
        if row.album.artist != NOBODY and not row.album.kind:
            ordinary[row.album.artist].append(row)
    corrections = {}
    for artist, albums in ordinary.items():
        typed = [new.genres for _, new, edited in albums if edited and new.genres]
        if 2 * len(typed) > len(albums) and len({tag_key(genres[0]) for genres in typed}) == 1:
            corrections[artist] = Correction(typed[0][:1], typed[0][1:])
            settled += albums
    chosen: Choices = {}
    for album, new, _ in settled:
        chosen.setdefault(album.key, {})[album.genres] = new.genres
    if chosen:
        with writing(evidence.config.state) as db:
            store_album_genres(db, chosen)
        store_corrections(evidence, corrections)
        log.info(
            "Stored your choices for %s, and corrections for %s.",
            counted(len(chosen), "album"),
            counted(len(corrections), "artist"),
        )


def _album_id(album: Album) -> str:
    """It starts with a letter, or a spreadsheet might take it for a number or a date."""
    return "a" + _digest([album.folder.as_uri(), album.title, album.artist_name], 6)


def _digest(texts: Iterable[str], size: int = 3) -> str:
    text = "\n".join(texts).encode(errors="replace")
    return hashlib.blake2b(text, digest_size=size).hexdigest()
