"""Hit counts: reading them back, combining sites and sources, and scoring."""

from analysis.counts.evidence import Hits, has_hits, hit_pairs, hits_against, pcm
from analysis.counts.stored import stored_tables
from analysis.counts.tables import CountTables

__all__ = ["CountTables", "Hits", "has_hits", "hit_pairs", "hits_against", "pcm", "stored_tables"]
