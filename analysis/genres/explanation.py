"""Why an artist got its genre: each source's vote, and what lies behind it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from analysis.features import genre_words
from analysis.genres.arrays import GIVEN, OTHER
from analysis.genres.classification import Classification
from analysis.genres.fusion import Fused, fuse
from analysis.genres.inputs import Inputs, inputs_of
from analysis.genres.methods import Problem
from analysis.genres.sound import artist_genres
from analysis.linalg import Floats, largest_in_row, shares_of
from analysis.table import Column, Table
from analysis.tags import origin_tags
from analysis.text import corpus, sentence

SHOWN_GENRES = 3
SHOWN_TERMS = 6
SHOWN_SENTENCES = 4
SHOWN_NEIGHBOURS = 8
LEAST_SHARE = 0.005  # chosen: less rounds to 0%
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
class StyleBasis:
    style: str
    confidence: float
    sources: list[str]


@dataclass(frozen=True)
class Explanation:
    artist: str
    artist_id: str
    genre: str | None
    confidence: float | None
    subgenre: str | None
    status: str
    closest: str | None
    has_namesakes: bool  # evidence known by name alone may then be another artist's
    genres: dict[str, float]  # the best few, listed or not, with their confidence
    styles: list[StyleBasis]
    votes: list[SourceVote]
    sentences: list[Quote]
    neighbours: list[Neighbour]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def headline(self) -> str:
        if self.closest is None:
            return f"{self.artist}: no evidence about its genre. `bandkin harvest` may find some."
        subgenre = f" ({self.subgenre})" if self.subgenre not in (None, self.closest) else ""
        others = {genre: share for genre, share in self.genres.items() if genre != self.closest}
        rivals = f" Or else: {_percentages(others)}." if others else ""
        if self.status == GIVEN:
            answer = f"{self.genre}{subgenre}, your label."
        elif self.genre is not None:
            answer = f"{self.genre}{subgenre}, confidence {self.confidence:.0%}.{rivals}"
        elif self.status == OTHER:
            answer = f"none of the listed genres, but {self.closest}{subgenre}.{rivals}"
        else:
            answer = f"too uncertain to say. Perhaps {_percentages(self.genres)}."
        return f"{self.artist}: {answer}{NAMESAKE_CAUTION if self.has_namesakes else ''}"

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
        styles: dict[str, Column] = {
            "style": [style.style for style in self.styles],
            "confidence": [style.confidence for style in self.styles],
            "from": [style.sources for style in self.styles],
        }
        titled = {
            "Styles": styles,
            "Votes": votes,
            "Sentences": sentences,
            "Neighbours": neighbours,
        }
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
    case = _Case(problem, inputs, fuse(inputs, problem.known, closed=problem.closed), artist)
    (row,) = result.table().take(slice(artist, artist + 1))
    probabilities = result.probabilities[artist]
    return Explanation(
        artist=row.artist,
        artist_id=row.artist_id,
        genre=row.genre,
        confidence=row.confidence,
        subgenre=getattr(row, "subgenre", None),
        status=row.status,
        closest=row.closest,
        has_namesakes=artist in problem.evidence.artists.namesakes,
        genres=_best_genres(result.names, probabilities),
        styles=_styles(result, artist) if result.labels.are_genres else [],
        votes=[vote for vote in _votes(case) if vote.genres or vote.terms] + _sound(result, artist),
        sentences=_sentences(case, int(probabilities.argmax())),
        neighbours=_neighbours(case, result.probabilities),
    )


def _best_genres(names: list[str], scores: Floats) -> dict[str, float]:
    shares = shares_of(scores[None])[0]
    best = np.argsort(-shares, kind="stable")[:SHOWN_GENRES]
    return {names[n]: round(float(shares[n]), 4) for n in best if shares[n] >= LEAST_SHARE}


def _styles(result: Classification, artist: int) -> list[StyleBasis]:
    styles = result.styles
    ours = styles.artist == artist
    return [
        StyleBasis(styles.names[style], round(confidence, 4), styles.basis(artist, style))
        for style, confidence in zip(
            styles.style[ours].tolist(), styles.confidence[ours].tolist(), strict=True
        )
    ]


def _percentages(shares: dict[str, float]) -> str:
    return ", ".join(f"{genre} {share:.0%}" for genre, share in shares.items())


def _votes(case: _Case) -> Iterator[SourceVote]:
    classes, artist = case.inputs.classes, case.artist

    def best(shares: Floats) -> dict[str, float]:
        return _best_genres(classes.names, shares[artist] @ classes.to_answers)

    for vote in case.inputs.votes:
        source, terms = vote.source, vote.terms
        if vote.origin:  # its own weights say more than those that it votes with
            source = f"{source}: {vote.origin}"
            terms = origin_tags(case.problem.evidence)[vote.origin].weights
        top = largest_in_row(terms, artist, SHOWN_TERMS)
        shown = {vote.tags[tag].name: round(weight, 2) for tag, weight in top}
        yield SourceVote(source, best(classes.shares(vote)), shown)
    for source, shares in case.fused.propagated.items():
        yield SourceVote(source, best(shares), {})


def _sound(result: Classification, artist: int) -> list[SourceVote]:
    """Which model spoke, from how many tracks, and why it refused some."""
    if "audio" not in result.problem.kinds:
        return []
    tracks = result.sound
    basis = Counter(
        tracks.refusals.get(row, "the sound of its tracks")
        for row in np.flatnonzero(tracks.artists == artist).tolist()
    )
    genres = _best_genres(result.names, artist_genres(result.problem, tracks)[artist])
    return (
        [SourceVote(f"sound: {tracks.model}", genres, dict(basis.most_common()))] if basis else []
    )


def _sentences(case: _Case, genre: int) -> list[Quote]:
    """The sentences that speak most for the genre, the artist's own article first."""
    evidence, labels = case.problem.evidence, case.problem.labels
    if "text" not in case.problem.kinds:
        return []
    words, tags = (
        genre_words.in_documents(evidence, labels),
        genre_words.lexicon(evidence, labels).tags,
    )
    classes = case.inputs.classes
    for_genre = (classes.above(tags) @ classes.to_answers).toarray()[:, genre]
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
    distributions = case.fused.distributions @ case.inputs.classes.to_answers
    distributions[: len(scores)] = 0
    distributions[: len(scores), : scores.shape[1]] = scores
    incoming = np.zeros((len(case.inputs.graphs), len(distributions)), np.float32)
    for row, graph in zip(incoming, case.inputs.graphs, strict=True):
        weights = graph.neighbour_weights(case.artist)
        row[: len(weights)] = weights / (weights.sum() + graph.pseudo_count)
    total = incoming.sum(axis=0) * distributions.any(axis=1)
    nearest = np.argsort(-total, kind="stable")[: min(SHOWN_NEIGHBOURS, np.count_nonzero(total))]
    return [
        Neighbour(
            case.problem.evidence.artists.names[other],
            case.inputs.classes.names[int(distributions[other].argmax())],
            [case.inputs.graphs[n].source for n in np.flatnonzero(incoming[:, other])],
        )
        for other in nearest
    ]
