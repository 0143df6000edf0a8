"""How long jobs report progress without knowing who, if anyone, is watching.

Messages go through the `bandkin` logger; only the moving bars come through here.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

log = logging.getLogger("bandkin")


@dataclass(slots=True, eq=False)
class Task:
    """A running job. Its owner updates the fields; a display reads them when it redraws."""

    label: str
    total: float | None = None
    done: float = 0
    note: str = ""


watched_tasks: ContextVar[list[Task] | None] = ContextVar("watched_tasks", default=None)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Task]:
    """Show a task for the length of the block: `with progress("Reading", n) as task`."""
    task = Task(label, total)
    tasks = watched_tasks.get()
    if tasks is None:
        tasks = []
    tasks.append(task)
    try:
        yield task
    finally:
        tasks.remove(task)
