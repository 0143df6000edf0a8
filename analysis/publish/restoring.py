"""From a published data set back to a store."""

from dataclasses import dataclass
from pathlib import Path

from analysis.publish.folder import MANIFEST, MANIFEST_VERSION, checksum, read_manifest
from analysis.publish.settings import SETTINGS_FILE
from crawler.config import Config, load_config
from crawler.errors import BandkinError
from crawler.store.sharing import SHARED_STORE, restore_shared


@dataclass(frozen=True)
class Restored:
    artists: int
    config: Config  # the data set's settings, on the restored state
    genres: list[list[str]] | None  # the labels that it was classified into, if not the default
    withheld: list[str]  # the sources whose rows it lacks


def restore_dataset(folder: Path, state: Path) -> Restored:
    manifest = read_manifest(folder)
    if manifest is None:
        raise BandkinError(
            f"{folder} has no {MANIFEST} of bandkin's. Give a folder that `run` wrote."
        )
    if manifest.get("version") != MANIFEST_VERSION:
        raise BandkinError(f"{folder} was written by a newer bandkin. Upgrade bandkin to read it.")
    if manifest.get("unfinished"):
        raise BandkinError(f"The run that wrote {folder} did not finish. Run it again.")
    for name in (SHARED_STORE, SETTINGS_FILE):
        if name not in manifest.get("files", {}):
            raise BandkinError(
                f"{folder} has no {name}. Run it again with this bandkin, or `import` its tables."
            )
        if not (folder / name).is_file() or checksum(folder / name) != manifest["files"][name].get(
            "sha256"
        ):
            raise BandkinError(f"{folder / name} is missing or has changed. Fetch it again.")
    published = load_config(folder / SETTINGS_FILE)
    # A stranger's settings may shape the answers, but must not say where anything goes.
    if published.model_fields_set - {"tags", "profiles", "sources"} or any(
        table != {"enabled": False} for table in published.sources.values()
    ):
        raise BandkinError(f"{folder / SETTINGS_FILE} has settings that bandkin does not publish.")
    try:
        size, genres = int(manifest["artists"]), manifest["settings"]["analysis"]["genres"]
        withheld = [str(entry["source"]) for entry in manifest["withheld"]]
    except (LookupError, TypeError, ValueError):
        raise BandkinError(f"{folder / MANIFEST} has changed. Fetch it again.") from None
    restore_shared(folder / SHARED_STORE, state)
    return Restored(size, published.model_copy(update={"state": state}), genres, withheld)
