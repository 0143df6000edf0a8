import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.matrices import raw_tags
from bandkin.sandbox import Artist, Fault, Sandbox, World
from crawler.sources.faults import Denied, Rejected, Throttled
from crawler.store.queries import Query, State
from tests.support.harvesting import asked_artists, configure, counts, rows, stored_tags
from tests.support.recorded import offline_source, recorded, reply


def answer(kind, response, name="Wild Nothing", **args):
    (parsed,) = offline_source("lastfm").parse(
        [Query(kind, "key", {"name": name, **args})], response
    )
    return parsed


class TestRecordedReplies:
    def test_tags(self, shared):
        (tags,) = answer("tags", recorded(shared, "lastfm", "artist_getTopTags")).records
        assert (tags.tags[:2], tags.weights[:2]) == (["dream pop", "shoegaze"], [100, 77])

    def test_similar(self, shared):
        (similar,) = answer("similar", recorded(shared, "lastfm", "artist_getSimilar")).records
        assert (len(similar.neighbours), similar.scores[0]) == (200, 1)
        assert similar.scores == sorted(similar.scores, reverse=True)

    def test_tracks_and_their_tags(self, shared):
        follow_ups = answer("tracks", recorded(shared, "lastfm", "artist_getTopTracks")).follow_ups
        assert (len(follow_ups), follow_ups[0].args["track"]) == (20, "Chinatown")
        response = recorded(shared, "lastfm", "track_getTopTags")
        (tags,) = answer("track tags", response, "Kate Bush", track="A song").records
        assert (tags.track, tags.tags[0]) == ("A song", "80s")

    def test_a_tags_artists(self, shared):
        assert (
            len(answer("tag artists", recorded(shared, "lastfm", "tag_getTopArtists")).records)
            == 20
        )

    @pytest.mark.parametrize(
        ("kind", "file", "name", "state"),
        [
            ("tags", "artist_getTopTags_not_found", "x", State.NOT_FOUND),
            ("tags", "legacy_error6_with_links", "x", State.NOT_FOUND),
            ("tags", "legacy_getTopTags_empty", "Jamie Ryan", State.EMPTY),
            ("tags", "legacy_getTopTags_single_object", "Cristobal Tapia de Veer", State.DONE),
            ("similar", "artist_getSimilar_not_found", "x", State.NOT_FOUND),
            ("similar", "artist_getSimilar_empty", "x", State.NOT_FOUND),
            ("track tags", "track_getTopTags_not_found", "x", State.NOT_FOUND),
            ("tag artists", "tag_getTopArtists_empty", "x", State.EMPTY),
        ],
    )
    def test_empty_and_not_found_differ(self, shared, kind, file, name, state):
        assert answer(kind, recorded(shared, "lastfm", file), name).state is state

    @pytest.mark.parametrize(
        ("file", "fault"),
        [
            ("error3_invalid_method", Denied),
            ("error10_invalid_key", Denied),
            ("error6_missing_key", Rejected),
            ("error17_private_user", Rejected),
            ("error29_rate_limit", Throttled),
        ],
    )
    def test_errors(self, shared, file, fault):
        with pytest.raises(fault):
            answer("tags", recorded(shared, "lastfm", file))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"tag": [{"name": "a", "count": "57"}, {"name": " ", "count": 3}]}, [(["a"], [57])]),
        ({"tag": {"name": "a", "count": 57}}, [(["a"], [57])]),
        ({"tag": ""}, []),
        ({"tag": [], "@attr": {"artist": "Wild Nothing"}}, []),
        ({"@attr": {"artist": "Wild Nothing"}}, []),
    ],
)
def test_every_form_of_a_tag_list(content, expected):
    parsed = answer("tags", reply({"toptags": content}))
    assert [(tags.tags, tags.weights) for tags in parsed.records] == expected
    assert parsed.state is (State.DONE if expected else State.EMPTY)


