"""The Action API's envelope, in which errors and partial results come as HTTP 200."""

from typing import Any

from crawler.sources.faults import Denied, Fault, Rejected, Retry, Throttled
from crawler.sources.messages import Reply, Request, address

MAX_LAG_SECONDS = 5
REFUSAL_PAUSE = 60
_PERMANENT_ERRORS = (
    "cirrussearch-query-too-",
    "cirrussearch-parse-error",
    "cirrussearch-offset-too-large",
    "toomanyvalues",
    "missingparam",
    "search-error",
)
_SETUP_ERRORS = ("badvalue", "readapidenied", "search-text-disabled", "search-title-disabled")


def api_request(url: str, **parameters: str | int) -> Request:
    return Request(
        address(
            url,
            action="query",
            **parameters,
            format="json",
            formatversion=2,
            maxlag=MAX_LAG_SECONDS,
        )
    )


def checked_body(reply: Reply) -> Any:
    """The reply's `query`, unless it holds an error or a search that was cut short."""
    if reply.status == 429:
        raise Throttled("HTTP 429", REFUSAL_PAUSE)
    reply.check_status()
    body = reply.json()
    if error := body.get("error") or next(iter(body.get("errors", ())), None):
        raise _fault(error["code"], error.get("info") or error.get("text", ""))
    warnings = body.get("warnings", {})
    if isinstance(warnings, list):
        warnings = {w["module"].removeprefix("query+"): {"text": w["text"]} for w in warnings}
    if "search" in warnings:
        raise Retry(f"a partial search: {' '.join(warnings['search'].values())}")
    return body["query"]


def _fault(code: str, text: str) -> Fault:
    reason = f"{code}: {text.rstrip('.')}"
    if code == "maxlag":
        return Throttled("its database lags", at_least=MAX_LAG_SECONDS)
    if code == "ratelimited":
        return Throttled(code, REFUSAL_PAUSE)
    if code.startswith(_PERMANENT_ERRORS):
        return Rejected(reason)
    if code == "badvalue" and "srsort" in text:
        return Denied("this wiki has no CirrusSearch; set cirrus = false in [sources.wikipedia]")
    return Denied(reason) if code in _SETUP_ERRORS else Retry(reason)
