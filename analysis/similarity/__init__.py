"""Who is like whom: ranked neighbours, recommendations and paths."""

from analysis.knn.ranking import Neighbours
from analysis.similarity.discovery.offers import Discoveries, discoveries
from analysis.similarity.search import neighbours

__all__ = ["Discoveries", "Neighbours", "discoveries", "neighbours"]
