"""What each kind of evidence says about the artists of the collection.

The weights of tags, text, listens and playlists were fitted to editors' judgments on half of
one data set. Those of services' lists, hit counts and sound are set by judgement.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.audio import evidence as audio
from analysis.evidence import Evidence
from analysis.evidence.matrices import listens, similar_lists
from analysis.evidence.sequences import distance_weights
from analysis.knn import formulas
from analysis.knn.kernel import top_products
from analysis.knn.ranking import Neighbours
from analysis.linalg import (
    column_sizes,
    row_of_each_cell,
    row_sizes,
    unit_rows,
    with_idf,
    with_values,
)
from analysis.similarity.fusion import contexts
from analysis.similarity.fusion.embedding import Vectors, centred, embedded
from analysis.similarity.items import Items
from analysis.tags import CleanTags, Kind, clean_tags, vocabulary_of
from analysis.text import mentions, subjects

VIEW_WEIGHTS = {
    "tags": 0.18,
    "genres": 0.12,
    "tagged era": 0.07,
    "tagged style": 0.13,
    "words": 0.22,
    "near words": 0.12,
    "article": 0.08,
    "openings": 0.04,
    "years": 0.02,
    "listeners": 0.13,
    "playlists": 0.07,
    "services": 0.30,
    "hits": 0.10,
    "sound": 0.06,
}
LINK_WEIGHTS = {
    "listeners": 0.20,
    "same playlist": 0.10,
    "played near": 0.10,
    "named near": 0.24,
    "in article": 0.14,
    "services": 0.30,
    "hits": 0.15,
}
WIDE_AXES, AXES, NARROW_AXES = 160, 112, 12
LINKS_PER_ARTIST = 50
# With this many tags, listeners, playlists or documents an artist is half known.
HALF_KNOWN = 5
ARTICLE_WORTH = 8  # documents
SERVICE_RANK_HALF = 10  # the place in a service's list that is worth half of the first
SAME_LIST_SHARE = 0.1  # beside playing near each other
PARENT_SHARE = 0.5
RARE_WORDS = 1 / 400  # words that a smaller share of the artists have are left out
YEAR_SPREAD = 3


class View(NamedTuple):
    name: str
    vectors: Vectors  # of length 1, or 0 for an artist that it does not describe
    amounts: NDArray[Any]  # how much evidence each rests on


class Testimony(NamedTuple):
    views: list[View]  # the first is the broadest
    links: dict[str, sparse.csr_array]  # symmetric, in 0 to 1


def certainty(amounts: NDArray[Any]) -> Vectors:
    return np.asarray(amounts / (amounts + HALF_KNOWN), np.float32)


def _tags(items: Items) -> Testimony:
    tags, size = clean_tags(items.evidence), items.size
    kinds = np.array(tags.kinds, str)
    implied = tags.weights @ _parents(items.evidence, tags)

    def of_kind(name: str, kind: Kind, axes: int) -> View:
        columns = np.flatnonzero(kinds == kind)
        vectors = embedded(with_idf(implied[:, columns]), size, axes)
        return View(name, vectors, row_sizes(implied[:size][:, columns]) * 2)

    everything = embedded(with_idf(implied.sqrt()), size, WIDE_AXES)
    views = [
        View("tags", everything, row_sizes(implied)[:size]),
        of_kind("genres", Kind.GENRE, AXES),
        of_kind("tagged era", Kind.ERA, NARROW_AXES),
        of_kind("tagged style", Kind.STYLE, NARROW_AXES),
    ]
    return Testimony(views, {})


def _parents(evidence: Evidence, tags: CleanTags) -> sparse.csr_array:
    """Tag × tag: a genre stands for itself, half for its parent, a quarter for that one's."""
    column_of = {name: column for column, name in enumerate(tags.tags)}
    implied = sparse.dok_array((len(column_of),) * 2, dtype=np.float32)
    for column, tag in enumerate(tags.entries):
        for steps, name in enumerate(vocabulary_of(evidence).lineage(tag)):
            if name in column_of:
                implied[column, column_of[name]] = PARENT_SHARE**steps
    return implied.tocsr()


def _text(items: Items) -> Testimony:
    size, subject = items.size, subjects(items.evidence)
    documents = items.vectors("text")
    own = np.flatnonzero(subject >= 0)
    articles = sparse.csr_array(
        (np.ones(len(own), np.float32), (subject[own], own)), shape=documents.shape
    )
    in_article = articles @ documents.T
    in_article += in_article.T
    links = {
        "named near": _shares(contexts.company(mentions(items.evidence)).sqrt()),
        "in article": with_values(in_article, in_article.data / (in_article.data + 2)),
    }
    near, wide, openings, article, lead = contexts.contexts(items.evidence)
    cited, written = row_sizes(documents), ARTICLE_WORTH * row_sizes(articles)
    years = (wide + article)[:, contexts.year_columns()]

    def view(name: str, words: sparse.csr_array, amounts: NDArray[Any], axes: int) -> View:
        least = np.count_nonzero(row_sizes(words)) * RARE_WORDS
        common = words[:, np.flatnonzero(column_sizes(words) > least)]
        return View(name, embedded(with_idf(common.log1p()), size, axes), amounts)

    everything = 2 * near + wide / 2 + openings / 2 + article + 10 * lead
    views = [
        view("words", everything, cited, WIDE_AXES),
        view("near words", near + 3 * lead, cited + written / 2, AXES),
        view("article", article, written * 2, AXES),
        view("openings", openings, cited, AXES),
        View("years", embedded(_blurred_years(years), size, NARROW_AXES), years.sum(axis=1) / 2),
    ]
    return Testimony(views, links)


