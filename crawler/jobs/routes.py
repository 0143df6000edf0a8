"""What a harvest costs by requests and through the dumps. Nothing here sends or writes."""

from collections.abc import Mapping, Sequence

from crawler.config import Config
from crawler.dumps.catalogue import open_catalogue
from crawler.dumps.publishers import BYTES_PER_SECOND, PUBLISHERS, Publisher
from crawler.engine.quota import DAY, HOUR
from crawler.engine.status import SourcePlan, source_plan
from crawler.sources.base import AnySource
from crawler.sources.configured import configured_source
from crawler.store.database import snapshot
from crawler.store.dumps import CATALOGUE, Dump, read_dumps
from crawler.store.queries import State, tally
from crawler.wording import byte_size, duration

REQUESTS_PER_DUMP = 4  # a listing, a checksum or two, and the file
THIN_SHARE = 1 / 3  # of the similar lists are empty; chosen


def dumps_on_hand(config: Config) -> dict[str, Dump]:
    with snapshot(config.state) as db, open_catalogue(config.dump_folder) as catalogue:
        dumps = {dump.name: dump for dump in read_dumps(db) if dump.name != CATALOGUE}
        return dumps | ({CATALOGUE: catalogue.dump} if catalogue else {})


def sources_with_dumps(config: Config, sources: Sequence[AnySource]) -> list[AnySource]:
    """Those in use, and any that is disabled but has a `dump_url`."""
    used = {source.name for source in sources}
    able = (configured_source(config, name) for name in PUBLISHERS)
    return [s for s in able if s.name in used or (s.settings.dump_url and not s.settings.enabled)]


def plan_harvest(
    config: Config, sources: Sequence[AnySource], *, dumps: bool
) -> dict[str, SourcePlan]:
    """By source; with `dumps`, first an entry for each dump that is still to be taken in."""
    on_hand = dumps_on_hand(config)
    able = (s.name for s in sources_with_dumps(config, sources) if dumps)
    due = {name: PUBLISHERS[name] for name in able if PUBLISHERS[name].dump not in on_hand}
    used = {*on_hand, *(publisher.dump for publisher in due.values())}
    plans = {f"{name} dump": _dump_plan(config, publisher) for name, publisher in due.items()}
    with snapshot(config.state) as db:
        return plans | {source.name: source_plan(db, source, used) for source in sources}


def seconds_in_all(plans: Mapping[str, SourcePlan]) -> float:
    """The dumps come one after the other; then the sources run side by side."""
    dumps = {name: plan.days for name, plan in plans.items() if name.endswith(" dump")}
    sources = (plan.days for name, plan in plans.items() if name not in dumps)
    return (sum(dumps.values()) + max(sources, default=0)) * DAY


def cost_of_dumps(plans: Mapping[str, SourcePlan]) -> str:
    dumps = [plan for name, plan in plans.items() if name.endswith(" dump")]
    download = byte_size(sum(plan.download_bytes for plan in dumps))
    disk = byte_size(sum(plan.expected_bytes for plan in dumps))
    return f"about {duration(seconds_in_all(plans))}, a download of {download} and {disk} of disk"


def why_use_dumps(config: Config, sources: Sequence[AnySource]) -> str:
    """A reason to take in the dumps now, with their cost; empty if there is none."""
    through_dumps = plan_harvest(config, sources, dumps=True)
    if len(through_dumps) == len(sources):
        return ""
    cost = cost_of_dumps(through_dumps)
    by_requests = seconds_in_all(plan_harvest(config, sources, dumps=False))
    if seconds_in_all(through_dumps) < by_requests:
        return f"Asking the services takes about {duration(by_requests)}. The dumps take {cost}."
    with snapshot(config.state) as db:
        lists = tally(db, "listenbrainz").get("listenbrainz", {}).get("similar")
    if "listenbrainz dump" in through_dumps and lists and not lists[State.PENDING]:
        empty = lists[State.EMPTY]
        if empty >= THIN_SHARE * lists.total():
            return (
                f"ListenBrainz has no similar list for {empty:,} of {lists.total():,} artists. The"
                f" dumps hold its current listening, and take {cost}."
            )
    return ""


def _dump_plan(config: Config, publisher: Publisher) -> SourcePlan:
    folder, size = config.dump_folder, publisher.typical_bytes
    begun = sum(part.stat().st_size for part in folder.glob(f"{publisher.dump}-*.part"))
    download = 0 if publisher.archives(folder) else max(size - begun, 0)
    seconds = download / BYTES_PER_SECOND + publisher.reading_seconds
    return SourcePlan(
        title=publisher.title,
        queries=0,
        requests=REQUESTS_PER_DUMP if download else 0,
        is_estimate=True,
        hours=seconds / HOUR,
        days=seconds / DAY,
        expected_bytes=round(download + size * publisher.stored_share),
        storage_cap_bytes=None,
        reaches_storage_cap=False,
        download_bytes=round(download),
    )
