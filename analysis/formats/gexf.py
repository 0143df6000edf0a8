"""GEXF 1.2 for Gephi and networkx: pairs are edges, and facts about artists are attributes."""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import BinaryIO

import numpy as np

from analysis.formats.frame import Coded, Column, Frame, type_of
from analysis.formats.markup import DECLARATION, XML, xml_text
from analysis.formats.rows import text_chunks
from analysis.formats.shapes import (
    Pairs,
    artist_facts,
    distinct,
    entities,
    key_column,
    pair_values,
    pairs_of,
)

NAMESPACE = b"http://www.gexf.net/1.2draft"
POSITION = ("x", "y")
CANVAS = 2000  # Gephi draws a node about 10 units wide, so a unit square would be one blot
_TYPES = {str: b"string", int: b"long", float: b"double", bool: b"boolean"}


def write_gexf(table: Frame, file: BinaryIO) -> None:
    pairs = pairs_of(table)
    if pairs:
        keys, names, facts, edges = _graph(table, pairs)
    else:
        subject, *further = table.columns
        key = key_column(table, subject)
        keys, names = distinct(list(map(str, table[key]))), list(map(str, table[subject]))
        further = [name for name in further if name != key]
        facts, edges = table.select(*further) if further else None, iter(())
    file.write(DECLARATION)
    file.write(b'<gexf xmlns="%b" xmlns:viz="%b/viz" version="1.2">\n' % (NAMESPACE, NAMESPACE))
    file.write(b'<meta><creator>bandkin</creator></meta>\n<graph defaultedgetype="directed">\n')
    file.writelines(_nodes(keys, names, facts))
    file.writelines(chain([b"<edges>\n"], edges, [b"</edges>\n</graph>\n</gexf>\n"]))


def _graph(
    table: Frame, pairs: Pairs
) -> tuple[list[str], list[str], Frame | None, Iterator[bytes]]:
    subjects = entities(table, pairs.subject)
    if pairs.one_kind:
        others = entities(table, pairs.other, among=subjects)
        keys, names, targets = others.keys, others.names, others.of_row
    else:
        others = entities(table, pairs.other)
        keys = subjects.keys + [f"{pairs.other}:{key}" for key in others.keys]
        names, targets = subjects.names + others.names, others.of_row + len(subjects.keys)
    keys = distinct(keys)
    weights = pair_values(table, pairs)
    columns: dict[str, Column] = {
        "id": np.arange(len(table)),
        "source": Coded(subjects.of_row, keys),
        "target": Coded(targets, keys),
        "weight": weights,
    }
    # An edge without a weight counts as 1, so a pair whose value is unknown is no edge.
    edges = Frame("edges", columns).take(np.flatnonzero(np.isfinite(weights)))
    literals = [b'<edge id="', b'" source="', b'" target="', b'" weight="', b'"/>\n']
    return keys, names, artist_facts(table, subjects), text_chunks(edges, XML, literals)


def _nodes(keys: list[str], names: list[str], facts: Frame | None) -> Iterator[bytes]:
    details: Iterator[bytes] = repeat(b"")
    if facts is not None:
        attributes = [name for name in facts.columns if name not in POSITION]
        yield b'<attributes class="node">\n'
        for number, name in enumerate(attributes):
            # Readers keep a node's name under `label`, and an attribute would replace it.
            title = xml_text("cluster_label" if name == "label" else name)
            type_ = _TYPES[type_of(facts.columns[name])]
            yield b'<attribute id="%d" title="%b" type="%b"/>\n' % (number, title, type_)
        yield b"</attributes>\n"
        details = chain(_details(facts, attributes), details)
    yield b"<nodes>\n"
    for key, name, detail in zip(keys, names, details, strict=False):
        yield b'<node id="%b" label="%b">%b</node>\n' % (xml_text(key), xml_text(name), detail)
    yield b"</nodes>\n"


def _details(facts: Frame, attributes: list[str]) -> Iterator[bytes]:
    columns = [map(XML.cell, facts[name]) for name in attributes]
    places = np.full((len(facts), 2), np.nan)
    if set(POSITION) <= facts.columns.keys():
        places = np.array([facts[axis] for axis in POSITION], np.float64).T
    if np.isfinite(places).any():
        places -= np.nanmean(places, axis=0)
        places *= CANVAS / 2 / (np.nanmax(np.abs(places)) or 1)
    for (x, y), *cells in zip(places.tolist(), *columns, strict=True):
        values = (b'<attvalue for="%d" value="%b"/>' % cell for cell in enumerate(cells) if cell[1])
        position = b'<viz:position x="%.2f" y="%.2f" z="0.0"/>' % (x, y) if x == x else b""
        yield b"<attvalues>%b</attvalues>%b" % (b"".join(values), position)
