"""Readers of the files that users have. They yield `crawler.records` and clean nothing."""
