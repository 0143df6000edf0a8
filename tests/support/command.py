"""The real command, in a process that cannot reach beyond loopback."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
_LAUNCH = "import tests.support.loopback_only; from bandkin.cli.main import main; main()"


def bandkin_after(prelude):
    """The start of a command line. `prelude` is Python that runs first, say to shift the clock."""
    return [sys.executable, "-c", f"{prelude}\n{_LAUNCH}"]


@contextmanager
def start_bandkin(*args, cwd, env=None, prelude="pass", launcher=(), **options):
    """The running process. It is killed at the end, so that a failed test does not wait for it."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "COLUMNS": "120", **(env or {})}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
    with subprocess.Popen(
        [*launcher, *bandkin_after(prelude), *map(str, args)],
        cwd=cwd,
        env=environment,
        encoding="utf-8",
        **(pipes | options),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def run_bandkin(*args, cwd, expect=0, input=None, **options):
    """Run to the end; check the exit status, and that the user saw no traceback."""
    with start_bandkin(*args, cwd=cwd, **options) as process:
        out, err = process.communicate(input)
    assert "Traceback" not in err, err
    assert expect is None or process.returncode == expect, (process.returncode, out, err)
    return subprocess.CompletedProcess(args, process.returncode, out, err)
