"""Why an artist got its genre: each source's vote, and what lies behind it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from analysis.features import genre_words
from analysis.features.tags import origin_shares
from analysis.features.votes import Vote
from analysis.genres.classification import GIVEN, Classification
from analysis.genres.fusion import Fused, Inputs, fuse, inputs_of
from analysis.genres.methods import Problem
from analysis.linalg import Floats, largest_in_row, shares_of
from analysis.table import Column, Table
from analysis.tags import origin_tags
from analysis.text import corpus, sentence

SHOWN_GENRES = 3
SHOWN_TERMS = 6
SHOWN_SENTENCES = 4
SHOWN_NEIGHBOURS = 8
LEAST_SHARE = 0.005
NAMESAKE_CAUTION = (
    " Other artists have this name, so evidence known by name alone (Last.fm, files, text)"
    " is possibly mixed with theirs."
)


@dataclass(frozen=True)
class SourceVote:
    source: str
    genres: dict[str, float]  # its best genres, and their shares of its vote
    terms: dict[str, float]  # the tags or words behind it, with the source's own weights


@dataclass(frozen=True)
class Quote:
    genre: str
    sentence: str
    document: str


@dataclass(frozen=True)
class Neighbour:
    artist: str
    genre: str
    through: list[str]


@dataclass(frozen=True)
class Explanation:
    artist: str
    artist_id: str
    genre: str | None
    confidence: float | None
    subgenre: str | None
    status: str
    has_namesakes: bool  # evidence known by name alone may then be another artist's
    genres: dict[str, float]  # the best few, with their confidence
    votes: list[SourceVote]
    sentences: list[Quote]
    neighbours: list[Neighbour]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def headline(self) -> str:
        if self.genre is None:
            return f"{self.artist}: no evidence about its genre. `bandkin harvest` may find some."
        subgenre = f" ({self.subgenre})" if self.subgenre else ""
        sureness = "your label" if self.status == GIVEN else f"confidence {self.confidence:.0%}"
        others = {genre: share for genre, share in self.genres.items() if genre != self.genre}
        rivals = f" Or else: {_percentages(others)}." if others else ""
        caution = NAMESAKE_CAUTION if self.has_namesakes else ""
        return f"{self.artist}: {self.genre}{subgenre}, {sureness}.{rivals}{caution}"

    def sections(self) -> dict[str, Table]:
        """The tables that have rows, by title."""
        votes: dict[str, Column] = {
            "source": [vote.source for vote in self.votes],
            "vote": [_percentages(vote.genres) for vote in self.votes],
            "from": [list(vote.terms) for vote in self.votes],
        }
        sentences: dict[str, Column] = {
            "document": [quote.document for quote in self.sentences],
            "sentence": [quote.sentence for quote in self.sentences],
        }
        neighbours: dict[str, Column] = {
            "artist": [neighbour.artist for neighbour in self.neighbours],
            "genre": [neighbour.genre for neighbour in self.neighbours],
            "through": [neighbour.through for neighbour in self.neighbours],
        }
        titled = {"Votes": votes, "Sentences": sentences, "Neighbours": neighbours}
        tables = {title: Table("explanation", columns) for title, columns in titled.items()}
        return {title: table for title, table in tables.items() if len(table)}


class _Case(NamedTuple):
    problem: Problem
    inputs: Inputs
    fused: Fused
    artist: int


def explain(result: Classification, artist: int) -> Explanation:
    """The answer for one artist of the collection, and the evidence that the method read."""
    problem = result.problem
    inputs = inputs_of(problem.evidence, problem.labels, problem.kinds, problem.profile)
    case = _Case(problem, inputs, fuse(inputs, problem.known), artist)
    (row,) = result.table().take(slice(artist, artist + 1))
    return Explanation(
        artist=row.artist,
        artist_id=row.artist_id,
        genre=row.genre,
        confidence=row.confidence,
        subgenre=getattr(row, "subgenre", None),
        status=row.status,
        has_namesakes=artist in problem.evidence.artists.namesakes,
        genres=_best_genres(problem, result.scores[artist]),
        votes=[vote for vote in _votes(case) if vote.genres or vote.terms],
        sentences=_sentences(case, int(result.scores[artist].argmax())),
        neighbours=_neighbours(case, result.scores),
    )


def _best_genres(problem: Problem, scores: Floats) -> dict[str, float]:
    shares = shares_of(scores[None])[0]
    best = np.argsort(-shares, kind="stable")[:SHOWN_GENRES]
    return {
        problem.labels.names[n]: round(float(shares[n]), 4)
        for n in best
        if shares[n] >= LEAST_SHARE
    }


def _percentages(shares: dict[str, float]) -> str:
    return ", ".join(f"{genre} {share:.0%}" for genre, share in shares.items())


def _votes(case: _Case) -> Iterator[SourceVote]:
    problem, artist = case.problem, case.artist
    if "tags" in problem.kinds:
        for origin, shares in origin_shares(problem.evidence, problem.labels).items():
            tags = origin_tags(problem.evidence)[origin]
            top = largest_in_row(tags.weights, artist, SHOWN_TERMS)
            terms = {tags.entries[tag].name: round(weight, 2) for tag, weight in top}
            yield SourceVote(f"tags: {origin}", _best_genres(problem, shares[artist]), terms)
    for vote in case.inputs.votes:
        if vote.source != "tags":
            genres = _best_genres(problem, vote.shares[artist])
            yield SourceVote(vote.source, genres, _terms(vote, artist))
    for source, shares in case.fused.propagated.items():
        yield SourceVote(source, _best_genres(problem, shares[artist]), {})


def _terms(vote: Vote, artist: int) -> dict[str, float]:
    top = [] if vote.terms is None else largest_in_row(vote.terms, artist, SHOWN_TERMS)
    return {vote.tags[tag].name: round(weight, 2) for tag, weight in top}


def _sentences(case: _Case, genre: int) -> list[Quote]:
    """The sentences that speak most for the genre, the artist's own article first."""
    evidence, labels = case.problem.evidence, case.problem.labels
    if "text" not in case.problem.kinds:
        return []
    words, tags = (
        genre_words.in_documents(evidence, labels),
        genre_words.lexicon(evidence, labels).tags,
    )
    for_genre = labels.shares(tags).toarray()[:, genre]
    quotes: dict[str, Quote] = {}
    for seen, most in (
        (genre_words.in_own_articles(evidence, labels), SHOWN_SENTENCES // 2),
        (genre_words.near_names(evidence, labels), SHOWN_SENTENCES),
    ):
        ours = seen.artist == case.artist
        weights = seen.weight[ours] * for_genre[words.tag[seen.word[ours]]]
        strongest = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        for word in seen.word[ours][strongest]:
            if len(quotes) >= most:
                break
            document = int(words.document[word])
            said = sentence(evidence, document, int(words.offset[word]))
            title = corpus(evidence).titles[document]
            quotes.setdefault(said, Quote(tags[words.tag[word]].name, said, title))
    return list(quotes.values())


def _neighbours(case: _Case, scores: Floats) -> list[Neighbour]:
    """The artists that pass most on to this one, over all graphs."""
    distributions = case.fused.distributions.copy()
    distributions[: len(scores)] = scores
    incoming = np.zeros((len(case.inputs.graphs), len(distributions)), np.float32)
    for row, graph in zip(incoming, case.inputs.graphs, strict=True):
        weights = graph.neighbour_weights(case.artist)
        row[: len(weights)] = weights / (weights.sum() + graph.pseudo_count)
    total = incoming.sum(axis=0) * distributions.any(axis=1)
    nearest = np.argsort(-total, kind="stable")[: min(SHOWN_NEIGHBOURS, np.count_nonzero(total))]
    return [
        Neighbour(
            case.problem.evidence.artists.names[other],
            case.problem.labels.names[int(distributions[other].argmax())],
            [case.inputs.graphs[n].source for n in np.flatnonzero(incoming[:, other])],
        )
        for other in nearest
    ]
