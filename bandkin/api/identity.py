"""Settling who a name is, and taking an artist out of the collection."""

import os
import sqlite3
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis.table import Table
from bandkin.api.names import names_from
from crawler.config import ConfigLike, load_config
from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.files.layout import NoHeader
from crawler.identity.artists import load_artists
from crawler.identity.collection import load_collection
from crawler.identity.review import AUTOMATIC, NONE_OF_THEM, Case, cases, settle
from crawler.identity.review_table import read_choices, review_columns
from crawler.names import find_mbid, name_key
from crawler.progress import log
from crawler.store.database import snapshot, writing
from crawler.store.locks import harvest_lock
from crawler.store.members import Member, Status
from crawler.store.purging import remove_members
from crawler.store.reading import redirects
from crawler.wording import counted


def resolve(
    choices: Mapping[str, str] | str | os.PathLike[str] | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    config: ConfigLike = None,
) -> Table:
    """Remember `choices`, and return the review: a row for each candidate of each doubtful name.

    `choices` is the path of an edited review, or maps a name (or artist_id) to a MusicBrainz id,
    to a service's correction of it, to "none", or to "auto", which undoes a choice. The review is
    saved to `output`, unless that file holds marks that would be lost.
    """
    settings = load_config(config)
    if choices is not None:
        with snapshot(settings.state) as db:
            everyone = cases(db, everyone=True)
        if isinstance(choices, Mapping):
            chosen = [_choice(name, choice, everyone) for name, choice in choices.items()]
        else:
            chosen = read_choices(Path(choices), everyone)
        with writing(settings.state) as db:
            settle(db, chosen)
            _report_settled(db, [member for member, _ in chosen])
    with snapshot(settings.state) as db:
        review = Table("review", review_columns(cases(db)))
        if output is not None and Path(output).is_file():
            _refuse_losing_marks(Path(output), cases(db, everyone=True))
    if output is not None:
        review.save(output)
    return review


def _report_settled(db: sqlite3.Connection, settled: list[Member]) -> None:
    ids = {member.id for member in settled}
    log.info("Settled %s.", counted(len(ids), "name"))
    for group in load_collection(db, redirects(db)).members:
        if len(group) > 1 and any(member.id in ids for member in group):
            log.info("%s are one artist.", " and ".join(member.name for member in group))


def _refuse_losing_marks(path: Path, everyone: list[Case]) -> None:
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


def remove(*artists: str | Iterable[str], config: ConfigLike = None) -> list[str]:
    """Take artists, by name or id, out of the collection, and return their names.

    Evidence about them stays, so adding them again costs no request.
    """
    state = load_config(config).state
    with snapshot(state) as db:
        known, members = load_artists(db), load_collection(db, redirects(db)).members
        if not members:
            raise BandkinError("The collection is empty: there is no one to remove.")
        names = (name for given in artists for name in names_from(given))
        found = list(dict.fromkeys(known.find(name, remedy="") for name in names))
    with harvest_lock(state):
        remove_members(state, [member for artist in found for member in members[artist]])
    return [known.names[artist] for artist in found]


def _choice(name: str, choice: str, everyone: list[Case]) -> tuple[Member, str]:
    key = name_key(name)
    found = [case for case in everyone if key in (case.member.key, case.artist_id)]
    found = [case for case in found if not case.member.given_mbid] or found
    if not found:
        hint = did_you_mean(name, (case.member.name for case in everyone))
        raise BandkinError(f"{name!r} is not in the collection.{hint}")
    if len(found) > 1:
        ids = ", ".join(case.artist_id for case in found)
        raise BandkinError(f"{name!r} can mean {len(found)} artists. Give an id: {ids}.")
    (case,) = found
    offered = (NONE_OF_THEM, AUTOMATIC, *(option.choice for option in case.options))
    if find_mbid(choice) or choice in offered:
        return case.member, choice
    raise UsageError(f"{choice!r} is not a MusicBrainz id. Give an id, its address, none or auto.")
