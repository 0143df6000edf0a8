"""Jobs for the pool's children, which must be able to import them, and a cluster on loopback."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path


def behave(item):
    if item == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if item == "hang":
        time.sleep(600)
    if item == "raise":
        raise KeyError("a bug")
    if isinstance(item, Path) and not item.exists():
        item.touch()
        os.kill(os.getppid(), signal.SIGKILL)  # the Dask worker, the first time only
    print("noise on standard output")
    return item, os.getpid()


@contextmanager
def local_cluster(workers=2):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as cluster:
        yield cluster
