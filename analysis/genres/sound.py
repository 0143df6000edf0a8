"""Sound's part in the default methods. It learns from the other evidence, and then adds to it.

    P(g | a) ∝ P_other(g | a) · (P_sound(g | a) + FLOOR)^weight

This holds among the genres that the sound model knows; the others keep their probability.
"""

import numpy as np
from scipy import sparse

from analysis.audio.verdicts import BUILT_IN_MODEL, LIBRARY_MODEL, OWN_MODEL, TrackGenres
from analysis.features.votes import without_banned
from analysis.genres.arrays import set_certain
from analysis.genres.classes import Classes
from analysis.genres.fusion import fuse
from analysis.genres.inputs import inputs_of
from analysis.genres.methods import Problem
from analysis.linalg import Floats, shares_of

# Chosen.
WEIGHTS = {OWN_MODEL: 1.0, LIBRARY_MODEL: 1.0, BUILT_IN_MODEL: 0.5}  # that has seen other music
FLOOR = 0.05  # sound cannot veto a genre


def track_genres(problem: Problem) -> TrackGenres:
    """By the user's model; else by one learned from the library, if it helps; else the built-in."""
    from analysis.audio.imported import imported_tracks  # it loads the models

    evidence, known = problem.evidence, problem.known
    imported, classes = imported_tracks(evidence), Classes(problem.labels)
    tags = [classes.labels.vocabulary.read(genre) for genre in imported.model.genres]
    answer_of = (classes.above(tags) @ classes.to_answers).toarray()
    probabilities, refusals = imported.predicted
    probabilities, can_say = probabilities @ answer_of, answer_of.max(axis=0) >= 0.5
    model = OWN_MODEL if evidence.audio_model else BUILT_IN_MODEL
    if model == BUILT_IN_MODEL:
        inputs = inputs_of(evidence, problem.labels, problem.kinds, problem.profile)
        cultural = fuse(inputs, known, closed=problem.closed).probabilities
        if known is not None:
            set_certain(cultural, known)
        if learned := imported.learned(cultural, probabilities):
            (probabilities, refusals), genres = learned
            model, can_say = LIBRARY_MODEL, np.isin(np.arange(len(can_say)), genres)
    answers = probabilities, refusals, can_say, len(classes.labels)
    return TrackGenres(model, imported.tracks, imported.artists, *answers)


def artist_genres(problem: Problem, tracks: TrackGenres) -> Floats:
    """Collection × answer, by sound alone; zeros where it has nothing to say."""
    means = sparse.csr_array(tracks.by_artist(problem.evidence.artists.size))
    tags = list(map(problem.labels.vocabulary.read, Classes(problem.labels).names))
    return np.asarray(without_banned(problem.evidence, means, tags).toarray(), np.float32)


def with_sound(problem: Problem, others: Floats) -> Floats:
    """Collection × answer, from the probabilities by all the other evidence."""
    tracks = track_genres(problem)
    sound = artist_genres(problem, tracks)
    others = np.pad(others, ((0, 0), (0, sound.shape[1] - others.shape[1])))
    possible = np.arange(sound.shape[1]) < (tracks.labels if problem.closed else np.inf)
    sound = sound * possible
    among = others * tracks.known
    tilted = shares_of(among * (sound + FLOOR) ** WEIGHTS[tracks.model]) * among.sum(
        axis=1, keepdims=True
    )
    # What sound leaves open goes to the answers that it did not give.
    left_open = np.maximum(1 - sound.sum(axis=1, keepdims=True), 0) * sound.any(1, keepdims=True)
    alone = sound + left_open * shares_of((1 - sound) * possible)
    both = np.where(others.any(axis=1, keepdims=True), others - among + tilted, alone)
    return np.asarray(both, np.float32)
