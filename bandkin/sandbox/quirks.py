"""Replies that look like success and are not, or that come in an unusual shape.

Each turns the proper reply to a request into what one service sends now and then.
"""

from collections.abc import Callable

from bandkin.sandbox.messages import Json, Reply, json_reply
from bandkin.sandbox.services import wikipedia

LAG_SECONDS = 5


def _legacy(body: Json) -> Reply:
    """Last.fm's old serialiser: one item stands bare, and an empty list leaves whitespace."""
    for name, holder in body.items():
        for key in ("tag", "artist", "track"):
            items = holder.get(key) if isinstance(holder, dict) else None
            if items == []:
                body[name] = {"#text": "\n", **holder["@attr"]}
            elif isinstance(items, list):
                rows = [
                    item | {"count": str(item["count"])} if key == "tag" else item for item in items
                ]
                holder[key] = rows[0] if len(rows) == 1 else rows
    return json_reply(body)


def _placeholder(body: Json) -> Reply:
    """Last.fm answers for the artist "[unknown]"."""
    for holder in body.values():
        if isinstance(holder, dict) and "@attr" in holder:
            holder["@attr"]["artist"] = "[unknown]"
    return json_reply(body)


def _maxlag(body: Json) -> Reply:
    reply = wikipedia.error("maxlag", f"Waiting for a database: {LAG_SECONDS} seconds lagged.")
    return reply.with_headers(dict.fromkeys(("Retry-After", "X-Database-Lag"), str(LAG_SECONDS)))


def _timed_out(body: Json) -> Reply:
    """Some of Wikipedia's shards did not answer: only a warning shows that the count is partial."""
    _halve_hits(body)
    key = "warnings" if body.get("batchcomplete") is True else "*"
    warning = "The search timed out, only partial results are available."
    return json_reply(body | {"warnings": {"search": {key: warning}}})


def _approximate(body: Json) -> Reply:
    """Wikipedia stopped counting early."""
    _halve_hits(body)["approximate_totalhits"] = body.get("batchcomplete", "")
    return json_reply(body)


def _halve_hits(body: Json) -> Json:
    info: Json = body.get("query", {}).get("searchinfo", {})
    info["totalhits"] = info.get("totalhits", 0) // 2
    return info


def _partial_search(body: Json) -> Reply:
    """MusicBrainz's search ran out of time, and nothing in the reply says so."""
    return json_reply(body | {"count": 0, "artists": []})


def _no_total(body: Json) -> Reply:
    """SerpApi gives results without a count."""
    body.get("search_information", {}).pop("total_results", None)
    return json_reply(body)


def _fixed_spelling(body: Json) -> Reply:
    """SerpApi counts the results of another query."""
    state = "Empty showing fixed spelling results"
    body.get("search_information", {})["organic_results_state"] = state
    return json_reply(body)


QUIRKS: dict[str, Callable[[Json], Reply]] = {
    "legacy": _legacy,
    "placeholder": _placeholder,
    "maxlag": _maxlag,
    "timed-out": _timed_out,
    "approximate": _approximate,
    "partial-search": _partial_search,
    "no-total": _no_total,
    "fixed-spelling": _fixed_spelling,
}
