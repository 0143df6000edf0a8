"""Every command and its API call on generated data: `python -m benchmarks.sweep [ARTISTS]…`.

A command is one call, so one run times both; the rest of it is start-up and printing. The commands
run in order on one store, as a user's would, and later ones find what earlier ones cached.
"""

import shlex
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import bandkin
from bandkin.sandbox import Sandbox
from benchmarks.common import measure
from tests.support.audio import STYLES, song, write
from tests.support.command import bandkin_after
from tests.support.jobs import key_free, save, use
from tests.support.scenes import GENRES, Scenes, generated_names

SIZES = (200, 5_000, 50_000)
ARTISTS_PER_TRACK = 20
(FIRST,) = map(shlex.quote, generated_names(1))
COMMANDS = {
    "--help": None,
    "--config other.toml init": "init",
    "add labels.tsv": "add",
    "import tags tags.tsv": "import_tags",
    "import playlists playlists.tsv": "import_playlists",
    "import listens listens.tsv": "import_listens",
    "import documents documents.jsonl": "import_documents",
    "imports": "imports",
    "check": "check",
    "plan": "plan",
    "harvest": "harvest",
    "status": "status",
    "resolve -o review.csv": "resolve",
    "grow --to {grown}": "grow",
    "counts --against genres.txt --source corpus -o out.tsv": "counts",
    "counts --pairs --source corpus --top 10 -o out.tsv": "counts",
    f"query {FIRST} blues --source corpus": "try_query",
    "audio features Music -o out.tsv": "audio_features",
    "audio classify Music -o out.tsv": "audio_classify",
    "audio train Music --model model.npz": "audio_train",
    "audio evaluate Music --method linear --folds 2": "audio_evaluate",
    "import audio Music": "import_audio",
    "audio propose -o out.tsv": "audio_propose",
    "retag Music -o sheet.csv": "retag",
    "similar -o out.tsv": "similar",
    f"similar {FIRST}": "similar",
    f"recommend {FIRST}": "recommend",
    f"path {FIRST} {{far}}": "path",
    "export vectors -o out.tsv": "export",
    "similar --measure pachet -o out.tsv": "similar",
    "similar --measure pachet --songs -o out.tsv": "similar",
    "evaluate similar --truth labels.tsv": "evaluate_similar",
    "classify -o out.tsv": "classify",
    "styles -o out.tsv": "styles",
    "classify --train some-labels.tsv -o out.tsv": "classify",
    f"explain {FIRST}": "explain",
    "evaluate genres --truth labels.tsv": "evaluate_genres",
    "clusters -o out.tsv": "clusters",
    "affinity labels.tsv -o out.tsv": "affinity",
    "export tags -o out.json": "export",
    "export playlists -o out.json": "export",
    "report": "report",
    "run labels.tsv": "run",
    f"remove {FIRST}": "remove",
    "purge tags": "purge",
}
_TIMED_CALL = """
import os, bandkin
call = bandkin.{name}
def timed(*arguments, **options):
    before = sum(os.times()[:4])
    result = call(*arguments, **options)
    open("call.txt", "w").write(str(sum(os.times()[:4]) - before))
    return result
bandkin.{name} = timed
"""


def write_inputs(scenes: Scenes, size: int) -> None:
    names, numbers = scenes.names[:size], range(size)

    def table(path, headings, rows):
        save(path, **dict(zip(headings.split(), zip(*rows, strict=True), strict=True)))

    labels = list(zip(names, map(scenes.genre, numbers), strict=True))
    table("labels.tsv", "artist genre", labels)
    table("some-labels.tsv", "artist genre", labels[: size // 5])
    Path("genres.txt").write_text("\n".join(GENRES))
    tags = ((names[n], *tag) for n in numbers for tag in scenes.tags(n).items())
    table("tags.tsv", "artist tag count", tags)
    entries = ((n, a, f"Song {(n + len(a)) % 3}") for n in numbers for a in scenes.near(n, 20))
    table("playlists.tsv", "playlist artist title", entries)
    plays = ((n, artist, 3) for n in numbers[: size // 2] for artist in scenes.near(n, 20))
    table("listens.tsv", "user artist plays", plays)
    table("documents.jsonl", "title text", ((names[n], scenes.article(n)) for n in numbers[1::2]))
    for number in range(size // ARTISTS_PER_TRACK):
        style = STYLES[number % len(STYLES)]
        write(f"Music/{style}/{number}.flac", song(style, number), artist=names[number])


def sweep(size: int) -> None:
    scenes = Scenes(size * 11 // 10)
    write_inputs(scenes, size)
    far = scenes.names[: size : scenes.count][-1]  # the least known of the first artist's scene
    print(f"\n{size:,} artists, as many playlists, {size // ARTISTS_PER_TRACK:,} tracks of 6 s")
    with Sandbox(scenes.world(namesakes_every=50), log=False) as sandbox:
        use(sandbox, *key_free())
        for command, call in COMMANDS.items():
            assert call is None or call in bandkin.__all__
            arguments = shlex.split(command.format(grown=size * 21 // 20, far=shlex.quote(far)))
            Path("call.txt").write_text("0")
            prelude = _TIMED_CALL.format(name=call) if call else "pass"
            cost = measure([*bandkin_after(prelude), *arguments], cwd=Path.cwd())
            inside = float(Path("call.txt").read_text())
            print(f"  {shlex.join(arguments):56}{cost}; the call{inside:7.2f} CPU s", flush=True)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            sweep(size)
