"""The whole job on a sample world, served on loopback: no network and no key."""

import os
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from analysis.evidence import open_evidence
from analysis.publish.dataset import refuse_overwriting, write_dataset
from analysis.publish.report import Options
from bandkin.api.files import add
from bandkin.api.harvest import harvest
from bandkin.api.run import Run
from bandkin.sandbox import Sandbox, sample_names, sample_world
from crawler.progress import log

STATE = "demo-state"
CONFIG = "demo.toml"
LASTFM_QUOTA = 200  # fewer requests than the sample needs


def demo(out: str | os.PathLike[str] = "bandkin-demo") -> Run:
    """Harvest the bundled sample with the real crawler, meet a quota, resume, and analyse.

    `out` gets the results, the database, and a `demo.toml` with which to explore it.
    """
    folder, world = Path(out), sample_world()
    refuse_overwriting(folder, [])
    shutil.rmtree(folder / STATE, ignore_errors=True)
    log.info(world.description)
    with Sandbox(world, log=False) as sandbox:
        config = {**sandbox.config(), "state": str(folder / STATE)}
        add(sample_names(), config=config)

        log.info("\nHarvesting from stand-in services, with a daily quota on Last.fm.")
        _limit_lastfm(config, resets_in=timedelta(hours=12))
        for source in harvest(wait=False, config=config).sources.values():
            left, total = source.queries.pending, source.queries.total
            log.info("%s: %s of %s queries answered.", source.title, total - left, total)

        log.info("\nRunning the same harvest again, as if it were almost tomorrow.")
        _limit_lastfm(config, resets_in=timedelta(seconds=2))
        harvested = harvest(config=config)

    offline = "".join(f"\n[sources.{name}]\nenabled = false\n" for name in config["sources"])
    (folder / CONFIG).write_text(f'# The demo\'s sample data.\nstate = "{STATE}"\n{offline}')
    options = Options(title="The bandkin sample", notice=world.description)
    with open_evidence(folder / CONFIG) as evidence:
        return Run(harvested, write_dataset(evidence, folder, options=options))


def _limit_lastfm(config: dict[str, Any], *, resets_in: timedelta) -> None:
    resets = (datetime.now(UTC) + resets_in).time()
    config["sources"]["lastfm"] |= {"daily_quota": LASTFM_QUOTA, "quota_resets": resets}
