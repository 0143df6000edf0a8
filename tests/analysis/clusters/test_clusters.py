import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import orjson
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, pdist

import bandkin
from analysis.clusters import grouping
from benchmarks.clusters import purity
from crawler.records import Document, Playlist, Tags

SCENES = ["thrash metal", "bebop", "dub", "bluegrass"]


def scene_of(artist):
    return artist.rsplit(" ", 1)[0]


def members(scene, size):
    return [f"{scene} {number}" for number in range(size)]


def playlists(scenes, size, strays=0.1):
    rng = random.Random(0)
    everyone = [artist for scene in scenes for artist in members(scene, size)]
    return [
        Playlist(
            f"{scene} {number}",
            rng.sample(members(scene, size), min(size, 6))
            + rng.sample(everyone, rng.random() < strays),
        )
        for scene in scenes
        for number in range(5 * size)
    ]


def scenes_by_cluster(table, column="cluster"):
    found = defaultdict(set)
    for artist, cluster in zip(table["artist"], table[column], strict=True):
        found[cluster].add(scene_of(artist))
    return sorted(map(sorted, found.values()))


@pytest.mark.parametrize("method", ["hierarchical", "graph", "pachet"])
@pytest.mark.parametrize(("scenes", "size"), [(SCENES, 25), (SCENES[:2], 3), ("abcdefghij", 3)])
def test_planted_scenes_are_found_whole(stock, method, scenes, size):
    stock(playlists=playlists(scenes, size))
    table = bandkin.clusters(method=method)
    assert scenes_by_cluster(table) == sorted([scene] for scene in scenes)
    assert len(set(table["label"])) == len(scenes)
    assert all(row.label.startswith(f"around {scene_of(row.artist)}") for row in table)


def test_a_collection_too_large_for_a_tree_is_clustered_on_the_graph(stock, monkeypatch):
    monkeypatch.setattr(grouping, "MOST_LEAVES", 60)
    stock(playlists=playlists("abcdefgh", 30))
    assert scenes_by_cluster(bandkin.clusters()) == [[scene] for scene in "abcdefgh"]


def test_names_are_the_distinctive_tags_and_fine_clusters_nest_in_broad_ones(stock):
    scenes = ["thrash metal", "doom metal", "bebop", "free jazz"]
    tags = [
        Tags(artist, [scene, "american", "seen live"], [50, 100, 100])
        for scene in scenes
        for artist in members(scene, 3)
    ]
    stock(tags=tags)
    table = bandkin.clusters()
    assert all(row.label == scene_of(row.artist) for row in table)
    assert {(row.label, row.broad_label) for row in table} == {
        ("thrash metal", "metal"),
        ("doom metal", "metal"),
        ("bebop", "jazz"),
        ("free jazz", "jazz"),
    }
    assert len(bandkin.clusters(count=2, summary=True)) == 2


def tagged_scenes(scenes, size):
    return [Tags(artist, [scene]) for scene in scenes for artist in members(scene, size)]


def test_every_broad_genre_has_a_region_in_one_piece_however_small(stock):
    large = ["thrash metal", "doom metal", "bebop", "free jazz", "bluegrass", "salsa", "techno"]
    stock(tags=[*tagged_scenes(large, 20), *tagged_scenes(["dub", "boy band"], 1)])
    table = bandkin.clusters()
    region = {scene_of(row.artist): row.broad_label for row in table}
    assert (region["dub"], region["boy band"], region["salsa"]) == ("reggae", "pop", "latin")
    assert len(set(region.values())) == 7
    points, broad = np.array([table["x"], table["y"]]).T, np.array(table["broad_cluster"])
    pieces = fcluster(linkage(points, "single"), 7, "maxclust")
    assert len(set(zip(pieces, broad, strict=True))) == 7


def test_a_collection_of_one_genre_is_divided_into_regions(stock):
    scenes = ["black metal", "doom metal", "death metal", "power metal", "nu metal", "glam metal"]
    stock(tags=tagged_scenes(scenes, 8))
    assert len(set(bandkin.clusters()["broad_label"])) > 1


def test_only_the_vocabulary_names_clusters_and_no_name_is_used_twice(stock):
    marks = {"a": ["wxyz-fm", "german"], "b": ["2009", "swedish"], "c": ["zzzshow", "1970s"]}
    tags = [Tags(a, [*more, "rock"]) for scene, more in marks.items() for a in members(scene, 6)]
    stock(tags=[*tags, *tagged_scenes(["bebop", "dub"], 6)])
    table = bandkin.clusters(summary=True)
    labels = {row.label for row in table if row.broad_label == "rock"}
    assert labels == {"rock / german", "rock / swedish", "rock / 1970s"}


def test_an_artist_with_too_little_evidence_is_left_unplaced(stock):
    scenes = ["bebop", "dub", "bluegrass", "salsa", "techno"]
    everywhere = Playlist("1", ["Guest", *(f"{scene} 0" for scene in scenes)])
    stock(tags=tagged_scenes(scenes, 6), playlists=[everywhere])
    assert [row.artist for row in bandkin.clusters() if row.cluster is None] == ["Guest"]


