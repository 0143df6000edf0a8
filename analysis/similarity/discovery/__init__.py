"""Recommending artists, whether or not they are in the collection."""
