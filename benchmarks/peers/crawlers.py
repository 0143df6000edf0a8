"""The peers of `bandkin harvest`, each set up to store its answers and to be resumable.

Usage: python crawlers.py NAME FILE_OF_URLS
"""

import asyncio
import sys
from pathlib import Path

import tests.support.loopback_only  # noqa: F401

CONCURRENCY = 64


def with_scrapy(urls):
    import scrapy
    from scrapy.crawler import CrawlerProcess

    class Tags(scrapy.Spider):
        name = "tags"
        start_urls = urls

        def parse(self, response):
            yield response.json()["toptags"]

    process = CrawlerProcess(
        {
            "JOBDIR": "job",
            "FEEDS": {"tags.jsonl": {"format": "jsonlines"}},
            "CONCURRENT_REQUESTS": CONCURRENCY,
            "CONCURRENT_REQUESTS_PER_DOMAIN": CONCURRENCY,
            "DOWNLOAD_DELAY": 0,
            "LOG_LEVEL": "ERROR",
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(Tags)
    process.start()


def with_crawlee(urls):
    import json

    from crawlee import ConcurrencySettings
    from crawlee.crawlers import HttpCrawler

    async def crawl():
        limits = ConcurrencySettings(desired_concurrency=CONCURRENCY, max_concurrency=CONCURRENCY)
        crawler = HttpCrawler(concurrency_settings=limits, configure_logging=False)

        @crawler.router.default_handler
        async def store(context):
            await context.push_data(json.loads(await context.http_response.read())["toptags"])

        await crawler.run(urls)

    asyncio.run(crawl())


def with_requests_cache(urls):
    from requests_cache import CachedSession

    with CachedSession("cache", backend="sqlite", wal=True) as session:
        session.trust_env = False
        for url in urls:
            session.get(url).json()


PEERS = {"Scrapy": with_scrapy, "Crawlee": with_crawlee, "requests-cache": with_requests_cache}

if __name__ == "__main__":
    PEERS[sys.argv[1]](Path(sys.argv[2]).read_text().split())
