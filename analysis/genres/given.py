"""Artists that the user has labelled, as corrections, for training or as the truth."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.evidence import Evidence
from analysis.genres.arrays import UNKNOWN
from analysis.linalg import Numbers
from analysis.tags import vocabulary_of
from analysis.tags.corrections import Correction, corrections_of
from analysis.tags.labels import Labels
from crawler.errors import BandkinError, did_you_mean
from crawler.files.labels import Label
from crawler.names import name_key
from crawler.progress import log

Genres = Sequence[Sequence[str]]  # the synonyms of each label

EXAMPLES = 3


def labels_for(evidence: Evidence, genres: Genres | None, given: Sequence[Label] = ()) -> Labels:
    """The user's genres, and any given label that is none of them nor a subgenre of one."""
    vocabulary = vocabulary_of(evidence)
    if not genres and not given:
        return Labels.broad(vocabulary)
    names = sorted({row.label for row in given})
    if genres:
        listed = Labels(genres, vocabulary)
        names = [name for name in names if listed.nearest(name) == UNKNOWN]
    return Labels([*(genres or ()), *((name,) for name in names)], vocabulary)


def by_artist(
    evidence: Evidence, given: Iterable[Label]
) -> tuple[dict[int, list[str]], list[list[str]]]:
    """The labels of each artist of the collection, and those of each artist not found in it."""
    artists = evidence.artists
    found: dict[int, list[str]] = {}
    missing: dict[str, list[Label]] = {}
    for row in given:
        matches = (row.artist_id and artists.matches(row.artist_id)) or artists.matches(row.artist)
        if len(matches) == 1:
            found.setdefault(matches[0], []).append(row.label)
        else:
            missing.setdefault(name_key(row.artist), []).append(row)
    examples = ", ".join(rows[0].artist for rows in list(missing.values())[:EXAMPLES])
    if not found:
        raise BandkinError(
            f"None of the labelled artists ({examples}…) is in the collection."
            " Add them with `bandkin add`."
        )
    if missing:
        log.warning(
            "Labelled, but not in the collection or ambiguous there: %s (%s%s).",
            f"{len(missing):,}",
            examples,
            "…" if len(missing) > EXAMPLES else "",
        )
    return found, [[row.label for row in rows] for rows in missing.values()]


def known_labels(evidence: Evidence, labels: Labels, given: Sequence[Label]) -> Numbers:
    """The first label given to each artist of the collection, or UNKNOWN."""
    number_of = {name: labels.nearest(name) for name in {row.label for row in given}}
    known = np.full(evidence.artists.size, UNKNOWN)
    for artist, names in by_artist(evidence, given)[0].items():
        known[artist] = number_of[names[0]]
    return known


class Corrected(NamedTuple):
    """The user's corrections of genres in terms of some labels, by artist."""

    answers: dict[int, list[str]]  # what to show, the main genre first
    labels: dict[int, int]  # the label that the first of them is, or lies under
    unlisted: dict[int, str]  # the main genre, where no label holds any of them


def corrected_labels(evidence: Evidence, labels: Labels, *, is_users_list: bool) -> Corrected:
    """On the user's list a subgenre counts as its nearest label; else it is shown as given."""
    corrected = Corrected({}, {}, {})
    for artist, (genres, _) in corrections_of(evidence).items():
        nearest = [label for label in map(labels.nearest, genres) if label != UNKNOWN]
        if nearest:
            corrected.labels[artist] = nearest[0]
        if genres and not is_users_list:
            corrected.answers[artist] = [
                labels.names[label] if (label := labels.find(genre)) != UNKNOWN else genre
                for genre in genres
            ]
        elif nearest:
            corrected.answers[artist] = [labels.names[label] for label in dict.fromkeys(nearest)]
        elif genres and labels.are_genres:
            corrected.unlisted[artist] = genres[0]
    return corrected


def warn_of_misspellings(evidence: Evidence, corrections: Iterable[Correction]) -> None:
    """Any label is stored as typed, but one that is nearly a known genre may be a slip."""
    vocabulary = vocabulary_of(evidence)
    for label in sorted({label for parts in corrections for part in parts for label in part}):
        is_unknown = not Labels([(label,)], vocabulary).are_genres
        if is_unknown and (hint := did_you_mean(label.lower(), vocabulary.tags)):
            log.warning("%r is no known genre, and is stored as typed.%s", label, hint)
