from itertools import repeat

import pytest

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.matrices import listens, raw_tags, similar_lists
from analysis.evidence.playlists import playlists
from bandkin.sandbox import Artist, Fan, Fault, Limit, Playlist, Sandbox, Track, World
from crawler.records import Identified
from crawler.sources.faults import KindDenied, Rejected
from crawler.store.frontier import Omission
from crawler.store.queries import Query, State
from tests.support.harvesting import (
    configure,
    counts,
    numbered_world,
    rows,
    state_bytes,
    stored_tags,
)
from tests.support.recorded import offline_source, recorded

BOTH = ("musicbrainz", "listenbrainz")


def configure_fans(sandbox, budget, **options):
    configure(sandbox, *BOTH, listenbrainz={"fan_budget": budget}, **options)


class TestRecordedReplies:
    def parse(self, shared, file, kind, key="key", args=None):
        query = Query(kind, key, args or {"salt": "salt", "user": "someone"})
        return offline_source("listenbrainz").parse(
            [query], recorded(shared, "listenbrainz", file)
        )[0]

    def test_tags_and_similar(self, shared):
        mbid = "8f6bd1e4-fbe1-4f50-aa9b-94c450ec0f11"
        (tags,) = self.parse(shared, "metadata_artist_with_tags", "tags", mbid).records
        assert tags.weights == sorted(tags.weights, reverse=True)
        assert "downtempo" in tags.tags
        (similar,) = self.parse(shared, "labs_similar_artists", "similar", args="Asked").records
        assert (similar.artist, similar.scores) == (Identified("Asked", "key"), [800, 792])

    def test_playlists(self, shared):
        (playlist,) = self.parse(shared, "playlist_jspf", "playlist").records
        assert playlist.artists[0] == Identified("Mili", "d2a92ee2-27ce-4e71-bfc5-12e34fe8ef56")
        assert (playlist.length, playlist.title) == (2, "[a fan]")
        page = self.parse(shared, "playlists_list_single", "fan playlists")
        assert page.records == (Omission("machine-made playlists", 1),)

    def test_errors(self, shared):
        assert self.parse(shared, "error404_user", "fan playlists").state is State.NOT_FOUND
        with pytest.raises(KindDenied):
            self.parse(shared, "error401_token", "playlist")
        with pytest.raises(Rejected):
            self.parse(shared, "error400_playlist_id", "playlist")


def test_every_page_is_read_once_with_original_positions():
    lists = [
        Playlist(["A"], machine_made=True),
        Playlist(["A", None, None, Track("B", "Song")], "Mix by fan-one"),
    ]
    lists += [Playlist(["B", "A"]) for _ in range(248)]
    world = World(
        [Artist("A"), Artist("B")], fans=[Fan("fan-one", top_artists={"A": 5}, playlists=lists)]
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, *BOTH)
        second_page = lambda request: request.params.get("offset") == "100"  # noqa: E731
        sandbox.script("listenbrainz", [Fault.status(500)], when=second_page)
        funnel = bandkin.harvest().fan_route
    offsets = [
        r.params["offset"] for r in sandbox.requests_to("listenbrainz") if "offset" in r.params
    ]
    assert offsets == ["0", "100", "100", "200"]
    assert funnel["playlists read"] == 249
    assert funnel["machine-made playlists skipped"] == 1
    assert funnel["tracks without an artist skipped"] == 2
    with open_evidence() as evidence:
        found = playlists(evidence)
        assert listens(evidence).plays.sum() == 5
    gapped = found.starts[found.lengths.argmax()]
    assert (found.lengths.max(), list(found.positions[gapped : gapped + 2])) == (4, [0, 3])
    assert b"fan-one" not in state_bytes()


def fan_world():
    seeds = ["A", "B", "C"]
    fans = [
        Fan(
            f"fan-{n}",
            top_artists=dict.fromkeys(seeds[: 3 if n == 4 else 1], 9 - n),
            playlists=[Playlist([f"Own {n}"])] * 3,
        )
        for n in range(8)
    ]
    return World(
        [Artist(name) for name in [*seeds, *(f"Own {n}" for n in range(8))]], fans=fans
    ), seeds


def route_requests(sandbox):
    return [
        r
        for r in sandbox.requests_to("listenbrainz")
        if any(p in r.path for p in ("stats", "playlist"))
    ]


