"""A taxonomy that emerges from the evidence: named clusters on two levels, and their map."""

from analysis.clusters.build import cluster
from analysis.clusters.taxonomy import Level, Taxonomy

__all__ = ["Level", "Taxonomy", "cluster"]
