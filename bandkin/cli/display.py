"""Messages and progress on standard error: live bars on a terminal, plain lines in a log."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from crawler.progress import Task, log, watched_tasks
from crawler.wording import printable

if TYPE_CHECKING:
    from rich.table import Table

BARS_AFTER_SECONDS = 0.3
LOG_EVERY_SECONDS = 30


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time, because the live bars stand in for it.
        print(printable_lines(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def displayed(*, verbose: bool) -> Iterator[None]:
    tasks: list[Task] = []
    finished = threading.Event()
    watcher = threading.Thread(
        target=_draw_bars if sys.stderr.isatty() else _log_lines,
        args=(tasks, finished),
        daemon=True,
    )
    handler = _Messages()
    log.addHandler(handler)
    log.setLevel(logging.DEBUG if verbose else logging.INFO)
    token = watched_tasks.set(tasks)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        watched_tasks.reset(token)
        log.removeHandler(handler)


def _log_lines(tasks: list[Task], finished: threading.Event) -> None:
    shown: list[str] = []
    while not finished.wait(LOG_EVERY_SECONDS):
        lines = [f"{task.label}: {_amount(task)} {task.note}".rstrip() for task in tasks.copy()]
        for line in lines:
            if line not in shown:  # a source that sleeps for a day should not fill the log
                log.info("%s %s", time.strftime("%Y-%m-%d %H:%M:%S"), line)
        shown = lines


def _draw_bars(tasks: list[Task], finished: threading.Event) -> None:
    while not finished.wait(BARS_AFTER_SECONDS):
        if not tasks:
            continue
        from rich.console import Console
        from rich.live import Live

        with Live(
            console=Console(file=sys.stderr),
            transient=True,
            auto_refresh=False,
            redirect_stdout=sys.stdout.isatty(),
        ) as live:
            while tasks and not finished.is_set():
                live.update(_bars(tasks.copy()), refresh=True)
                finished.wait(0.1)


def _bars(tasks: list[Task]) -> "Table":
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, 2))
    for task in tasks:
        bar = ProgressBar(total=task.total, completed=task.done, width=24)
        label, note = Text(printable(task.label)), Text(printable(task.note), style="dim")
        grid.add_row(label, bar, _amount(task), note)
    return grid


def _amount(task: Task) -> str:
    if task.total:
        return f"{min(task.done / task.total, 1):.0%}"
    return f"{task.done:,.0f}" if task.done else ""
