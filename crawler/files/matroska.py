"""Setting the genre in a Matroska file (RFC 9559), without moving its sound.

The old Tags element becomes a Void, the new one goes at the end, and the SeekHead points to it.
"""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from crawler.files.splicing import Unwritable, read_at, splice

_SEGMENT, _SEEK_HEAD, _SEEK, _SEEK_ID, _SEEK_POSITION, _VOID, _CRC = map(
    bytes.fromhex, ["18538067", "114D9B74", "4DBB", "53AB", "53AC", "EC", "BF"]
)
_TAGS, _TAG, _TARGETS, _SIMPLE_TAG, _TAG_NAME, _TAG_STRING = map(
    bytes.fromhex, ["1254C367", "7373", "63C0", "67C8", "45A3", "4487"]
)
_VOID_HEADER = 9  # bytes, with a size of 8


class _Element(NamedTuple):
    id: bytes
    start: int
    data: int  # where its header ends
    end: int


def set_matroska_genre(file: BinaryIO, text: str) -> None:
    size = file.seek(0, os.SEEK_END)
    segment = next((each for each in _elements(file, 0, size) if each.id == _SEGMENT), None)
    if segment is None or segment.end != size:
        raise Unwritable("it is not one whole Matroska segment")
    children = list(_elements(file, segment.data, size))
    old = [child for child in children if child.id == _TAGS]
    tags = b"".join(
        _without_genre(tag)
        for each in old
        for id_, tag in _children(_body(file, each))
        if id_ == _TAG
    )
    if text:
        genre = _element(_TAG_NAME, b"GENRE") + _element(_TAG_STRING, text.encode())
        tags += _element(_TAG, _element(_TARGETS, b"") + _element(_SIMPLE_TAG, genre))
    for each in old:
        if each.end == size:
            size = file.truncate(each.start)
        else:
            splice(file, each.start, each.end, _void(each.end - each.start))
    _point_to_tags(file, children, size - segment.data if tags else None)
    file.seek(size)
    size += file.write(tags and _element(_TAGS, tags))
    width = segment.data - segment.start - len(_SEGMENT)
    splice(file, segment.data - width, segment.data, _size(size - segment.data, width))


def _without_genre(tag: bytes) -> bytes:
    kept = [
        (id_, body)
        for id_, body in _children(tag)
        if id_ != _SIMPLE_TAG or dict(_children(body)).get(_TAG_NAME, b"").upper() != b"GENRE"
    ]
    if all(id_ != _SIMPLE_TAG for id_, _ in kept):
        return b""
    return _element(_TAG, b"".join(_element(*child) for child in kept))


def _point_to_tags(file: BinaryIO, children: list[_Element], position: int | None) -> None:
    head, *following = children
    if head.id != _SEEK_HEAD:
        raise Unwritable("it has no index in which to enter its tags")
    end = following[0].end if following and following[0].id == _VOID else head.end
    seeks = [
        _element(id_, body)
        for id_, body in _children(_body(file, head))
        if dict(_children(body)).get(_SEEK_ID) != _TAGS
    ]
    if position is not None:
        place = position.to_bytes((position.bit_length() + 7) // 8)
        seeks.append(_element(_SEEK, _element(_SEEK_ID, _TAGS) + _element(_SEEK_POSITION, place)))
    body = b"".join(seeks)
    new = _element(_SEEK_HEAD, body)
    if end - head.start - len(new) == 1:  # too little for a Void
        new = _SEEK_HEAD + _size(len(body), len(new) - len(body) - len(_SEEK_HEAD) + 1) + body
    if len(new) > end - head.start:
        raise Unwritable("its index has no room to enter its tags")
    splice(file, head.start, end, new + _void(end - head.start - len(new)))


def _elements(file: BinaryIO, at: int, end: int) -> Iterator[_Element]:
    """An id and a size are each as many bytes long as their first has leading zeros, plus one."""
    while at < end:
        header = read_at(file, at, 12).ljust(12, b"\0")
        id_width = 9 - header[0].bit_length()
        width = 9 - header[id_width].bit_length()
        size = int.from_bytes(header[id_width : id_width + width]) & ((1 << 7 * width) - 1)
        data = at + id_width + width
        if id_width > 4 or width > 8 or data + size > end:
            raise Unwritable("it is damaged, or was recorded as a stream")
        yield _Element(header[:id_width], at, data, data + size)
        at = data + size


def _children(body: bytes) -> list[tuple[bytes, bytes]]:
    """Without checksums, which are optional and would no longer hold."""
    found = _elements(io.BytesIO(body), 0, len(body))
    return [(each.id, body[each.data : each.end]) for each in found if each.id not in (_CRC, _VOID)]


def _body(file: BinaryIO, element: _Element) -> bytes:
    return read_at(file, element.data, element.end - element.data)


def _element(id_: bytes, body: bytes) -> bytes:
    return id_ + _size(len(body), ((len(body) + 1).bit_length() + 6) // 7) + body


def _size(size: int, width: int) -> bytes:
    if size + 1 >= 1 << 7 * width:
        raise Unwritable("its header has no room for its new size")
    return (size | 1 << 7 * width).to_bytes(width)


def _void(length: int) -> bytes:
    width = 8 if length >= _VOID_HEADER else 1
    return (_VOID + _size(length - 1 - width, width)).ljust(length, b"\0") if length else b""
