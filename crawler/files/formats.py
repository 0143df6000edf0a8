"""Which format a file is in. Each is read by one function, into Songs, for every command.

What is none of these is a plain table, a list, or JSON of playlists.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from crawler.files import itunes, path_lists
from crawler.files.inputs import Input
from crawler.files.layout import WrongKind
from crawler.files.lists import is_track_list, read_track_list
from crawler.files.markup import is_xml, root_tag
from crawler.files.program_reader import find_program, podcast_names, read_program
from crawler.files.programs import PROGRAMS, Program
from crawler.files.songs import Contents, Song
from crawler.files.xml_libraries import XML_LIBRARIES

PLAYLIST_SUFFIXES = frozenset({*path_lists.PARSERS, ".xspf", ".jspf", ".cue"})
LIBRARY_SUFFIXES = frozenset({".xml", ".nml"})


class Format(NamedTuple):
    title: str
    read: Callable[[Input], Contents]
    has_lists: bool = True
    has_plays: bool = False
    program: Program | None = None

    def lacks(self, source: Input, what: str) -> WrongKind:
        uses = ["add", *["import playlists"] * self.has_lists, *["import listens"] * self.has_plays]
        commands = " or ".join(f"`bandkin {use}`" for use in uses)
        return WrongKind(f"{source}: this is {self.title}, with no {what}. Give it to {commands}.")


def identify(source: Input) -> Format | None:
    if suffix := path_lists.path_list_suffix(source):
        return Format("a playlist", partial(path_lists.read_path_list, suffix))
    if source.suffix == ".cue":
        return Format("a cue sheet", path_lists.read_cue_sheet)
    if is_xml(source):
        root = root_tag(source)
        if root == itunes.ROOT:
            return Format("an iTunes library", itunes.read_itunes, has_plays=True)
        if library := XML_LIBRARIES.get(root):
            has_plays = "plays" in library.fields
            return Format(
                library.title, library.read, bool(library.keys) or not has_plays, has_plays
            )
        return None
    if program := find_program(source):
        has_plays = program.history or "plays" in program.fields
        return Format(program.title, partial(read_program, program), False, has_plays, program)
    return Format("a track list", read_track_list) if is_track_list(source) else None


def identify_all(sources: Sequence[Input]) -> list[tuple[Input, Format | None]]:
    """For the files of one folder, archive or set, which may be parts of a service's export.

    Such an export also holds account data, in which a column "name" is no artist's.
    """
    formats = [identify(source) for source in sources]
    programs = [(s, f.program) for s, f in zip(sources, formats, strict=True) if f and f.program]
    exported = any(program.service for _, program in programs)
    shows: set[str] = set()
    if sources[1:]:
        for source, program in programs:
            shows |= podcast_names(program, source.unmetered()) if program.shows else set()
    return [
        (
            replace(source, among_other_data=True) if exported and source.found else source,
            form._replace(read=partial(_without, shows, form.read))
            if shows and form and form.program and form.program.shows
            else form,
        )
        for source, form in zip(sources, formats, strict=True)
    ]


def most_detailed(
    files: list[tuple[Input, Format | None]],
) -> Iterator[tuple[Input, Format | None]]:
    """A service reports the same plays in several files of a folder; only one kind may count."""
    places = [
        (source.folder, form.program.service, PROGRAMS.index(form.program))
        if form and form.has_plays and form.program and form.program.service
        else None
        for source, form in files
    ]
    best = {place[:2]: place for place in sorted(filter(None, places), reverse=True)}
    for (source, form), place in zip(files, places, strict=True):
        if place is None or best[place[:2]] == place:
            yield source, form
        else:
            source.tally.skip("files that repeat the plays of another", source.name)


def _without(shows: set[str], read: Callable[[Input], Contents], source: Input) -> Contents:
    def songs() -> Iterator[Song]:
        for song in read(source).songs:
            if len(song.artists) == 1 and song.artist in shows:
                source.tally.skip("podcasts and audiobooks")
            else:
                yield song

    return Contents(songs())