def test_a_name_of_the_users_own_survives_new_evidence(stock, cli):
    stock(tags=tagged_scenes(["thrash metal", "doom metal", "bebop"], 5))
    cli("rename-cluster", "Doom Metal", "slow and low")
    bandkin.rename_cluster("metal", "loud")
    stock(name="more", tags=tagged_scenes(["doom metal", "dub", "salsa"], 9))

    def names():
        return {(r.label, r.broad_label) for r in bandkin.clusters() if "doom" in r.artist}

    assert names() == {("slow and low", "loud")}
    with pytest.raises(bandkin.UsageError, match="Another cluster is called"):
        bandkin.rename_cluster("dub", "Loud")
    with pytest.raises(bandkin.UsageError, match="Did you mean 'loud'"):
        bandkin.rename_cluster("loudd", "x")
    bandkin.rename_cluster("slow and low", forget=True)
    assert names() == {("doom metal", "loud")}


def test_documents_alone_give_clusters_and_names(stock):
    people = {"reggae": ["Ann Ax", "Bo By", "Cy Cu"], "jazz": ["Di Do", "Ed Eh", "Flo Fa"]}
    pages = [
        Document(name, name, f"{name} is a {genre} musician who has played with {names[0]}.")
        for genre, names in people.items()
        for name in names
    ]
    stock([page.title for page in pages], documents=pages)
    assert all(row.artist in people[row.label] for row in bandkin.clusters())


def test_the_most_typical_member_comes_first_and_an_unknown_artist_last(stock):
    tags = [Tags(artist, [scene]) for scene in SCENES[:2] for artist in members(scene, 4)]
    tags[0] = Tags("thrash metal 0", ["thrash metal", "bebop"], [10, 4])
    stock(["Nobody", *(record.artist for record in tags)], tags=tags)
    rows = list(bandkin.clusters())
    assert [row.artist for row in rows if row.label == "thrash metal"][-1] == "thrash metal 0"
    assert (rows[-1].artist, rows[-1].cluster, rows[-1].label, rows[-1].x) == (
        "Nobody",
        *[None] * 3,
    )


def test_the_map_keeps_clusters_apart_and_artists_off_one_another(stock):
    stock(playlists=playlists("abcdefghijkl", 20))
    table = bandkin.clusters()
    points, cluster = np.array([table["x"], table["y"]]).T, np.array(table["cluster"])
    assert 0 <= points.min() < points.max() <= 1
    distances = cdist(points, points) + np.eye(len(points))
    assert (cluster[distances.argmin(axis=1)] == cluster).all()
    assert pdist(points).min() > 0.7 * np.median(distances.min(axis=1))
    assert bandkin.clusters(seed=1)["x"] != table["x"]


@pytest.mark.parametrize("method", ["auto", "graph"])
def test_the_order_of_the_input_and_the_process_do_not_matter(cli, tmp_path, method):
    rng = random.Random(1)
    lists = playlists(SCENES, 30, strays=0.9)
    lines = [orjson.dumps({"id": p.key, "artists": p.artists}).decode() for p in lists]
    artists = sorted({artist for playlist in lists for artist in playlist.artists})
    tags = [f"{a}\t{tag}\t{rng.randint(1, 9)}" for a in artists for tag in rng.sample(SCENES, 2)]
    for run in ("1", "2"):
        folder = tmp_path / run
        folder.mkdir()
        config = {"state": str(folder / "state")}
        for rows in (lines, artists, tags):
            rng.shuffle(rows)
        Path("lists.jsonl").write_text("\n".join(lines))
        Path("tags.tsv").write_text("\n".join(["artist\ttag\tcount", *tags]))
        bandkin.add(artists, config=config)
        bandkin.import_playlists("lists.jsonl", config=config)
        bandkin.import_tags("tags.tsv", config=config)
        cli("clusters", "--method", method, "-o", "c.tsv", cwd=folder, env={"PYTHONHASHSEED": run})
    first = Path("1/c.tsv").read_text()
    assert first.startswith("artist\tcluster\tlabel\tartist_id\t")
    assert first == Path("2/c.tsv").read_text()


def test_artists_that_are_all_alike_make_one_cluster(stock):
    stock(playlists=[Playlist("1", ["A", "B"])], tags=[Tags("A", ["dub"]), Tags("B", ["dub"])])
    assert Counter(bandkin.clusters()["label"]) == {"dub": 2}


def test_mistakes_are_explained(stock):
    with pytest.raises(bandkin.BandkinError, match="No evidence is stored"):
        bandkin.clusters()
    stock(["A", "B"], playlists=[Playlist("1", ["A", "C"])])
    with pytest.raises(bandkin.BandkinError, match="links no two artists"):
        bandkin.clusters()
    with pytest.raises(bandkin.UsageError, match="Did you mean 'graph'"):
        bandkin.clusters(method="graf")
    with pytest.raises(bandkin.UsageError, match="--count must be"):
        bandkin.clusters(count=0)


def test_real_artists_fall_into_clusters_of_their_genre(shared):
    truth = shared / "data/c224a/genres.tsv"
    bandkin.add(truth)
    bandkin.import_tags(*shared.glob("data/*/artist_tags.tsv.gz"))
    table = bandkin.clusters()
    assert len(set(table["cluster"])) <= 20
    assert purity(table, "cluster", truth) >= 0.85


def test_an_artist_alone_in_its_genre_is_named_for_it(stock):
    genres = {"A": "metal", "B": "jazz", "C": "jazz"}
    stock(tags=[Tags(name, [genre, "american"], [100, 20]) for name, genre in genres.items()])
    assert {row.artist: row.label for row in bandkin.clusters(count=2)} == genres