def _blurred_years(counts: sparse.csr_array) -> sparse.csr_array:
    years = np.arange(counts.shape[1])
    distances = (years[:, None] - years[::YEAR_SPREAD]) / YEAR_SPREAD
    blur = sparse.csr_array(np.exp(-(distances**2) / 2).round(2).astype(np.float32))
    return (counts @ blur).sqrt()


def _listens(items: Items) -> Testimony:
    size = items.size
    plays = listens(items.evidence).plays.log1p()
    view = View("listeners", embedded(plays, size, AXES), row_sizes(plays)[:size])
    return Testimony([view], {"listeners": _cosines(plays[:size], view.amounts)})


def _playlists(items: Items) -> Testimony:
    size, lists = items.size, items.playlists()
    holders = items.vectors("playlists")
    amounts = row_sizes(holders)
    # A pair says less in a long list than in a short one.
    worth = np.maximum(np.diff(lists.starts) - 1, 1).astype(np.float32) ** -0.25
    together = _cosines(with_values(holders, worth[holders.indices]), amounts)
    near = _shares(distance_weights(lists, lists.artist_count)[0])
    padded = together.copy()
    padded.resize(near.shape)
    view = _graph_view(
        "playlists", near.power(2) + padded.power(2) * SAME_LIST_SHARE, size, amounts
    )
    return Testimony([view], {"same playlist": together, "played near": near[:size, :size]})


def _similar(items: Items) -> Testimony:
    """Services score on scales of their own, so only the order of their lists is used."""
    size = items.size
    ranked = []
    for scores in similar_lists(items.evidence).values():
        rows = row_of_each_cell(scores)
        places = np.empty(scores.nnz)
        places[np.lexsort((-scores.data, rows))] = np.arange(scores.nnz) - scores.indptr[rows]
        ranked.append(with_values(scores, SERVICE_RANK_HALF / (SERVICE_RANK_HALF + places)))
    listed = sum(ranked[1:], ranked[0]) / len(ranked)
    mutual = (listed + listed.T) / 2
    view = _graph_view("services", mutual, size, row_sizes(mutual)[:size])
    return Testimony([view], {"services": mutual[:size, :size]})


def _hits(items: Items) -> Testimony:
    counts = items.vectors("hits")
    shares = _shares(counts.maximum(counts.T))
    view = _graph_view("hits", shares.power(2), items.size, row_sizes(shares))
    return Testimony([view], {"hits": shares})


def _audio(items: Items) -> Testimony:
    sound, size = audio.artist_sound(items.evidence), items.size
    vectors = np.zeros((len(items.evidence.artists), sound.vectors.shape[1]), np.float32)
    tracks = np.zeros(len(items.evidence.artists))
    vectors[sound.artists], tracks[sound.artists] = sound.vectors, sound.tracks
    return Testimony([View("sound", centred(vectors[:size]), HALF_KNOWN * tracks[:size])], {})


def _cosines(vectors: sparse.csr_array, amounts: NDArray[Any]) -> sparse.csr_array:
    """Each artist's best cosines, lowered where either artist is little known."""
    units = unit_rows(vectors)
    units.data *= np.repeat(np.sqrt(certainty(amounts)), np.diff(units.indptr))
    best = top_products(units, formulas.product, LINKS_PER_ARTIST, symmetric=True).graph()
    return best.maximum(best.T)


def _shares(weights: sparse.csr_array) -> sparse.csr_array:
    """√(w(a,b) / √(w(a) w(b))) for each artist's strongest pairs; w(a) is 1 plus a's sum."""
    totals = weights.sum(axis=1, dtype=np.float64) + 1
    shares = weights.data / np.sqrt(totals[row_of_each_cell(weights)] * totals[weights.indices])
    best = Neighbours.empty(weights.shape[0], LINKS_PER_ARTIST)
    best.fill_from_sparse(0, weights, np.sqrt(shares))
    graph = best.graph()
    return graph.maximum(graph.T)


def _graph_view(name: str, graph: sparse.csr_array, size: int, amounts: NDArray[Any]) -> View:
    """Artists are alike if they keep the same company, which includes themselves."""
    own = sparse.diags_array(graph.max(axis=1).toarray())
    return View(name, embedded((graph + own).tocsr(), size, AXES, broad=True), amounts)


WITNESSES: dict[str, Callable[[Items], Testimony]] = {
    "tags": _tags,
    "playlists": _playlists,
    "listens": _listens,
    "text": _text,
    "hits": _hits,
    "similar": _similar,
    "audio": _audio,
}
