"""Plans, statuses and finished harvests in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING

from crawler.progress import log
from crawler.wording import counted, day, duration, moment

if TYPE_CHECKING:
    from bandkin.api.state import Status
    from crawler.engine.harvest import Harvest
    from crawler.engine.status import Counts, SourcePlan, SourceStatus

STATES = ("done", "empty", "not found", "failed", "pending")
SHOWN_REASONS = 5


def log_harvest(harvested: "Harvest") -> None:
    for name, status in harvested.sources.items():
        if status.queries.total:
            sent = counted(harvested.requests[name], "request")
            log.info("%s: %s (%s sent).", status.title, _states(status.queries), sent)
        for note in status.notes if harvested.requests[name] else ():
            log.info("%s: %s.", status.title, note)
    if harvested.fan_route and harvested.requests.get("listenbrainz"):
        log.info("%s", _fan_crawl(harvested.fan_route))
    if to_review := _names_to_review(harvested.identities, harvested.corrections):
        log.info(to_review)
    if any(status.failures for status in harvested.sources.values()):
        log.info("`bandkin status` says why queries failed.")
    if not harvested.complete:
        when = " once the cause above has passed or is mended" * bool(harvested.problems)
        log.info("Work remains. Run the same command again%s.", when)
    elif not harvested.sources:
        log.info("No source is enabled, so there is nothing to harvest.")
    elif not any(status.queries.total for status in harvested.sources.values()):
        unasked = (
            "These sources need MusicBrainz ids; `bandkin harvest --source musicbrainz` gets them."
        )
        log.info(unasked if harvested.identities else "No artists yet: `bandkin add` some first.")


def dump_plan_lines(plans: Mapping[str, "SourcePlan"]) -> Iterator[str]:
    from crawler.jobs.routes import cost_of_dumps

    yield ""
    yield from _plan_table(plans, "with --dumps")
    yield f"\nWith the dumps: {cost_of_dumps(plans)}, at their usual sizes and 2.6 MB/s."


def _plan_table(plans: Mapping[str, "SourcePlan"], heading: str) -> Iterator[str]:
    rows = [
        (
            plan.title,
            f"{'about ' * plan.is_estimate}{plan.requests:,}",
            f"{plan.hours:,.2f}",
            f"{plan.days:,.2f}",
        )
        for plan in plans.values()
    ]
    return _aligned([(heading, "requests", "hours", "days"), *rows])


def plan_lines(plans: Mapping[str, "SourcePlan"]) -> Iterator[str]:
    yield from _plan_table(plans, "source")
    longest = max((plan.days for plan in plans.values()), default=0)
    yield f"\nSources run side by side: about {duration(longest * 86_400)} in all."
    yield "Hours are spent sending; days include the waits for quota."
    for plan in plans.values():
        if plan.reaches_storage_cap and plan.storage_cap_bytes:
            yield (
                f"{plan.title} would stop at its cap of {plan.storage_cap_bytes / 1e6:g} MB:"
                f" all this needs about {plan.expected_bytes / 1e6:,.3g} MB."
            )


def status_lines(status: "Status") -> Iterator[str]:
    if not status.artists:
        yield "No artists yet: `bandkin add` some."
    else:
        yield f"{counted(status.artists, 'artist')}: {_listed(status.identities)}."
    if to_review := _names_to_review(status.identities, status.corrections):
        yield to_review
    rows = [
        (f"{source.title}: {kind}", *(f"{n:,}" for n in astuple(counts)))
        for source in status.sources.values()
        for kind, counts in source.kinds.items()
    ]
    if rows:
        yield ""
        yield from _aligned([("", *STATES, "total"), *rows])
        yield ""
    for name, source in status.sources.items():
        yield from (f"{source.title}: {remark}." for remark in _remarks(name, source))
    if any(source.queries.pending for source in status.sources.values()):
        yield "Answers can lead to more queries; `bandkin plan` counts those too."
    if status.fan_route:
        yield _fan_crawl(status.fan_route)
    if status.imports:
        sets = (f"{entry['name']} ({entry['kind']})" for entry in status.imports)
        yield f"Imported: {', '.join(sets)}."
    for dump in status.dumps:
        yield f"{dump.title}: {day(dump.made_at) if dump.made_at else 'undated'}."
    for name, obstacle in status.inactive_sources.items():
        if obstacle != "not enabled":
            yield f"{name} is off: {obstacle}."


def _remarks(name: str, source: "SourceStatus") -> Iterator[str]:
    yield from source.notes
    if source.paused_until:
        yield f"paused until {moment(source.paused_until)}: {source.pause_reason}"
    for quota in source.quotas:
        yield (
            f"{quota.left:,} of the {quota.period} quota of {quota.limit:,} left;"
            f" it resets at {moment(quota.resets_at)}"
        )
    if source.queries.pending:
        yield f"about {duration(source.seconds_left)} for what is pending"
    if source.storage_cap_bytes and source.stored_bytes:
        yield f"{source.stored_bytes / 1e6:.1f} of {source.storage_cap_bytes / 1e6:g} MB stored"
    for failure in source.failures[:SHOWN_REASONS]:
        retry = "needs --retry-failed" if failure.permanent else "the next harvest retries"
        yield (
            f"{failure.queries:,} failed ({failure.kind}, such as {failure.example!r}):"
            f" {failure.reason}; {retry}"
        )
    if len(source.failures) > SHOWN_REASONS:
        yield f"`bandkin status --json` lists all {len(source.failures)} reasons under {name}"


def _names_to_review(identities: Mapping[str, int], corrections: int) -> str:
    uncertain = {
        "ambiguous": identities.get("ambiguous", 0),
        "chosen among candidates": identities.get("chosen", 0),
        "corrected by a service": corrections,
    }
    return (
        f"Names: {_listed(uncertain)}. `bandkin resolve` shows them."
        if any(uncertain.values())
        else ""
    )


def _fan_crawl(steps: Mapping[str, int]) -> str:
    listed = (f"{label}: {count:,}" for label, count in steps.items() if count)
    return f"ListenBrainz fan crawl ({'; '.join(listed)})."


def _states(counts: "Counts") -> str:
    return _listed(dict(zip(STATES, astuple(counts), strict=False)))


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])
