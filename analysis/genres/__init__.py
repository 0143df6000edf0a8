"""Genres: the published methods, the default one, and their evaluation."""
