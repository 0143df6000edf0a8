"""Serve the sandbox in a process of its own, and print a config.toml that points at it."""

import argparse
import json
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from bandkin.sandbox import Limit, Sandbox, World, sample_world
from bandkin.sandbox.files import UnreadableFile
from bandkin.sandbox.services import SERVICES

FILE_KINDS = ("tags", "listens", "playlists", "documents")
LAST_LINE = "# Serving until interrupted."


def as_toml(config: dict[str, Any]) -> str:
    lines = [f"contact = {json.dumps(config['contact'])}"]
    for name, settings in config["sources"].items():
        lines += ["", f"[sources.{name}]"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    return "\n".join(lines)


def limit(text: str) -> tuple[str, Limit]:
    service, _, window = text.partition("=")
    requests, seconds = window.split("/")
    if service not in SERVICES or not float(seconds) > 0 or int(requests) < 0:
        raise ValueError(text)
    return service, Limit(int(requests), float(seconds))


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m bandkin.sandbox",
        description=f"{__doc__} Without files, it serves the bundled sample.",
        epilog="Example: python -m bandkin.sandbox --limit lastfm=5/1 > config.toml",
    )
    option = parser.add_argument
    for kind in FILE_KINDS:
        option(f"--{kind}", nargs="+", action="extend", default=[], metavar="FILE")
    option("--port", type=int, default=0, help="default: any free port")
    option(
        "--source",
        action="append",
        default=[],
        choices=[name for name in SERVICES if name != "dumps"],
        help="enable only these",
    )
    option("--limit", action="append", default=[], type=limit, metavar="SERVICE=REQUESTS/SECONDS")
    option("--fault-rate", type=float, default=0, help="the share of requests that meet a fault")
    option(
        "--shed-rate", type=float, default=0, help="the share of searches that MusicBrainz sheds"
    )
    option("--seed", type=int, default=0, help="chooses the faults")
    return parser


def main() -> None:
    options = make_parser().parse_args()
    paths = {kind: getattr(options, kind) for kind in FILE_KINDS}
    limits: dict[str, list[Limit]] = {}
    for service, window in options.limit:
        limits.setdefault(service, []).append(window)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        world = World.from_files(**paths) if any(paths.values()) else sample_world()
        chaos = {
            "fault_rate": options.fault_rate,
            "shed_rate": options.shed_rate,
            "seed": options.seed,
        }
        with Sandbox(world, limits=limits, port=options.port, log=False, **chaos) as sandbox:
            print(f"# bandkin's sandbox. {world.description}".strip())
            print(as_toml(sandbox.config(*options.source)), LAST_LINE, sep="\n\n", flush=True)
            threading.Event().wait()
    except UnreadableFile as problem:
        sys.exit(str(problem))
    except (OSError, OverflowError) as problem:
        sys.exit(f"Cannot listen on port {options.port}: {problem}. Choose another --port.")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
