"""The stored evidence as sparse matrices whose rows are artists."""

from analysis.evidence.snapshot import Evidence, open_evidence, per_evidence

__all__ = ["Evidence", "open_evidence", "per_evidence"]
