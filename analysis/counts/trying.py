"""Trying one hit-count query on the stored documents."""

from analysis.evidence import Evidence
from analysis.text import corpus, first_hits
from crawler.config.profiles import EVERYWHERE
from crawler.errors import choose
from crawler.hits.jobs import CORPUS
from crawler.hits.results import Hit, Trial, Tried
from crawler.hits.search import Scope, Search


def try_corpus(evidence: Evidence, scope: Scope, trial: Trial, *, literal: bool) -> Tried:
    sets = {name: [name] for name in corpus(evidence).sets}
    count, first = first_hits(
        evidence,
        trial.term,
        trial.other or None,
        required=scope.require,
        excluded=scope.exclude,
        patterns=scope.patterns,
        literal=literal,
        sets=None if scope.site == EVERYWHERE else choose("set of documents", scope.site, sets),
        limit=trial.hits,
    )
    text = Search.of(scope, trial.term, trial.other).text()
    return Tried(CORPUS, scope.site, [text], count, "documents", True, [Hit(*h) for h in first])