def test_the_budget_holds_goes_to_the_keenest_fan_first_and_can_be_raised():
    world, seeds = fan_world()
    with Sandbox(world) as sandbox:
        configure_fans(sandbox, 12, add=seeds)
        assert bandkin.harvest().fan_route["fans visited"] == 2
        assert len(route_requests(sandbox)) == 12
        assert "fan-4" in route_requests(sandbox)[3].path
        assert b"fan-" not in state_bytes()
        assert not any(bandkin.harvest().requests.values())

        configure_fans(sandbox, 100, add=seeds)
        funnel = bandkin.harvest().fan_route
    assert (funnel["fans visited"], funnel["playlists read"]) == (8, 24)
    assert b"fan-" not in state_bytes()


def test_the_budget_waits_for_the_names_that_a_quota_held_back():
    world, seeds = fan_world()
    others = [f"Unknown {number}" for number in range(30)]
    with Sandbox(world) as sandbox:
        configure_fans(sandbox, 12, add=[*seeds, *others], musicbrainz={"daily_quota": 3})
        stopped = bandkin.harvest(wait=False)
        assert stopped.identities["resolved"]
        assert not route_requests(sandbox)
        configure_fans(sandbox, 12, add=False)
        assert bandkin.harvest().fan_route["fans visited"] == 2


def test_a_gated_endpoint_is_parked_and_the_others_go_on():
    world, seeds = fan_world()
    with Sandbox(world) as sandbox:
        configure(sandbox, *BOTH, add=seeds)
        sandbox.script(
            "listenbrainz",
            repeat(Fault.status(401, {"code": 401})),
            when=lambda r: "similar" in r.path,
        )
        harvested = bandkin.harvest()
    assert harvested.sources["listenbrainz"].kinds["similar"].pending == 3
    assert harvested.fan_route["playlists read"] == 24


def test_tags_are_counted_once_whichever_source_came_first(tmp_path):
    world = numbered_world(3)
    (tmp_path / "ids.csv").write_text(
        "artist,mbid\n" + "".join(f"{a.name},{a.mbid}\n" for a in world.artists)
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, *BOTH, add=[tmp_path / "ids.csv"])
        for source in ("listenbrainz", "musicbrainz"):
            bandkin.harvest(sources=[source])
            with open_evidence() as evidence:
                assert [(t.origin.name, t.weights.nnz) for t in raw_tags(evidence)] == [(source, 6)]
                assert similar_lists(evidence)["listenbrainz"].nnz == 3
    assert all(len(r.all("artist_mbids")) == 1 for r in sandbox.requests if "similar" in r.path)


def test_the_rate_headers_keep_it_from_being_refused():
    with Sandbox(numbered_world(12), limits={"listenbrainz": Limit(5, 1)}) as sandbox:
        configure(sandbox, *BOTH, listenbrainz={"fetch": ["listens"]})
        assert bandkin.harvest().complete
    assert not any(request.refused for request in sandbox.requests)
    assert counts("listenbrainz").empty == 12


def test_batches_wait_to_be_full():
    with Sandbox(numbered_world(300)) as sandbox:
        configure(sandbox, *BOTH, "wikidata", rate=1000)
        sandbox.script("musicbrainz", [None] * 10 + [Fault.stall(2.5)])
        bandkin.harvest()
    assert sum("popularity" in request.path for request in sandbox.requests) == 1
    assert len(sandbox.requests_to("wikidata")) == 2
    assert rows("SELECT count(*) FROM popularity") == [(300,)]


def test_the_nearest_outsiders_get_tags_facts_and_listeners_in_batches():
    others = [Artist(f"Other {n:02}", tags={"dub": 1}, country="JM") for n in range(70)]
    near = {artist.name: 1 - n / 100 for n, artist in enumerate(others)}
    with Sandbox(World([Artist("Seed", similar=near), *others])) as sandbox:
        configure(sandbox, *BOTH, add=["Seed"], listenbrainz={"outsiders": 60, "fan_budget": 0})
        assert bandkin.harvest().requests == {"musicbrainz": 2 + 2, "listenbrainz": 3 + 1}
        assert not any(bandkin.harvest().requests.values())
    assert sorted(stored_tags()) == list(near)[:60]
    assert rows("SELECT count(*) FROM artist_facts WHERE country = 'JM'") == [(60,)]
    assert rows("SELECT count(*) FROM popularity") == [(61,)]
