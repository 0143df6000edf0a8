"""The whole job on a sample world, served on loopback: no network and no key."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from analysis.evidence import open_evidence
from analysis.publish.dataset import FILES, write_dataset
from analysis.publish.folder import REMEDY, refuse_overwriting
from analysis.publish.report import Options
from bandkin.api.files import add
from bandkin.api.harvest import harvest
from bandkin.api.run import Run
from bandkin.sandbox import Sandbox, sample_names, sample_world
from crawler.atomic import clear_partials, partial_beside
from crawler.engine.harvest import Harvest
from crawler.errors import BandkinError
from crawler.progress import log
from crawler.store.database import revision, snapshot

KIND = "demo"
STATE = "demo-state"
CONFIG = "demo.toml"
LASTFM_QUOTA = 200  # fewer requests than the sample needs


def demo(out: str | os.PathLike[str] = "bandkin-demo") -> Run:
    """Harvest the bundled sample with the real crawler, meet a quota, resume, and analyse.

    `out` gets the results, the database, and a `demo.toml` with which to explore it.
    """
    folder, world = Path(out), sample_world()
    refuse_overwriting(folder, KIND, (*FILES, CONFIG))
    _refuse_losing_state(folder)
    clear_partials(folder)
    log.info(world.description)
    with partial_beside(folder / STATE) as state:
        with Sandbox(world, log=False) as sandbox:
            config = {**sandbox.config(), "state": str(state)}
            harvested = _harvest_twice(config)
        shutil.rmtree(folder / STATE, ignore_errors=True)
        offline = {name: {"enabled": False} for name in config["sources"]}
        with open_evidence({"state": str(state), "sources": offline}) as evidence:
            settings = f'# The demo\'s sample data, at {evidence.revision}.\nstate = "{STATE}"\n'
            settings += "".join(f"\n[sources.{name}]\nenabled = false\n" for name in offline)
            options = Options(title="The bandkin sample", notice=world.description)
            further = {CONFIG: settings.encode()}
            dataset = write_dataset(evidence, folder, options=options, kind=KIND, further=further)
        state.rename(folder / STATE)
    return Run(harvested, dataset)


def _refuse_losing_state(folder: Path) -> None:
    if (folder / STATE).exists():
        made = (folder / CONFIG).read_text("utf-8") if (folder / CONFIG).exists() else ""
        with snapshot(folder / STATE) as db:
            if revision(db) not in made:
                raise BandkinError(
                    f"{folder / STATE} is not as the demo left it, and would be lost. {REMEDY}"
                )


def _harvest_twice(config: dict[str, Any]) -> Harvest:
    add(sample_names(), config=config)
    log.info("\nHarvesting from stand-in services, with a daily quota on Last.fm.")
    _limit_lastfm(config, resets_in=timedelta(hours=12))
    for source in harvest(wait=False, config=config).sources.values():
        left, total = source.queries.pending, source.queries.total
        log.info("%s: %s of %s queries answered.", source.title, total - left, total)

    log.info("\nRunning the same harvest again, as if it were almost tomorrow.")
    _limit_lastfm(config, resets_in=timedelta(seconds=2))
    return harvest(config=config)


def _limit_lastfm(config: dict[str, Any], *, resets_in: timedelta) -> None:
    resets = (datetime.now(UTC) + resets_in).time()
    config["sources"]["lastfm"] |= {"daily_quota": LASTFM_QUOTA, "quota_resets": resets}
