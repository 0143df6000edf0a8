"""Hit counts: the requests that all pairs cost, beside one request per pair.

With BANDKIN_TEST_OPENSEARCH set (`.ci/servers start`), a real OpenSearch is measured too.
"""

import http.client
import os
import random
import tempfile
import time
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import orjson

import bandkin
from bandkin.sandbox import Sandbox, World
from benchmarks.common import DATA
from crawler.files.labels import read_labels
from crawler.hits.search import quoted

TEXTS = DATA / "wikipedia_musicians"
LABELS = DATA / "c224a/genres.tsv"
TARGET = 5
INDEX = "bandkin-benchmark"
SAMPLED_PAIRS = 1_000

Pair = tuple[str, str]


def by_pair(found: bandkin.Table) -> dict[Pair, int]:
    return {(row.term, row.other): row.count for row in found}


def fetch(server: http.client.HTTPConnection, method: str, path: str, body: object = None) -> dict:
    headers = {"User-Agent": "benchmark", "Content-Type": "application/json"}
    server.request(method, path, orjson.dumps(body) if body else None, headers)
    return orjson.loads(server.getresponse().read())


def wikipedia(folder: Path, names: list[str], pairs: list[Pair]) -> dict[Pair, int]:
    with Sandbox(World.from_files(documents=TEXTS), log=False) as sandbox:
        config = sandbox.config("wikipedia") | {"state": folder / "wikipedia"}
        found = bandkin.counts(pairs=True, terms=names, config=config)
        address = urlsplit(sandbox.url("wikipedia"))
        server = http.client.HTTPConnection(address.netloc)
        search = {"action": "query", "list": "search", "format": "json", "srlimit": 1, "srprop": ""}
        one_by_one = {}
        for pair in pairs:
            query = urlencode(search | {"srsearch": " ".join(map(quoted, pair))})
            reply = fetch(server, "GET", f"{address.path}?{query}")
            one_by_one[pair] = reply["query"]["searchinfo"]["totalhits"]
        server.close()
    ours = by_pair(found.scores)
    print(f"Wikipedia (sandbox): {found.requests:,} requests; one per pair, {len(pairs):,}")
    print(f"  {len(pairs) / found.requests:.1f}× fewer (target {TARGET}×)")
    print(f"  equal counts: {sum(ours[pair] == one_by_one[pair] for pair in pairs):,} pairs")
    return one_by_one


def opensearch(folder: Path, url: str, names: list[str], expected: dict[Pair, int]) -> None:
    source = {"url": url, "index": INDEX, "timeout": 300}
    config = {"state": folder / "opensearch", "sources": {"opensearch": source}}
    server = http.client.HTTPConnection(urlsplit(url).netloc)
    try:
        started = time.perf_counter()
        (documents,) = bandkin.index_documents(TEXTS, config=config).values()
        print(
            f"OpenSearch: loaded {documents:,} documents in {time.perf_counter() - started:.0f} s"
        )
        sample = random.Random(0).sample(list(expected), SAMPLED_PAIRS)
        for _ in ("warming up", "timed"):
            started = time.perf_counter()
            for pair in sample:
                phrase = {"type": "phrase", "fields": ["title", "text"]}
                both = [{"multi_match": {"query": name, **phrase}} for name in pair]
                path = f"/{INDEX}/_search?size=0&track_total_hits=true&request_cache=false"
                fetch(server, "POST", path, {"query": {"bool": {"filter": both}}})
        peer = (time.perf_counter() - started) * len(expected) / SAMPLED_PAIRS
        started = time.perf_counter()
        found = bandkin.counts(pairs=True, terms=names, sources=["opensearch"], config=config)
        ours, seconds = by_pair(found.scores), time.perf_counter() - started
    finally:
        fetch(server, "DELETE", f"/{INDEX}")
    print(f"  {found.requests} requests in {seconds:.1f} s of wall time")
    print(f"  one per pair: {peer:.0f} s, from {SAMPLED_PAIRS:,} pairs ({peer / seconds:.0f}×)")
    print(f"  equal counts: {sum(ours[pair] == count for pair, count in expected.items()):,} pairs")


def main() -> None:
    names = [label.artist for label in read_labels(LABELS)]
    pairs = list(combinations(names, 2))
    print(f"All {len(pairs):,} pairs of {len(names)} artists")
    with tempfile.TemporaryDirectory() as folder:
        expected = wikipedia(Path(folder), names, pairs)
        if url := os.environ.get("BANDKIN_TEST_OPENSEARCH"):
            opensearch(Path(folder), url, names, expected)


if __name__ == "__main__":
    main()
