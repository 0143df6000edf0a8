"""Clean tags, and the vocabulary that says what each tag is."""

from analysis.tags.cleaning import CleanTags, clean_tags, origin_tags, vocabulary_of
from analysis.tags.vocabulary import Kind, Tag, Vocabulary, tag_key

__all__ = [
    "CleanTags",
    "Kind",
    "Tag",
    "Vocabulary",
    "clean_tags",
    "origin_tags",
    "tag_key",
    "vocabulary_of",
]
