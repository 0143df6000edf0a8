"""A whole run: read a folder's tags, decide, and write if asked to; or take the last one back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from analysis.audio.tracks import stored_tracks
from analysis.evidence import Evidence
from analysis.retagging.albums import MusicFile, group_albums, read_music
from analysis.retagging.proposals import Change, Options, Proposer
from analysis.retagging.sheet import JOINT, Row, read_sheet, sheet_table, store_choices
from analysis.table import Table
from crawler.errors import BandkinError
from crawler.files import inputs
from crawler.files.finding import find_inputs
from crawler.files.inputs import Input, PathLike, shown
from crawler.files.music import AUDIO_SUFFIXES
from crawler.files.retagging import Outcome, obstacle, undo_genres, write_genres
from crawler.files.values import split_values
from crawler.progress import log, progress
from crawler.wording import counted

NAMED_FILES = 20  # for each reason, in a message; the result has them all


def retag(
    evidence: Evidence, folder: Path, options: Options, sheet: PathLike | None, *, write: bool
) -> Table:
    """A row for each album. With `write`, a further column says what became of it."""
    files = _music_in(folder)
    source = Input(folder, shown(folder), options=inputs.Options(encoding=options.encoding))
    albums = group_albums(_read(files, source), evidence.artists)
    for line in source.tally.lines():
        log.info("%s", line)
    if sheet is None:
        proposer = Proposer(evidence, options)
        rows = [Row(album, proposer.propose(album)) for album in albums]
    else:
        rows = read_sheet(sheet, albums)
        store_choices(evidence, rows)
    changes = {
        file: new.genres
        for album, new, _ in rows
        for file in album.files
        if new.change is not Change.KEEP
    }
    problems = {file: why for file in changes if (why := obstacle(file, folder))}
    if write:
        allowed = {file: genres for file, genres in changes.items() if file not in problems}
        outcomes = write_genres(evidence.config.state, folder, allowed) if allowed else ()
        problems |= {file: problem for file, problem in outcomes if problem}
    _summarise(rows, len(changes) - len(problems), write)
    _name_files(map(Outcome._make, problems.items()), "Left as they are" if write else "To be left")
    columns = dict(sheet_table(rows).columns)
    if write or problems:
        columns["result"] = [_result(row, problems, write) for row in rows]
    return Table("retag", columns)


def undo(state: Path, folder: Path) -> Table:
    """A row for each file of the last run that wrote into the folder."""
    outcomes = list(undo_genres(state, folder.resolve(), _music_in(folder)))
    if not outcomes:
        raise BandkinError(
            f"There is nothing to undo: {state} has no record of a `retag` in {folder}."
        )
    restored = sum(not outcome.problem for outcome in outcomes)
    log.info("Restored the genres of %s.", counted(restored, "file"))
    _name_files(outcomes, "Not restored")
    results = [outcome.problem or "restored" for outcome in outcomes]
    return Table("undo", {"file": [shown(each.file) for each in outcomes], "result": results})


def propose_for_tracks(evidence: Evidence, options: Options) -> Table:
    """The same proposals for the imported tracks, with a row for each and the main genre alone."""
    tracks = stored_tracks(evidence.db, evidence.origins("tracks"))
    if not tracks:
        raise BandkinError("There are no tracks yet. `bandkin import audio FOLDER` adds them.")
    files = []
    for track, file in zip(tracks, _read([track.file for track in tracks]), strict=True):
        artist = int(evidence.artist_of_credit[track.credit])
        song = file.song
        if not song.artists:  # then a table said what it is
            named = [evidence.artists.names[artist]] if artist >= 0 else []
            song = song._replace(artists=named, genres=song.genres or split_values([track.genre]))
        files.append(file._replace(song=song, artist=artist))
    proposer, rows = Proposer(evidence, options), []
    for album in group_albums(files, evidence.artists):
        genres, confidence, reason, change = proposer.propose(album)
        present, proposed = JOINT.join(album.genres) or None, next(iter(genres), None)
        cells = (present, proposed, confidence, reason, change.value, album.artist_name or None)
        rows += [(shown(file), *cells) for file in album.files]
    rows.sort(key=lambda row: row[0])
    names = ("file", "present_genre", "proposed_genre", "confidence", "reason", "change", "artist")
    return Table("proposals", {name: [row[n] for row in rows] for n, name in enumerate(names)})


def _music_in(folder: Path) -> list[Path]:
    """Real paths, so that a file with a link to it counts once."""
    sources = find_inputs(folder, AUDIO_SUFFIXES)
    if any(s.member or s.spool or s.path.suffix.lower() not in AUDIO_SUFFIXES for s in sources):
        if not folder.is_dir():
            raise BandkinError(f"{folder} is not a folder of music. Unpack an archive first.")
        sources = [s for s in sources if s.path.suffix.lower() in AUDIO_SUFFIXES]
    return list(dict.fromkeys(source.path.resolve() for source in sources))


def _read(files: Sequence[Path], source: Input | None = None) -> list[MusicFile]:
    music = []
    with progress("Reading tags", len(files)) as task:
        for file in files:
            music.append(read_music(file, source))
            task.done += 1
    return music


def _summarise(rows: Sequence[Row], files: int, written: bool) -> None:
    changes = Counter(row.proposal.change for row in rows)
    counts = ", ".join(f"{change} {changes[change]:,}" for change in Change if changes[change])
    log.info("%s: %s.", counted(len(rows), "album"), counts)
    if written:
        undoing = " `--undo` takes it back." if files else ""
        log.info("Wrote the genres of %s.%s", counted(files, "file"), undoing)
    elif files:
        log.info("No file was changed. `--write` changes %s.", counted(files, "file"))


def _name_files(outcomes: Iterable[Outcome], heading: str) -> None:
    by_problem = defaultdict(list)
    for file, problem in outcomes:
        by_problem[problem].append(file)
    by_problem.pop("", None)
    for problem, files in by_problem.items():
        log.warning("%s (%s):", heading, problem)
        for file in files[:NAMED_FILES]:
            log.warning("  %s", shown(file))
        if more := len(files[NAMED_FILES:]):
            log.warning("  … and %s more", f"{more:,}")


def _result(row: Row, problems: dict[Path, str], written: bool) -> str | None:
    left = [problems[file] for file in row.album.files if file in problems]
    if left:
        return f"{len(left)} of {len(row.album.files)} left: {left[0]}"
    return "written" if written and row.proposal.change is not Change.KEEP else None