def test_awkward_names_get_their_own_data_and_keep_their_spelling():
    known = ["AC/DC", "!!!", "+/-", "†††", "+44", "Florence + the Machine", "C+C Music Factory",
             "Sunn O)))", "(hed) p.e.", "R&B?", "Guns N' Roses", "a-ha", "Sigur Rós"]  # fmt: skip
    typed = [*known[:-3], "Guns N’ Roses", "a‐ha", "Sigur Rós"]
    with Sandbox(World([Artist(name, tags={f"of {name}": 1}) for name in known])) as sandbox:
        configure(sandbox, "lastfm", add=[*typed, "Sigur Ro\u0301s"], fetch=["tags"])
        bandkin.harvest()
    assert stored_tags() == {mine: [f"of {its}"] for mine, its in zip(typed, known, strict=True)}
    assert len(sandbox.requests) == len(known)


@pytest.mark.parametrize("echo", [None, "C C Music", "C%2BC Music"])
def test_a_method_that_decodes_once_is_asked_again_its_way(echo):
    wrong = {"toptags": {"tag": [{"name": "wrong", "count": 1}], "@attr": {"artist": echo}}}
    right = {"toptags": {"tag": [{"name": "right", "count": 1}], "@attr": {"artist": "C+C Music"}}}
    with Sandbox(World()) as sandbox:
        configure(sandbox, "lastfm", add=["C+C Music"], fetch=["tags"])
        sandbox.script(
            "lastfm", [Fault.status(200, wrong) if echo else None, Fault.status(200, right)]
        )
        bandkin.harvest()
    assert asked_artists(sandbox) == ["C%2BC Music", "C+C Music"]
    assert stored_tags() == {"C+C Music": ["right"]}


@pytest.mark.parametrize("placeholder", [False, True])
def test_when_an_id_fails_the_name_is_tried_and_the_route_recorded(placeholder, tmp_path):
    (tmp_path / "list.csv").write_text("artist,mbid\nLow,00000000-0000-4000-8000-000000000009\n")
    with Sandbox(World([Artist("Low", tags={"slowcore": 1})])) as sandbox:
        configure(sandbox, "lastfm", add=[tmp_path / "list.csv"], fetch=["tags"])
        sandbox.script("lastfm", [Fault.quirk("placeholder")] * placeholder)
        bandkin.harvest()
    assert stored_tags() == {"Low": ["slowcore"]}
    assert rows("SELECT state, note FROM queries") == [("done", "by name")]


def test_a_correction_is_kept_for_review_and_counts_only_once_accepted():
    def tagged_artists():
        with open_evidence() as evidence:
            return raw_tags(evidence)[0].weights[: evidence.artists.size].nnz

    artists = [Artist("Stay-C", tags={"rap": 1}), Artist("The Beatles", tags={"rock": 1})]
    world = World(artists, corrections={"STAYC": "Stay-C", "Beatles": "The Beatles"})
    with Sandbox(world) as sandbox:
        configure(sandbox, "lastfm", add=["STAYC", "Beatles"], fetch=["tags"])
        assert bandkin.harvest().corrections == 1
    assert stored_tags() == {"Stay-C": ["rap"], "Beatles": ["rock"]}
    (row,) = bandkin.resolve()
    assert (row.artist, row.status, row.candidate) == ("STAYC", "corrected", "Stay-C")
    assert tagged_artists() == 1
    assert not len(bandkin.resolve({"STAYC": "Stay-C"}))
    assert tagged_artists() == 2


def test_top_tracks_bring_their_tags():
    tracks = {"One + One": {"dub": 2}, "Two": {"dub": 1, "ska": 1}, "Three": {"jazz": 1}}
    with Sandbox(World([Artist("A", top_tracks=tracks)])) as sandbox:
        configure(sandbox, "lastfm", fetch=["tracks"], top_tracks=2)
        assert bandkin.plan()["lastfm"].requests == 3
        bandkin.harvest()
    assert counts().done == 3
    with open_evidence() as evidence:
        (tags,) = raw_tags(evidence, of_tracks=True)
    assert dict(zip(tags.tags, tags.weights.toarray()[0], strict=True)) == {"dub": 2, "ska": 1}
