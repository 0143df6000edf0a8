"""Genres: the published methods, the default one, and their evaluation."""

from analysis.genres.classification import Classification, classify
from analysis.genres.evaluation import GenreEvaluation, evaluate
from analysis.genres.explanation import Explanation, explain
from analysis.genres.methods import Recipe

__all__ = [
    "Classification",
    "Explanation",
    "GenreEvaluation",
    "Recipe",
    "classify",
    "evaluate",
    "explain",
]
