"""Real replies of the services, fed to a source's parser."""

import orjson
from multidict import CIMultiDict

import bandkin
from crawler.sources.configured import configured_source
from crawler.sources.messages import Reply


def offline_source(name, **settings):
    config = bandkin.load_config({"sources": {name: {"url": "http://127.0.0.1:9/", **settings}}})
    return configured_source(config, name)


def reply(body, status=200, **headers):
    return Reply(status, CIMultiDict(headers), orjson.dumps(body))


def recorded(shared, service, name):
    file = orjson.loads((shared / "recorded" / service / f"{name}.json").read_bytes())
    body = file["body"]
    # Where only the body was recorded, ListenBrainz's errors still name their status.
    status = file.get("status") or (body.get("code", 200) if isinstance(body, dict) else 200)
    return reply(body, status, **file.get("headers") or {})


def shape(value, path=""):
    """The path and type of every value that is not null."""
    if isinstance(value, dict):
        return {leaf for key, item in value.items() for leaf in shape(item, f"{path}/{key}")}
    if isinstance(value, list):
        return {leaf for item in value for leaf in shape(item, f"{path}[]")}
    return set() if value is None else {(path, type(value).__name__)}
