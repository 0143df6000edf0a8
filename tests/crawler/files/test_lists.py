"""Text gives names only where it is a list of names, and cells give all that they hold."""

import pandas
import polars
import pytest

import bandkin
from crawler.errors import BandkinError
from crawler.files.labels import Label, read_labels, read_terms
from crawler.files.similar import read_similar
from crawler.files.tags import read_tags
from crawler.records import Identified, Similar
from tests.support.files import MBIDS, artists_in, names_in, playlists_in, source, write


@pytest.mark.parametrize(
    "text",
    [
        "1. Low\n2. Can\n3. 10,000 Maniacs",
        "1) Low\n2) Can\n10) 10,000 Maniacs",
        "1 Low\n2 Can\n3 10,000 Maniacs",
        "My bands\n\n- Low\n* Can\n• 10,000 Maniacs",
        "## Slow\n- [x] **Low**\n- [ ] [Can](https://example.org/can)\n- 10,000 Maniacs",
        "Slow:\nLow\n\nOthers:\nCan\n10,000 Maniacs\nhttps://example.org/list",
        "Low (1,204 plays)\nCan - 33 scrobbles\n10,000 Maniacs",
        "Low,\nCan,\n10,000 Maniacs",
        "Low, Can, 10,000 Maniacs",
        "Low; Can; 10,000 Maniacs",
        "Low | Can | 10,000 Maniacs",
        '"Low", "Can", "10,000 Maniacs"',
        "1.Low\n2.Can\n3. 10,000 Maniacs",
        "-Low\n-Can\n-10,000 Maniacs",
        "18:00-19:00 Low\n19:30 – 20:30 Can (DJ set)\n9pm 10,000 Maniacs (live)",
        "Low (1993–2022)\nCan[3]\n10,000 Maniacs (1981–present)[4]",
        "🎸 Low\n✔️ Can\n→ 10,000 Maniacs",
        "My bands\n========\nLow\nCan\n-----\n10,000 Maniacs",
        "Low/\nCan/\n10,000 Maniacs/",
        "Low: 12\nCan: 3\n10,000 Maniacs: 1",
        "artists:\n  - Low\n  - Can\n  - 10,000 Maniacs",
        "Words by Low\nMushroom by Can\nTrouble Me by 10,000 Maniacs",
        "History - 2020/01/01\n21:39 : Low - a\n21:44 : Can - b\n21:50 : 10,000 Maniacs - c",
        "['Low', 'Can', '10,000 Maniacs']",
        "Low\nLow - Topic\nCan - Topic\n10,000 Maniacs",
        "Rank  Artist           Plays\n   1  Low               1204\n"
        "   2  Can                 33\n   3  10,000 Maniacs       2\n",
    ],
)
def test_lists_as_people_type_them(text):
    assert names_in(write("a.txt", text)) == ["Low", "Can", "10,000 Maniacs"]


@pytest.mark.parametrize(
    "text",
    [
        "Earth, Wind & Fire",
        "Crosby, Stills, Nash & Young",
        "Tyler, The Creator\nOh, Sleeper\nBlack Country, New Road",
        "1. Futurologischer Congress\nLow\nHammer, Nail, Anvil\n[:SITD:]",
        "2 Chainz\n50 Cent\n10 Years\n03 Greedo",
        "The World Is a Beautiful Place & I Am No Longer Afraid to Die",
    ],
)
def test_names_that_look_like_structure_stay_whole(text):
    assert names_in(write("a.txt", text)) == text.splitlines()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Low: Words\nCan: Spoon\nRock: Hum", "which side of the colon"),
        ("Low, Earth, Wind & Fire, Can", "unclear where each ends"),
        ("Low\tHope\tWords\nCan\tMushroom\nNeu!", "no column is named 'artist'"),
        ("Words      Low     1\nMushroom   Can     2", "no column is named 'artist'"),
        ("Low, Duluth, 1993\nCan, Köln, 1968\nHum, Champaign, 1989", "no column is named"),
        ("Nina,Simone,A\nThe,Band,B\nThe,Cure,C", "no column is named 'artist'"),
        ("My plays\nLow,Hope,Words\nCan,Soon,Quantum", "no column is named 'artist'"),
        ("Band,Music from Big Pink,1968\nLow,Hope,1994", "no column is named 'artist'"),
        ("Low, Hope, 1994\nCan, Tago Mago, 1971", "no column is named 'artist'"),
        (".\n├── Low\n│   └── Hope\n└── Can", "no list of names, but markup"),
        ("#EXTM3U\n#EXTINF:-1,Station - Ambient\nhttp://ice1.example.org/a", "found no artists"),
        ("2024-01-01 10:00 Low\n2024-01-01 10:04 Can", "no list of names, but dates"),
        ("<html>\n<li>Low</li>\n</html>", "no list of names, but markup"),
        ("[General]\nvolume=3\nskin=dark", "no list of names, but markup"),
        ("https://open.example/artist/1\nspotify:artist:2", "no list of names, but addresses"),
        ("These are the bands that I saw last summer, and that I would\n" * 2, "running text"),
    ],
)
def test_other_text_is_refused(text, cause):
    with pytest.raises(BandkinError, match=cause):
        names_in(write("a.txt", text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sam &amp; Dave\nGuns N&#39; Roses\nLow", ["Sam & Dave", "Guns N' Roses", "Low"]),
        ("Rock: Low, Can, Hum\nJazz: Sun Ra, Moondog", ["Low", "Can", "Hum", "Sun Ra", "Moondog"]),
        ("Fri: Low, Can, Hum\nSat: Sun Ra", ["Low", "Can", "Hum", "Sun Ra"]),
    ],
)
def test_pasted_and_grouped_lists(text, names):
    assert names_in(write("a.txt", text)) == names


