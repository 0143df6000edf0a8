"""The review as a table that users edit: a row for each option, and a column to mark one in."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from crawler.errors import BandkinError
from crawler.files.layout import NoHeader
from crawler.files.table import TableReader
from crawler.identity.review import AUTOMATIC, NONE_OF_THEM, Case, Option
from crawler.names import find_mbid, name_key
from crawler.store.members import Member, Status

CURRENT, CURRENTLY_NONE = "current", "currently none"
COLUMNS = (
    "artist",
    "status",
    "choose",
    "candidate",
    "description",
    "listeners",
    "mbid",
    "artist_id",
)
_MARKS = {"x", "y", "yes", "1", "true", "✓", "✔", "*"}
_BLANKS = {"", CURRENT, CURRENTLY_NONE, "n", "no", "0", "false"}
_NO_OPTION = Option("", "", "", None)


def review_columns(cases: Sequence[Case]) -> dict[str, list[Any]]:
    rows = [
        (
            case.member.name,
            "corrected" if option.name and not option.mbid else case.member.status,
            _mark(case, option),
            option.name or None,
            option.description or None,
            option.listeners,
            option.mbid or None,
            case.artist_id,
        )
        for case in cases
        for option in case.options or [_NO_OPTION]
    ]
    return {name: [row[place] for row in rows] for place, name in enumerate(COLUMNS)}


def _mark(case: Case, option: Option) -> str | None:
    if case.member.status == Status.SETTLED and not case.member.mbid:
        return CURRENTLY_NONE
    return CURRENT if option.mbid and option.mbid == case.member.mbid else None


def read_choices(path: Path, cases: Sequence[Case]) -> list[tuple[Member, str]]:
    """The marked rows of an edited review. In a table with no `choose`, every id is a choice."""
    roles = ("choose", "candidate", "mbid", "artist_id")
    names = {role: (role,) for role in roles if role != "mbid"}
    table = TableReader(path, ("artist",), roles, names=names)
    by_id = {case.artist_id: case for case in cases}
    by_key = defaultdict(list)
    for case in cases:
        if not case.member.given_mbid:
            by_key[case.member.key].append(case)
    chosen: dict[Member, set[str]] = defaultdict(set)
    for artist, mark, candidate, mbid, artist_id in table:
        mark = mark.lower() if "choose" in table.headings else "x" * bool(mbid)
        if mark in _BLANKS:
            continue
        found = [by_id[artist_id]] if artist_id in by_id else by_key[name_key(artist)]
        if len(found) != 1:
            problem = "can mean several artists; keep its artist_id" if found else "was never added"
            raise table.error(f"{artist!r} {problem}.")
        if mark in _MARKS:
            choice = find_mbid(mbid) if mbid else candidate
        else:
            choice = mark if mark in (NONE_OF_THEM, AUTOMATIC) else find_mbid(mark)
        if not choice:
            raise table.error(
                f"cannot tell who {artist!r} should be. Under `choose` put x beside a candidate,"
                " a MusicBrainz id, or none."
            )
        choices = chosen[found[0].member]
        choices.add(choice)
        if sum(bool(find_mbid(choice)) or choice == NONE_OF_THEM for choice in choices) > 1:
            raise table.error(f"{artist!r} has two choices. Keep one mark for each artist.")
    return [(member, choice) for member, choices in chosen.items() for choice in sorted(choices)]


def is_review(path: Path) -> bool:
    """Whether the file has a review's columns and none of the user's, so it can be renewed."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return tuple(re.findall(r"\w+", file.readline(1000))) == COLUMNS
    return False


def refuse_losing_marks(path: Path, everyone: Sequence[Case]) -> None:
    """Raise if the review in `path` holds a choice that has not been taken yet."""
    try:
        marked = read_choices(path, everyone)
    except NoHeader:
        return
    options = {case.member: {option.choice for option in case.options} for case in everyone}
    for member, choice in marked:
        is_spelling = not find_mbid(choice) and choice not in (NONE_OF_THEM, AUTOMATIC)
        if choice in options[member] if is_spelling else not _is_applied(member, choice):
            raise BandkinError(
                f"{path} holds marks that would be lost. Take them first with"
                f" `bandkin resolve --from {path}`, or write to another file."
            )


def _is_applied(member: Member, choice: str) -> bool:
    if member.status != Status.SETTLED:
        return choice == AUTOMATIC
    return choice == (member.mbid or NONE_OF_THEM)
