"""`settings.toml`: a configuration under which a restored data set gives its results, offline."""

import json
from collections.abc import Mapping

from crawler.config import Config
from crawler.config.sources import SETTINGS

SETTINGS_FILE = "settings.toml"


def settings_text(config: Config, set_names: Mapping[str, str]) -> bytes:
    """`set_names` gives the public names of the sets that a profile may list as sites."""
    tables = {"tags": config.tags.model_dump(exclude_defaults=True)}
    for name, profile in config.profiles.items():
        table = tables[f"profiles.{_toml(name)}"] = profile.model_dump(exclude_defaults=True)
        if "sites" in table:
            table["sites"] = {set_names.get(site, site): w for site, w in profile.sites.items()}
    tables |= {f"sources.{name}": {"enabled": False} for name in SETTINGS}
    lines = ["# The settings behind a data set. To harvest further, delete the sources' tables."]
    for name, table in tables.items():
        lines += ["", f"[{name}]", *(f"{key} = {_toml(value)}" for key, value in table.items())]
    return "\n".join([*lines, ""]).encode()


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
