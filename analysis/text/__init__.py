"""Mining the stored documents: who and what they mention, and where."""

from analysis.text.corpus import Corpus, corpus, sentence
from analysis.text.mentions import RULES_VERSION, Mentions, Terms, mentions, term_mentions
from analysis.text.scan import Matching
from analysis.text.subjects import subjects

__all__ = [
    "RULES_VERSION",
    "Corpus",
    "Matching",
    "Mentions",
    "Terms",
    "corpus",
    "mentions",
    "sentence",
    "subjects",
    "term_mentions",
]
