"""Finding each artist's own article: by Wikidata's link, or else with care by name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from crawler.names import loose_key, name_key, plain_punctuation
from crawler.records import Document, credit
from crawler.sources.base import StoreView
from crawler.sources.wikipedia.wikitext import is_about_a_musician, prose
from crawler.store import facts
from crawler.store.answers import Answer
from crawler.store.dumps import catalogued
from crawler.store.members import Member, Status
from crawler.store.queries import Query, State, states

LINKED, NAMED, PAGES = "articles", "articles by name", "pages"
TITLES_PER_REQUEST = 50
GUESSES = 6  # titles tried for a name
OPENING = 500  # characters in which an article names its subject
_QUALIFIERS = {
    "en": ("band", "musician", "singer", "rapper"),
    "de": ("Band", "Musiker", "Sänger", "Sängerin"),
    "es": ("banda", "músico", "cantante", "rapero"),
    "fr": ("groupe", "musicien", "chanteur", "chanteuse"),
}
_ANSWERED = (State.DONE, State.EMPTY, State.NOT_FOUND)
_NOT_IN_TITLES = re.compile(r"[#<>\[\]{}|\x00-\x1f]")


class Page(NamedTuple):
    id: int
    title: str
    wikitext: str | None  # None if the reply had no room for it
    is_disambiguation: bool
    is_section: bool  # the title redirects into a page about something larger

    def document(self, language: str, about: Any = None) -> Document:
        return Document(f"{language}:{self.id}", self.title, prose(self.wikitext or ""), about)


def linked_queries(view: StoreView, language: str) -> Iterator[Query]:
    titles = facts.articles(view.db, language)
    for member in view.members():
        if member.mbid in titles:
            key = f"{member.mbid} {language}"
            yield _query(LINKED, key, member, [titles[member.mbid]], language, member.mbid)


def named_queries(view: StoreView, language: str) -> Iterator[Query]:
    """For the artists without a link whose name can only mean them."""
    titles = facts.articles(view.db, language)
    per_name = Counter(member.key for member in view.members())
    # Whoever gave an id means that act; if Wikidata links no article, one by name is another's.
    skipped = {Status.AMBIGUOUS, Status.SETTLED}
    if asked := states(view.db, "wikidata", "artists"):
        skipped.add(Status.GIVEN)
    # By the catalogue's links, an artist has no article unless Wikidata is yet to name it.
    answered = {key.partition(" ")[0] for key, state in asked.items() if state in _ANSWERED}
    without = {
        mbid for mbid, linked in catalogued(view.db).items() if not linked or mbid in answered
    }
    for member in view.members():
        if member.mbid in without:
            continue
        alone = per_name[member.key] == 1 and member.status not in skipped
        if alone and member.mbid not in titles and not _NOT_IN_TITLES.search(member.name):
            guesses = _guesses(plain_punctuation(member.name), language)
            yield _query(NAMED, f"{member.key} {language}", member, guesses, language, "")


def pages_by_title(result: Mapping[str, Any], titles: Sequence[str]) -> dict[str, Page]:
    """The article that each title leads to, if any."""
    normal = {step["from"]: step["to"] for step in result.get("normalized", ())}
    redirects = {step["from"]: step for step in result.get("redirects", ())}
    # Titles that are all links to other wikis give no `pages`.
    listed = result.get("pages", ()) if "interwiki" in result else result["pages"]
    pages = {page["title"]: page for page in listed if "pageid" in page and page["ns"] == 0}
    found = {}
    for asked in titles:
        title, is_section = normal.get(asked, asked), False
        for _ in redirects:  # a chain cannot be longer, and a loop ends too
            if title not in redirects:
                break
            is_section |= "tofragment" in redirects[title]
            title = redirects[title]["to"]
        if page := pages.get(title):
            text = page["revisions"][0]["slots"]["main"]["content"] if "revisions" in page else None
            is_disambiguation = "disambiguation" in page.get("pageprops", ())
            found[asked] = Page(page["pageid"], title, text, is_disambiguation, is_section)
    return found


def article_answer(query: Query, pages: Mapping[str, Page]) -> Answer:
    args = query.args
    found = [pages[title] for title in args["titles"] if title in pages]
    if any(page.wikitext is None for page in found):
        return Answer(State.PENDING, note="its text was left out of the reply")
    about = credit(args["name"], args["mbid"]) if "name" in args else None
    articles = (page for page in found if not (page.is_disambiguation or page.is_section))
    documents = {page: page.document(args["language"], about) for page in articles}
    if query.kind == NAMED:
        documents = {p: d for p, d in documents.items() if _is_own(args["name"], p, d.text)}
        # Of several musicians, the one under the bare name is the one that is usually meant.
        if len(documents) > 1 and "(" in next(iter(documents)).title:
            return Answer(State.NOT_FOUND, note="several musicians have this name")
    if not documents:
        return Answer(State.NOT_FOUND, note="its title leads to something else" if found else "")
    return Answer.of(next(iter(documents.values())))


def _query(
    kind: str, key: str, member: Member, titles: list[str], language: str, mbid: str
) -> Query:
    args = {"titles": titles, "language": language, "name": member.name, "mbid": mbid}
    return Query(kind, key, args, member.id)


def _guesses(name: str, language: str) -> list[str]:
    # Titles heed case, and people type "pink floyd".
    usual = name.title() if name.islower() or name.isupper() else name
    qualified = (f"{usual} ({word})" for word in _QUALIFIERS.get(language, _QUALIFIERS["en"]))
    return list(dict.fromkeys((name, usual, *qualified)))


def _is_own(name: str, page: Page, text: str) -> bool:
    """A side project's name may redirect to a musician's article, which is not its own."""
    sought = loose_key(name_key(name))
    if loose_key(name_key(page.title.partition(" (")[0])) != sought:
        subject = re.split(r" (?:is|was|are|were) ", text[:OPENING], maxsplit=1)[0]
        if not re.search(rf"(?<!\w){re.escape(sought)}(?!\w)", loose_key(name_key(subject))):
            return False
    return is_about_a_musician(page.wikitext or "", text)
