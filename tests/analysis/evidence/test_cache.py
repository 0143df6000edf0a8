import shutil
from pathlib import Path

import numpy as np

import bandkin
from analysis.evidence.cache import Cache
from tests.support.exports import scenes


def test_a_flipped_bit_anywhere_or_a_cut_only_costs_time():
    cache, arrays = Cache(Path("state")), {"a": np.arange(12).reshape(3, 4), "b": np.ones(2)}
    cache.get("x", 1, lambda: arrays)
    assert cache.get("x", 1, None).keys() == arrays.keys()
    (file,) = Path("state").rglob("*.arrays")
    whole = file.read_bytes()
    flipped = [
        whole[:n] + bytes([whole[n] ^ 1 << n % 8]) + whole[n + 1 :] for n in range(0, len(whole), 3)
    ]
    for damaged in [*flipped, b"", whole[:3], whole[:-1]]:
        file.write_bytes(damaged)
        assert cache.get("x", 1, lambda: arrays) is arrays


def test_a_restored_backup_meets_no_answer_of_the_history_it_undid(stock):
    stock(**scenes(5))
    shutil.copy("state/bandkin.db", "backup.db")
    bandkin.remove("Jazz Act 0")
    bandkin.similar()
    shutil.copy("backup.db", "state/bandkin.db")
    bandkin.remove("Reggae Act 3")
    cached = list(bandkin.similar())
    shutil.rmtree("state/cache")
    assert cached == list(bandkin.similar())