def test_a_line_ups_countries_are_hints():
    artists = artists_in(write("a.txt", "Low (US)\nCan [DE/JP]\nWas (Not Was)"))
    assert [(a.name, a.hint) for a in artists] == [
        ("Low", "US"),
        ("Can", "DE/JP"),
        ("Was (Not Was)", ""),
    ]


def test_a_spreadsheets_errors_are_nobody():
    bandkin.add(write("a.csv", "artist,year\nLow,1\n#N/A,2\n#REF!,3\n"))
    assert bandkin.export("artists")["artist"] == ["Low"]


def test_several_names_in_one_argument_are_refused():
    with pytest.raises(bandkin.UsageError, match="several names"):
        bandkin.add("Low, Can, Neu, Miles Davis")
    bandkin.add("Low,", "Earth, Wind & Fire", ["A, B, C"])
    assert bandkin.export("artists")["artist"] == ["A, B, C", "Earth, Wind & Fire", "Low"]


def test_a_catalogue_of_sort_names_is_put_in_the_usual_order():
    text = "Dylan, Bob\nBeatles, The\nBach, Johann Sebastian\nLow\nTyler, The Creator\n"
    assert names_in(write("a.txt", text)) == [
        *("Bob Dylan", "The Beatles", "Johann Sebastian Bach", "Low", "Tyler, The Creator")
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("#EXTINF:1,03 Greedo - Rude\na.mp3", ["03 Greedo"]),
        ("03 Greedo/03 Greedo - Rude.mp3", ["03 Greedo"]),
        ("03 Greedo - Rude.mp3\n03 Greedo - Mei Mei.mp3", ["03 Greedo"]),
        ("03 Low - Words.mp3\n50 Cent - Heat.mp3\nCan_-_Spoon.mp3", ["Low", "50 Cent", "Can"]),
        ("08 Low - a.mp3\n09 03 Greedo - b.mp3\n10 Can - c.mp3", ["Low", "03 Greedo", "Can"]),
    ],
)
def test_a_track_number_is_told_from_a_number_in_a_name(text, names):
    assert names_in(write("a.m3u", text)) == names


@pytest.mark.parametrize("text", ["Rock, Jazz", "Rock; Jazz", "- Rock\n- Jazz", "genre\nRock;Jazz"])
def test_several_genres(text):
    assert read_terms(write("a.txt", text)) == [("Rock",), ("Jazz",)]


def test_commas_part_labels_unless_the_whole_is_used_as_one():
    text = "artist\tgenre\nA\tRock, Jazz\nB\tStage, Screen\nC\tStage, Screen\n"
    labels = [label.label for label in read_labels(write("a.tsv", text))]
    assert labels == ["Rock", "Jazz", "Stage, Screen", "Stage, Screen"]


