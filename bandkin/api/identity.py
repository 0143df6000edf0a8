"""Settling who a name is, and taking an artist out of the collection."""

import os
from collections.abc import Mapping
from pathlib import Path

from analysis.table import Table
from crawler.config import ConfigLike, load_config
from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.identity.artists import load_artists
from crawler.identity.collection import load_collection
from crawler.identity.review import NONE_OF_THEM, Case, cases, settle
from crawler.identity.review_table import read_choices, review_columns
from crawler.names import find_mbid, name_key
from crawler.progress import log
from crawler.store.database import snapshot, writing
from crawler.store.locks import harvest_lock
from crawler.store.members import Member
from crawler.store.purging import remove_members
from crawler.store.reading import redirects
from crawler.wording import counted


def resolve(
    choices: Mapping[str, str] | str | os.PathLike[str] | None = None, *, config: ConfigLike = None
) -> Table:
    """Remember `choices`, and return the review: a row for each candidate of each doubtful name.

    `choices` is the path of an edited review, or maps a name (or artist_id) to a MusicBrainz id,
    to a service's correction of it, or to "none". Any choice can be changed later.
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
        log.info("Settled %s.", counted(len(dict(chosen)), "name"))
    with snapshot(settings.state) as db:
        return Table("review", review_columns(cases(db)))


def remove(*artists: str, config: ConfigLike = None) -> list[str]:
    """Take artists, by name or id, out of the collection, and return their names.

    Evidence about them stays, so adding them again costs no request.
    """
    state = load_config(config).state
    with snapshot(state) as db:
        known, members = load_artists(db), load_collection(db, redirects(db)).members
        if not members:
            raise BandkinError("The collection is empty: there is no one to remove.")
        found = list(dict.fromkeys(map(known.find, artists)))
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
    if find_mbid(choice) or choice in (NONE_OF_THEM, *(option.choice for option in case.options)):
        return case.member, choice
    raise UsageError(f"{choice!r} is not a MusicBrainz id. Give an id, its address, or none.")
