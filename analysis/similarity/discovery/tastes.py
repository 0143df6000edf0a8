"""What is liked: names, files and folders, or the plays of stored listeners."""

import os
from collections.abc import Iterable, Sequence

import numpy as np
import orjson
from scipy import sparse

from analysis.evidence import Evidence
from analysis.evidence.cache import Arrays
from analysis.evidence.matrices import listener_names
from analysis.features import KINDS, amounts_of, stored_kinds
from analysis.linalg import Numbers, matrix_of
from analysis.similarity.discovery.models import ListModel
from crawler.errors import BandkinError, UsageError, did_you_mean
from crawler.files.collector import ArtistCollector, is_file_name
from crawler.files.finding import in_memory
from crawler.files.inputs import Options, PathLike
from crawler.progress import log
from crawler.records import Artist
from crawler.wording import counted

NAMED_IN_A_MESSAGE = 5
MOST_FOR_A_HINT = 50_000  # names; more would take seconds to compare


def liked_artists(evidence: Evidence, liked: Iterable[PathLike | Iterable[PathLike]]) -> Numbers:
    """A string is a file if it looks like one, as in `add`. Unknown names are reported."""
    collector, names = ArtistCollector(), []
    for given in liked:
        if table := in_memory(given):
            collector.add_path(table, "artist", Options())
            continue
        is_alone = isinstance(given, str | os.PathLike)
        for item in [given] if isinstance(given, str | os.PathLike) else given:
            if isinstance(item, os.PathLike) or (is_alone and is_file_name(item)):
                collector.add_path(item, "artist", Options())
            elif not isinstance(item, str):
                raise UsageError(f"A name must be a string, not {item!r}.")
            elif item.strip():
                names.append(item)
    for line in collector.tally.lines():
        log.info("%s", line)
    found = {find_artist(evidence, name) if _is_known(evidence, name) else name for name in names}
    found |= {_listed_artist(evidence, artist) for artist in collector}
    known = np.array(sorted(n for n in found if isinstance(n, int)), np.intp)
    if unknown := sorted(name for name in found if isinstance(name, str)):
        hint = _hint(evidence, unknown[0]) if len(unknown) == 1 else ""
        if not len(known):
            raise BandkinError(f"The evidence does not know {named(unknown)}.{hint or _REMEDY}")
        log.warning("Skipped %s, whom the evidence does not know.%s", named(unknown), hint)
    return known


_REMEDY = " Run `bandkin add` with the names, then `bandkin harvest`."


def find_artist(evidence: Evidence, name: str) -> int:
    """The artist that a name or id means, in the collection or else outside it."""
    artists = evidence.artists
    found = artists.matches(name, everyone=True)
    if not found:
        hint = _hint(evidence, name) or _REMEDY
        raise BandkinError(f"The evidence does not know {name!r}.{hint}")
    if len(found) > 1 and found[0] < artists.size:
        return artists.find(name)  # which asks for an id
    artist = _best_known(evidence, found)
    if len(found) > 1:
        log.info("%r can mean several artists. Took the best known, %s.", name, artists.ids[artist])
    return artist


def _is_known(evidence: Evidence, name: str) -> bool:
    return bool(evidence.artists.matches(name, everyone=True))


def _listed_artist(evidence: Evidence, artist: Artist) -> int | str:
    """An artist of a file, or its name if it is unknown."""
    artists = evidence.artists
    for name in (artist.name, *artist.aliases):
        found = artists.matches(name, everyone=True)
        if artist.mbid:
            same = [n for n in found if artists.mbids[n] == artist.mbid]
            found = same or [n for n in found if not artists.mbids[n]]
        if found:
            return _best_known(evidence, found)
    by_id = artists.matches(artist.mbid, everyone=True) if artist.mbid else []
    return by_id[0] if by_id else artist.name


def _best_known(evidence: Evidence, found: list[int]) -> int:
    if len(found) == 1:
        return found[0]
    return found[int(amounts_of(evidence, stored_kinds(evidence))[found].argmax())]


def _hint(evidence: Evidence, name: str) -> str:
    return did_you_mean(name, evidence.artists.names[:MOST_FOR_A_HINT])


def named(names: Sequence[str]) -> str:
    """The names, or their number and the first few."""
    shown = ", ".join(names[:NAMED_IN_A_MESSAGE])
    if len(names) <= NAMED_IN_A_MESSAGE:
        return shown
    return f"{counted(len(names), 'artist')} ({shown}…)"


def listeners_tastes(
    evidence: Evidence, names: Sequence[str] | None
) -> tuple[list[str], sparse.csr_array]:
    """Names, and listener × artist; by default of all. `set:name` tells namesakes apart."""
    stored_kinds(evidence, ["listens"])

    def make() -> Arrays:
        return {"json": np.frombuffer(orjson.dumps(listener_names(evidence)), np.uint8)}

    stored = orjson.loads(evidence.cache.get("listeners", evidence.revision, make)["json"].data)
    columns_of: dict[str, list[int]] = {}
    for column, (origin, name) in enumerate(stored):
        for spelling in (name, f"{origin}:{name}"):
            columns_of.setdefault(spelling, []).append(column)
    plays = KINDS["listens"].cached_matrix(evidence)
    if names is None:
        names = [name if len(columns_of[name]) == 1 else f"{of}:{name}" for of, name in stored]
        return names, ListModel.damped(plays.T.tocsr())
    for name in names:
        if name not in columns_of:
            hint = did_you_mean(name, (name for _, name in stored[:MOST_FOR_A_HINT]))
            raise BandkinError(f"No listener is called {name!r}.{hint}")
        if len(columns_of[name]) > 1:
            choices = " or ".join(":".join(stored[column]) for column in columns_of[name])
            raise BandkinError(f"{name!r} is a listener in several sets. Give {choices}.")
    columns = [columns_of[name][0] for name in names]
    return list(names), ListModel.damped(plays[:, columns].T.tocsr())


def with_liked(tastes: sparse.csr_array, liked: Numbers) -> sparse.csr_array:
    """Each taste with these artists too, as much as its favourite."""
    named = matrix_of(np.ones(len(liked)), np.zeros(len(liked)), liked, (1, tastes.shape[1]))
    favourites = sparse.csr_array(tastes.max(axis=1).toarray().clip(min=1)[:, None])
    return tastes.maximum(favourites @ named)
