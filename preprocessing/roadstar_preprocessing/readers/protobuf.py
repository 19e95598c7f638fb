"""As much of Protocol Buffers' wire format as the frames of a PBF file need: numbers and byte strings."""

from collections.abc import Iterator

MAX_VARINT_BYTES = 10
_NUMBER, _BYTES = 0, 2  # Wire types.


class MalformedError(Exception):
    pass


def fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each field's number and contents. A number's contents are its varint."""
    end = 0
    while end < len(message):
        key, start = varint_at(message, end)
        field, wire_type = divmod(key, 8)
        value, end = varint_at(message, start)
        if wire_type == _BYTES:
            start, end = end, end + value
        if wire_type not in (_NUMBER, _BYTES) or end > len(message):
            raise MalformedError("a block has a field that makes no sense")
        yield field, message[start:end]


def varint_at(message: bytes, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for place, byte in enumerate(message[start : start + MAX_VARINT_BYTES]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, start + place + 1
    raise MalformedError("a block has a number with no end")


def key_of_bytes(field: int) -> bytes:
    return _varint(8 * field + _BYTES)


def bytes_field(field: int, contents: bytes) -> bytes:
    return key_of_bytes(field) + _varint(len(contents)) + contents


def number_field(field: int, value: int) -> bytes:
    return _varint(8 * field + _NUMBER) + _varint(value)


def _varint(value: int) -> bytes:
    rest, low_bits = divmod(value, 0x80)
    return bytes([low_bits | 0x80]) + _varint(rest) if rest else bytes([low_bits])
