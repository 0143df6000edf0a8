"""The model of a hit-count query, which every backend shares."""
