"""Who is like whom: ranked neighbours under the published measures and a fused default."""

from analysis.knn.ranking import Neighbours
from analysis.similarity.search import neighbours

__all__ = ["Neighbours", "neighbours"]
