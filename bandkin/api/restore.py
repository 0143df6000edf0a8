"""Rerunning a published data set."""

import os
from pathlib import Path

from analysis.publish.restoring import Restored, restore_dataset
from analysis.publish.settings import SETTINGS_FILE
from crawler.atomic import replacing
from crawler.config import DEFAULT_FILE, ConfigLike, load_config
from crawler.progress import log
from crawler.wording import counted


def restore(folder: str | os.PathLike[str], *, config: ConfigLike = None) -> Restored:
    """Fill an empty state with the evidence and decisions of a folder that `run` wrote.

    Where there is no configuration, the data set's becomes `config.toml`, with every source off.

        again = bandkin.restore("dataset")
        bandkin.run(out="rerun", genres=again.genres, config=again.config)
    """
    own, published = load_config(config), Path(folder).expanduser() / SETTINGS_FILE
    restored = restore_dataset(published.parent, own.state)
    log.info("Restored %s and their evidence.", counted(restored.artists, "artist"))
    if config is None and not DEFAULT_FILE.exists():
        with replacing(DEFAULT_FILE) as file:
            file.write(published.read_bytes())
        log.info("Wrote its settings to %s.", DEFAULT_FILE)
    elif (own.tags, own.profiles) != (restored.config.tags, restored.config.profiles):
        log.warning("For the same results, take [tags] and [profiles] from %s.", published)
    if restored.withheld:
        log.warning(
            "It lacks the rows of %s, so results will differ.", ", ".join(restored.withheld)
        )
    return restored
