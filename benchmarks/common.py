"""What the benchmarks share: the real data, and timing a process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tests.support.loopback_only  # noqa: F401
from tests.support.command import ROOT, bandkin_after

DATA = Path(os.environ.get("BANDKIN_SHARED", ROOT.parent / "shared")) / "data"
BANDKIN = bandkin_after("pass")
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu:7.1f} CPU s{self.wall:7.1f} s{self.peak_mb:7,.0f} MB"


def measure(command: list[object], *, cwd: Path = ROOT, statuses: tuple[int, ...] = (0,)) -> Cost:
    """Run a command to its end. CPU time includes the children that it waited for."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        # A child inherits its parent's peak memory, so a small launcher stands in between.
        launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        run = subprocess.run(launcher, cwd=cwd, env=ENVIRONMENT, stdout=out, stderr=err)
        wall = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        messages, _, usage = err.read().rpartition("\nusage ")
        if run.returncode not in statuses:
            sys.exit(f"{command} ended with status {run.returncode}:\n{messages}")
        cpu, peak_kb = map(float, usage.split())
        return Cost(cpu, wall, peak_kb / 1024, out.read())


_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\nusage", usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""
