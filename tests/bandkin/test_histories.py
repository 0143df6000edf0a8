"""Whatever the history of a store, it answers as a fresh one with the same end state does."""

import copy
import os
import random
import shutil
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest

import bandkin
from crawler.store import database

NAMES = [f"Band {letter}" for letter in "ABCDEFGHIJ"]
GENRES = ("jazz", "bebop", "metal", "thrash metal", "reggae", "dub")
IDS = [f"00000000-0000-4000-8000-00000000000{n}" for n in range(3)]
KINDS = ("tags", "playlists", "listens", "documents")
HISTORIES = int(os.environ.get("BANDKIN_HISTORIES", "2"))
STEPS = 24


@dataclass
class EndState:
    members: dict = field(default_factory=dict)  # name → the choice made for it, or None
    sets: dict = field(default_factory=dict)  # kind → {file name: text} of its folder


def some_file(kind, chance):
    names = chance.sample(NAMES, 5)
    if kind == "documents":
        text = f"A {chance.choice(GENRES)} band, like {names[1]} and {names[2]}."
        return f"{names[0]}.txt", text
    header, cell = {
        "tags": (
            "artist,tag,mbid",
            lambda: f"{chance.choice(GENRES)},{chance.choice(['', '', *IDS])}",
        ),
        "playlists": ("artist,title", lambda: f"Song {chance.randrange(9)}"),
        "listens": ("artist,plays", lambda: chance.randint(1, 50)),
    }[kind]
    rows = (f"{name},{cell()}" for name in names)
    return f"{chance.choice(GENRES)} {chance.randrange(3)}.csv", "\n".join([header, *rows])


def import_folder(home, kind, files):
    folder = Path(home, kind)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    getattr(bandkin, f"import_{kind}")(folder, config=config_of(home))


def config_of(home):
    return {"state": f"{home}/state"}


def answers(home):
    config, found = config_of(home), {}
    for what in ("artists", "tags", "playlists", "listens", "similar", "genres", "clusters"):
        try:
            found[what] = list(bandkin.export(what, config=config))
        except bandkin.BandkinError as error:
            found[what] = str(error)
    return found


def fresh_answers(state):
    shutil.rmtree("fresh", ignore_errors=True)
    for kind, files in sorted(state.sets.items()):
        import_folder("fresh", kind, files)
    for name, choice in state.members.items():
        bandkin.add([name], config=config_of("fresh"))
        if choice:
            bandkin.resolve({name: choice}, config=config_of("fresh"))
    return answers("fresh")


@contextmanager
def interrupted(at_write):
    """Ctrl-C as the store is about to commit for the `at_write`th time."""
    connect, commits = database.sqlite3.connect, count()

    class Connection(database.sqlite3.Connection):
        def __exit__(self, *error):
            if next(commits) == at_write:
                self.rollback()
                raise KeyboardInterrupt
            return super().__exit__(*error)

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(
            database.sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection)
        )
        yield


class History:
    """Each step changes `state`, and returns the call that does the same to the store."""

    def __init__(self, seed):
        self.chance, self.state, self.saved = random.Random(seed), EndState(), None
        self.config = config_of("used")

    def add(self):
        names = self.chance.sample(NAMES, 4)
        self.state.members |= {name: self.state.members.get(name) for name in names}
        return lambda: bandkin.add(names, config=self.config)

    def import_file(self):
        kind = self.chance.choice(KINDS)
        files = self.state.sets.setdefault(kind, {})
        files.update(some_file(kind, self.chance) for _ in range(2))
        return lambda: import_folder("used", kind, files)

    def rename_file(self):
        if not self.state.sets:
            return None
        kind, files = self.chance.choice(sorted(self.state.sets.items()))
        files[some_file(kind, self.chance)[0]] = files.pop(self.chance.choice(sorted(files)))
        return lambda: import_folder("used", kind, files)

    def resolve(self):
        name, choice = (
            self.chance.choice([*self.state.members]),
            self.chance.choice([*IDS, "none", "auto"]),
        )
        if choice in IDS and choice in self.state.members.values():  # they would be one artist
            return None
        self.state.members[name] = None if choice == "auto" else choice
        return lambda: bandkin.resolve({name: choice}, config=self.config)

    def remove(self):
        if len(self.state.members) < 3:
            return None
        del self.state.members[name := self.chance.choice([*self.state.members])]
        return lambda: bandkin.remove(name, config=self.config)

    def purge(self):
        if not self.state.sets:
            return None
        del self.state.sets[kind := self.chance.choice(sorted(self.state.sets))]
        return lambda: bandkin.purge(kind, config=self.config)

    def back_up(self):
        shutil.copy("used/state/bandkin.db", "backup.db")
        self.saved = copy.deepcopy(self.state)

    def restore(self):
        if self.saved:
            shutil.copy("backup.db", "used/state/bandkin.db")
            self.state = copy.deepcopy(self.saved)


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_answers_depend_only_on_the_end_state(seed):
    history = History(seed)
    chance, done = history.chance, []
    steps = ["add", "rename_file", "resolve", "remove", "purge", "back_up", "restore"]
    steps += ["import_file"] * 2
    for step in ["add", "import_file", "back_up", *chance.choices(steps, k=STEPS)]:
        done.append(step)
        if call := getattr(history, step)():
            if chance.random() < 0.4:
                with interrupted(chance.randrange(5)):
                    call()
                    call = None
                answers("used")  # whatever this caches must not outlive the second try
            if call:
                with suppress(bandkin.BandkinError):  # it may have got far enough the first time
                    call()
        used = answers("used")
        if len(done) % 3 == 0:
            assert used == fresh_answers(history.state), done
