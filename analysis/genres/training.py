"""Learning from the user's labels: a linear SVM over all evidence, blended with the default.

    P(g | a) ∝ default(g | a) ^ u · exp(v · margin(a, g))

The default also propagates the labels. u and v are fitted on inner
folds, so a few labels refine the default and many replace it.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.special import log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from analysis.evidence import Evidence, per_evidence
from analysis.features import KINDS
from analysis.genres.arrays import UNKNOWN, folds_of
from analysis.genres.fusion import fuse
from analysis.genres.inputs import Inputs, inputs_of
from analysis.linalg import Floats, Numbers, row_sizes, softmax, unit_rows
from analysis.similarity import neighbours
from analysis.tags.labels import Labels

SVM_C = 0.2
SVM_TOLERANCE = 0.05
BALANCE = 0.2  # a genre's examples weigh (mean size / its size) to this power
DETAIL_LENGTH = 1.6  # of all single tags, words, playlists… together, beside the sources' shares
DETAILED = ("tags", "own article", "nearby words", "playlist titles")
NEIGHBOURS = 20
LOG_SCALE = 0.2
LEAST_PROBABILITY = 1e-3
INNER_FOLDS = 3
LEAST_BLEND = 0.05
BLEND_PRIOR = np.array([1.0, 1.0])  # u and v, before any label is seen
BLEND_PRIOR_STRENGTH = np.array([8.0, 1.0])  # in labelled artists


def learn(
    evidence: Evidence,
    labels: Labels,
    kinds: tuple[str, ...],
    profile: str | None,
    known: Numbers,
    *,
    closed: bool,
) -> Floats:
    """Collection × answer: probabilities from the labels in `known`."""
    inputs = inputs_of(evidence, labels, kinds, profile)
    features = _features(evidence, labels, kinds, profile)
    described = np.diff(features.indptr) > 0
    labelled = np.flatnonzero((known != UNKNOWN) & described)

    held_out = np.zeros((len(known), len(labels), 2), np.float32)
    for fold in folds_of(known[labelled], INNER_FOLDS):
        visible = known.copy()
        visible[labelled[fold]] = UNKNOWN
        held_out[labelled[fold]] = _scores(inputs, features, visible)[labelled[fold]]
    # The only example of a genre cannot be told from the others: it says nothing about the blend.
    labelled = labelled[np.bincount(known[labelled])[known[labelled]] > 1]
    blend = _fit_blend(held_out[labelled], known[labelled])

    scores = _scores(inputs, features, known)
    informed = scores[..., 0].any(axis=1, keepdims=True)
    listed = np.asarray(softmax(scores @ blend) * informed, np.float32)
    if closed:
        return listed
    unlisted = _unlisted(inputs, known)
    return np.hstack([listed * np.maximum(1 - unlisted.sum(axis=1, keepdims=True), 0), unlisted])


def _unlisted(inputs: Inputs, known: Numbers) -> Floats:
    """The default's chances of the unlisted genres, as far as the labelled artists lack those.

    If the user has put rappers under R&B, hip hop is as common among the labelled as among the
    others, and is no reason to refuse a label (as in Elkan and Noto 2008).
    """
    unlisted = fuse(inputs, closed=False).probabilities[:, len(inputs.classes.labels) :]
    labelled = known != UNKNOWN
    if labelled.all() or not labelled.any():
        return unlisted
    among_others = unlisted[~labelled].mean(axis=0) + LEAST_PROBABILITY
    covered = np.minimum(unlisted[labelled].mean(axis=0) / among_others, 1)
    return np.asarray(unlisted * (1 - covered**2), np.float32)


def _scores(inputs: Inputs, features: sparse.csr_array, known: Numbers) -> Floats:
    """Collection × label × 2: the default's log-probability, and the SVM's margin."""
    default = fuse(inputs, known, closed=True).probabilities[:, : len(inputs.classes.labels)]
    margins = np.zeros_like(default)
    examples = np.flatnonzero((known != UNKNOWN) & (np.diff(features.indptr) > 0))
    genres, sizes = np.unique(known[examples], return_counts=True)
    if len(genres) > 1:
        weights = dict(zip(genres, (sizes.mean() / sizes) ** BALANCE, strict=True))
        model = LinearSVC(
            C=SVM_C, class_weight=weights, dual=True, tol=SVM_TOLERANCE, random_state=0
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")  # one example each
            warnings.simplefilter("ignore", ConvergenceWarning)
            found = model.fit(features[examples], known[examples]).decision_function(features)
        found = found if found.ndim == 2 else np.column_stack([-found, found])
        # A genre with no example gets the margin that the default expects: it gains nothing.
        expected = default[:, genres] + LEAST_PROBABILITY
        margins[:] = np.average(found, axis=1, weights=expected)[:, None]
        margins[:, genres] = found
    # Shifted so that an artist with no evidence has zeros.
    return np.stack([np.log1p(default / LEAST_PROBABILITY), margins], axis=-1)


def _fit_blend(scores: Floats, truth: Numbers) -> NDArray[Any]:
    """The most probable u and v, given scores (artist × label × 2) on unseen artists."""
    rows = np.arange(len(truth))

    def loss(blend: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        logs = log_softmax(scores @ blend, axis=1)
        errors = np.exp(logs)
        errors[rows, truth] -= 1
        pull = BLEND_PRIOR_STRENGTH * (blend - BLEND_PRIOR)
        value = pull @ (blend - BLEND_PRIOR) / 2 - logs[rows, truth].sum()
        return value, pull + np.tensordot(errors, scores, 2)

    return np.asarray(
        optimize.minimize(loss, BLEND_PRIOR, jac=True, bounds=[(LEAST_BLEND, None)] * 2).x
    )


@per_evidence
def _features(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None
) -> sparse.csr_array:
    """Collection × feature. No label goes into them; an artist with no evidence has none."""
    inputs = inputs_of(evidence, labels, kinds, profile)
    details = [vote.terms[: inputs.size].sqrt() for vote in inputs.votes if vote.source in DETAILED]
    details += [graph.contexts for graph in inputs.graphs]
    scale = DETAIL_LENGTH / max(len(details), 1) ** 0.5
    blocks = [scale * TfidfTransformer().fit_transform(block) for block in details]

    unaided = fuse(inputs, closed=True)
    shares = [*inputs.shares.values(), *unaided.propagated.values()]
    informed = unaided.probabilities.any(axis=1, keepdims=True)
    logs = (
        LOG_SCALE * np.log(unaided.probabilities[:, : len(labels)] + LEAST_PROBABILITY) * informed
    )
    blocks += [sparse.csr_array(block) for block in (*map(np.sqrt, shares), logs)]
    if comparable := [kind for kind in kinds if KINDS[kind].is_stored(evidence)]:
        blocks.append(_neighbourhoods(evidence, comparable))
    return sparse.csr_array(sparse.hstack(blocks, format="csr", dtype=np.float32))


def _neighbourhoods(evidence: Evidence, kinds: list[str]) -> sparse.csr_array:
    """Collection × collection: each artist with its similar ones, which weigh all the evidence."""
    graph = neighbours(evidence, kinds=kinds, top=NEIGHBOURS).graph()
    graph += graph.T
    return unit_rows(graph + sparse.diags_array(row_sizes(graph) > 0, dtype=np.float32))
