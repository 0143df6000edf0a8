"""Mining the stored documents: who and what they mention, and where."""

from analysis.text.corpus import Corpus, corpus, sentence
from analysis.text.counts import CorpusCounts, Hit, count_documents, first_hits
from analysis.text.linear import document_counts, pattern_counts
from analysis.text.mentions import RULES_VERSION, Mentions, Terms, mentions, term_mentions
from analysis.text.scan import Matching
from analysis.text.subjects import subjects

__all__ = [
    "RULES_VERSION",
    "Corpus",
    "CorpusCounts",
    "Hit",
    "Matching",
    "Mentions",
    "Terms",
    "corpus",
    "count_documents",
    "document_counts",
    "first_hits",
    "mentions",
    "pattern_counts",
    "sentence",
    "subjects",
    "term_mentions",
]
