"""Reading float tensors from a TensorFlow checkpoint without TensorFlow.

The index is an uncompressed LevelDB table from tensor names to protocol buffers, which give each
tensor's shape and its offset in the data file. Only files with a known checksum come here.
"""

import io
from collections.abc import Iterator

import numpy as np

_FOOTER_BYTES = 48
_SHAPE, _OFFSET, _SIZE = 2, 4, 5  # field numbers of BundleEntryProto


def _varint(stream: io.BytesIO) -> int:
    value = shift = 0
    while True:
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return value


def _block(table: bytes, handle: io.BytesIO) -> Iterator[tuple[bytes, bytes]]:
    offset, size = _varint(handle), _varint(handle)
    block = table[offset : offset + size]
    end = size - 4 - 4 * int.from_bytes(block[-4:], "little")
    stream, key = io.BytesIO(block), b""
    while stream.tell() < end:
        shared, unshared, length = _varint(stream), _varint(stream), _varint(stream)
        key = key[:shared] + stream.read(unshared)
        yield key, stream.read(length)


def _fields(message: bytes) -> tuple[dict[int, int], dict[int, list[bytes]]]:
    """A protocol buffer's integers and its nested messages, by field number."""
    numbers: dict[int, int] = {}
    nested: dict[int, list[bytes]] = {}
    stream = io.BytesIO(message)
    while stream.tell() < len(message):
        field, wire_type = divmod(_varint(stream), 8)
        if wire_type == 0:
            numbers[field] = _varint(stream)
        else:
            nested.setdefault(field, []).append(stream.read(_varint(stream) if wire_type == 2 else 4))
    return numbers, nested


def read_bundle(index: bytes, data: bytes) -> dict[str, np.ndarray]:
    """Every tensor of a one-shard checkpoint, as float32."""
    footer = io.BytesIO(index[-_FOOTER_BYTES:])
    _varint(footer), _varint(footer)  # the handle of the metadata block
    tensors = {}
    for _, handle in _block(index, footer):
        for name, entry in _block(index, io.BytesIO(handle)):
            if name:  # the empty key holds the bundle's header
                numbers, nested = _fields(entry)
                shape = [_fields(axis)[0][1] for axis in _fields(nested[_SHAPE][0])[1].get(2, [])]
                values = np.frombuffer(data, "<f4", numbers[_SIZE] // 4, numbers.get(_OFFSET, 0))
                tensors[name.decode()] = values.reshape(shape).copy()
    return tensors
