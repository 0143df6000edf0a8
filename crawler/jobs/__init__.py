"""Whole jobs that drive the engine: counting, indexing documents and taking in dumps."""
