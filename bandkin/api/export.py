"""Everything stored or found as a table, and the report."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from analysis.evidence import Evidence, open_evidence
from analysis.formats import format_of, refuse_folder
from analysis.publish import stored
from analysis.table import Table
from bandkin.api.labels import GenresLike, LabelsLike, genres_from, labels_from
from bandkin.api.names import Names, names_from
from crawler.atomic import clear_partials
from crawler.config import ConfigLike
from crawler.errors import UsageError, choose
from crawler.outputs import refuse_replacing_edits, refuse_replacing_inputs

REPORT = "report.html"
_STORED: dict[str, Callable[[Evidence, bool], Table]] = {
    "artists": stored.artists_table,
    "tags": stored.tags_table,
    "track-tags": lambda evidence, everyone: stored.tags_table(evidence, everyone, of_tracks=True),
    "clean-tags": stored.clean_tags_table,
    "playlists": stored.playlists_table,
    "listens": stored.listens_table,
    "similar-lists": stored.similar_lists_table,
}
_FOUND = ("similar", "genres", "styles", "clusters", "counts", "vectors")


def export(
    what: str,
    output: str | os.PathLike[str] | None = None,
    *,
    everyone: bool = False,
    config: ConfigLike = None,
) -> Table:
    """A table of stored evidence, or of the default answers; saved too if `output` is given.

    `what` is "artists", "tags", "track-tags", "clean-tags", "playlists", "listens",
    "similar-lists" (the services' own), "similar", "genres", "styles", "clusters", "counts"
    (the latest) or "vectors" (an embedding of the similar artists).
    Evidence is about the collection's artists, or with `everyone` about all that it names. It
    comes in full, with the rows whose terms forbid passing them on.

        bandkin.export("similar", "artists.gexf")
    """
    choose("export", what, dict.fromkeys((*_STORED, *_FOUND)))
    if everyone and what in _FOUND:
        raise UsageError(f"--all widens stored evidence; {what} is about the collection only.")
    extension = None if output is None else format_of(output)
    with open_evidence(config) as evidence:
        if what in _STORED:
            table = _STORED[what](evidence, everyone)
        else:
            table = _found(evidence, what, as_graph=extension == ".gexf")
    if output is not None:
        table.save(output)
    return table


def _found(evidence: Evidence, what: str, *, as_graph: bool) -> Table:
    from analysis.publish.findings import Findings

    if what == "vectors":
        from analysis.similarity.vectors import vectors_table

        return vectors_table(evidence)
    findings = Findings(evidence)
    if as_graph and what in ("similar", "clusters"):
        return replace(findings.similar, artists=findings.described_artists())
    table: Table = getattr(findings, what)
    return table


def report(
    output: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    description: str | None = None,
    url: str | None = None,
    genres: GenresLike | None = None,
    truth: LabelsLike | None = None,
    audio_truth: str | os.PathLike[str] | None = None,
    measures: Names = None,
    limit: int | None = None,
    private: bool = False,
    config: ConfigLike = None,
) -> Path:
    """Write one HTML page, which works offline, with a map and everything else that is known.

    An `output` that ends in a slash gets a site: the same page, which loads its data on demand.
    `description` and the site's `url` are for shared links. Returns the page.

    `genres` are the labels to classify into. With `truth`, a table or mapping of artist and
    genre, the page shows how right the genres are; `audio_truth` does the same for labelled
    tracks, as in `audio_evaluate`. `measures` are shown side by side. Past `limit` artists
    (20,000; in a site 200,000) only the most prominent appear. Raw rows whose terms forbid passing
    them on are left out, unless the page is `private`. Without `output` it is report.html, if no
    edit is lost.

        bandkin.report("report.html", title="My records")
    """
    from analysis.publish.findings import Findings
    from analysis.publish.provenance import anonymous
    from analysis.publish.report import Options, accuracy, site, write_report

    path = Path(output or REPORT)
    if output is None:
        refuse_replacing_edits(path, "Move it, or name the file to write with -o.")
    refuse_replacing_inputs([path], [genres, truth, audio_truth])
    if not (is_site := site.names_a_site(os.fspath(output or REPORT))):
        refuse_folder(path)
    clear_partials(path.parent)
    options = Options(
        title=title or Options.title,
        description=description or "",
        url=url or "",
        measures=names_from(measures),
        limit=(site.MOST_IN_A_SITE if is_site else Options.limit) if limit is None else limit,
        private=private,
    )
    names, answers = genres_from(genres), labels_from(truth)
    with open_evidence(config) as evidence:
        evidence = evidence if private else anonymous(evidence)
        evaluations = [accuracy.genre_accuracy(evidence, answers, names)] if answers else []
        if audio_truth is not None:
            from bandkin.api.audio import audio_evaluate

            scored = audio_evaluate(audio_truth, method=("linear", "classic"), config=config)
            evaluations.append(accuracy.audio_accuracy(scored))
        if answers and not names:
            names = [(label,) for label in sorted({row.label for row in answers})]
        write = site.write_site if is_site else write_report
        return write(Findings(evidence, names), path, replace(options, evaluations=evaluations))
