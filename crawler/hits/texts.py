"""The searches that fetch text for the linear-cost methods of Geleijnse and Korst (2006)."""

from collections.abc import Iterator

from crawler.hits.jobs import CountJob, Method
from crawler.hits.search import Scope, Search, Term, searchable

SNIPPETS_PER_SEARCH = 50
DOCUMENTS_PER_TERM = 10
_NOUNS = ("artists", "acts", "musicians", "bands")
_LINKS = ("like", "such as", "for example")


def text_searches(job: CountJob, scope: Scope) -> Iterator[Search]:
    """DM looks for each term; PM fills one slot of "G artists such as A" and leaves the other."""
    terms = list(filter(None, map(searchable, job.terms)))
    others = list(filter(None, map(searchable, job.others or ())))
    if job.method is Method.DM:
        groups = terms + others
    else:
        groups = [_around_a_name(name) for term in terms for name in term]
        groups += [_around_a_class(f"{g} {noun}") for o in others for g in o for noun in _NOUNS]
    return (Search.of(scope, group) for group in groups)


def _around_a_name(name: str) -> Term:
    return (*(f"{link} {name}" for link in _LINKS), f"{name} and other")


def _around_a_class(members: str) -> Term:
    return (*(f"{members} {link}" for link in _LINKS), f"and other {members}")
