"""A small world for the genre tests."""

from crawler.records import Tags


def tagged(artist, **weights):
    """`tagged("A", black_metal=100)`"""
    return Tags(artist, [tag.replace("_", " ") for tag in weights], list(weights.values()))


def genres_of(table):
    return dict(zip(table["artist"], table["genre"], strict=True))
