"""Genres: the published methods, the default one, and their evaluation."""

from analysis.genres.classification import Classification, classify
from analysis.genres.evaluation import GenreEvaluation, evaluate
from analysis.genres.explanation import Explanation, explain
from analysis.genres.methods import Recipe
from analysis.genres.styles import Styles, find_styles, style_kinds

__all__ = [
    "Classification",
    "Explanation",
    "GenreEvaluation",
    "Recipe",
    "Styles",
    "classify",
    "evaluate",
    "explain",
    "find_styles",
    "style_kinds",
]
