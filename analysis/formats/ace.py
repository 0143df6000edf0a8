"""The four file types of ACE XML 1.1 (jMIR). ACE validates, so each carries its DTD."""

from collections.abc import Iterator
from typing import BinaryIO

from analysis.formats import NothingToWrite
from analysis.formats.features import features_of
from analysis.formats.frame import Frame
from analysis.formats.markup import DECLARATION, XML, xml_text
from analysis.formats.shapes import distinct

TEXT = "(#PCDATA)"
_VALUES = {
    "feature_vector_file": "(comments, data_set+)",
    "data_set": "(data_set_id, section*, feature*)",
    "section": "(feature+)",
    "feature": "(name, v+)",
} | dict.fromkeys(("comments", "data_set_id", "name", "v"), TEXT)
_DEFINITIONS = {
    "feature_key_file": "(comments, feature+)",
    "feature": "(name, description?, is_sequential, parallel_dimensions)",
} | dict.fromkeys(("comments", "name", "description", "is_sequential", "parallel_dimensions"), TEXT)
_CLASSES = {
    "classifications_file": "(comments, data_set+)",
    "data_set": "(data_set_id, misc_info*, role?, classification)",
    "classification": "(section*, class*)",
    "section": "(start, stop, class+)",
} | dict.fromkeys(("comments", "data_set_id", "misc_info", "role", "start", "stop", "class"), TEXT)
_TAXONOMY = {
    "taxonomy_file": "(comments, parent_class+)",
    "parent_class": "(class_name, sub_class*)",
    "sub_class": "(class_name, sub_class*)",
} | dict.fromkeys(("comments", "class_name"), TEXT)


def write_values(table: Frame, file: BinaryIO) -> None:
    """A `data_set` for each instance. A feature that is absent or unknown is left out."""
    found = features_of(table)
    names = [xml_text(name) for name in distinct(found.features)]
    data_sets = (
        b"<data_set><data_set_id>%b</data_set_id>\n%b</data_set>\n"
        % (
            xml_text(instance),
            b"".join(
                b"  <feature><name>%b</name><v>%b</v></feature>\n" % (names[column], value)
                for column, value in zip(*row, strict=True)
                if value
            ),
        )
        for instance, row in zip(distinct(found.names), found.rows(XML), strict=True)
    )
    _write(table, file, _VALUES, data_sets, 'section start CDATA "" stop CDATA ""')


def write_definitions(table: Frame, file: BinaryIO) -> None:
    features = (
        b"<feature><name>%b</name><is_sequential>false</is_sequential>"
        b"<parallel_dimensions>1</parallel_dimensions></feature>\n" % xml_text(name)
        for name in distinct(features_of(table).features)
    )
    _write(table, file, _DEFINITIONS, features)


def write_classes(table: Frame, file: BinaryIO) -> None:
    found = features_of(table)
    data_sets = (
        b'<data_set><data_set_id>%b</data_set_id><misc_info info_type="id">%b</misc_info>'
        b"<classification>%b</classification></data_set>\n"
        % (xml_text(name), xml_text(id_), b"<class>%b</class>" % xml_text(label) if label else b"")
        for name, id_, label in zip(distinct(found.names), found.ids, found.classes, strict=True)
        if found.class_names
    )
    _write(table, file, _CLASSES, data_sets, 'misc_info info_type CDATA ""')


def write_taxonomy(table: Frame, file: BinaryIO) -> None:
    classes = (
        b"<parent_class><class_name>%b</class_name></parent_class>\n" % xml_text(name)
        for name in features_of(table).class_names
    )
    _write(table, file, _TAXONOMY, classes)


def _write(
    table: Frame, file: BinaryIO, elements: dict[str, str], body: Iterator[bytes], *attributes: str
) -> None:
    """The first of the `elements` is the root."""
    first = next(body, None)
    if first is None:
        raise NothingToWrite("The result is empty, and ACE XML has no valid empty file.")
    root = next(iter(elements))
    dtd = [f"  <!ELEMENT {name} {model}>\n" for name, model in elements.items()]
    dtd += [f"  <!ATTLIST {declared}>\n" for declared in attributes]
    file.write(DECLARATION + f"<!DOCTYPE {root} [\n{''.join(dtd)}]>\n<{root}>\n".encode())
    file.write(b"<comments>%b</comments>\n" % xml_text(f"bandkin: {table.kind}") + first)
    file.writelines(body)
    file.write(f"</{root}>\n".encode())
