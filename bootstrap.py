"""Set bandkin up in .venv with nothing but Python, then run it.

python3 bootstrap.py test [PYTEST OPTIONS]    run the tests
python3 bootstrap.py COMMAND…                 run `bandkin COMMAND…`, such as `demo`
python3 bootstrap.py                          only set up
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(lock_name: str) -> None:
    """Install a lock file's packages and bandkin itself, unless that is already done."""
    lock = ROOT / lock_name
    digest = hashlib.sha256(lock.read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"{lock.name}.installed"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute or two, once.", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").exists():
        venv.create(ENVIRONMENT)
    subprocess.run([PYTHON, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--requirement", lock, "--editable", ROOT], check=True)
    stamp.write_text(digest)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("bandkin needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        install("requirements-dev.lock" if testing else "requirements.lock")
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; the lines above say why.")
    if testing:
        os.chdir(ROOT)
        run("pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:])
    elif arguments:
        run("bandkin", *arguments)


def run(module: str, *arguments: str) -> None:
    command = [str(PYTHON), "-m", module, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # so that signals and the exit status are the command's own


if __name__ == "__main__":
    main(sys.argv[1:])