@pytest.mark.parametrize(
    ("cell", "weights"),
    [
        *((cell, None) for cell in ["['pop', 'r&b']", '["pop","r&b"]', "[pop, r&b]", "{pop,r&b}"]),
        *((cell, None) for cell in ["['pop' 'r&b']", 'c("pop", "r&b")', "pop; r&b"]),
        *((cell, [3, 1]) for cell in ["{'pop': 3, 'r&b': 1}", "[('pop', 3), ('r&b', 1)]"]),
        ("[{'name': 'pop', 'count': 3}, {'name': 'r&b', 'count': 1}]", [3, 1]),
    ],
)
@pytest.mark.parametrize("heading", ["tag", "tags"])
def test_a_written_out_list_is_several_tags(heading, cell, weights):
    (tags,) = read_tags([source("a.tsv", f"artist\t{heading}\nA\t{cell}\nB\t[]\n")])
    assert tags[:3] == ("A", ["pop", "r&b"], weights)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.csv",
            'Track URI,Track Name,Artist Name(s),Genres\nu,t,"Low;Hum","a,b"\n'
            "spotify:episode:1,t,News,a\n",
        ),
        ("a.csv", "title,artists,genres\nt,\"['Low', 'Hum']\",\"['a', 'b']\"\n"),
        ("a.csv", "title,artist,genres\nt,Low; Hum,a;b\n"),
        (
            "a.jsonl",
            '{"title": "t", "album": "x", "artists": ["Low", "Hum"], "genres": ["a", "b"]}',
        ),
    ],
)
def test_joint_artists_are_the_same_in_every_command(name, text):
    tags = read_tags([source(name, text, columns={"tag": "genres"})])
    assert [record[:2] for record in tags] == [("Low", ["a", "b"]), ("Hum", ["a", "b"])]
    assert names_in(name) == playlists_in(name)[0].artists == ["Low", "Hum"]
    assert set(read_labels(name)) == {Label(artist, g) for artist in ("Low", "Hum") for g in "ab"}
    bandkin.import_listens(name)
    assert sorted(bandkin.export("listens", everyone=True)["artist"]) == ["Hum", "Low"]


def test_a_joint_credit_gets_none_of_its_artists_ids():
    row = f'{{"artist": "A & B", "artist_mbids": ["{MBIDS[0]}", "{MBIDS[1]}"]}}'
    assert [artist[:2] for artist in artists_in(write("a.jsonl", row))] == [("A & B", "")]


@pytest.mark.parametrize(
    ("name", "text", "scores"),
    [
        ("a.csv", "artist,similar,score\nA,C,0.25\nA,B,0.75\nA,D,-0.1\n", [0.75, 0.25]),
        ("a.csv", "artist,neighbour,rank\nA,C,7\nA,B,0\n", [1, 0.5]),
        ("a.csv", "source,target\nA,B\nA,C\nA,B\n", [1, 0.5]),
        ("a.csv", "artist,similar artists\nA,B; C\n", [1, 0.5]),
        ("a.csv", "artist,similar\nA,\"[('C', 2), ('B', 3)]\"\n", [3, 2]),
        (
            "a.json",
            '{"artist": "A", "similar": [{"name": "B", "match": 3}, {"name": "C", "match": 2}]}',
            [3, 2],
        ),
    ],
)
def test_similar_lists(name, text, scores):
    assert list(read_similar([source(name, text)])) == [Similar("A", ["B", "C"], scores)]


def test_a_cell_of_neighbours_is_split_at_its_commas():
    text = "artist\tsimilar\nA\tLow, Can, Neu!\nA\tEarth, Wind & Fire\nA\tOh, Sleeper\n"
    names = ["Low", "Can", "Neu!", "Earth, Wind & Fire", "Oh, Sleeper"]
    assert next(read_similar([source("a.tsv", text)]))[1] == names


def test_a_neighbours_id_is_not_the_artists():
    row = f'{{"artist": "A", "similar": [{{"name": "B", "mbid": "{MBIDS[0]}"}}]}}'
    assert next(read_similar([source("a.jsonl", row)]))[:2] == ("A", [Identified("B", MBIDS[0])])


def test_imported_lists_give_neighbours(cli):
    write("related.csv", "artist,similar,rank\nLow,Codeine,1\nLow,Hum,2\nCan,Neu!,1\n")
    assert "2 similar lists, 3 links" in cli("import", "similar", "related.csv").stderr
    assert bandkin.imports()["records"] == [2]
    assert bandkin.similar("Low")["neighbour"][0] == "Codeine"


ROWS = [{"artist": "Low", "tag": "slow", "count": 3}, {"artist": "Can", "tag": None, "count": 1}]


def parquet(rows):
    polars.DataFrame(rows).write_parquet("a.parquet")
    return "a.parquet"


@pytest.mark.parametrize(
    "make",
    [
        list,
        lambda rows: {key: [row[key] for row in rows] for key in rows[0]},
        lambda rows: pandas.DataFrame(rows).set_index("artist"),
        lambda rows: polars.DataFrame(rows).lazy(),
        lambda rows: polars.DataFrame(rows).to_arrow(),
        parquet,
    ],
)
def test_tables_in_memory_and_parquet(make):
    assert bandkin.add(make(ROWS)).new == 2
    assert [bandkin.import_tags(make(ROWS))[0].changed for _ in range(2)] == [True, False]
    tags = bandkin.export("tags").select("artist", "tag", "weight")
    assert [tuple(row) for row in tags] == [("Low", "slow", 3)]
    assert bandkin.import_tags(tags, config={"state": "copy"})[0].read["tag"] == 1
