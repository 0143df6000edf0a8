"""The user's own genres and styles."""

from analysis.evidence import open_evidence
from analysis.genres.given import warn_of_misspellings
from analysis.genres.sheets import read_corrections
from analysis.table import Table
from analysis.tags.corrections import Correction, corrections_table, store_corrections
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError
from crawler.files.inputs import PathLike
from crawler.files.values import split_tags
from crawler.progress import log
from crawler.wording import counted


def correct(
    artist: str | None = None,
    *,
    genre: Names = None,
    style: Names = None,
    forget: bool = False,
    from_file: PathLike | None = None,
    config: ConfigLike = None,
) -> Table:
    """Store an artist's genres (the main one first) or styles, and return all corrections.

    They replace those that you gave before, and every other call honours them. `forget` drops the
    artist's corrections. `from_file` is a table of artist and genre or style; of an edited result
    of `classify` or `styles`, only what you changed is stored.

        bandkin.correct("Nina Simone", genre="Jazz", style=["vocal jazz", "soul"])
    """
    change = Correction(_labels(genre), _labels(style))
    if (artist is None) == (forget or any(change)) or (artist and from_file):
        raise UsageError("Give an artist with --genre, --style or --forget; or --from FILE alone.")
    with open_evidence(config) as stored:
        changes = {} if artist is None else {stored.artists.find(artist): change}
        if from_file is not None:
            changes = read_corrections(stored, from_file)
        store_corrections(stored, changes, forget=forget)
        warn_of_misspellings(stored, changes.values())
        if from_file is not None:
            log.info("Corrected %s.", counted(len(changes), "artist"))
    with open_evidence(config) as stored:
        return corrections_table(stored)


def _labels(given: Names) -> tuple[str, ...]:
    """Each text may list several, as "Rock, Jazz" does."""
    listed = [split_tags(text, commas=True) for text in names_from(given)]
    if not all(listed):
        raise UsageError("A genre or style cannot be blank. --forget drops a correction.")
    return names_from(label for labels in listed for label, _ in labels)
