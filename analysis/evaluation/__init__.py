"""The scorecard of a classifier, and its metrics."""
