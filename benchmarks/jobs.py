"""The how-tos at full size, against the sandbox: `python -m benchmarks.jobs [NAME]…`."""

import subprocess
import sys
import tempfile
from contextlib import chdir

from benchmarks.common import Cost, measure
from tests.support.command import bandkin_after
from tests.support.howto import HowTo
from tests.support.jobs import JOBS


def run_job(name):
    costs = []

    def run(*arguments, cwd, expect=0, prelude="pass"):
        cost = measure([*bandkin_after(prelude), *arguments], cwd=cwd, statuses=(expect,))
        costs.append(cost)
        print(f"  {' '.join(map(str, arguments))[:60]:62}{cost}", flush=True)
        return subprocess.CompletedProcess(arguments, expect, cost.output)

    print(name)
    page = HowTo(name, run)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        JOBS[name](page, share=1)
    assert not page.left
    cpu, wall = sum(cost.cpu for cost in costs), sum(cost.wall for cost in costs)
    total = Cost(cpu, wall, max(cost.peak_mb for cost in costs), "")
    print(f"  {'in all':62}{total}")


if __name__ == "__main__":
    for name in sys.argv[1:] or JOBS:
        run_job(name)
