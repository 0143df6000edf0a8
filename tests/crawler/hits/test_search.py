"""The query model and the profiles."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandkin
from crawler.config.profiles import PUBLISHED, named_profile
from crawler.hits.search import Scope, Search, quoted, term_key
from crawler.jobs.counting import sites_of

letters = st.sampled_from("abcde")
groups = st.lists(st.lists(letters, min_size=1, max_size=3, unique=True).map(tuple), max_size=3)


def holds(search, page):
    wanted = all(page.intersection(group) for group in search.groups)
    return wanted and page.isdisjoint(search.excluded)


@given(groups, st.lists(letters, max_size=1), st.sets(letters))
def test_a_hit_is_a_hit_of_exactly_one_part(groups, excluded, page):
    search = Search(tuple(groups), excluded)
    parts = list(search.disjoint_parts())
    assert all(len(group) == 1 for part in parts for group in part.groups)
    assert sum(holds(part, page) for part in parts) == holds(search, page)


@given(st.text(st.sampled_from('a "\\*?~:“”„«\n-') | st.characters()))
def test_a_name_stays_inside_its_quotes(name):
    assert re.fullmatch(r'"[^"“”„«\\*?~:\n]*"', quoted(name))


def test_synonyms_are_grouped_and_filters_follow():
    scope = Scope(require=["music"], exclude=["mp3 store"])
    assert Search.of(scope, ("A", "B"), ("g",)).text() == '("A" OR "B") "g" "music" -"mp3 store"'


def test_a_missing_term_leaves_its_slot_empty():
    scope = Scope(patterns=["{other} bands like {term}"])
    assert Search.of(scope, ("{x}",), ("g",)).text() == '"g bands like {x}"'
    assert Search.of(scope, ("A",)).text() == '"bands like A"'


def test_too_many_synonyms_are_refused():
    many = tuple(map(str, range(17)))
    with pytest.raises(bandkin.UsageError, match="289 queries"):
        list(Search((many, many)).disjoint_parts())


def test_the_same_search_has_the_same_key():
    assert term_key(("Sigur Ro\u0301s", "X")) == term_key(("x", "!!!", "SIGUR RÓS"))
    assert term_key(("!!!",)) == ""
    assert Scope(require=["a", "B"]).id == Scope(require=("b", "a")).id != Scope(exclude=["a"]).id


def test_the_published_profiles():
    profiles = {name: named_profile(name, {}) for name in PUBLISHED}
    assert profiles["no-shops"].exclude == ("mp3", "store")
    assert profiles["music-review"].require == ("music", "review")
    for name, shares in (("three-sites", [1 / 3] * 3), ("web-and-sites", [1 / 2] + [1 / 6] * 3)):
        weights = profiles[name].sites.values()
        assert [weight / sum(weights) for weight in weights] == shares


def test_jwebminers_placeholders_and_bare_values_are_understood():
    table = {"patterns": "<PRIMARY_SEARCH_STRING> live", "sites": ["<WHOLE_NETWORK>", "a.org"]}
    profile = bandkin.load_config({"profiles": {"p": table}}).profiles["p"]
    assert profile.patterns == ("{term} live",)
    assert profile.sites == {"*": 1, "a.org": 1}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"patterns": ["{artist} live"]}, "patterns.0: needs {term}"),
        ({"exclude": ["{term} live"]}, "belong in `patterns`"),
        ({"require": ["?"]}, "no letter or digit"),
        ({"sites": {"a.org": 0}}, "greater than 0"),
        ({"sites": {"a": {"org": 1}}}, "in quotes"),
        ({"language": "evil.example/"}, "a code such as 'de'"),
        ({"requires": ["a"]}, "Did you mean 'require'"),
    ],
)
def test_a_bad_profile_is_explained(table, message):
    with pytest.raises(bandkin.BandkinError, match=re.escape(message)):
        bandkin.load_config({"profiles": {"p": table}})


@pytest.mark.parametrize(
    ("source", "table", "named"),
    [
        ("wikipedia", {"sites": ["amazon.com"]}, "amazon.com"),
        ("wikipedia", {"file_type": "pdf"}, "file_type"),
        ("mojeek", {"region": "ca"}, "region"),
        ("opensearch", {"language": "de"}, "language"),
        ("corpus", {"country": "de"}, "country"),
        ("serpapi", {"sites": ['a.org OR "x"']}, "not a web address"),
    ],
)
def test_what_a_source_cannot_do_is_refused_by_name(source, table, named):
    with pytest.raises(bandkin.UsageError, match=named):
        sites_of(bandkin.load_config({"profiles": {"p": table}}), source, "p")
