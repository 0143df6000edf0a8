"""XML, read without expanding or fetching any entity."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString, errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from crawler.files.inputs import Input

XML_SUFFIXES = frozenset({".xml", ".xspf", ".nml"})
MAX_DEPTH = 100


def is_xml(source: Input) -> bool:
    return source.suffix in XML_SUFFIXES or source.head.lstrip().startswith("<?xml")


def elements(source: Input) -> Iterator[tuple[list[str], Element]]:
    """Each element as it ends, with the tags from the root down to it, without namespaces."""
    path: list[str] = []
    try:
        with source.open() as stream:
            for event, element in iterparse(stream, ("start", "end")):
                if event == "end":
                    yield path, element
                    path.pop()
                    continue
                element.tag = element.tag.rpartition("}")[2]
                path.append(element.tag)
                if len(path) > MAX_DEPTH:
                    raise source.error(f"nested deeper than the limit of {MAX_DEPTH} elements.")
    except DefusedXmlException:
        raise source.error("it declares XML entities, which are never expanded.") from None
    except ParseError as error:
        line, column = error.position
        cause = ErrorString(error.code)
        if cause == errors.XML_ERROR_INVALID_TOKEN:
            cause = "a character is out of place, most often a bare & that must be written &amp;"
        raise source.error(f"ill-formed XML at column {column + 1}: {cause}.", line) from None
    except (LookupError, ValueError) as error:
        raise source.error(f"its encoding cannot be read ({error}). Save it as UTF-8.") from None


def root_tag(source: Input) -> str:
    return next(elements(source.unmetered()))[0][0]
