"""Wikipedia: each artist's own article, and on request hit counts, snippets and top articles."""

from crawler.sources.wikipedia.source import Wikipedia

__all__ = ["Wikipedia"]
