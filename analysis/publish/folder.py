"""A folder of results, replaced as a whole. Its manifest tells bandkin's files from the user's."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from crawler import VERSION
from crawler.atomic import clear_partials, partial_beside, replacing
from crawler.errors import BandkinError
from crawler.outputs import is_unedited, refuse_replacing_inputs

MANIFEST = "manifest.json"
MANIFEST_VERSION = 1
DATA_SET = "data set"
REMEDY = "Move it, or choose another folder."


@dataclass
class Draft:
    """The next contents of a folder. Write the files under `path`."""

    path: Path
    description: dict[str, Any] = field(default_factory=dict)  # for the manifest
    rows: dict[str, int] = field(default_factory=dict)  # by file name


@contextmanager
def replacing_folder(folder: Path, kind: str) -> Iterator[Draft]:
    """Put the draft in place of the earlier files. If the block fails, they stay as they are."""
    refuse_overwriting(folder, kind)
    clear_partials(folder)
    with partial_beside(folder / "draft") as path:
        path.mkdir()
        yield (draft := Draft(path))
        made = sorted(file for file in path.rglob("*") if file.is_file())
        files = {
            (name := file.relative_to(path).as_posix()): {
                "bytes": file.stat().st_size,
                "rows": draft.rows.get(name),
                "sha256": checksum(file),
            }
            for file in made
        }
        earlier = refuse_overwriting(folder, kind, files)
        head = {"version": MANIFEST_VERSION, "kind": kind, "software": {"bandkin": VERSION}}
        # Whenever this is stopped, each file is known by one checksum or the other.
        _write(folder, head | {"unfinished": True, "files": files, "earlier": earlier})
        for name in earlier.keys() - files.keys():
            (folder / name).unlink()
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if (folder / name).exists():
                (path / name).chmod((folder / name).stat().st_mode)
            (path / name).replace(folder / name)
        _write(folder, head | draft.description | {"files": files})


def refuse_overwriting(
    folder: Path, kind: str, names: Iterable[str] = (), inputs: Iterable[object] = ()
) -> dict[str, str]:
    """Raise unless `names` and the earlier files may go; returns the checksums of those there."""
    if folder.exists() and not folder.is_dir():
        raise BandkinError(f"{folder} is a file, not a folder. {REMEDY}")
    manifest = read_manifest(folder)
    if manifest is None and (folder / MANIFEST).exists():
        raise _not_ours(folder / MANIFEST)
    manifest = manifest or {"kind": kind}
    if "sha256" in manifest and manifest["sha256"] != _own_checksum(manifest):
        raise _changed(folder / MANIFEST)
    if (held := manifest.get("kind", DATA_SET)) != kind:
        raise BandkinError(f"{folder} holds a {held}, which would be lost. {REMEDY}")
    written = {name: facts.get("sha256") for name, facts in manifest.get("files", {}).items()}
    earlier = manifest.get("earlier", {})
    paths = {name: folder / name for name in (*names, *written, *earlier)}
    refuse_replacing_inputs(paths.values(), inputs)
    found = {}
    for name, path in paths.items():
        if path.exists() and is_inside(name):
            found[name] = checksum(path)
            if name not in written and name not in earlier:
                raise _not_ours(path)
            if found[name] not in (written.get(name), earlier.get(name)) and not is_unedited(path):
                raise _changed(path)
    return found


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """None unless the folder has a manifest of ours."""
    try:
        manifest: dict[str, Any] = orjson.loads((folder / MANIFEST).read_bytes())
        listed = all(isinstance(facts, dict) for facts in manifest.get("files", {}).values())
        return manifest if listed and "bandkin" in manifest["software"] else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def is_inside(name: str) -> bool:
    """Whether a manifest's name for a file stays within its folder."""
    return not Path(name).anchor and ".." not in Path(name).parts


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write(folder: Path, manifest: dict[str, Any]) -> None:
    manifest = manifest | {"sha256": _own_checksum(manifest)}
    with replacing(folder / MANIFEST) as file:
        file.write(orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _own_checksum(manifest: dict[str, Any]) -> str:
    rest = {key: value for key, value in manifest.items() if key != "sha256"}
    return hashlib.sha256(orjson.dumps(rest)).hexdigest()


def _not_ours(path: Path) -> BandkinError:
    return BandkinError(f"{path} is not from an earlier run, and would be lost. {REMEDY}")


def _changed(path: Path) -> BandkinError:
    return BandkinError(f"{path} has changed since the last run, and would be lost. {REMEDY}")
