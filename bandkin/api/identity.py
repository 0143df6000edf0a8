"""Settling who a name is, and taking an artist out of the collection."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis.table import Table
from bandkin.api.names import names_from
from crawler.config import ConfigLike, load_config
from crawler.errors import BandkinError, UsageError
from crawler.identity.artists import load_artists
from crawler.identity.collection import load_collection
from crawler.identity.review import AUTOMATIC, cases, checked_choice, settle
from crawler.identity.review_table import (
    is_review,
    read_choices,
    refuse_losing_marks,
    review_columns,
)
from crawler.identity.same_as import join, part
from crawler.outputs import refuse_replacing_inputs
from crawler.store.database import snapshot, writing
from crawler.store.locks import harvest_lock
from crawler.store.purging import remove_members
from crawler.store.reading import redirects


def resolve(
    choices: Mapping[str, str] | str | os.PathLike[str] | None = None,
    *,
    same_as: str | None = None,
    output: str | os.PathLike[str] | None = None,
    config: ConfigLike = None,
) -> Table:
    """Remember `choices`, and return the review: a row for each candidate of each doubtful name.

    `choices` is the path of an edited review, or maps a name (or artist_id) to a MusicBrainz id,
    to a service's correction of it, to "none", or to "auto", which undoes a choice. The review is
    saved to `output`, unless that file holds marks that would be lost.

    `resolve("TAFKAP", same_as="Prince")` makes two spellings one artist; "auto" undoes that too.
    """
    settings = load_config(config)
    if same_as is not None:
        if not isinstance(choices, str):
            raise UsageError("`same_as` goes with one name: resolve(NAME, same_as=OTHER).")
        with writing(settings.state) as db:
            join(db, choices, same_as)
        choices = None
    elif isinstance(choices, Mapping) and AUTOMATIC in choices.values():
        with writing(settings.state) as db:
            parted = part(db, [name for name, choice in choices.items() if choice == AUTOMATIC])
        choices = {name: choice for name, choice in choices.items() if name not in parted} or None
    if output is not None and not is_review(Path(output)):
        refuse_replacing_inputs([output], [choices])
    if choices is not None:
        with snapshot(settings.state) as db:
            everyone = cases(db, everyone=True)
        if isinstance(choices, Mapping):
            chosen = [checked_choice(name, choice, everyone) for name, choice in choices.items()]
        else:
            chosen = read_choices(Path(choices), everyone)
        with writing(settings.state) as db:
            settle(db, chosen)
    with snapshot(settings.state) as db:
        review = Table("review", review_columns(cases(db)))
        if output is not None and Path(output).is_file():
            refuse_losing_marks(Path(output), cases(db, everyone=True))
    if output is not None:
        review.save(output)
    return review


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
